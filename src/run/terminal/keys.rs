//! Types for a program that reads keys and not lines, and takes its own echo out of what it printed.

use bstr::ByteSlice;

use super::pty::InputMode;
use super::{Pace, Session};
use crate::run::RunError;

/// A longer line is pasted. An editor may draw the whole line again after each key.
const MOST_KEYS: usize = 200;
/// How Node's line editor starts a prompt. It splits what it reads into keys itself, so pasting only saves time.
const NODES_PROMPT: &str = "\x1b[1G\x1b[0J";

impl Session<'_> {
    /// Presses each key when the program waits for it, and then Enter. A program may take all that one read
    /// gives it for one key, as npm's `prompt-sync` does.
    pub(super) fn type_keys(&mut self, line: &[u8], mode: InputMode) -> Result<(), RunError> {
        let start = self.turn().stdout.len();
        let has_editor = self.turns.iter().nth_back(1).is_some_and(|turn| turn.stdout.contains_str(NODES_PROMPT));
        let mut rest = line;
        while !rest.is_empty() {
            let length = if has_editor || line.len() > MOST_KEYS { rest.len() } else { bstr::decode_utf8(rest).1 };
            self.follow_at(&rest[..length], Pace::WithinLine)?;
            rest = &rest[length..];
            if self.ending.is_some() {
                return Ok(());
            }
            if self.terminal.input_mode()? == InputMode::Lines {
                // It wanted only those keys. A person would not go on to answer its next question with a bare Enter.
                return if rest.is_empty() {
                    Ok(())
                } else {
                    self.deliver(&[rest, b"\n"].concat(), Pace::BetweenLines)
                };
            }
        }
        let enter = self.turn().stdout.len();
        self.follow(b"\r")?;
        remove_echo(&mut self.turn().stdout, start..enter, line, mode);
        Ok(())
    }
}

/// `typing` is the part of `printed` that came before Enter.
fn remove_echo(printed: &mut Vec<u8>, typing: std::ops::Range<usize>, line: &[u8], mode: InputMode) {
    let shown = &printed[typing.clone()];
    // Lines before the echo are a timer's, unless the editor cleared the screen to draw its prompt again.
    let redrawn = shown.contains_str("\x1b[0J");
    let start = shown.rfind_byte(b'\n').filter(|_| !redrawn).map_or(0, |newline| newline + 1);
    let shown = &shown[start..];
    let mut echo = shown.iter();
    let spelled = line.iter().filter(|byte| byte.is_ascii_graphic()).all(|byte| echo.any(|echoed| echoed == byte));
    let hidden = shown.contains_str("\x1b[2K") || shown.iter().all(|byte| *byte == b'*');
    let after = &printed[typing.end..];
    let newline = [&b"\r\n"[..], b"\n"].into_iter().find(|newline| after.starts_with(newline));
    // A program that draws the whole screen, as with curses, moves its cursor in place of printing a newline.
    let newline =
        newline.or(Some(&b""[..]).filter(|_| spelled && !shown.is_empty() && matches!(after, [b'\r' | b'\x1b', ..])));
    // A line editor that leaves the terminal half in charge sees that echo is off, and shows nothing, not even Enter.
    let shows_enter = !shown.is_empty() || mode == InputMode::Raw || newline == Some(b"\r\n");
    if let Some(newline) = newline.filter(|_| (spelled || hidden) && shows_enter) {
        printed.drain(typing.start + start..typing.end + newline.len());
    }
}
