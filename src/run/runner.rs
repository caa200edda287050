//! The front of this folder: what the rest of the grader calls to build and run programs.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::build::{Build, Cache, Program, Toolchains};
use super::interrupt::{self, Moment};
use super::sandbox::{Job, Layers, Sandbox};
use super::start::Starter;
use super::terminal::{SILENCE, Session, script};

use super::{Launch, RunError, Transcript};
use crate::common::digest;
use crate::exercise::Limits;
use crate::language::{BuildError, Language, SecondBuild, StartSettings, TestBuild, Toolchain};
use crate::submission::Source;

/// More input than anyone types.
const LONGEST_TYPED: usize = 4096;
/// Each line costs a pause when a program polls the keyboard.
const MOST_POLLED_LINES: usize = 1000;
/// With less free space than this, a compiler or a program may have failed for want of it.
const LEAST_ROOM: u64 = 8 << 20;
const LEAST_FILES: u64 = 64;

#[derive(Debug, Clone, Default)]
pub struct RunnerOptions {
    pub no_sandbox: bool,
    /// Takes no shortcuts in building, starting or typing.
    pub cold: bool,
    /// Files and folders that no student's program may read: the cases, and other submissions.
    pub secrets: Vec<PathBuf>,
    /// Nothing of a program stays on the disk.
    pub forgets_builds: bool,
}

/// One for the whole process, shared by all threads. Dropping it removes all that runs left.
pub struct Runner {
    starter: Starter,
    cache: Arc<Cache>,
    toolchains: Arc<Toolchains>,
    is_plain: bool,
}

impl Runner {
    pub fn new(options: RunnerOptions) -> Result<Self, RunError> {
        let cache = Cache::new(!options.forgets_builds);
        let own = std::env::current_exe().into_iter().chain(cache.folder.clone());
        let sandbox = Sandbox::new(!options.no_sandbox, options.secrets.into_iter().chain(own))?;
        let starter = Starter::new(sandbox.into(), !options.cold);
        Ok(Self { starter, cache: cache.into(), toolchains: Arc::default(), is_plain: false })
    }

    /// The same runner with no shortcuts. It also seeks obstacles.
    pub fn plain(&self) -> Self {
        let starter = Starter::new(self.starter.sandbox.clone(), false);
        Self { starter, cache: self.cache.clone(), toolchains: self.toolchains.clone(), is_plain: true }
    }

    /// Whether a warm start of this language has been tried, and has failed.
    pub fn has_failed_to_fork(&self, language: &'static dyn Language) -> bool {
        let installation = self.toolchains.of(language, &self.cache, &self.starter.sandbox);
        !self.starter.runtimes.enabled || installation.is_ok_and(|it| it.cannot_fork.load(Relaxed))
    }

    pub fn check_room(&self) -> Result<(), RunError> {
        let disk = rustix::fs::statvfs(&self.starter.sandbox.scratch.path)?;
        // Some file systems count no blocks, or no files.
        let lacks_space = disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < LEAST_ROOM;
        if lacks_space || disk.f_files > 0 && disk.f_favail < LEAST_FILES { Err(RunError::DiskFull) } else { Ok(()) }
    }

    /// Does `check` unless it has passed before with this `key`, toolchain, confinement and grader.
    pub fn unless_passed<E: From<RunError>>(
        &self,
        key: &str,
        language: &'static dyn Language,
        check: impl FnOnce() -> Result<(), E>,
    ) -> Result<(), E> {
        let installation = self.toolchains.of(language, &self.cache, &self.starter.sandbox)?;
        // A cluster's machines share one cache.
        let machine = format!("{:?}", (rustix::system::uname(), self.layers()));
        let key = digest([key, &installation.stamp, &machine]);
        if self.cache.find(&key).is_none() {
            check()?;
            self.cache.store(&key, []);
        }
        Ok(())
    }

    /// Says how many runs of the next program to be built will go at once. It only saves time.
    pub fn expect_at_once(&self, runs: usize) {
        self.starter.runtimes.expect_at_once(runs);
    }

    /// A folder that is removed however the grader ends.
    pub fn scratch(&self) -> &Path {
        &self.starter.sandbox.scratch.path
    }

    /// Removes what finished runs and builds have left.
    pub fn forget_programs(&self) -> Result<(), RunError> {
        Ok(self.starter.sandbox.cells.empty()?)
    }

