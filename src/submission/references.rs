//! Which other files a piece of code names, going by its text in any of the languages.

use std::collections::HashSet;
use std::path::Path;

use bstr::ByteSlice;

use super::{extension_of, name_of, stem_of};
use crate::language::File;

/// Only the start of a huge file is read for names.
const BYTES_READ: usize = 256 << 10;
const IMPORT_OPENINGS: &[&str] = &["import ", "from ", "#include", "mod ", "pub mod ", "export ", "} from "];

#[derive(Default)]
pub struct References<'a> {
    /// The words on lines that bring in other files.
    pub imports: HashSet<&'a str>,
    /// Java needs no import for a class beside it: these are in `Name.` or `new Name(`.
    pub classes: HashSet<&'a str>,
    /// The last part of each quoted text, were it a path.
    quoted: HashSet<&'a str>,
}

impl<'a> References<'a> {
    pub fn of(files: impl IntoIterator<Item = &'a File>) -> Self {
        let mut found = Self::default();
        let ends_word = |c: char| !c.is_alphanumeric() && c != '_';
        for line in files.into_iter().flat_map(lines) {
            if IMPORT_OPENINGS.iter().any(|opening| line.starts_with(opening)) || line.contains("require(") {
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

/// Under this path the file would hide the library that it imports, as a game called `random.py` does.
pub fn would_import_itself(file: &File, path: &Path) -> bool {
    extension_of(path) == "py" && References::of([file]).imports.contains(stem_of(path))
}

/// Java ties a public type to the name of its file.
pub fn declares_type(file: &File, name: &str) -> bool {
    lines(file).any(|line| {
        let words = || line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        words()
            .zip(words().skip(1))
            .any(|(kind, word)| word == name && ["class", "interface", "enum", "record"].contains(&kind))
    })
}

/// In the languages whose functions a case can call.
pub fn defines_function(file: &File, function: &str) -> bool {
    let name = function.rsplit('.').next().unwrap_or(function);
    let (header, assignment) = (format!(" {name}("), format!(" {name} = "));
    lines(file).any(|line| {
        line.contains(&header) && ["def ", "function ", "static "].iter().any(|word| line.contains(word))
            || line.contains(&assignment) && line.contains("=>")
    })
}

pub fn reads_input(file: &File) -> bool {
    ["input(", "stdin", "System.in", "readFileSync(0"].iter().any(|sign| file.bytes.contains_str(sign))
}

fn lines(file: &File) -> impl Iterator<Item = &str> {
    let start = &file.bytes[..file.bytes.len().min(BYTES_READ)];
    start.lines().filter_map(|line| Some(<[u8]>::utf8_chunks(line).next()?.valid().trim_start()))
}
