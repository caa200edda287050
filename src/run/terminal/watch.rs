//! Tells "waiting for input" from "busy" and "asleep" by the system call that each thread is in.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::time::{Duration, Instant};

use libc::c_long;
use rustix::process::Pid;

use super::tracing::{self, Stopped, ThreadId};
use crate::run::sandbox::group;

/// `/dev/tty`, which is each program's own terminal.
const OWN_TERMINAL: u64 = libc::makedev(5, 0);
/// A wait for input with a timeout this long counts as one with no timeout.
const LONG_TIMEOUT_MS: i32 = 10_000;
const LONGEST_REST: Duration = Duration::from_millis(200);
/// An event loop that was interrupted reads after a few calls.
const MOST_STEPS: usize = 1000;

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
    Polling { endless: bool, is_guess: bool },
    Sleeping,
    Blocked,
}

pub struct Watcher {
    leader: Pid,
    terminal: u64,
    /// The thread that last ran or read, which is nearly always the only one that the next look needs.
    last_active: ThreadId,
    calls: HashMap<ThreadId, File>,
    /// The call in which each traced thread was last found.
    traced: HashMap<ThreadId, c_long>,
    /// While a traced program sleeps: since when, its state, and when to disturb it next.
    resting: Option<(Instant, State, Instant)>,
    /// The thread that was last found reading or watching the terminal.
    pub waiter: ThreadId,
    /// The kernel did not say what that thread watches.
    pub is_guess: bool,
}

impl Watcher {
    pub fn new(leader: Pid, terminal: u64) -> Self {
        let (last_active, calls, traced) = ((leader.as_raw_pid(), leader.as_raw_pid()), HashMap::new(), HashMap::new());
        Self { leader, terminal, last_active, calls, traced, resting: None, waiter: last_active, is_guess: false }
    }

    /// A quick look stops at the first busy thread, and so can miss a wait beside it. Fails where waits cannot be seen.
    pub fn look(&mut self, thorough: bool) -> io::Result<State> {
        if let Some((_, state, _)) = self.resting.filter(|(.., until)| Instant::now() < *until) {
            return Ok(state);
        }
        let state = self.look_at_threads(thorough).map_err(|error| {
            io::Error::other(format!("this machine does not show when a program waits for input ({error})"))
        })?;
        // Each look by tracing costs the program some processor time.
        let since = self.resting.take().map_or_else(Instant::now, |(since, ..)| since);
        if !self.traced.is_empty() && matches!(state, State::Listening | State::Asleep) {
            self.resting = Some((since, state, Instant::now() + (since.elapsed() / 2).min(LONGEST_REST)));
        }
        Ok(state)
    }

    /// Input or output shows that the last look is out of date.
    pub fn stirred(&mut self) {
        self.resting = None;
    }

    fn look_at_threads(&mut self, thorough: bool) -> io::Result<State> {
        (self.waiter, self.is_guess) = (self.last_active, false);
        match self.activity(self.last_active)? {
            Activity::Running if !thorough => return Ok(State::Busy),
            Activity::Reading => return Ok(State::Waiting),
            _ => {}
        }
        let threads = group::threads(self.leader, thorough);
        self.calls.retain(|thread, _| threads.contains(thread));
        self.traced.retain(|thread, _| threads.contains(thread));
        let mut seen = Vec::new();
        for &thread in &threads {
            let activity = self.activity(thread)?;
            if activity == Activity::Reading || activity == Activity::Running && !thorough {
                (self.last_active, self.waiter) = (thread, thread);
                return Ok(if activity == Activity::Reading { State::Waiting } else { State::Busy });
            }
            seen.push((thread, activity));
        }
        let any = |wanted| seen.iter().any(|(_, activity)| *activity == wanted);
        let polling = seen.iter().find(|(_, activity)| matches!(activity, Activity::Polling { .. }));
        let state = match polling {
            _ if any(Activity::Running) => State::Busy,
            // Another thread may have woken it while we looked.
            Some(&(thread, activity)) if self.activity(thread)? != activity => State::Busy,
            Some((_, Activity::Polling { endless: true, .. })) if !any(Activity::Sleeping) => State::Waiting,
            Some(_) => State::Listening,
            // A thread that waits for the disk, or to be swapped in, is held up by the machine.
            None if thorough && threads.iter().any(|thread| group::thread_state(*thread) == Some('D')) => State::Busy,
            None => State::Asleep,
        };
        if let Some(&(thread, Activity::Polling { is_guess, .. })) = polling.filter(|_| state != State::Busy) {
            (self.waiter, self.is_guess) = (thread, is_guess);
        }
        Ok(state)
    }

