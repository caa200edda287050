//! Talks to a running program as a person at a terminal would. Start at [`Session`].

mod follow;
mod keys;
mod polling;
mod pty;
pub mod script;
mod tracing;
mod watch;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use bstr::ByteSlice;
use tempfile::NamedTempFile;

use self::pty::InputMode;
pub use self::pty::Terminal;
use self::tracing::Stopped;
use self::watch::Watcher;

use super::sandbox::{HeldCell, Meter, Process, allowance, inspecting};
use super::steer::SteeringFile;
use super::{Draw, Ending, Launch, Limit, RunError, Transcript, Turn, Typed};

/// A program that silently watches both the terminal and a timer counts as waiting after this long.
/// The first length holds for its first such wait, and the shorter one for the rest.
const PATIENCE: (Duration, Duration) = (Duration::from_secs(5), Duration::from_millis(100));
/// The same for a program that is known to poll the keyboard.
pub const SILENCE: (Duration, Duration) = (Duration::from_millis(600), Duration::from_millis(30));
const UNSEEN_WAIT: &str = "this machine does not show whether the program is waiting for input or for something else";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pace {
    /// The next key belongs to the same line, so it need not wait for a timer of the program's to run out.
    WithinLine,
    BetweenLines,
    /// The program is likely to end now, so looking at it would only hold it up.
    LastLine,
}

/// A running program. Between calls it is either waiting for input or has ended.
pub struct Session<'a> {
    process: Process,
    terminal: Terminal,
    watcher: Watcher,
    meter: Meter,
    printed: usize,
    patience: Duration,
    /// How long to leave it alone at the start of its next turn.
    delay: Duration,
    steering: Option<SteeringFile>,
    call_file: Option<NamedTempFile>,
    collect: Vec<PathBuf>,
    seeks_obstacles: bool,
    types_after_silence: bool,
    was_polling: bool,
    pub(super) is_build: bool,
    turns: Vec<Turn>,
    ending: Option<Ending>,
    // Last, so that the program is gone when the cell is given back.
    cell: HeldCell<'a>,
}

impl<'a> Session<'a> {
    pub(super) fn new(
        cell: HeldCell<'a>,
        process: Process,
        terminal: Terminal,
        steering: Option<SteeringFile>,
        call_file: Option<NamedTempFile>,
        launch: &Launch,
    ) -> io::Result<Self> {
        Ok(Self {
            watcher: Watcher::new(process.id, rustix::fs::fstat(&terminal.device)?.st_rdev),
            meter: Meter::new(launch.limits),
            process,
            terminal,
            printed: 0,
            patience: PATIENCE.0,
            delay: cell.first_delay,
            steering,
            call_file,
            collect: launch.collect.clone(),
            seeks_obstacles: launch.seeks_obstacles,
            types_after_silence: launch.types_after_silence,
            was_polling: launch.types_after_silence,
            is_build: true,
            turns: vec![Turn::default()],
            ending: None,
            cell,
        })
    }

    /// Everything so far. The last turn is what it printed since the last thing typed.
    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// `None` while it waits for input.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// Types a line of any length and Enter, and returns at the next wait or the end.
    /// In a steered run the line takes two to four seconds, fixed by the seed and the turn.
    pub fn type_line(&mut self, line: &[u8]) -> Result<(), RunError> {
        self.type_text(&[line, b"\n"].concat(), Pace::BetweenLines)
    }

    /// Sends end of input, and returns at the next wait or the end.
    pub fn end_input(&mut self) -> Result<(), RunError> {
        if !self.next_turn(Typed::EndOfInput) {
            return Ok(());
        }
        if self.terminal.input_mode()? != InputMode::Lines || pty::abilities()?.ends_input {
            return self.follow(&[pty::END]);
        }
        // Here only a line wakes a program. So it is given one, and is then told that its read found nothing.
        let end = || -> io::Result<()> {
            let Some(mut stopped) = Stopped::new(self.watcher.waiter)? else { return Ok(()) };
            self.terminal.press(b"\n")?;
            self.watcher.empty_next_read(&mut stopped)
        };
        inspecting(self.cell.owner(), end).map_err(|_| io::Error::other(UNSEEN_WAIT))?;
        self.follow(&[])
    }

    /// Moves a steered program's clock on.
    pub fn pass_time(&mut self, time: Duration) {
        self.steering.iter_mut().for_each(|file| file.pass(time));
    }

