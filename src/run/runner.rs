//! The front of this folder: what the rest of the grader calls to build and run programs.

use std::path::PathBuf;

use super::build::{Build, Cache, Program, Toolchains};
use super::sandbox::{Job, Layers, Sandbox};
use super::start::Starter;
use super::terminal::{Session, script};
use super::warm::WarmRuntimes;
use super::{Ending, Launch, RunError, Transcript};
use crate::language::{BuildError, File, Language, StartSettings, Toolchain};
use crate::submission::Source;

/// More input than anyone types.
const LONGEST_TYPED: usize = 4096;

#[derive(Debug, Clone, Default)]
pub struct RunnerOptions {
    pub no_sandbox: bool,
    /// Starts a fresh runtime for every run.
    pub cold: bool,
    /// Files and folders that no student's program may read: the cases, and other submissions.
    pub secrets: Vec<PathBuf>,
}

/// One for the whole process, shared by all threads. Dropping it removes all that runs left.
pub struct Runner {
    starter: Starter,
    cache: Cache,
    toolchains: Toolchains,
}

impl Runner {
    pub fn new(options: RunnerOptions) -> Result<Self, RunError> {
        let cache = Cache::new();
        let own = std::env::current_exe().into_iter().chain(cache.folder.clone());
        let sandbox = Sandbox::new(!options.no_sandbox, options.secrets.into_iter().chain(own))?;
        let starter = Starter { runtimes: WarmRuntimes::new(options.cold), sandbox };
        Ok(Self { starter, cache, toolchains: Toolchains::default() })
    }

    /// Says how many runs of the next program to be built will go at once. It only saves time.
    pub fn expect_at_once(&self, runs: usize) {
        self.starter.runtimes.expect_at_once(runs);
    }

    pub fn layers(&self) -> Layers {
        self.starter.sandbox.layers
    }

    pub fn toolchain(&self, language: &'static dyn Language) -> Result<Toolchain, RunError> {
        Ok(self.toolchains.of(language, &self.cache, &self.starter.sandbox)?.toolchain.clone())
    }

    /// `flags` are extra compiler arguments.
    pub fn build(&self, source: &Source, flags: &[String]) -> Result<Result<Program, BuildError>, RunError> {
        let built = self.build_only(source, flags)?;
        if built.is_err() {
            self.try_toolchain(source.language)?;
        }
        Ok(built)
    }

    /// Types `input` a line at each wait, then end of input, and records the run to its end.
    pub fn run(&self, program: &Program, launch: &Launch, input: &[u8]) -> Result<Transcript, RunError> {
        let transcript = self.run_only(program, launch, input)?;
        self.check_early_failure(program, transcript.turns.len(), Some(transcript.ending))?;
        Ok(transcript)
    }

    /// Starts a dialogue. Returns when the program first waits for input, or has ended.
    pub fn start<'a>(&'a self, program: &'a Program, launch: &Launch) -> Result<Session<'a>, RunError> {
        let mut session = self.open(program, launch, false)?;
        session.follow(&[])?;
        self.check_early_failure(program, session.turns().len(), session.ending())?;
        Ok(session)
    }

    /// Builds and runs a program that is known to be right, once for each language.
    pub fn try_toolchain(&self, language: &'static dyn Language) -> Result<(), RunError> {
        let installation = self.toolchains.of(language, &self.cache, &self.starter.sandbox)?;
        let Some((name, text)) = language.tool().map(|tool| tool.example) else { return Ok(()) };
        let attempt = || -> Result<(), Box<dyn std::error::Error>> {
            let files = vec![File { path: name.into(), bytes: text.into() }];
            let source = Source { language, files, entry: 0, rivals: Vec::new(), notes: Vec::new() };
            let run = self.run_only(&self.build_only(&source, &[])??, &Launch::default(), &[])?;
            let said = format!("{:?} {}", run.ending, String::from_utf8_lossy(&run.stderr()));
            if run.ending == Ending::Exited(0) { Ok(()) } else { Err(said.into()) }
        };
        let fault = installation.fault.get_or_init(|| attempt().err().map(|error| error.to_string()));
        fault.clone().map_or(Ok(()), |reason| Err(RunError::BrokenToolchain { language: language.name(), reason }))
    }

    /// When a program fails before its first read, the fault may lie in our support files, which start it.
    fn check_early_failure(&self, program: &Program, turns: usize, ending: Option<Ending>) -> Result<(), RunError> {
        let failed_early = turns == 1 && matches!(ending, Some(Ending::Exited(1..) | Ending::Signalled(_)));
        if failed_early && program.support.is_some() { self.try_toolchain(program.source().language) } else { Ok(()) }
    }

    /// Like [`Self::run_only`], this does not ask whether a failure is the toolchain's.
    fn build_only(&self, source: &Source, flags: &[String]) -> Result<Result<Program, BuildError>, RunError> {
        let Self { starter, cache, toolchains } = self;
        let installation = toolchains.of(source.language, cache, &starter.sandbox)?;
        match Program::build(Build { starter, cache, installation: &installation, source, flags }) {
            Err(BuildError::Io(error)) => Err(error.downcast().unwrap_or_else(RunError::Io)),
            built => Ok(built),
        }
    }

    fn run_only(&self, program: &Program, launch: &Launch, input: &[u8]) -> Result<Transcript, RunError> {
        let raw_input =
            input.len() > LONGEST_TYPED || input.iter().any(|byte| byte.is_ascii_control() && *byte != b'\n');
        script::type_all(self.open(program, launch, raw_input)?, input)
    }

    fn open(&self, program: &Program, launch: &Launch, raw_input: bool) -> Result<Session<'_>, RunError> {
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
        self.starter.start(Box::new(cell), &Job { installation, command: &command, support, launch })
    }
}
