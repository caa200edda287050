//! Tells "waiting for input" from "busy" and "asleep" by the system call that each thread is in.

use std::collections::HashMap;
use std::fs::{self, File};
use std::os::unix::fs::{FileExt, MetadataExt};

use libc::c_long;
use rustix::process::Pid;

use crate::run::sandbox::group;

/// `/dev/tty`, which is each program's own terminal.
const OWN_TERMINAL: u64 = libc::makedev(5, 0);
/// A wait for input with a timeout this long counts as one with no timeout.
const LONG_TIMEOUT_MS: i32 = 10_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Busy,
    Waiting,
    /// It watches the terminal, but also a timer, and may go on by itself.
    Listening,
    Asleep,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Activity {
    Running,
    Reading,
    Polling {
        endless: bool,
    },
    Sleeping,
    Blocked,
    /// Blocked, on a machine that does not show where.
    Hidden,
}

/// A process id and a thread id.
type ThreadId = (i32, i32);

pub struct Watcher {
    leader: Pid,
    terminal: u64,
    /// The thread that last ran or read, which is nearly always the only one that the next look needs.
    last_active: ThreadId,
    calls: HashMap<ThreadId, File>,
}

impl Watcher {
    pub fn new(leader: Pid, terminal: u64) -> Self {
        Self { leader, terminal, last_active: (leader.as_raw_pid(), leader.as_raw_pid()), calls: HashMap::new() }
    }

    /// A quick look stops at the first busy thread, and so can miss a wait beside it.
    pub fn look(&mut self, thorough: bool) -> State {
        match self.activity(self.last_active) {
            Activity::Running if !thorough => return State::Busy,
            Activity::Reading => return State::Waiting,
            _ => {}
        }
        let threads = |process| group::numbered(&format!("/proc/{process}/task")).map(move |thread| (process, thread));
        let threads: Vec<_> = group::members(self.leader, thorough).into_iter().flat_map(threads).collect();
        self.calls.retain(|thread, _| threads.contains(thread));
        let mut seen = Vec::new();
        for thread in threads {
            let activity = self.activity(thread);
            if activity == Activity::Reading || activity == Activity::Running && !thorough {
                self.last_active = thread;
                return if activity == Activity::Reading { State::Waiting } else { State::Busy };
            }
            seen.push((thread, activity));
        }
        let any = |wanted| seen.iter().any(|(_, activity)| *activity == wanted);
        match seen.iter().find(|(_, activity)| matches!(activity, Activity::Polling { .. } | Activity::Hidden)) {
            _ if any(Activity::Running) => State::Busy,
            // Another thread may have woken it while we looked.
            Some(&(thread, activity)) if self.activity(thread) != activity => State::Busy,
            Some((_, Activity::Hidden)) => State::Waiting,
            Some((_, Activity::Polling { endless: true })) if !any(Activity::Sleeping) => State::Waiting,
            Some(_) => State::Listening,
            None => State::Asleep,
        }
    }

    fn activity(&mut self, thread @ (process, id): ThreadId) -> Activity {
        let state = || group::stat_fields(&format!("/proc/{process}/task/{id}/stat")).into_iter().next();
        let Some(line) = self.current_call(thread) else {
            return match state().as_deref() {
                Some("S") => Activity::Hidden,
                Some("R" | "D") => Activity::Running,
                _ => Activity::Blocked,
            };
        };
        let mut words = line.split_whitespace();
        let Some(Ok(call)) = words.next().map(str::parse) else { return Activity::Running };
        let arguments: Vec<_> =
            words.filter_map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok()).collect();
        match self.meaning(process, call, &arguments) {
            // A read that is held up on its way out, by a page fault or a lock, is not a wait.
            Activity::Reading if state().as_deref() != Some("S") => Activity::Running,
            activity => activity,
        }
    }

    fn current_call(&mut self, thread @ (process, id): ThreadId) -> Option<String> {
        let mut line = [0; 256];
        let kept = self.calls.get(&thread).and_then(|file| file.read_at(&mut line, 0).ok());
        let length = kept.or_else(|| {
            let file = File::open(format!("/proc/{process}/task/{id}/syscall")).ok()?;
            self.calls.entry(thread).insert_entry(file).get().read_at(&mut line, 0).ok()
        })?;
        Some(String::from_utf8_lossy(&line[..length]).into_owned())
    }

    fn meaning(&self, process: i32, call: c_long, arguments: &[u64]) -> Activity {
        let &[first, second, third, fourth, fifth, ..] = arguments else { return Activity::Blocked };
        let long = |milliseconds: u64| !(0..LONG_TIMEOUT_MS).contains(&(milliseconds as i32));
        let (watched, endless) = match call {
            libc::SYS_read | libc::SYS_readv | libc::SYS_splice if self.is_terminal(process, first) => {
                return Activity::Reading;
            }
            libc::SYS_nanosleep | libc::SYS_clock_nanosleep => return Activity::Sleeping,
            libc::SYS_epoll_pwait => (in_epoll(process, first), long(fourth)),
            libc::SYS_epoll_pwait2 => (in_epoll(process, first), fourth == 0),
            libc::SYS_ppoll => (in_poll(process, first, second), third == 0),
            libc::SYS_pselect6 => (in_select(process, second), fifth == 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait => (in_epoll(process, first), long(fourth)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll => (in_poll(process, first, second), long(third)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_select => (in_select(process, second), fifth == 0),
            _ => return Activity::Blocked,
        };
        let watches_terminal = watched.into_iter().any(|descriptor| self.is_terminal(process, descriptor));
        if watches_terminal { Activity::Polling { endless } } else { Activity::Blocked }
    }

    fn is_terminal(&self, process: i32, descriptor: u64) -> bool {
        let file = fs::metadata(format!("/proc/{process}/fd/{}", descriptor as i32));
        file.is_ok_and(|file| [self.terminal, OWN_TERMINAL].contains(&file.rdev()))
    }
}

fn in_epoll(process: i32, set: u64) -> Vec<u64> {
    let details = fs::read_to_string(format!("/proc/{process}/fdinfo/{}", set as i32)).unwrap_or_default();
    details.lines().filter_map(|line| line.strip_prefix("tfd:")?.split_whitespace().next()?.parse().ok()).collect()
}

fn in_poll(process: i32, list: u64, count: u64) -> Vec<u64> {
    let entries = (0..count.min(16)).filter_map(|index| word_at(process, list.wrapping_add(index * 8)));
    entries.filter(|entry| (entry >> 32) as i16 & libc::POLLIN != 0).collect()
}

fn in_select(process: i32, set: u64) -> Vec<u64> {
    let bits = word_at(process, set).unwrap_or(0);
    (0..64).filter(|descriptor| bits >> descriptor & 1 == 1).collect()
}

fn word_at(process: i32, address: u64) -> Option<u64> {
    let mut word = [0; 8];
    File::open(format!("/proc/{process}/mem")).ok()?.read_exact_at(&mut word, address).ok()?;
    Some(u64::from_le_bytes(word))
}
