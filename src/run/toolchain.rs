//! Finds a language's compiler or interpreter, behind any version manager's shim.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use super::cache::{self, Cache};
use crate::language::{File, Tool, Toolchain};

/// A shim's choice can change with no trace that we could check, and asking it costs many starts.
const SHIM_TRUSTED_FOR: Duration = Duration::from_secs(10 * 60);
const VERSION_MANAGERS: &[&str] = &["PYENV_", "RUSTUP_", "ASDF_", "MISE_", "NODENV_", "JENV_", "JAVA_HOME"];
const RECORD: &str = "toolchain.json";

/// Each working toolchain on `PATH`, best first.
pub fn candidates<'a>(tool: &'a Tool, cache: &'a Cache) -> impl Iterator<Item = Toolchain> + 'a {
    let path = std::env::var_os("PATH").unwrap_or_default();
    // A relative folder could be the student's.
    let folders: Vec<_> = std::env::split_paths(&path).filter(|folder| folder.is_absolute()).collect();
    let commands = tool.commands.iter().flat_map(move |name| folders.clone().into_iter().map(move |at| at.join(name)));
    commands.filter(|command| command.is_file()).filter_map(|command| remembered_or_probed(tool, &command, cache))
}

fn remembered_or_probed(tool: &Tool, command: &Path, cache: &Cache) -> Option<Toolchain> {
    let chooses = |name: &str| VERSION_MANAGERS.iter().any(|prefix| name.starts_with(prefix));
    let choices: Vec<_> = std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(chooses)).collect();
    let key = cache::key((command, cache::stamp(command), tool.probe, choices, cache::own_stamp()));
    cache.find(&key).and_then(|entry| remembered(&entry, command)).or_else(|| {
        let toolchain = probe(tool, command)?;
        let bytes = serde_json::to_vec(&(&toolchain, cache::stamp(&toolchain.program))).ok()?;
        cache.forget(&key);
        cache.store(&key, &[File { path: PathBuf::from(RECORD), bytes }]);
        Some(toolchain)
    })
}

fn remembered(entry: &Path, command: &Path) -> Option<Toolchain> {
    let (toolchain, stamp): (Toolchain, _) = serde_json::from_slice(&std::fs::read(entry.join(RECORD)).ok()?).ok()?;
    let unchanged = cache::stamp(&toolchain.program) == stamp;
    (unchanged && (cache::stamp(command) == stamp || cache::age(entry) < SHIM_TRUSTED_FOR)).then_some(toolchain)
}

fn probe(tool: &Tool, command: &Path) -> Option<Toolchain> {
    // From the root, since a version manager obeys files in the current folder, which may be a student's.
    let output = Command::new(command).args(tool.probe).current_dir("/").env("PWD", "/").stdin(Stdio::null()).output();
    let output = output.ok().filter(|output| output.status.success())?;
    (tool.read_probe)(command, &String::from_utf8_lossy(&[output.stdout, output.stderr].concat()))
}