    fn activity(&mut self, thread: ThreadId) -> io::Result<Activity> {
        let Some(line) = self.current_call(thread) else {
            let first = self.traced_activity(thread)?;
            // The first look may have found a thread that was woken already, and has let it run since.
            let is_wait = matches!(first, Activity::Reading | Activity::Polling { .. });
            return if is_wait { self.traced_activity(thread) } else { Ok(first) };
        };
        let mut words = line.split_whitespace();
        let Some(Ok(call)) = words.next().map(str::parse) else { return Ok(Activity::Running) };
        let arguments: Vec<_> =
            words.filter_map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok()).collect();
        Ok(match self.meaning(thread, call, &arguments) {
            // A read that is held up on its way out, by a page fault or a lock, is not a wait.
            Activity::Reading if group::thread_state(thread) != Some('S') => Activity::Running,
            activity => activity,
        })
    }

    fn traced_activity(&mut self, thread: ThreadId) -> io::Result<Activity> {
        match group::thread_state(thread) {
            Some('S') => {}
            Some('R' | 'D' | 't') => return Ok(Activity::Running),
            _ => return Ok(Activity::Blocked),
        }
        // Linux hides a thread's call for a moment while it starts or ends a program.
        if self.current_call(thread).is_some() {
            return Ok(Activity::Running);
        }
        let Some(call) = tracing::sleeping_call(thread)? else { return Ok(Activity::Running) };
        // A call with a timeout goes on under this number, once we have interrupted it.
        if call.number != libc::SYS_restart_syscall {
            self.traced.insert(thread, call.number);
        }
        Ok(self.meaning(thread, *self.traced.get(&thread).unwrap_or(&call.number), &call.arguments))
    }

    fn current_call(&mut self, thread @ (process, id): ThreadId) -> Option<String> {
        if group::is_imitation() {
            return None;
        }
        let mut line = [0; 256];
        let kept = self.calls.get(&thread).and_then(|file| file.read_at(&mut line, 0).ok());
        let length = kept.or_else(|| {
            let file = File::open(format!("/proc/{process}/task/{id}/syscall")).ok()?;
            self.calls.entry(thread).insert_entry(file).get().read_at(&mut line, 0).ok()
        })?;
        Some(String::from_utf8_lossy(&line[..length]).into_owned())
    }

    /// Runs the stopped waiter on until it has read from the terminal, and makes that read give no bytes.
    pub fn empty_next_read(&self, stopped: &mut Stopped) -> io::Result<()> {
        for _ in 0..MOST_STEPS {
            if !stopped.step()? {
                return Ok(());
            }
            let call = stopped.call()?;
            if call.result > 0 && self.meaning(self.waiter, call.number, &call.arguments) == Activity::Reading {
                return stopped.clear_result();
            }
        }
        Err(io::ErrorKind::TimedOut.into())
    }

    fn meaning(&self, (process, id): ThreadId, call: c_long, arguments: &[u64]) -> Activity {
        let &[first, second, third, fourth, fifth, ..] = arguments else { return Activity::Blocked };
        let long = |milliseconds: u64| !(0..LONG_TIMEOUT_MS).contains(&(milliseconds as i32));
        let mut is_guess = false;
        let mut in_epoll = |process, set| {
            // An imitation of Linux does not list a set. A main thread's is taken to hold standard input.
            is_guess = group::is_imitation() && id == process;
            if is_guess { vec![0] } else { in_epoll(process, set) }
        };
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
        if watches_terminal { Activity::Polling { endless, is_guess } } else { Activity::Blocked }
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
