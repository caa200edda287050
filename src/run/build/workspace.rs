//! The cell in which a language's build commands run.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::cache::Cache;
use crate::common::digest;
use crate::exercise::Limits;
use crate::language::{BuildError, Builder, CommandLine, File, OUTPUT_FOLDER, SecondBuild, TestBuild, Toolchain};
use crate::run::sandbox::{CellInUse, Installation, Job, tree};
use crate::run::start::Starter;
use crate::run::terminal::script;
use crate::run::{Ending, Launch, Limit, steer};
use crate::submission::Source;

const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(20),
    idle: Duration::from_secs(30),
    memory_mb: 2048,
    output_bytes: 1 << 20,
    disk_mb: 256,
    tasks: 512,
};

/// What to build, and with what.
#[derive(Clone, Copy)]
pub struct Build<'a> {
    pub starter: &'a Starter,
    pub cache: &'a Cache,
    pub installation: &'a Arc<Installation>,
    pub source: &'a Source,
    pub flags: &'a [String],
    pub inspection: Option<SecondBuild>,
    /// Set when the source starts in a file of unit tests.
    pub tests: Option<TestBuild<'a>>,
}

pub struct Workspace<'a> {
    build: Build<'a>,
    pub cell: CellInUse<'a>,
    /// The name of the support files that the language has asked for.
    pub support: Option<String>,
    /// The name of the files that the next commands may read.
    readable: Option<String>,
    pub cpu: Duration,
    said: String,
}

impl<'a> Workspace<'a> {
    pub fn new(build: Build<'a>, files: &[File]) -> io::Result<Self> {
        let mut cell = build.starter.sandbox.take_cell(None)?;
        cell.fill_built(&[])?;
        // What a student hands in under the output's name must not pass for a build.
        cell.fill_work(files.iter().filter(|file| !file.path.starts_with(OUTPUT_FOLDER)))?;
        tree::create_folder(&cell.work.join(OUTPUT_FOLDER), 0o755)?;
        Ok(Self { build, cell, support: None, readable: None, cpu: Duration::ZERO, said: String::new() })
    }

    fn key_of(&self, sources: &[(&str, &str)], commands: &[CommandLine]) -> String {
        let made_by = format!("{:?}", (&self.build.installation.stamp, commands));
        digest(sources.iter().flat_map(|&(name, text)| [name, text]).chain([&*made_by]))
    }

    fn unpack(
        &mut self,
        key: String,
        sources: &[(&str, &str)],
        commands: &[CommandLine],
    ) -> Result<PathBuf, BuildError> {
        let folder = self.build.cache.unpack(&key, &self.build.starter.sandbox.scratch.path, || {
            let file =
                |&(name, text): &(&str, &str)| File { path: name.into(), bytes: steer::with_layout(text).into() };
            let files: Vec<_> = sources.iter().map(file).collect();
            if commands.is_empty() {
                return Ok(files);
            }
            let mut workspace = Workspace::new(self.build, &files)?;
            // These are the grader's own files, so no failure here is the student's.
            commands.iter().try_for_each(|command| workspace.run(command)).map_err(io::Error::other)?;
            Ok(tree::read_all(&workspace.cell.work)?)
        })?;
        self.readable = Some(key);
        Ok(folder)
    }
}

impl Builder for Workspace<'_> {
    fn toolchain(&self) -> &Toolchain {
        &self.build.installation.toolchain
    }

    fn files(&self) -> &[File] {
        &self.build.source.files
    }

    fn entry(&self) -> &File {
        self.build.source.entry()
    }

    fn is_provided(&self, file: &File) -> bool {
        self.build.source.is_provided(file)
    }

    fn flags(&self) -> &[String] {
        self.build.flags
    }

    fn inspection(&self) -> Option<SecondBuild> {
        self.build.inspection
    }

    fn write(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        tree::write(&self.cell.work, path, bytes)
    }

    fn run(&mut self, command: &CommandLine) -> Result<(), BuildError> {
        self.cell.hand_over()?;
        let launch =
            Launch { limits: LIMITS, env: vec![("GRADER_BUILD".into(), OUTPUT_FOLDER.into())], ..Launch::default() };
        let Build { starter, installation, .. } = self.build;
        let support = self.readable.as_ref().map(|key| starter.sandbox.scratch.path.join(key));
        let job = Job { installation, command, support: support.as_deref(), launch: &launch };
        starter.runtimes.start_in_other_cells(&starter.sandbox, &job);
        let session = starter.start(Box::new(&mut *self.cell), &job);
        let transcript = session
            .and_then(|session| script::type_all(session, script::Script::default()))
            .map_err(io::Error::other)?;
        self.cpu += transcript.cpu;
        self.said = String::from_utf8_lossy(&[transcript.stdout(), transcript.stderr()].concat()).into_owned();
        let reason = match transcript.ending {
            Ending::Exited(0) => return Ok(()),
            Ending::Exited(_) | Ending::Exceeded(Limit::Output) => return Err(BuildError::Rejected(self.said.clone())),
            Ending::Exceeded(Limit::Cpu | Limit::Idle) => "the compiler ran out of time",
            Ending::Exceeded(Limit::Memory) => "the compiler ran out of memory",
            Ending::Exceeded(Limit::Disk) => "the compiler wrote too much",
            _ => "the compiler stopped before it had finished",
        };
        Err(BuildError::Unfinished(reason.into()))
    }

    fn said(&self) -> &str {
        &self.said
    }

    fn take_output(&mut self, extension: &str) -> io::Result<Vec<File>> {
        let folder = self.cell.work.join(OUTPUT_FOLDER);
        let mut files = tree::read_all(&folder)?;
        files.retain(|file| file.extension() == extension);
        files.iter().try_for_each(|file| std::fs::remove_file(folder.join(&file.path)))?;
        Ok(files)
    }

    fn support(&mut self, sources: &[(&str, &str)], commands: &[CommandLine]) -> Result<PathBuf, BuildError> {
        let key = self.key_of(sources, commands);
        self.support = Some(key.clone());
        self.unpack(key, sources, commands)
    }

    fn shortcut(&mut self, sources: &[(&str, &str)], commands: &[CommandLine]) -> Option<PathBuf> {
        let key = self.key_of(sources, commands);
        (self.takes_shortcuts() && self.build.cache.has_or_wants(&key))
            .then(|| self.unpack(key, sources, commands).ok())?
    }

    fn takes_shortcuts(&self) -> bool {
        self.build.starter.takes_shortcuts
    }

    fn is_one_of_many(&self) -> bool {
        self.build.installation.has_built.swap(true, Relaxed)
    }
}
