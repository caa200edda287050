//! Passes a signal from one process of a run to another, on a kernel whose Landlock cannot keep signals inside it.
//!
//! There seccomp lets a program signal only its leader or its whole group, since it cannot tell a child from a
//! stranger. The preloaded library then leaves a request, and the grader checks whom it names.

use std::fs;

use rustix::io::Errno;
use rustix::process::{Pid, PidfdFlags, Signal, getpgid, kill_process, pidfd_open, pidfd_send_signal};

use super::Cell;
use crate::run::shared::signals::REQUEST;

/// Takes the request away whatever it says, which tells the program to go on.
pub fn pass_on(leader: Pid, cell: &Cell) {
    let path = cell.work.join(&*REQUEST.to_string_lossy());
    let Ok(request) = fs::read_link(&path) else { return };
    if let Some((target, signal)) = request.to_str().and_then(parse) {
        // Taken before the check, so that the number cannot pass to a stranger in between. gVisor has no handles.
        let handle = pidfd_open(target, PidfdFlags::empty());
        if getpgid(Some(target)) == Ok(leader) {
            let _ = match handle {
                Ok(handle) => pidfd_send_signal(handle, signal),
                Err(Errno::NOSYS) => kill_process(target, signal),
                Err(error) => Err(error),
            };
        }
    }
    let _ = fs::remove_file(path);
}

fn parse(request: &str) -> Option<(Pid, Signal)> {
    let (target, signal) = request.split_once(' ')?;
    Some((Pid::from_raw(target.parse::<i32>().ok()?.max(0))?, Signal::from_named_raw(signal.parse().ok()?)?))
}
