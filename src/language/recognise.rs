//! Tells what a file is, by asking every language.

use std::path::Path;

use bstr::ByteSlice;

use super::{ALL, File, Language, Sign, extension_of, stem_of};

impl Sign {
    /// Those of every language. A submission may mix languages, or hold a script in one that is not known.
    pub fn all(self) -> impl Iterator<Item = &'static str> + Clone {
        ALL.iter().flat_map(move |language| language.signs(self)).copied()
    }

    pub fn includes(self, text: &str) -> bool {
        self.all().any(|sign| sign == text)
    }
}

impl dyn Language {
    /// Whether the file is code of this language: its source, or one of its headers.
    pub fn owns(&self, file: &File) -> bool {
        self.signs(Sign::Header).contains(&&*file.extension())
            || language_of(&file.path, &file.bytes).is_some_and(|language| language.name() == self.name())
    }
}

/// The language that a file is source in. A `#!` line counts for more than the name.
pub fn language_of(path: &Path, bytes: &[u8]) -> Option<&'static dyn Language> {
    if is_binary_program(bytes) {
        return None;
    }
    let commands = interpreter_line(bytes).unwrap_or_default().split_whitespace();
    let commands = commands.filter_map(|word| word.rsplit('/').next());
    let mut commands = commands.map(|command| command.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'));
    let run_by = |command| ALL.iter().copied().find(|language| language.signs(Sign::Interpreter).contains(&command));
    commands
        .find_map(run_by)
        .or_else(|| by_extension(path).map(|named| named.true_language(path, bytes).unwrap_or(named)))
}

pub fn by_extension(path: &Path) -> Option<&'static dyn Language> {
    let extension = extension_of(path);
    ALL.iter().copied().find(|language| language.facts().extensions.contains(&&*extension))
}

pub fn interpreter_line(bytes: &[u8]) -> Option<&str> {
    // `#![` opens a Rust attribute.
    bytes.strip_prefix(b"#!")?.lines().next()?.to_str().ok().filter(|line| !line.starts_with('['))
}

pub fn is_header(path: &Path) -> bool {
    Sign::Header.includes(&extension_of(path))
}

/// Whether any language owns the file.
pub fn is_code(file: &File) -> bool {
    is_header(&file.path) || language_of(&file.path, &file.bytes).is_some()
}

pub fn is_library(file: &File) -> bool {
    file.path.iter().any(|part| Sign::LibraryFolder.all().any(|folder| part == folder))
}

pub fn is_binary_program(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x7fELF")
}

pub fn is_executable(bytes: &[u8]) -> bool {
    is_binary_program(bytes) || interpreter_line(bytes).is_some()
}

/// Tests, and the files that tools ask for.
pub fn is_scaffolding(file: &File) -> bool {
    let (stem, lower_case) = (stem_of(&file.path), stem_of(&file.path).to_lowercase());
    let fits = |pattern: &str, name: &str| {
        pattern.split_once('*').map_or(name == pattern, |(start, end)| name.starts_with(start) && name.ends_with(end))
    };
    let mut patterns = ["test", "tests", "test_*", "*_test", "*_tests"].into_iter().chain(Sign::Scaffolding.all());
    patterns.any(|pattern| fits(pattern, stem) || fits(pattern, &lower_case))
        || Sign::ObjectCode.includes(&file.extension())
        || file.path.iter().any(|part| part == "test" || part == "tests")
}
