//! Which other files a piece of code names, and what it defines, for choosing among a submission's files.
//!
//! This goes by the text and not by a parse, so that it is quick and works on a file with a syntax error.

use std::collections::HashSet;
use std::path::Path;

use bstr::ByteSlice;

use super::{File, Sign, extension_of, name_of, stem_of};

/// Only the start of a huge file is read for names.
const BYTES_READ: usize = 256 << 10;

#[derive(Default)]
pub struct References<'a> {
    /// The words on lines that bring in other files.
    pub imports: HashSet<&'a str>,
    /// The names in `Name.` and `new Name(`, since some languages need no import for a class in the same folder.
    pub classes: HashSet<&'a str>,
    /// The last part of each quoted text, were it a path.
    quoted: HashSet<&'a str>,
}

impl<'a> References<'a> {
    pub fn of(files: impl IntoIterator<Item = &'a File>) -> Self {
        let mut found = Self::default();
        let (openings, calls): (Vec<_>, Vec<_>) =
            (Sign::ImportOpening.all().collect(), Sign::ImportCall.all().collect());
        for line in files.into_iter().flat_map(lines) {
            if openings.iter().any(|opening| line.starts_with(opening)) || calls.iter().any(|call| line.contains(call))
            {
                found.imports.extend(line.split(|c| ends_word(c) && c != '-'));
            }
            let before_dots = line.rsplit('.').skip(1).filter_map(|text| text.rsplit(ends_word).next());
            let after_new = line.split("new ").skip(1).filter_map(|text| text.split(ends_word).next());
            found.classes.extend(before_dots.chain(after_new).filter(|word| word.starts_with(char::is_uppercase)));
            found.quoted.extend(line.rsplit(['"', '\'']).skip(1).filter_map(|text| text.rsplit('/').next()));
        }
        found
    }

    pub fn name(&self, path: &Path) -> bool {
        let stem = stem_of(path);
        self.imports.contains(stem) || self.classes.contains(stem) || self.quoted.contains(name_of(path))
    }

    /// Also counts a module's name in quotes, as an import made at run time has it.
    pub fn may_load(&self, path: &Path) -> bool {
        self.name(path) || self.quoted.contains(stem_of(path))
    }
}

/// Whether, under this path, the file would hide the library that it imports, as a game called `random.py` does.
pub fn would_import_itself(file: &File, path: &Path) -> bool {
    Sign::HidesLibrary.includes(&extension_of(path)) && References::of([file]).imports.contains(stem_of(path))
}

pub fn declares_type(file: &File, name: &str) -> bool {
    lines(file).any(|line| {
        let words = || line.split(ends_word).filter(|word| !word.is_empty());
        words().zip(words().skip(1)).any(|(kind, word)| word == name && Sign::TypeKeyword.includes(kind))
    })
}

/// In the languages whose functions a case can call.
pub fn defines_function(file: &File, function: &str) -> bool {
    let name = function.rsplit('.').next().unwrap_or(function);
    let (header, assignment) = (format!(" {name}("), format!(" {name} = "));
    lines(file).any(|line| {
        line.contains(&header) && Sign::FunctionKeyword.all().any(|word| line.contains(word))
            || line.contains(&assignment) && Sign::FunctionArrow.all().any(|arrow| line.contains(arrow))
    })
}

pub fn reads_input(file: &File) -> bool {
    Sign::ReadsInput.all().any(|sign| file.bytes.contains_str(sign))
}

fn ends_word(character: char) -> bool {
    !character.is_alphanumeric() && character != '_'
}

fn lines(file: &File) -> impl Iterator<Item = &str> {
    let start = &file.bytes[..file.bytes.len().min(BYTES_READ)];
    start.lines().filter_map(|line| Some(<[u8]>::utf8_chunks(line).next()?.valid().trim_start()))
}
