//! A started program, followed from one wait for input to the next.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use rustix::event::{PollFd, PollFlags, Timespec};
use tempfile::TempPath;

use super::cell::Cell;
use super::confine::User;
use super::meter::Meter;
use super::pace::{Habit, Pace};
use super::process::Process;
use super::steer::Steerer;
use super::terminal::{self, Terminal};
use super::watch::{State, Watcher};
use super::{Ending, Limit, RunError, Transcript, Turn, Typed};
use crate::exercise::Limits;

/// How long a program may watch both the terminal and a timer in silence before it counts as waiting:
/// the first time, and once it is known to wait in that way.
const PATIENCE: (Duration, Duration) = (Duration::from_secs(5), Duration::from_millis(100));
/// Free sleeps that add up to this are an endless sleep.
const LONGEST_FREE_SLEEP: Duration = Duration::from_secs(30 * 24 * 3600);

/// The files that the grader and the program both use. They are removed on drop.
#[derive(Default)]
pub struct SharedFiles {
    pub steering: Option<(Steerer, TempPath)>,
    pub call: Option<TempPath>,
}

impl SharedFiles {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.steering.iter().map(|(_, path)| path).chain(&self.call).map(AsRef::as_ref)
    }
}

pub struct Live {
    process: Process,
    terminal: Terminal,
    watcher: Watcher,
    meter: Meter,
    owner: Option<u32>,
    printed: usize,
    patience: Duration,
    habit: Habit,
    /// For the next run's first turn.
    first_habit: Habit,
    pub shared: SharedFiles,
    pub turns: Vec<Turn>,
    pub ending: Option<Ending>,
}

impl Live {
    pub fn new(
        process: Process,
        terminal: Terminal,
        shared: SharedFiles,
        cell: &Cell,
        limits: Limits,
    ) -> io::Result<Self> {
        Ok(Self {
            watcher: Watcher::new(process.id(), rustix::fs::fstat(&terminal.device)?.st_rdev),
            meter: Meter::new(limits, cell.work.clone(), cell.given_bytes),
            owner: cell.owner(),
            printed: 0,
            patience: PATIENCE.0,
            habit: cell.habit,
            first_habit: cell.habit,
            turns: vec![Turn::default()],
            ending: None,
            process,
            terminal,
            shared,
        })
    }

    /// Types `text` as it is, and returns at the next wait or the end.
    pub fn type_text(&mut self, text: &[u8]) -> Result<(), RunError> {
        if self.next_turn(Typed::Text(text.to_vec())) {
            self.deliver(text)?;
        }
        Ok(())
    }

    /// Sends many lines without waiting between them. `false` if the program reads key by key.
    pub fn type_ahead(&mut self, text: &[u8]) -> Result<bool, RunError> {
        let Some(by_line) = self.terminal.pass_blocks()? else { return Ok(false) };
        // A read that began under the block modes would swallow the end of input, so a line follows them.
        let last_line = text[..text.len() - 1].rfind_byte(b'\n').map_or(0, |newline| newline + 1);
        self.next_turn(Typed::Text(text.to_vec()));
        self.settle(&text[..last_line])?;
        if self.ending.is_none() {
            self.terminal.set_modes(&by_line)?;
            self.deliver(&text[last_line..])?;
        }
        Ok(true)
    }

    pub fn end_input(&mut self) -> Result<(), RunError> {
        if self.next_turn(Typed::EndOfInput) { self.settle(&[terminal::END]) } else { Ok(()) }
    }

    fn next_turn(&mut self, typed: Typed) -> bool {
        if self.ending.is_none() {
            self.turn().typed = Some(typed);
            self.turns.push(Turn::default());
            self.shared.steering.iter_mut().for_each(|(steerer, _)| steerer.line_typed());
        }
        self.ending.is_none()
    }

    fn turn(&mut self) -> &mut Turn {
        self.turns.last_mut().expect("never empty")
    }

    fn deliver(&mut self, text: &[u8]) -> Result<(), RunError> {
        let (keys, may_echo) = self.terminal.keys_for(text)?;
        self.settle(&keys)?;
        if may_echo {
            terminal::remove_echo(&mut self.turn().stdout, text);
        }
        Ok(())
    }

    /// Presses `keys`, and follows the program until it has taken them all and waits, or has ended.
    pub fn settle(&mut self, mut keys: &[u8]) -> Result<(), RunError> {
        let mut pace = Pace::new(self.habit);
        let mut listening_since = None;
        loop {
            if !keys.is_empty() {
                keys = self.terminal.press(keys)?;
            }
            let (printing, exited) = self.await_sign(!keys.is_empty(), pace.pause())?;
            if exited {
                return self.conclude(None);
            }
            if printing {
                self.drain();
                pace.printed();
                // Its output may have woken us on its own core, a moment before it reads.
                std::thread::yield_now();
            }

            let thorough = self.meter.is_due();
            // In this order: a wait seen after all input was taken is a new one.
            let all_taken = keys.is_empty() && !self.terminal.has_unread_input();
            let state =
                if all_taken || thorough { self.inspecting(|live| live.watcher.look(thorough)) } else { State::Busy };
            if let Some(limit) = self.excess(thorough, state)? {
                return self.conclude(Some(Ending::Exceeded(limit)));
            }
            match state {
                State::Waiting if all_taken => break,
                State::Listening if all_taken => {
                    let listened = listening_since.get_or_insert_with(Instant::now).elapsed();
                    if listened > self.patience {
                        self.meter.excuse(listened);
                        self.patience = PATIENCE.1;
                        break;
                    }
                }
                _ if printing => listening_since = None,
                _ => {}
            }
        }
        self.habit = pace.habit();
        if self.turns.len() == 1 {
            self.first_habit = self.habit;
        }
        self.drain();
        if self.printed > self.meter.limits.output_bytes { self.conclude(None) } else { Ok(()) }
    }

