//! Keeps a program to itself, and clears up after it. Start at [`Sandbox`].
//!
//! Landlock guards files and signals, and seccomp the rest. When the grader is root, each program also
//! has a user of its own. `docs/confinement.md` says what each of these layers guarantees.

pub mod allowance;
mod calls;
mod cell;
pub mod cores;
mod files;
mod filter;
pub mod group;
mod job;
mod layers;
mod limits;
mod locale;
mod process;
mod scratch;
mod signals;
pub mod tree;
mod user;

use std::ffi::OsString;
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use rustix::process::{Resource, Rlimit};

use self::calls::Filters;
use self::cell::Cells;
pub use self::cell::{Cell, CellInUse, HeldCell};
use self::files::Grant;
pub use self::job::{Installation, Job};
pub use self::layers::Layers;
pub use self::limits::{Meter, kernel_limits};
pub use self::process::{Parent, Process};
use self::scratch::Scratch;
pub use self::user::{Identity, inspecting};
use super::RunError;
use super::shared::steering::STEERS_ITSELF;
use crate::language::{CommandLine, Toolchain};

const PRELOAD: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libpreload.so"));

pub struct Sandbox {
    pub cells: Cells,
    pub scratch: Scratch,
    pub layers: Layers,
    pub filters: Filters,
    secrets: Vec<PathBuf>,
    system: Vec<Grant>,
    preload: PathBuf,
    /// The variables that choose how money and numbers are written.
    locale: Vec<(String, OsString)>,
}

impl Sandbox {
    pub fn new(confined: bool, secrets: impl Iterator<Item = PathBuf>) -> Result<Self, RunError> {
        // Orphans then become our children, so that we can tell when the last process of a run is gone.
        match rustix::process::set_child_subreaper(Some(rustix::process::getpid())) {
            // An older gVisor lacks this. Orphans are still killed with their group there.
            Err(rustix::io::Errno::INVAL) if group::is_imitation() => {}
            done => done?,
        }
        for resource in [Resource::Nofile, Resource::Nproc] {
            let most = rustix::process::getrlimit(resource).maximum;
            let _ = rustix::process::setrlimit(resource, Rlimit { current: most, maximum: most });
        }
        allowance::require(allowance::TO_START, None)?;
        std::sync::LazyLock::force(&cores::ALL);
        let scratch = Scratch::new()?;
        let secrets: Vec<_> = secrets.filter_map(|secret| secret.canonicalize().ok()).collect();
        let layers = if confined { Layers::detect(&secrets, &scratch.path)? } else { Layers::default() };
        let filters = if confined { Filters::new(layers) } else { Filters::default() };
        let mut system = if layers.landlock.is_some() { files::system(&secrets) } else { Vec::new() };
        let locales = scratch.path.join("locales");
        let locale = locale::provide(&locales)?;
        system.push(Grant::read(&locales)?);
        let preload = scratch.path.join("preload.so");
        tree::write(&scratch.path, Path::new("preload.so"), PRELOAD)?;
        Ok(Self { cells: Cells::default(), scratch, layers, filters, secrets, system, preload, locale })
    }

    /// Prefers a cell that already holds the program with this id.
    pub fn take_cell(&self, program: Option<u64>) -> io::Result<CellInUse<'_>> {
        self.cells.take(&self.scratch.path, self.layers, program)
    }

    /// Works out what a program needs in order to use a toolchain. No secret inside its folders becomes readable.
    pub fn admit(&self, toolchain: Toolchain, stamp: String) -> Installation {
        let grants = self.layers.landlock.map(|_| files::beyond_system(&toolchain.folders, &self.secrets));
        let (grants, is_private) = (grants.unwrap_or_default(), self.is_private(&toolchain));
        Installation { toolchain, stamp, grants, is_private, ..Installation::default() }
    }

    /// Whether file modes keep a program's user from this toolchain, as they do when it is in root's home.
    pub fn is_private(&self, toolchain: &Toolchain) -> bool {
        let mut paths = toolchain.folders.iter().chain([&toolchain.program, &self.preload]);
        self.layers.own_user && paths.any(|path| user::is_private(path))
    }

    pub fn identity(&self, cell: &Cell, job: &Job<'_>) -> Identity {
        // A program may ignore file modes only where Landlock still limits what it can open.
        let ignores_modes =
            self.layers.landlock.is_some() && (job.installation.is_private || !job.launch.readable.is_empty());
        if self.layers.seccomp { Identity::unprivileged(cell.owner(), ignores_modes) } else { Identity::Own }
    }

    /// The Landlock rules for one run, which may write to its folder and to `writable`.
    pub fn file_rules<'a>(
        &self,
        cell: &'a Cell,
        job: &Job<'_>,
        writable: impl Iterator<Item = &'a Path>,
    ) -> io::Result<Option<OwnedFd>> {
        let own = [&*cell.built, &self.preload].into_iter().chain(job.support);
        let readable = own.chain(job.launch.readable.iter().map(AsRef::as_ref)).map(Grant::read);
        let grants = readable.chain(writable.chain([&*cell.work]).map(Grant::write)).collect::<io::Result<Vec<_>>>()?;
        let all = self.system.iter().chain(&grants).chain(&job.installation.grants);
        self.layers.landlock.map(|version| files::rules(version, all)).transpose()
    }

    /// The job's command with its whole environment. Nothing is inherited from the grader's own.
    pub fn command(&self, cell: &Cell, job: &Job<'_>, preload: bool) -> CommandLine {
        let mut path = OsString::new();
        if let Some(tools) = job.installation.toolchain.program.parent() {
            path.extend([tools.as_os_str(), ":".as_ref()]);
        }
        path.push("/usr/bin:/bin");
        let fixed =
            [("LANG", "C.UTF-8"), ("TZ", "UTC"), ("TERM", "xterm"), ("USER", "student"), ("LOGNAME", "student")];
        let mut env = Vec::from(fixed.map(|(name, value)| (name, Path::new(value))));
        env.extend([
            ("PATH", Path::new(&path)),
            ("HOME", &cell.work),
            ("TMPDIR", &cell.work),
            ("PWD", &cell.work),
            ("SHELL", Path::new("/bin/sh")),
        ]);
        // A warm runtime serves many programs, so its arguments cannot name one.
        if job.support.is_some() {
            env.extend([("GRADER_BUILT", &*cell.built), ("GRADER_FOLDER", &cell.work)]);
        }
        // A runtime that can start warm has the library then, and must behave no differently when it starts cold.
        if preload || job.command.warm || cell.calls_library {
            env.push(("LD_PRELOAD", &self.preload));
        }
        let mut command = job.command.clone();
        command.env.splice(..0, env.into_iter().map(|(name, value)| (name.into(), value.into())));
        if !job.command.steered_natively {
            command.env.push((STEERS_ITSELF.to_string_lossy().into(), "1".into()));
        }
        if job.launch.env.iter().all(|(name, _)| name != "LANG") {
            command.env.extend_from_slice(&self.locale);
        }
        command
    }
}