    /// How far a steered program's clock has moved since it started: typing, passed time and sleeps.
    pub fn clock(&self) -> Duration {
        self.steering.as_ref().map(SteeringFile::clock).unwrap_or_default()
    }

    /// The first single draws that a steered program has made. Empty when only its seed can be steered.
    pub fn draws(&self) -> Vec<Draw> {
        self.steering.as_ref().map(SteeringFile::draws).unwrap_or_default()
    }

    fn type_text(&mut self, text: &[u8], pace: Pace) -> Result<(), RunError> {
        if self.next_turn(Typed::Text(text.to_vec())) { self.deliver(text, pace) } else { Ok(()) }
    }

    /// Sends many lines without waiting between them. `false` if the program reads key by key.
    fn type_ahead(&mut self, text: &[u8]) -> Result<bool, RunError> {
        let Some(by_line) = self.terminal.pass_blocks()? else { return Ok(false) };
        // A read that begins in block mode would miss the end of input, so the last line is typed in line mode.
        let last_line = text[..text.len() - 1].rfind_byte(b'\n').map_or(0, |newline| newline + 1);
        self.next_turn(Typed::Text(text.to_vec()));
        self.follow(&text[..last_line])?;
        if self.ending.is_none() {
            self.terminal.set_modes(&by_line)?;
            self.deliver(&text[last_line..], Pace::BetweenLines)?;
        }
        Ok(true)
    }

    fn next_turn(&mut self, typed: Typed) -> bool {
        if self.ending.is_none() {
            // Asking again after the end of input is no progress.
            if self.turns.iter().nth_back(1).is_none_or(|turn| turn.typed != Some(Typed::EndOfInput)) {
                self.meter.asked_for_input();
            }
            self.turn().typed = Some(typed);
            self.turns.push(Turn::default());
            self.steering.iter_mut().for_each(SteeringFile::line_typed);
        }
        self.ending.is_none()
    }

    fn turn(&mut self) -> &mut Turn {
        self.turns.last_mut().expect("never empty")
    }

    fn deliver(&mut self, text: &[u8], pace: Pace) -> Result<(), RunError> {
        match self.terminal.input_mode()? {
            InputMode::Lines => self.follow_at(&self.terminal.keys_for(text)?, pace),
            mode => text.lines().try_for_each(|line| self.type_keys(line, mode)),
        }
    }

    /// Ends the program, for `reason` unless it has exited by itself.
    fn end(&mut self, reason: Option<Ending>) -> Result<(), RunError> {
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
        if matches!(self.ending, Some(Ending::Exited(1..) | Ending::Signalled(_) | Ending::Exceeded(Limit::Idle))) {
            allowance::require(allowance::TO_BLAME, self.cell.owner())?;
        }
        Ok(())
    }

    /// Ends the program if it still runs. Dropping the session does that too.
    pub fn finish(mut self) -> Result<Transcript, RunError> {
        self.end(Some(Ending::Stopped))?;
        let cell = &**self.cell;
        let filled = !cell.is_untouched() && cell.is_over(self.meter.limits.disk_mb, 0);
        let ending = if filled { Ending::Exceeded(Limit::Disk) } else { self.ending.unwrap_or(Ending::Stopped) };
        // The folder's name differs from run to run, and means nothing to the student.
        let folder = format!("{}/", cell.work.display());
        for turn in self.turns.iter_mut().filter(|turn| !turn.stderr.is_empty()) {
            turn.stderr = turn.stderr.replace(&folder, "");
        }
        let most = self.meter.limits.output_bytes;
        let call = self.call_file.and_then(|file| serde_json::from_slice(&read_at_most(file.path(), most)?).ok());
        let files = self.collect.iter().filter_map(|name| {
            // No process is left that could swap a link after this check.
            let real = cell.work.join(name).canonicalize().ok().filter(|real| real.starts_with(&cell.work))?;
            Some((name.clone(), read_at_most(&real, most)?))
        });
        Ok(Transcript {
            turns: self.turns,
            ending,
            cpu: self.meter.cpu,
            was_polling: self.was_polling,
            call,
            files: files.collect(),
        })
    }
}

fn read_at_most(path: &Path, most: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let file = path.is_file().then(|| std::fs::File::open(path))?.ok()?;
    file.take(most as u64).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
