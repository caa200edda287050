//! Runs a solution in process, and records it as a terminal would have.

use std::cell::RefCell;
use std::io::{self, BufRead, Read, Write};
use std::time::Duration;

use super::{Invocation, Solution};
use crate::run::{Ending, Transcript, Turn, Typed};

impl Solution {
    /// Types `input` a line at each read, then end of input. A solution has no function to call:
    /// give it a call's [`crate::exercise::Call::as_stdin`].
    pub fn record(&self, start: &Invocation<'_>, input: &[u8]) -> Transcript {
        let recording = RefCell::new(Recording::default());
        let mut keyboard = Keyboard { line: &[], rest: input, recording: &recording };
        let outcome = self.run(start, &mut keyboard, &mut Monitor(&recording));
        let Recording { mut turns, stdout } = recording.into_inner();
        let stderr = outcome.as_ref().err().map(|error| error.to_string().into_bytes()).unwrap_or_default();
        turns.push(Turn { stdout, stderr, typed: None });
        let ending = Ending::Exited(outcome.is_err().into());
        Transcript { turns, ending, cpu: Duration::ZERO, was_polling: false, call: None, files: Vec::new() }
    }
}

#[derive(Default)]
struct Recording {
    turns: Vec<Turn>,
    /// Printed since the last read.
    stdout: Vec<u8>,
}

struct Monitor<'a>(&'a RefCell<Recording>);

impl Write for Monitor<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().stdout.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Keyboard<'a> {
    /// Typed, and not yet read.
    line: &'a [u8],
    rest: &'a [u8],
    recording: &'a RefCell<Recording>,
}

impl BufRead for Keyboard<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.line.is_empty() {
            let length = self.rest.iter().position(|&byte| byte == b'\n').map_or(self.rest.len(), |end| end + 1);
            (self.line, self.rest) = self.rest.split_at(length);
            let typed = if length == 0 { Typed::EndOfInput } else { Typed::Text(self.line.to_vec()) };
            let mut recording = self.recording.borrow_mut();
            let stdout = std::mem::take(&mut recording.stdout);
            recording.turns.push(Turn { stdout, stderr: Vec::new(), typed: Some(typed) });
        }
        Ok(self.line)
    }

    fn consume(&mut self, amount: usize) {
        self.line = &self.line[amount..];
    }
}

impl Read for Keyboard<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.fill_buf()?.read(buffer)?;
        self.consume(amount);
        Ok(amount)
    }
}
