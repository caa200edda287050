//! Builds a program once, confined like any run, or takes it from the cache.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::PoisonError;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::cell::Lease;
use super::start::Job;
use super::{Ending, Kit, Launch, Limit, Runner, cache, script, tree};
use crate::exercise::Limits;
use crate::language::{Artifact, BuildError, Builder, CommandLine, File, OUTPUT_FOLDER, Toolchain};
use crate::submission::Source;

const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(20),
    idle: Duration::from_secs(30),
    memory_mb: 2048,
    output_bytes: 1 << 20,
    disk_mb: 256,
    tasks: 512,
};
/// A quicker build is not worth a place in the cache.
const WORTH_KEEPING: Duration = Duration::from_millis(12);
const RECORD: &str = ".record.json";

/// What a build gives.
#[derive(Serialize, Deserialize)]
pub struct Built {
    pub artifact: Artifact,
    /// The name, in the cache and in the scratch folder, of the helpers that it needs.
    pub support: Option<String>,
    #[serde(skip)]
    pub files: Vec<File>,
}

struct Bench<'a> {
    runner: &'a Runner,
    kit: &'a Kit,
    source: &'a Source,
    flags: &'a [String],
    cell: Lease<'a>,
    support: Option<String>,
    cpu: Duration,
}

impl Runner {
    pub(super) fn cached_or_built(&self, kit: &Kit, source: &Source, flags: &[String]) -> Result<Built, BuildError> {
        let files: Vec<_> = source.files.iter().map(|file| (&file.path, &file.bytes)).collect();
        // An unconfined compiler may have read what a confined one cannot.
        let key = cache::key((source.language.name(), &kit.stamp, self.layers().seccomp, flags, source.entry, files));
        if let Some(built) = self.cache.find(&key).and_then(|entry| self.restore(&entry)) {
            return Ok(built);
        }
        let mut bench = Bench::new(self, kit, source, flags, &source.files)?;
        let artifact = source.language.build(&mut bench)?;
        let files = tree::read_all(&bench.cell.work.join(OUTPUT_FOLDER))?;
        let mut built = Built { artifact, support: bench.support.take(), files };
        if bench.cpu > WORTH_KEEPING {
            built
                .files
                .push(File { path: RECORD.into(), bytes: serde_json::to_vec(&built).map_err(io::Error::other)? });
            self.cache.store(&key, &built.files);
            built.files.pop();
        }
        Ok(built)
    }

    fn restore(&self, entry: &Path) -> Option<Built> {
        let mut files = tree::read_all(entry).ok()?;
        let record = files.remove(files.iter().position(|file| file.path == Path::new(RECORD))?);
        let built = Built { files, ..serde_json::from_slice(&record.bytes).ok()? };
        let missing = || Err(io::Error::from(io::ErrorKind::NotFound).into());
        built.support.iter().all(|key| self.support(key, missing).is_ok()).then_some(built)
    }

    /// The folder of a language's helpers, filled once: from the cache, or else by `make`.
    fn support(&self, key: &str, make: impl FnOnce() -> Result<Vec<File>, BuildError>) -> Result<PathBuf, BuildError> {
        let folder = self.scratch.path().join(key);
        let mut ready = self.support.lock().unwrap_or_else(PoisonError::into_inner);
        if !ready.contains(key) {
            if self.cache.find(key).is_none_or(|entry| tree::link_all(&entry, &folder).is_err()) {
                let files = make()?;
                self.cache.store(key, &files);
                tree::remove(&folder)?;
                tree::create_folder(&folder, 0o755)?;
                tree::write_all(&folder, &files)?;
            }
            ready.insert(key.to_owned());
        }
        Ok(folder)
    }
}

impl<'a> Bench<'a> {
    fn new(
        runner: &'a Runner,
        kit: &'a Kit,
        source: &'a Source,
        flags: &'a [String],
        files: &[File],
    ) -> io::Result<Self> {
        let mut cell = runner.lease(None)?;
        cell.fill_built(&[])?;
        // What a student hands in under the output's name must not pass for a build.
        let files: Vec<_> = files.iter().filter(|file| !file.path.starts_with(OUTPUT_FOLDER)).cloned().collect();
        cell.fill_work(&[&files])?;
        tree::create_folder(&cell.work.join(OUTPUT_FOLDER), 0o755)?;
        Ok(Self { runner, kit, source, flags, cell, support: None, cpu: Duration::ZERO })
    }
}

impl Builder for Bench<'_> {
    fn toolchain(&self) -> &Toolchain {
        &self.kit.toolchain
    }

    fn files(&self) -> &[File] {
        &self.source.files
    }

    fn entry(&self) -> &File {
        self.source.entry()
    }

    fn flags(&self) -> &[String] {
        self.flags
    }

    fn write(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        tree::write(&self.cell.work, path, bytes)
    }

    fn run(&mut self, command: &CommandLine) -> Result<(), BuildError> {
        self.cell.hand_over()?;
        let launch =
            Launch { limits: LIMITS, env: vec![("GRADER_BUILD".into(), OUTPUT_FOLDER.into())], ..Launch::default() };
        let support = self.support.as_ref().map(|key| self.runner.scratch.path().join(key));
        let job = Job { kit: self.kit, command, support: support.as_deref(), launch: &launch };
        self.runner.warm_other_cells(&job);
        let transcript = self.runner.begin(&mut self.cell, &job).and_then(|mut live| {
            script::play(&mut live, &[])?;
            live.finish(&mut self.cell, &[])
        });
        let transcript = transcript.map_err(io::Error::other)?;
        self.cpu += transcript.cpu;
        let said = || String::from_utf8_lossy(&[transcript.stdout(), transcript.stderr()].concat()).into_owned();
        match transcript.ending {
            Ending::Exited(0) => Ok(()),
            Ending::Exited(_) | Ending::Exceeded(Limit::Output) => Err(BuildError::Rejected(said())),
            Ending::Exceeded(Limit::Cpu | Limit::Idle) => {
                Err(BuildError::Unfinished("the compiler ran out of time".into()))
            }
            Ending::Exceeded(Limit::Memory) => Err(BuildError::Unfinished("the compiler ran out of memory".into())),
            Ending::Exceeded(Limit::Disk) => Err(BuildError::Unfinished("the compiler wrote too much".into())),
            _ => Err(BuildError::Unfinished("the compiler stopped before it had finished".into())),
        }
    }

    fn support(&mut self, sources: &[(&str, &str)], commands: &[CommandLine]) -> Result<PathBuf, BuildError> {
        let key = cache::key((self.source.language.name(), &self.kit.stamp, sources));
        let folder = self.runner.support(&key, || {
            let files: Vec<_> = sources
                .iter()
                .map(|&(name, text)| File { path: name.into(), bytes: super::steer::with_layout(text).into() })
                .collect();
            if commands.is_empty() {
                return Ok(files);
            }
            let mut bench = Bench::new(self.runner, self.kit, self.source, &[], &files)?;
            // These are the grader's own files, so no failure here is the student's.
            commands.iter().try_for_each(|command| bench.run(command)).map_err(io::Error::other)?;
            Ok(tree::read_all(&bench.cell.work)?)
        })?;
        self.support = Some(key);
        Ok(folder)
    }
}
