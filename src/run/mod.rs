//! Builds a program and runs it on a terminal, confined. Start at [`Runner`].
//!
//! Every process, compilers included, starts through `start`, and nothing here ever sees an expected
//! output. All of the grader's raw system calls are in this folder.

mod build;
mod cache;
mod cell;
mod confine;
mod error;
mod forking;
mod group;
mod kit;
mod launch;
mod live;
mod meter;
mod pace;
mod process;
mod scratch;
mod script;
mod session;
#[allow(dead_code, reason = "the preloaded library uses the rest")]
mod shared;
mod start;
mod steer;
mod terminal;
mod toolchain;
mod transcript;
mod tree;
mod warm;
mod watch;

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use rustix::process::{PidfdFlags, Resource, Rlimit};

use self::cache::Cache;
use self::cell::{Cells, Lease};
use self::confine::Confinement;
pub use self::confine::Layers;
pub use self::error::{BuildFailure, RunError};
use self::kit::Kit;
pub use self::launch::{Call, Draw, Launch, Steering};
use self::scratch::Scratch;
pub use self::session::Session;
use self::start::Job;
pub use self::transcript::{CallOutcome, Ending, Limit, Transcript, Turn, Typed};
use crate::language::{Artifact, BuildError, File, Language, StartSettings, Toolchain};
use crate::submission::Source;

const PRELOAD: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libpreload.so"));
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
    // Before the scratch folder, so that their processes are gone when it is removed.
    cells: Cells,
    scratch: Scratch,
    confinement: Confinement,
    cache: Cache,
    preload: PathBuf,
    cold: bool,
    expected_at_once: AtomicUsize,
    kits: Mutex<HashMap<&'static str, Arc<Kit>>>,
    /// The languages' helpers that are ready in the scratch folder.
    support: Mutex<HashSet<String>>,
}

/// A built program, ready for any number of runs at once.
pub struct Program {
    id: u64,
    source: Source,
    kit: Arc<Kit>,
    artifact: Artifact,
    built: Vec<File>,
    support: Option<PathBuf>,
}

impl Program {
    pub fn source(&self) -> &Source {
        &self.source
    }
}

impl Runner {
    pub fn new(options: RunnerOptions) -> Result<Self, RunError> {
        // Orphans then become our children, so that we can tell when the last of a run is gone.
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
        let most_files = rustix::process::getrlimit(Resource::Nofile).maximum;
        let _ = rustix::process::setrlimit(Resource::Nofile, Rlimit { current: most_files, maximum: most_files });
        let (scratch, cache) = (Scratch::new()?, Cache::new());
        let own = std::env::current_exe().into_iter().chain(cache.folder().map(PathBuf::from));
        let confinement = if options.no_sandbox {
            Confinement::default()
        } else {
            Confinement::new(options.secrets.into_iter().chain(own), scratch.path())?
        };
        let preload = scratch.path().join("preload.so");
        tree::write(scratch.path(), Path::new("preload.so"), PRELOAD)?;
        // A warm runtime waits for its forks by handle, which older kernels and gVisor lack.
        let cold = options.cold || rustix::process::pidfd_open(rustix::process::getpid(), PidfdFlags::empty()).is_err();
        let (cells, expected_at_once, kits, support) = Default::default();
        Ok(Self { cells, scratch, confinement, cache, preload, cold, expected_at_once, kits, support })
    }

    /// Says how many runs of the next program to be built will go at once. It only saves time.
    pub fn expect_at_once(&self, runs: usize) {
        self.expected_at_once.store(runs, Relaxed);
    }

    pub fn layers(&self) -> Layers {
        self.confinement.layers
    }

    pub fn toolchain(&self, language: &'static dyn Language) -> Result<Toolchain, RunError> {
        Ok(self.kit(language)?.toolchain.clone())
    }

    /// `flags` are extra compiler arguments.
    pub fn build(&self, source: &Source, flags: &[String]) -> Result<Result<Program, BuildFailure>, RunError> {
        let built = self.build_trusting(source, flags)?;
        if built.is_err() {
            self.try_toolchain(source.language)?;
        }
        Ok(built)
    }

    fn build_trusting(&self, source: &Source, flags: &[String]) -> Result<Result<Program, BuildFailure>, RunError> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let kit = self.kit(source.language)?;
        Ok(match self.cached_or_built(&kit, source, flags) {
            Ok(built) => Ok(Program {
                id: NEXT_ID.fetch_add(1, Relaxed),
                source: source.clone(),
                kit,
                artifact: built.artifact,
                built: built.files,
                support: built.support.map(|key| self.scratch.path().join(key)),
            }),
            Err(BuildError::Rejected(message)) => Err(BuildFailure::Rejected(message)),
            Err(BuildError::Unfinished(reason)) => Err(BuildFailure::Unfinished(reason)),
            Err(BuildError::Io(error)) => return Err(error.downcast().unwrap_or_else(RunError::Io)),
        })
    }

    /// Types `input` a line at each wait, then end of input, and records the run to its end.
    pub fn run(&self, program: &Program, launch: &Launch, input: &[u8]) -> Result<Transcript, RunError> {
        let transcript = self.run_trusting(program, launch, input)?;
        self.vouch(program, transcript.turns.len(), Some(transcript.ending))?;
        Ok(transcript)
    }

    fn run_trusting(&self, program: &Program, launch: &Launch, input: &[u8]) -> Result<Transcript, RunError> {
        let raw_input =
            input.len() > LONGEST_TYPED || input.iter().any(|byte| byte.is_ascii_control() && *byte != b'\n');
        let mut session = self.open(program, launch, raw_input)?;
        script::play(&mut session.live, input)?;
        session.finish()
    }

    /// Starts a dialogue. Returns when the program first waits for input, or has ended.
    pub fn start<'a>(&'a self, program: &'a Program, launch: &Launch) -> Result<Session<'a>, RunError> {
        let mut session = self.open(program, launch, false)?;
        session.live.settle(&[])?;
        self.vouch(program, session.turns().len(), session.ending())?;
        Ok(session)
    }

    fn open(&self, program: &Program, launch: &Launch, raw_input: bool) -> Result<Session<'_>, RunError> {
        let mut cell = self.lease(Some(program))?;
        cell.load(program, &launch.files)?;
        let support = program.support.as_deref();
        let command = program.source.language.start(&StartSettings {
            toolchain: &program.kit.toolchain,
            artifact: &program.artifact,
            built: &cell.built,
            support: support.unwrap_or(&cell.built),
            memory_mb: launch.limits.memory_mb,
            steered: launch.steering.is_some(),
            calling: launch.call.is_some(),
            raw_input,
        });
        let live = self.begin(&mut cell, &Job { kit: &program.kit, command: &command, support, launch })?;
        Ok(Session { live, cell, collect: launch.collect.clone() })
    }

    fn lease(&self, program: Option<&Program>) -> io::Result<Lease<'_>> {
        self.cells.lease(self.scratch.path(), self.layers(), program)
    }
}
