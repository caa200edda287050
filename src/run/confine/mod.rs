//! The layers that keep a program to itself: Landlock for files and signals, seccomp for the rest,
//! and a user of its own when the grader is root. `docs/confinement.md` says what each guarantees.
//!
//! Layers are found by trying them, and a layer that is reported is never skipped: if one cannot be
//! applied to a run, the run does not start.

mod calls;
mod files;
mod filter;
mod user;

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

pub use self::files::Grant;
pub use self::user::{Identity, User};
use super::RunError;
use super::shared::setup::Instruction;

/// What is in force on this machine.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Layers {
    /// The version of Landlock's interface.
    pub landlock: Option<u32>,
    pub seccomp: bool,
    pub own_user: bool,
}

impl Layers {
    /// Whether Landlock keeps signals inside the run. Otherwise seccomp does, more strictly.
    pub fn scopes_signals(&self) -> bool {
        self.landlock >= Some(6)
    }
}

/// Installing a filter costs by its length, so a warm runtime takes most of it once, for all its forks.
#[derive(Default)]
pub struct Filters {
    pub whole: Vec<Instruction>,
    pub for_runtime: Vec<Instruction>,
    pub for_fork: Vec<Instruction>,
}

impl Filters {
    fn new(layers: Layers) -> Self {
        let (lasting, own) = (calls::lasting_rules(layers), calls::process_rules(layers));
        let whole = filter::compile([&lasting[..], &own].concat());
        Self { whole, for_runtime: filter::compile(lasting), for_fork: filter::compile(own) }
    }
}

#[derive(Default)]
pub struct Confinement {
    pub layers: Layers,
    pub filters: Filters,
    secrets: Vec<PathBuf>,
    system: Vec<Grant>,
}

impl Confinement {
    pub fn new(secrets: impl IntoIterator<Item = PathBuf>, scratch: &Path) -> Result<Self, RunError> {
        let secrets: Vec<_> = secrets.into_iter().filter_map(|secret| secret.canonicalize().ok()).collect();
        let layers =
            Layers { landlock: files::version(), seccomp: filter::available(), own_user: user::available(scratch) };
        if !layers.seccomp {
            return Err(RunError::CannotConfine("its kernel has no seccomp filters".into()));
        }
        if layers.landlock.is_none() {
            if !layers.own_user {
                let reason =
                    "its kernel has no Landlock (Linux 5.13 or later), and only root can use a separate user instead";
                return Err(RunError::CannotConfine(reason.into()));
            }
            if let Some(exposed) = user::first_readable(&secrets)? {
                return Err(RunError::Exposed(exposed));
            }
            // Modes are now all that guards the grades that this process will write.
            rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o077));
        }
        let system = if layers.landlock.is_some() { files::system(&secrets) } else { Vec::new() };
        Ok(Self { layers, filters: Filters::new(layers), secrets, system })
    }

    /// Leave to read these folders, but for any secret inside them.
    pub fn readable(&self, folders: &[PathBuf]) -> Vec<Grant> {
        if self.layers.landlock.is_some() { files::beyond_system(folders, &self.secrets) } else { Vec::new() }
    }

    /// Whether a program's user is kept from one of these by modes, as from a toolchain in root's home.
    pub fn needs_passage(&self, paths: &[PathBuf]) -> bool {
        self.layers.own_user && paths.iter().any(|path| user::is_private(path))
    }

    /// The rules for one run: the system's folders, and these.
    pub fn rules<'a>(&'a self, grants: impl Iterator<Item = &'a Grant>) -> io::Result<Option<OwnedFd>> {
        self.layers.landlock.map(|version| files::rules(version, self.system.iter().chain(grants))).transpose()
    }

    /// `passage` lets the program pass modes, and so is given only where Landlock still holds it back.
    pub fn identity(&self, user: Option<&User>, passage: bool) -> Identity {
        if self.layers.seccomp {
            Identity::unprivileged(user, passage && self.layers.landlock.is_some())
        } else {
            Identity::Own
        }
    }
}
