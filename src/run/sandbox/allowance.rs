//! Whether the machine lets runs start the processes and threads that they need.
//!
//! A runtime that is denied a thread may crash or hang, and that would look like the program's doing.

use std::fs;
use std::io;

use rustix::process::{Resource, getrlimit, getuid};

use super::group;

/// With fewer to spare, a runtime may hang as soon as it is asked for its version.
pub const TO_START: u64 = 32;
/// With fewer to spare, a run that went wrong proves nothing.
pub const TO_BLAME: u64 = 64;

/// Fails unless `user`, or else the grader's own user, can start this many more.
pub fn require(wanted: u64, user: Option<u32>) -> io::Result<()> {
    let spare = spare_for_user(wanted, user).into_iter().chain(spare_in_container()).min();
    match spare.filter(|spare| *spare < wanted) {
        Some(spare) => Err(io::Error::other(format!(
            "this machine allows only {spare} more processes and threads, and {wanted} are needed. Raise `ulimit -u` \
             or the container's limit, or use fewer --jobs"
        ))),
        None => Ok(()),
    }
}

/// `None` when there are certainly enough.
fn spare_for_user(wanted: u64, user: Option<u32>) -> Option<u64> {
    let limit = getrlimit(Resource::Nproc).maximum?;
    if group::machine_load().is_some_and(|(threads, _)| threads > 0 && threads + wanted <= limit) {
        return None;
    }
    let user = user.unwrap_or(getuid().as_raw());
    let threads = |process| {
        let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
        (group::labelled(&status, "Uid:")? == u64::from(user)).then(|| group::labelled(&status, "Threads:"))?
    };
    // The limit does not bind root, but each of its programs gets it.
    let used = if user == 0 { 0 } else { group::numbered("/proc").filter_map(threads).sum() };
    Some(limit.saturating_sub(used))
}

fn spare_in_container() -> Option<u64> {
    let number = |name| fs::read_to_string(format!("/sys/fs/cgroup/pids.{name}")).ok()?.trim().parse::<u64>().ok();
    Some(number("max")?.saturating_sub(number("current")?))
}
