//! Follows a running program until it waits for input, ends or passes a limit.

use std::io;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};

use super::polling::PollTimer;
use super::watch::State;
use super::{PATIENCE, Pace, SILENCE, Session, UNSEEN_WAIT, pty};
use crate::run::interrupt::{self, Moment};
use crate::run::sandbox::inspecting;
use crate::run::{Ending, Limit, RunError, Typed};

/// Steered sleeps take no real time, so they count as an endless sleep once they add up to this.
const LONGEST_FREE_SLEEP: Duration = Duration::from_secs(30 * 24 * 3600);
const SLOWEST_POLL: Duration = Duration::from_millis(250);
const USUAL_ENDING: Duration = Duration::from_millis(2);
const FULL_BUFFER: usize = 2048;

impl Session<'_> {
    /// Presses `keys`, and follows the program until it has taken them all and waits, or has ended.
    pub(in crate::run) fn follow(&mut self, keys: &[u8]) -> Result<(), RunError> {
        self.follow_at(keys, Pace::BetweenLines)
    }

    pub(super) fn follow_at(&mut self, mut keys: &[u8], pace: Pace) -> Result<(), RunError> {
        if self.ending.is_some() {
            return Ok(());
        }
        let mut timer = PollTimer::new(self.delay);
        let started = Instant::now();
        let (mut listening_since, mut silent_since) = (None, started);
        let mut on_a_guess = self.watcher.is_guess && !keys.is_empty();
        self.watcher.stirred();
        if pace == Pace::LastLine {
            keys = self.terminal.press(keys)?;
            if self.exits_within(USUAL_ENDING)? {
                return self.end(None);
            }
        }
        loop {
            if !keys.is_empty() {
                keys = self.terminal.press(keys)?;
            }
            let (printing, exited) = self.wait_for_event(!keys.is_empty(), timer.pause())?;
            if exited {
                return self.end(None);
            }
            let printed_before = self.printed;
            if printing {
                self.drain();
                timer.printed();
                self.watcher.stirred();
                // Its output may have woken us on its own core, a moment before it reads.
                std::thread::yield_now();
            }

            let thorough = self.meter.is_due();
            if thorough {
                self.process.give_all_cores();
                interrupt::check(if self.is_build { Moment::Building } else { Moment::Running(started.elapsed()) })?;
            }
            // The input is checked first. Only a wait that is seen after all of it was taken is a new wait.
            let all_taken = keys.is_empty() && !self.terminal.has_unread_input();
            let mut look = || inspecting(self.cell.owner(), || self.watcher.look(thorough));
            let state = if all_taken || thorough { look()? } else { State::Busy };
            on_a_guess &= !all_taken && keys.is_empty();
            if on_a_guess && self.watcher.is_guess && state != State::Busy && self.terminal.has_unread_input() {
                return Err(io::Error::other(UNSEEN_WAIT).into());
            }
            // A program that has filled the terminal's buffer is waiting for us.
            let was_held_up = self.printed - printed_before >= FULL_BUFFER;
            if let Some(limit) = self.exceeded_limit(thorough, if was_held_up { State::Busy } else { state })? {
                self.was_polling =
                    self.seeks_obstacles && all_taken && self.meter.is_stuck(limit) && self.takes_a_line()?;
                return self.end(Some(Ending::Exceeded(limit)));
            }
            if printing || !all_taken {
                silent_since = Instant::now();
            }
            let silence = if self.turns.len() == 1 { SILENCE.0 } else { SILENCE.1 };
            match state {
                _ if self.types_after_silence && silent_since.elapsed() > silence => break,
                State::Waiting if all_taken => break,
                State::Listening if all_taken && pace == Pace::WithinLine => break,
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
        self.delay = timer.next_delay();
        if self.turns.len() == 1 {
            self.cell.first_delay = self.delay;
        }
        self.drain();
        if self.printed > self.meter.limits.output_bytes { self.end(None) } else { Ok(()) }
    }

    /// Whether a program that is not seen to wait takes a line all the same, as one that polls the keyboard does.
    fn takes_a_line(&mut self) -> io::Result<bool> {
        if self.turns.iter().any(|turn| turn.typed == Some(Typed::EndOfInput)) {
            return Ok(false);
        }
        self.terminal.press(b"\n")?;
        let start = Instant::now();
        while self.terminal.has_unread_input() && start.elapsed() < SLOWEST_POLL {
            std::thread::sleep(SLOWEST_POLL / 50);
        }
        Ok(!self.terminal.has_unread_input())
    }

    fn exits_within(&self, time: Duration) -> io::Result<bool> {
        let mut exit =
            Vec::from_iter(self.process.parent.exit_handle().map(|it| PollFd::from_borrowed_fd(it, PollFlags::IN)));
        Ok(rustix::io::retry_on_intr(|| rustix::event::poll(&mut exit, Timespec::try_from(time).ok().as_ref()))? > 0)
    }

    /// Gives whether there is output, and whether the program has exited.
    fn wait_for_event(&self, typing: bool, pause: Duration) -> io::Result<(bool, bool)> {
        let exit = self.process.parent.exit_handle();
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

    pub(super) fn drain(&mut self) {
        let turn = self.turns.last_mut().expect("never empty");
        for (output, into) in self.terminal.outputs().zip([&mut turn.stdout, &mut turn.stderr]) {
            self.printed += pty::drain(output, into, self.meter.limits.output_bytes.saturating_sub(self.printed));
        }
    }

    fn exceeded_limit(&mut self, thorough: bool, state: State) -> Result<Option<Limit>, RunError> {
        if self.printed > self.meter.limits.output_bytes {
            return Ok(Some(Limit::Output));
        }
        if !thorough {
            return Ok(None);
        }
        if self.steering.as_ref().is_some_and(|file| file.spent() > LONGEST_FREE_SLEEP) {
            return Ok(Some(Limit::Idle));
        }
        // A wait for input lasts as long as we take to type, which is not the program's doing.
        let idle = matches!(state, State::Listening | State::Asleep);
        inspecting(self.cell.owner(), || self.meter.measure(self.process.id, &self.cell, idle))
    }
}
