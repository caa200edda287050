//! What `/proc` says about the processes of one run.

use std::fs;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use rustix::process::Pid;

#[derive(Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub memory_bytes: u64,
    pub tasks: usize,
    /// In files that are open but no longer in any folder.
    pub unlisted_bytes: u64,
}

/// The numbers that name entries of a folder in `/proc`.
pub fn numbered(folder: &str) -> impl Iterator<Item = i32> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// How many threads the machine has, and the newest process id.
pub fn machine_load() -> Option<(u64, i32)> {
    let load = fs::read_to_string("/proc/loadavg").ok()?;
    let (threads, newest) = load.split_once('/')?.1.trim().split_once(' ')?;
    Some((threads.parse().ok()?, newest.parse().ok()?))
}

/// The processes in a group. Ids are handed out in order, so a quick look tries only those from the leader's on.
pub fn members(leader: Pid, thorough: bool) -> Vec<i32> {
    let first = leader.as_raw_pid();
    let newest = (!thorough).then(machine_load).flatten().map(|(_, newest)| newest);
    let candidates: Vec<_> = match newest.filter(|newest| (first..first + 256).contains(newest)) {
        Some(newest) => (first..=newest).collect(),
        None => numbered("/proc").collect(),
    };
    // SAFETY: both calls take only numbers, and signal 0 is never delivered. The second leaves out threads.
    let belongs = |&id: &i32| unsafe { libc::getpgid(id) == first && libc::syscall(libc::SYS_tgkill, id, id, 0) == 0 };
    candidates.into_iter().filter(belongs).collect()
}

/// The fields of a `stat` file from the state on, which is field 3 in proc(5).
pub fn stat_fields(path: &str) -> Vec<String> {
    let mut stat = [0; 512];
    let length = fs::File::open(path).and_then(|mut file| file.read(&mut stat)).unwrap_or(0);
    let after_name = stat[..length].rsplit(|byte| *byte == b')').next().unwrap_or_default();
    String::from_utf8_lossy(after_name).split_whitespace().take(22).map(String::from).collect()
}

pub fn usage(leader: Pid) -> Usage {
    let mut usage = Usage::default();
    for id in members(leader, true) {
        let fields = stat_fields(&format!("/proc/{id}/stat"));
        let field = |number: usize| fields.get(number - 3).and_then(|field| field.parse::<u64>().ok()).unwrap_or(0);
        let ticks: u64 = (14..=17).map(field).sum();
        usage.cpu += Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
        usage.tasks += field(20).max(1) as usize;
        usage.memory_bytes += field(24) * rustix::param::page_size() as u64;
        let open = numbered(&format!("/proc/{id}/fd"))
            .filter_map(|number| fs::metadata(format!("/proc/{id}/fd/{number}")).ok());
        usage.unlisted_bytes +=
            open.filter(|file| file.is_file() && file.nlink() == 0).map(|file| file.len()).sum::<u64>();
    }
    usage
}
