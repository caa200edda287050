//! A user of its own for each program that runs, when the grader is root.

use std::io;
use std::ops::Range;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rustix::process::{Gid, Uid};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};
use walkdir::WalkDir;

use super::{group, tree};

/// Ids that neither distributions nor systemd hand out, and that containers still map.
const IDS: Range<u32> = 60706..61184;
/// Where any user may write when there is no Landlock.
const PUBLIC_FOLDERS: &[&str] = &["/tmp", "/var/tmp", "/dev/shm", "/run/lock"];

pub struct User {
    pub id: u32,
    /// The kernel frees this name with the process, so graders running side by side never share an id.
    _claim: UnixDatagram,
}

/// Who a new process becomes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Identity {
    Own,
    Unprivileged { id: Option<u32>, kept: CapabilitySet },
}

pub fn available(scratch: &Path) -> bool {
    let needed = CapabilitySet::SETUID | CapabilitySet::SETGID | CapabilitySet::KILL | CapabilitySet::DAC_OVERRIDE;
    // A container may map no id but root's, and then the change of group fails.
    held().contains(needed | CapabilitySet::FOWNER) && std::os::unix::fs::chown(scratch, None, Some(IDS.end)).is_ok()
}

fn held() -> CapabilitySet {
    thread::capabilities(None).map_or(CapabilitySet::empty(), |sets| sets.effective)
}

/// Those of a killed grader count against the user's limit until `init` reaps them, which some never do.
fn has_processes(id: u32) -> bool {
    // An imitation of Linux gives a priority for every user.
    !group::is_imitation() && rustix::process::getpriority_user(Uid::from_raw(id)).is_ok()
}

pub fn is_private(path: &Path) -> bool {
    let Ok(real) = path.canonicalize() else { return false };
    let lacks = |path: &Path, right| path.metadata().is_ok_and(|found| found.mode() & right == 0);
    lacks(&real, 0o004) || real.ancestors().skip(1).chain(path.ancestors().skip(1)).any(|folder| lacks(folder, 0o001))
}

/// The first of `secrets` in which a program's user can open a file, found by trying as that user.
pub fn first_readable(secrets: &[PathBuf]) -> io::Result<Option<PathBuf>> {
    let files = |secret| WalkDir::new(secret).into_iter().flatten().filter(|entry| !entry.file_type().is_dir());
    let files: Vec<_> = secrets.iter().flat_map(|secret| files(secret).map(move |file| (secret, file))).collect();
    let attempt = || {
        Identity::Unprivileged { id: Some(IDS.start), kept: CapabilitySet::empty() }.assume()?;
        let readable = |path: &Path| rustix::fs::access(path, rustix::fs::Access::READ_OK).is_ok();
        Ok(files.iter().find(|(_, file)| readable(file.path())).map(|(secret, _)| secret.to_path_buf()))
    };
    // Ids belong to a thread, so only this one gives up root.
    std::thread::scope(|scope| scope.spawn(attempt).join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

impl User {
    pub fn claim() -> io::Result<Self> {
        let claim = |id| {
            let name = SocketAddr::from_abstract_name(format!("grader-user-{id}")).ok()?;
            Some(Self { id, _claim: UnixDatagram::bind_addr(&name).ok()? }).filter(|_| !has_processes(id))
        };
        IDS.into_iter().find_map(claim).ok_or_else(|| io::Error::other("too many programs at once; use fewer --jobs"))
    }

    /// Removes what this user left in the folders where anyone may write.
    pub fn remove_leftovers(&self) {
        let entries = PUBLIC_FOLDERS.iter().filter_map(|folder| std::fs::read_dir(folder).ok()).flatten().flatten();
        for entry in entries.filter(|entry| entry.metadata().is_ok_and(|found| found.uid() == self.id)) {
            let _ = std::fs::remove_file(entry.path()).or_else(|_| tree::remove(&entry.path()));
        }
    }
}

/// Runs `look` with the rights to inspect this user's processes, which root lacks in a container.
pub fn inspecting<T>(user: Option<u32>, look: impl FnOnce() -> T) -> T {
    static MAY_INSPECT: LazyLock<bool> = LazyLock::new(|| held().contains(CapabilitySet::SYS_PTRACE));
    let Some(id) = user.filter(|_| !*MAY_INSPECT) else { return look() };
    if group::is_imitation() {
        // There it is the real ids that count. The effective ones stay, and with them all rights.
        let switch =
            |user, group| (thread::set_thread_res_gid(group, None, None), thread::set_thread_res_uid(user, None, None));
        let (user, group) = (rustix::process::getuid(), rustix::process::getgid());
        let _ = switch(Uid::from_raw(id), Gid::from_raw(id));
        let seen = look();
        let _ = switch(user, group);
        return seen;
    }
    let _ = thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP);
    // SAFETY: these calls take a number, and change only this thread's ids for file access.
    let switch = |(user, group)| unsafe { (libc::setfsuid(user) as u32, libc::setfsgid(group) as u32) };
    let own = switch((id, id));
    let seen = look();
    switch(own);
    seen
}

impl Identity {
    pub(super) fn unprivileged(id: Option<u32>, ignores_modes: bool) -> Self {
        let rights = [CapabilitySet::DAC_READ_SEARCH, CapabilitySet::DAC_OVERRIDE];
        let kept =
            rights.into_iter().find(|right| ignores_modes && held().contains(*right)).unwrap_or(CapabilitySet::empty());
        Self::Unprivileged { id, kept }
    }

    /// Changes the calling thread alone, and neither allocates nor locks.
    pub fn assume(self) -> rustix::io::Result<()> {
        let Self::Unprivileged { id, kept } = self else { return Ok(()) };
        if !kept.is_empty() {
            thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)?;
        }
        if let Some((user, group)) = id.map(|id| (Uid::from_raw(id), Gid::from_raw(id))) {
            thread::set_thread_groups(&[])?;
            thread::set_thread_res_gid(group, group, group)?;
            thread::set_thread_res_uid(user, user, user)?;
        }
        thread::set_capabilities(None, CapabilitySets { effective: kept, permitted: kept, inheritable: kept })?;
        if !kept.is_empty() {
            thread::configure_capability_in_ambient_set(kept, true)?;
        }
        Ok(())
    }
}
