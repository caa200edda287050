//! Turns the bytes sent to a terminal into the text that a person saw there.
//!
//! Start at [`screen`]. Time and memory grow in step with the input, whatever it holds.

use std::borrow::Cow;
use std::collections::VecDeque;

/// How far back up the cursor can go.
const ROWS: usize = 50;
/// How far past the end of its line the cursor can jump.
const COLUMNS: usize = 200;

/// Colours vanish, and carriage returns, backspaces and cursor moves overwrite. Text that a cleared
/// screen took away is kept, since it was seen. A byte that is not UTF-8 is spelled out, as `\xE9`.
pub fn screen(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes)
        && !bytes.iter().any(|byte| matches!(byte, b'\x1b' | b'\r' | b'\x08' | b'\x07'))
    {
        return Cow::Borrowed(text);
    }
    let (rows, spare_blanks) = (VecDeque::from([Vec::new()]), bytes.len() + ROWS * COLUMNS);
    let mut screen = Screen { text: String::new(), rows, row: 0, column: 0, spare_blanks };
    vte::Parser::new().advance(&mut screen, spelled_out(bytes).as_bytes());
    screen.scroll_to(1);
    screen.text.extend(&screen.rows[0]);
    Cow::Owned(screen.text)
}

/// The bytes as they are, but for those that are not UTF-8.
pub fn spelled_out(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02X}")));
    }
    Cow::Owned(text)
}

struct Screen {
    /// The lines that the cursor can no longer reach.
    text: String,
    /// Never empty.
    rows: VecDeque<Vec<char>>,
    row: usize,
    column: usize,
    /// How many more blanks cursor jumps may add, so that a few bytes never stand for many.
    spare_blanks: usize,
}

impl Screen {
    fn scroll_to(&mut self, kept: usize) {
        for line in self.rows.drain(..self.rows.len().saturating_sub(kept)) {
            self.text.extend(line);
            self.text.push('\n');
            self.row = self.row.saturating_sub(1);
        }
    }

    fn next_line(&mut self) {
        self.row += 1;
        self.column = 0;
        if self.row == self.rows.len() {
            self.rows.push_back(Vec::new());
            self.scroll_to(ROWS);
        }
    }

    /// Goes on below all that was shown so far.
    fn start_afresh(&mut self) {
        self.row = self.rows.len() - 1;
        if !self.rows[self.row].is_empty() {
            self.next_line();
        }
        self.column = 0;
        self.scroll_to(1);
    }

    fn jump_to(&mut self, column: usize) {
        self.column = column.min(self.rows[self.row].len().max(COLUMNS));
    }

    fn erase_in_line(&mut self, part: usize) {
        let line = &mut self.rows[self.row];
        match part {
            0 => line.truncate(self.column),
            1 => line.iter_mut().take(COLUMNS.min(self.column + 1)).for_each(|cell| *cell = ' '),
            _ => line.clear(),
        }
    }
}

impl vte::Perform for Screen {
    fn print(&mut self, character: char) {
        let line = &mut self.rows[self.row];
        if let Some(cell) = line.get_mut(self.column) {
            *cell = character;
        } else {
            let blanks = (self.column - line.len()).min(self.spare_blanks);
            self.spare_blanks -= blanks;
            self.column = line.len() + blanks;
            line.resize(self.column, ' ');
            line.push(character);
        }
        self.column += 1;
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\n' => self.next_line(),
            b'\r' => self.column = 0,
            b'\x08' => self.column = self.column.saturating_sub(1),
            b'\x07' => {}
            other => self.print(other.into()),
        }
    }

    fn csi_dispatch(&mut self, params: &vte::Params, intermediates: &[u8], ignore: bool, action: char) {
        if ignore || !intermediates.is_empty() {
            return;
        }
        let param = |index| params.iter().nth(index).and_then(|param| param.first()).map_or(0, |&n| usize::from(n));
        let count = param(0).max(1);
        match action {
            'A' | 'F' => self.row = self.row.saturating_sub(count),
            'B' | 'E' => self.row = (self.row + count).min(self.rows.len() - 1),
            'C' => self.jump_to(self.column + count),
            'D' => self.column = self.column.saturating_sub(count),
            'G' => self.jump_to(count - 1),
            'H' | 'f' => {
                self.start_afresh();
                self.jump_to(param(1).saturating_sub(1));
            }
            'J' if param(0) == 0 => {
                self.erase_in_line(0);
                self.rows.truncate(self.row + 1);
            }
            'J' => self.start_afresh(),
            'K' => self.erase_in_line(param(0)),
            _ => {}
        }
        if matches!(action, 'E' | 'F') {
            self.column = 0;
        }
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _ignore: bool, byte: u8) {
        if intermediates.is_empty() && byte == b'c' {
            self.start_afresh();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::screen;

    #[test]
    fn shows_what_a_person_saw() {
        let samples: [(&[u8], &str); 9] = [
            (b"\x1b[32m42\x1b[0m\r\n", "42\n"),
            (b"working\rdone   \n", "done   \n"),
            (b"working\r\x1b[Kdone\n", "done\n"),
            (b"1, 2, \x08\x08  \n", "1, 2  \n"),
            (b"old\x1b[H\x1b[2J\x1b[3Jnew\n", "old\nnew\n"),
            (b"wait\n\x1b[1A\x1b[2Kdone\n", "done\n"),
            (b"\x1b[1G\x1b[0JEnter: \x1b[8G", "Enter: "),
            (b"\x1b]0;title\x07Total: \xE9\n", "Total: \\xE9\n"),
            (b"a\0\tb\r\n", "a\0\tb\n"),
        ];
        for (bytes, seen) in samples {
            assert_eq!(screen(bytes), seen);
        }
    }

    #[test]
    fn cursor_jumps_do_not_multiply_the_text() {
        let bytes = b"\x1b[9999Cx\n".repeat(50_000);
        assert!(screen(&bytes).len() < 2 * bytes.len());
    }
}
