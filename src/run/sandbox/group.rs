//! What `/proc` says about the processes of one run.

use std::fs;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::LazyLock;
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
fn members(leader: Pid, thorough: bool) -> Vec<i32> {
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

/// Each with the id of its process.
pub fn threads(leader: Pid, thorough: bool) -> Vec<(i32, i32)> {
    let of_process = |process| numbered(&format!("/proc/{process}/task")).map(move |thread| (process, thread));
    members(leader, thorough).into_iter().flat_map(of_process).collect()
}

/// The fields of a `stat` file from the state on, which is field 3 in proc(5).
fn stat_fields(path: &str) -> Vec<String> {
    let mut stat = [0; 512];
    let length = fs::File::open(path).and_then(|mut file| file.read(&mut stat)).unwrap_or(0);
    let after_name = stat[..length].rsplit(|byte| *byte == b')').next().unwrap_or_default();
    String::from_utf8_lossy(after_name).split_whitespace().take(22).map(String::from).collect()
}

/// `R` when it runs or is ready to, `S` when it sleeps, `D` when the machine holds it up. `None` when it is gone.
pub fn thread_state((process, thread): (i32, i32)) -> Option<char> {
    stat_fields(&format!("/proc/{process}/task/{thread}/stat")).first()?.chars().next()
}

/// Whether the kernel is an imitation of Linux, as gVisor is. Linux itself shows each thread's system call.
pub fn is_imitation() -> bool {
    static LACKS_CALLS: LazyLock<bool> = LazyLock::new(|| !Path::new("/proc/self/syscall").exists());
    *LACKS_CALLS
}

/// The first number on the line of `text` that starts with `label`.
pub fn labelled(text: &str, label: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(label)?.split_whitespace().next()?.parse().ok())
}

/// Memory is counted exactly only where a quick count reaches `most_memory`.
pub fn usage(leader: Pid, most_memory: u64) -> Usage {
    let mut usage = Usage::default();
    let mut resident = Vec::new();
    for id in members(leader, true) {
        let fields = stat_fields(&format!("/proc/{id}/stat"));
        let field = |number: usize| fields.get(number - 3).and_then(|field| field.parse::<u64>().ok()).unwrap_or(0);
        let ticks: u64 = (14..=17).map(field).sum();
        usage.cpu += Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
        usage.tasks += field(20).max(1) as usize;
        resident.push((id, field(24) * rustix::param::page_size() as u64));
        let open = numbered(&format!("/proc/{id}/fd"))
            .filter_map(|number| fs::metadata(format!("/proc/{id}/fd/{number}")).ok());
        usage.unlisted_bytes +=
            open.filter(|file| file.is_file() && file.nlink() == 0).map(|file| file.len()).sum::<u64>();
    }
    usage.memory_bytes = resident.iter().map(|(_, bytes)| bytes).sum();
    if usage.memory_bytes >= most_memory && resident.len() > 1 {
        usage.memory_bytes = resident.into_iter().map(|(id, bytes)| own_share(id).unwrap_or(bytes)).sum();
    }
    usage
}

/// A process's memory, with each page divided among those that share it, as a parent and its forks do.
fn own_share(id: i32) -> Option<u64> {
    match fs::read_to_string(format!("/proc/{id}/smaps_rollup")) {
        Ok(totals) => Some(labelled(&totals, "Pss:")? << 10),
        Err(error) => (error.raw_os_error() == Some(libc::ESRCH)).then_some(0),
    }
}
