//! Each student's details, as they lie at the end of the class's file: as text, until someone opens them.

use std::collections::HashMap;
use std::fs;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use serde_json::Value;

/// They are kept in blocks, so that opening a student parses only a few of them.
pub const SECTIONS_PER_BLOCK: usize = 200;
const OPENING: &str = "<script type=\"application/json\" class=\"sections\">[";
const CLOSING: &str = "]</script>\n";

pub struct Sections {
    /// Each distinct section once, in an unnamed file.
    blocks: BufWriter<fs::File>,
    numbers: HashMap<blake3::Hash, usize>,
    pub by_row: Vec<Vec<usize>>,
}

impl Sections {
    pub fn new(scratch: &Path) -> io::Result<Self> {
        Ok(Self {
            blocks: BufWriter::new(tempfile::tempfile_in(scratch)?),
            numbers: HashMap::new(),
            by_row: Vec::new(),
        })
    }

    /// Takes those of each row in turn.
    pub fn add(&mut self, sections: Vec<String>) -> io::Result<()> {
        let mut numbers = Vec::new();
        for section in sections {
            let next = self.numbers.len();
            let number = *self.numbers.entry(blake3::hash(section.as_bytes())).or_insert(next);
            if number == next {
                let before = match next {
                    0 => ["", OPENING],
                    _ if next.is_multiple_of(SECTIONS_PER_BLOCK) => [CLOSING, OPENING],
                    _ => ["", ","],
                };
                // Only the templates' own tags are left in a section, and none of them ends a script.
                write!(self.blocks, "{}{}", before.concat(), Value::String(section))?;
            }
            numbers.push(number);
        }
        self.by_row.push(numbers);
        Ok(())
    }

    pub fn write(self, out: &mut dyn Write) -> io::Result<()> {
        let mut blocks = self.blocks.into_inner().map_err(io::IntoInnerError::into_error)?;
        blocks.rewind()?;
        if io::copy(&mut blocks, out)? > 0 { out.write_all(CLOSING.as_bytes()) } else { Ok(()) }
    }
}
