//! Finds a language's compiler or interpreter, behind any version manager's shim.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::cache::{self, Cache};
use crate::common::{digest, file_stamp, lock, own_stamp};
use crate::language::{File, Language, Tool, Toolchain};
use crate::run::RunError;
use crate::run::sandbox::{Installation, Sandbox};

/// A shim may choose another version at any time, and we cannot tell. Asking it is slow, so we ask only this often.
const SHIM_TRUSTED_FOR: Duration = Duration::from_secs(10 * 60);
const VERSION_MANAGERS: &[&str] = &["PYENV_", "RUSTUP_", "ASDF_", "MISE_", "NODENV_", "JENV_", "JAVA_HOME"];
const PACKAGE_SETTINGS: &[&str] = &["HOME", "PYTHON", "NODE_PATH", "NPM_CONFIG_PREFIX", "npm_config_prefix"];
const RECORD: &str = "toolchain.json";

/// The toolchain chosen for each language so far.
#[derive(Default)]
pub struct Toolchains(Mutex<HashMap<&'static str, Arc<Installation>>>);

impl Toolchains {
    pub fn of(
        &self,
        language: &'static dyn Language,
        cache: &Cache,
        sandbox: &Sandbox,
    ) -> Result<Arc<Installation>, RunError> {
        let (name, mut chosen) = (language.name(), lock(&self.0));
        if let Some(installation) = chosen.get(name) {
            return Ok(installation.clone());
        }
        let toolchain = match language.tool() {
            Some(tool) => choose(name, &tool, cache, sandbox)?,
            None => Toolchain::default(),
        };
        let Toolchain { program, version, .. } = &toolchain;
        let stamp = format!("{:?}", (name, program, version, file_stamp(program), own_stamp()));
        Ok(chosen.entry(name).or_insert(sandbox.admit(toolchain, stamp).into()).clone())
    }
}

/// The first toolchain on `PATH` that will do, with its packages among its folders.
fn choose(language: &'static str, tool: &Tool, cache: &Cache, sandbox: &Sandbox) -> Result<Toolchain, RunError> {
    // Without Landlock, a program cannot safely be let into a private folder.
    let is_within_reach = |toolchain: &Toolchain| sandbox.layers.landlock.is_some() || !sandbox.is_private(toolchain);
    let (install, mut refusal) = (tool.install, None);
    for mut toolchain in candidates(tool, cache).filter(is_within_reach) {
        if toolchain.is_too_old {
            refusal.get_or_insert(RunError::OldToolchain {
                version: toolchain.version,
                program: toolchain.program,
                install,
            });
            continue;
        }
        for folder in toolchain.packages.clone() {
            toolchain.folders.push(folder);
            if !is_within_reach(&toolchain) {
                toolchain.folders.pop();
            }
        }
        return Ok(toolchain);
    }
    Err(refusal.unwrap_or(RunError::MissingToolchain { language, install }))
}

/// Each working toolchain on `PATH`, best first.
fn candidates<'a>(tool: &'a Tool, cache: &'a Cache) -> impl Iterator<Item = Toolchain> + 'a {
    let path = std::env::var_os("PATH").unwrap_or_default();
    // A relative folder could be the student's.
    let folders: Vec<_> = std::env::split_paths(&path).filter(|folder| folder.is_absolute()).collect();
    let commands = tool.commands.iter().flat_map(move |name| folders.clone().into_iter().map(move |at| at.join(name)));
    commands.filter(|command| command.is_file()).filter_map(|command| remembered_or_probed(tool, &command, cache))
}

fn remembered_or_probed(tool: &Tool, command: &Path, cache: &Cache) -> Option<Toolchain> {
    let chooses = |name: &str| VERSION_MANAGERS.iter().chain(PACKAGE_SETTINGS).any(|prefix| name.starts_with(prefix));
    let choices: Vec<_> = std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(chooses)).collect();
    let key = digest([format!("{:?}", (command, file_stamp(command), tool.probe, choices, own_stamp()))]);
    cache.find(&key).and_then(|entry| remembered(&entry, command)).or_else(|| {
        let toolchain = probe(tool, command)?;
        let bytes = serde_json::to_vec(&(&toolchain, file_stamp(&toolchain.program))).ok()?;
        cache.find(&key).inspect(|stale| cache::discard(stale));
        cache.store(&key, &[File { path: PathBuf::from(RECORD), bytes }]);
        Some(toolchain)
    })
}

fn remembered(entry: &Path, command: &Path) -> Option<Toolchain> {
    let (toolchain, stamp): (Toolchain, String) =
        serde_json::from_slice(&std::fs::read(entry.join(RECORD)).ok()?).ok()?;
    let unchanged = file_stamp(&toolchain.program) == stamp;
    (unchanged && (file_stamp(command) == stamp || cache::age(entry) < SHIM_TRUSTED_FOR)).then_some(toolchain)
}

fn probe(tool: &Tool, command: &Path) -> Option<Toolchain> {
    // From the root, since a version manager obeys files in the current folder, which may be a student's.
    let output = Command::new(command).args(tool.probe).current_dir("/").env("PWD", "/").stdin(Stdio::null()).output();
    let output = output.ok().filter(|output| output.status.success())?;
    (tool.read_probe)(command, &String::from_utf8_lossy(&[output.stdout, output.stderr].concat()))
}
