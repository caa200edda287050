//! Which layers of confinement this machine has.
//!
//! They are found by trying them. One that is reported is never skipped: if it cannot be applied to a
//! run, the run does not start.

use std::path::{Path, PathBuf};

use super::{files, filter, user};
use crate::run::RunError;

/// What is in force on this machine.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Layers {
    /// The version of Landlock's interface.
    pub landlock: Option<u32>,
    pub seccomp: bool,
    pub own_user: bool,
}

impl Layers {
    /// Fails when they are too few to keep `secrets` from a program.
    pub(super) fn detect(secrets: &[PathBuf], scratch: &Path) -> Result<Self, RunError> {
        let layers =
            Self { landlock: files::version(), seccomp: filter::available(), own_user: user::available(scratch) };
        if !layers.seccomp {
            return Err(RunError::CannotConfine("its kernel has no seccomp filters".into()));
        }
        if layers.landlock.is_none() {
            if !layers.own_user {
                let reason =
                    "its kernel has no Landlock (Linux 5.13 or later), and only root can use a separate user instead";
                return Err(RunError::CannotConfine(reason.into()));
            }
            // The binary holds only the bundled exercises, which are published, and is mostly installed for all users.
            let binary = std::env::current_exe().and_then(|path| path.canonicalize()).ok();
            let private: Vec<_> = secrets.iter().filter(|secret| Some(*secret) != binary.as_ref()).cloned().collect();
            if let Some(exposed) = user::first_readable(&private)? {
                return Err(RunError::Exposed(exposed));
            }
            // File modes are now all that guards the grades that this process will write.
            rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o077));
        }
        Ok(layers)
    }

    /// Whether Landlock keeps signals inside the run. Otherwise seccomp does, more strictly.
    pub fn scopes_signals(&self) -> bool {
        self.landlock >= Some(6)
    }
}