    /// Gives whether there is output, and whether the program has exited.
    fn await_sign(&self, typing: bool, pause: Duration) -> io::Result<(bool, bool)> {
        let exit = self.process.exit_handle();
        let readable = |descriptor| PollFd::from_borrowed_fd(descriptor, PollFlags::IN);
        let mut watched: Vec<_> = exit.into_iter().chain(self.terminal.outputs()).map(readable).collect();
        let outputs = usize::from(exit.is_some())..watched.len();
        watched.extend(typing.then(|| PollFd::new(&self.terminal.keyboard, PollFlags::OUT)));
        let pause = Timespec::try_from(pause).unwrap_or_default();
        rustix::io::retry_on_intr(|| rustix::event::poll(&mut watched, Some(&pause)))?;
        let ready = |watched: &PollFd<'_>| !watched.revents().is_empty();
        let exited = if exit.is_some() { ready(&watched[0]) } else { self.process.has_exited() };
        Ok((watched[outputs].iter().any(ready), exited))
    }

    fn drain(&mut self) {
        let turn = self.turns.last_mut().expect("never empty");
        for (output, into) in self.terminal.outputs().zip([&mut turn.stdout, &mut turn.stderr]) {
            self.printed += terminal::drain(output, into, self.meter.limits.output_bytes.saturating_sub(self.printed));
        }
    }

    fn inspecting<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        match self.owner {
            Some(owner) => User::inspecting(owner, || look(self)),
            None => look(self),
        }
    }

    fn excess(&mut self, thorough: bool, state: State) -> Result<Option<Limit>, RunError> {
        if self.printed > self.meter.limits.output_bytes {
            return Ok(Some(Limit::Output));
        }
        if !thorough {
            return Ok(None);
        }
        if self.shared.steering.as_ref().is_some_and(|(steerer, _)| steerer.spent() > LONGEST_FREE_SLEEP) {
            return Ok(Some(Limit::Idle));
        }
        // A wait for input lasts as long as we take to type, which is not the program's doing.
        let idle = matches!(state, State::Listening | State::Asleep);
        self.inspecting(|live| live.meter.measure(live.process.id(), idle))
    }

    /// Ends the program, for `reason` unless it has exited by itself.
    pub fn conclude(&mut self, reason: Option<Ending>) -> Result<(), RunError> {
        if self.ending.is_some() {
            return Ok(());
        }
        let (own_ending, cpu) = self.process.end()?;
        self.drain();
        self.meter.cpu = self.meter.cpu.max(cpu);
        let limits = self.meter.limits;
        let passed = [(Limit::Output, self.printed > limits.output_bytes), (Limit::Cpu, self.meter.cpu > limits.cpu)];
        let passed = passed.into_iter().find(|(_, over)| *over).map(|(limit, _)| Ending::Exceeded(limit));
        self.ending = reason.or(passed).or(Some(own_ending));
        Ok(())
    }

    pub fn finish(mut self, cell: &mut Cell, collect: &[std::path::PathBuf]) -> Result<Transcript, RunError> {
        self.conclude(Some(Ending::Stopped))?;
        cell.habit = self.first_habit;
        let filled = !cell.is_untouched() && self.meter.folder_is_over(0);
        let ending = if filled { Ending::Exceeded(Limit::Disk) } else { self.ending.unwrap_or(Ending::Stopped) };
        // The folder's name differs from run to run, and means nothing to the student.
        let folder = format!("{}/", cell.work.display());
        for turn in self.turns.iter_mut().filter(|turn| !turn.stderr.is_empty()) {
            turn.stderr = turn.stderr.replace(&folder, "");
        }
        let most = self.meter.limits.output_bytes;
        let call = self.shared.call.as_deref().and_then(|path| serde_json::from_slice(&read_at_most(path, most)?).ok());
        let files = collect.iter().filter_map(|name| {
            // No process is left that could swap a link after this check.
            let real = cell.work.join(name).canonicalize().ok().filter(|real| real.starts_with(&cell.work))?;
            Some((name.clone(), read_at_most(&real, most)?))
        });
        Ok(Transcript { turns: self.turns, ending, cpu: self.meter.cpu, call, files: files.collect() })
    }
}

fn read_at_most(path: &Path, most: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let file = path.is_file().then(|| std::fs::File::open(path))?.ok()?;
    io::Read::read_to_end(&mut io::Read::take(file, most as u64), &mut bytes).ok()?;
    Some(bytes)
}