    pub fn layers(&self) -> Layers {
        self.starter.sandbox.layers
    }

    pub fn toolchain(&self, language: &'static dyn Language) -> Result<Toolchain, RunError> {
        Ok(self.toolchains.of(language, &self.cache, &self.starter.sandbox)?.toolchain.clone())
    }

    /// `flags` are extra compiler arguments.
    pub fn build(&self, source: &Source, flags: &[String]) -> Result<Result<Program, BuildError>, RunError> {
        self.build_for(source, flags, None, None)
    }

    /// For a source that starts in a file of unit tests.
    pub fn build_tests(
        &self,
        source: &Source,
        flags: &[String],
        tests: TestBuild<'_>,
    ) -> Result<Result<Program, BuildError>, RunError> {
        self.build_for(source, flags, None, Some(tests))
    }

    /// A second build, to explain a failure. It is `None` if anything goes wrong, since no grade depends on it.
    pub fn build_inspected(&self, source: &Source, flags: &[String], inspection: SecondBuild) -> Option<Program> {
        self.build_for(source, flags, Some(inspection), None).ok()?.ok()
    }

    fn build_for(
        &self,
        source: &Source,
        flags: &[String],
        inspection: Option<SecondBuild>,
        tests: Option<TestBuild<'_>>,
    ) -> Result<Result<Program, BuildError>, RunError> {
        let Self { starter, cache, toolchains, .. } = self;
        let installation = toolchains.of(source.language, cache, &starter.sandbox)?;
        match Program::build(Build { starter, cache, installation: &installation, source, flags, inspection, tests }) {
            Err(BuildError::Io(error)) => Err(error.downcast().unwrap_or_else(RunError::Io)),
            built => Ok(built),
        }
    }

    /// Types `input` a line at each wait, then end of input, and records the run to its end.
    pub fn run(&self, program: &Program, launch: &Launch, input: &[u8]) -> Result<Transcript, RunError> {
        let raw_input =
            input.len() > LONGEST_TYPED || input.iter().any(|byte| byte.is_ascii_control() && *byte != b'\n');
        let run = |launch: &Launch| {
            script::type_all(
                self.open(program, launch, raw_input)?,
                script::Script { input, may_type_ahead: self.starter.takes_shortcuts, part_way: launch.part_way },
            )
        };
        if !self.is_plain {
            return run(launch);
        }
        let lines = input.iter().filter(|&&byte| byte == b'\n').count();
        if !program.polls.load(Relaxed) || lines > MOST_POLLED_LINES {
            let transcript = run(&Launch { seeks_obstacles: true, ..launch.clone() })?;
            if !transcript.was_polling || lines > MOST_POLLED_LINES {
                return Ok(transcript);
            }
            program.polls.store(true, Relaxed);
        }
        // It may spin or sleep for as long as we take to type.
        let typing = 2 * (SILENCE.0 + SILENCE.1 * lines as u32);
        let limits = Limits { cpu: launch.limits.cpu + typing, idle: launch.limits.idle + typing, ..launch.limits };
        run(&Launch { types_after_silence: true, limits, ..launch.clone() })
    }

    /// Starts a dialogue. Returns when the program first waits for input, or has ended.
    pub fn start<'a>(&'a self, program: &'a Program, launch: &Launch) -> Result<Session<'a>, RunError> {
        let mut session = self.open(program, launch, false)?;
        session.follow(&[])?;
        Ok(session)
    }

    fn open(&self, program: &Program, launch: &Launch, raw_input: bool) -> Result<Session<'_>, RunError> {
        interrupt::check(Moment::BeforeRun)?;
        let mut cell = self.starter.sandbox.take_cell(Some(program.id))?;
        cell.load(program.id, &program.source().files, &program.files, &launch.files)?;
        let (installation, support) = (&*program.installation, program.support.as_deref());
        let command = program.source().language.start(&StartSettings {
            toolchain: &installation.toolchain,
            artifact: &program.artifact,
            built: &cell.built,
            support: support.unwrap_or(&cell.built),
            memory_mb: launch.limits.memory_mb,
            steered: launch.steering.is_some(),
            calling: launch.call.is_some(),
            raw_input,
        });
        let mut session =
            self.starter.start(Box::new(cell), &Job { installation, command: &command, support, launch })?;
        session.is_build = false;
        Ok(session)
    }
}
