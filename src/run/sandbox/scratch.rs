//! The one folder that holds all runs, and the cleaner that clears up however the grader ends.
//!
//! The cleaner is a process that sleeps until the grader's end of a pipe closes, which happens on a
//! normal exit and on `kill -9` alike. It then ends the process groups that are still listed in a
//! table that the two share, and removes the folder.

use std::io::{self, Read};
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::time::Duration;

use rustix::fs::StatVfsMountFlags;
use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous};
use rustix::process::{Pid, Signal, WaitOptions};

use super::tree;
use crate::run::shared::sys::close_from;

const MOST_AT_ONCE: usize = 4096;
type Groups = [AtomicI32; MOST_AT_ONCE];

pub struct Scratch {
    pub path: PathBuf,
    groups: &'static Groups,
    cleaner: Option<(Pid, OwnedFd)>,
}

/// A place in the cleaner's table, given back on drop.
pub struct GroupSlot(&'static AtomicI32);

const FREE: i32 = 0;
const RESERVED: i32 = -1;

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let parent = [std::env::temp_dir(), "/tmp".into(), "/var/tmp".into()]
            .into_iter()
            .find_map(|folder| folder.canonicalize().ok().filter(|folder| can_hold_programs(folder)))
            .ok_or_else(|| io::Error::other("no temporary folder allows running programs; set TMPDIR to one"))?;
        let random = rand::TryRng::try_next_u64(&mut rand::rngs::SysRng).map_err(io::Error::other)?;
        let path = parent.join(format!("grader-{random:016x}"));
        let access = ProtFlags::READ | ProtFlags::WRITE;
        // SAFETY: the mapping is new, zeroed, page-aligned and never removed.
        let groups = unsafe { &*mmap_anonymous(null_mut(), size_of::<Groups>(), access, MapFlags::SHARED)?.cast() };
        let (watched, held) = io::pipe()?;
        // SAFETY: the child only makes system calls and allocates, which the C library keeps sound
        // across a fork, and it never returns.
        let cleaner = match unsafe { libc::fork() } {
            -1 => return Err(io::Error::last_os_error()),
            0 => clean_up_after(watched, groups, &path),
            child => Pid::from_raw(child).map(|child| (child, held.into())),
        };
        let scratch = Self { path, groups, cleaner };
        // A program's user may reach its own folder inside this one, but may not list the others.
        tree::create_folder(&scratch.path, 0o711)?;
        Ok(scratch)
    }

    pub fn reserve(&self) -> io::Result<GroupSlot> {
        let claim = |place: &&AtomicI32| place.compare_exchange(FREE, RESERVED, SeqCst, SeqCst).is_ok();
        self.groups.iter().find(claim).map(GroupSlot).ok_or_else(|| io::Error::other("too many programs at once"))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if let Some((cleaner, held)) = self.cleaner.take() {
            drop(held);
            let _ = rustix::process::waitpid(Some(cleaner), WaitOptions::empty());
        }
    }
}

impl GroupSlot {
    pub fn set(&self, group: Pid) {
        self.0.store(group.as_raw_pid(), SeqCst);
    }

    /// Once a group is reaped its number may become a stranger's, so call this before reaping it.
    pub fn clear(&self) {
        self.0.store(RESERVED, SeqCst);
    }
}

impl Drop for GroupSlot {
    fn drop(&mut self) {
        self.0.store(FREE, SeqCst);
    }
}

/// `LD_PRELOAD` cannot name a path with a space or a colon.
fn can_hold_programs(folder: &Path) -> bool {
    let unfit = StatVfsMountFlags::NOEXEC | StatVfsMountFlags::RDONLY;
    folder.to_str().is_some_and(|path| !path.contains([' ', ':']))
        && rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok()
        && rustix::fs::statvfs(folder).is_ok_and(|mount| !mount.f_flag.intersects(unfit))
}

fn clean_up_after(watched: io::PipeReader, groups: &Groups, folder: &Path) -> ! {
    // SAFETY: this process keeps only the pipe, and uses no other descriptor that it inherited.
    let mut watched = unsafe {
        libc::setsid();
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGTERM] {
            libc::signal(signal, libc::SIG_IGN);
        }
        libc::dup2(watched.as_raw_fd(), 0);
        close_from(1);
        <std::fs::File as std::os::fd::FromRawFd>::from_raw_fd(0)
    };
    let _ = watched.read_to_end(&mut Vec::new());
    for group in groups.iter().filter_map(|place| Pid::from_raw(place.load(SeqCst).max(0))) {
        let _ = rustix::process::kill_process_group(group, Signal::KILL);
    }
    // A dying program may still add a file.
    for _ in 0..100 {
        if tree::remove(folder).is_ok() {
            break;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    // SAFETY: leaving without the grader's exit handlers is the point.
    unsafe { libc::_exit(0) }
}
