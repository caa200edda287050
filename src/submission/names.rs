//! Reads the names of files, as archives, browsers and course platforms leave them.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::language::Sign;

/// The relative path that a name inside an archive stands for, or `None` if it leads outside the archive.
///
/// Windows tools write `\`, and macOS splits an accent from its letter; both are undone.
pub fn archive_path(name: &str) -> Option<PathBuf> {
    let has_drive = matches!(name.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic());
    if has_drive || name.starts_with(['/', '\\']) || name.contains('\0') {
        return None;
    }
    let mut path = PathBuf::new();
    for part in name.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => path.pop().then_some(())?,
            _ => path.push(part.nfc().collect::<String>()),
        }
    }
    Some(path)
}

/// Whether a path is, or lies in, something that an editor, a build or an operating system left.
pub fn is_litter(path: &Path) -> bool {
    const NAMES: &[&str] = &["__MACOSX", "Thumbs.db", "desktop.ini"];
    let is_litter = |name: &str| {
        name.starts_with('.')
            || name.ends_with(":Zone.Identifier")
            || NAMES.contains(&name)
            || Sign::Litter.includes(name)
    };
    let parts = path.iter().map(|part| part.to_string_lossy());
    // A library may well have a folder of its own called `target`.
    parts.take_while(|part| !Sign::LibraryFolder.includes(part)).any(|part| is_litter(&part))
}

/// A file name that may be another's with a counter added.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CopyName {
    pub original: String,
    /// Higher for later copies.
    pub number: u32,
    /// `hw (2).py` is surely a copy, while `part-2.py` may be a name in its own right.
    pub certain: bool,
}

/// Reads `hw1 (2).py`, `hw1 - Copy.py`, and Canvas's `Bank-2.java`, `quiz-1.v2.py` and `util-<uuid>.py`.
pub fn copy_of(name: &str) -> Option<CopyName> {
    let mut ends = [name.rfind('.'), name.find('.')].into_iter().map(|dot| dot.unwrap_or(name.len()));
    ends.find_map(|end| {
        let (stem, extension) = name.split_at(end);
        let (rest, number, certain) = counter(stem)?;
        // Canvas adds its counter to a browser's: `hw1 (2)-1.py`.
        let (rest, certain) = match counter(rest) {
            Some((shorter, _, true)) => (shorter, true),
            _ => (rest, certain),
        };
        Some(CopyName { original: format!("{rest}{extension}"), number, certain })
    })
}

fn counter(stem: &str) -> Option<(&str, u32, bool)> {
    let number = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().ok())?;
    let bracketed = || {
        let (rest, digits) = stem.strip_suffix(')')?.rsplit_once('(')?;
        Some((rest.trim_end(), number(digits)?, true))
    };
    let worded = || Some((stem.strip_suffix(" - Copy").or(stem.strip_suffix(" copy"))?, 1, true));
    let uuid = || {
        let (rest, id) = stem.split_at_checked(stem.len().checked_sub(37)?)?;
        let is_hex = id.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit());
        (is_hex && id.split('-').map(str::len).eq([0, 8, 4, 4, 4, 12])).then_some((rest, u32::MAX, true))
    };
    let dashed = || {
        let (rest, digits) = stem.rsplit_once('-')?;
        Some((rest, number(digits)?, false))
    };
    bracketed().or_else(worded).or_else(uuid).or_else(dashed).filter(|(rest, ..)| !rest.is_empty())
}

#[cfg(test)]
mod tests {
    use std::path::Component;

    use proptest::prelude::*;

    use super::*;

    #[test]
    fn counters_are_taken_off() {
        for (name, original) in [
            ("hw1 (2).py", "hw1.py"),
            ("hw1(2).py", "hw1.py"),
            ("hw1 (2)-1.py", "hw1.py"),
            ("hw1 - Copy.py", "hw1.py"),
            ("Bank-2.java", "Bank.java"),
            ("quiz-1.v2.py", "quiz.v2.py"),
            ("quiz.v2-1.py", "quiz.v2.py"),
            ("part-1-3.py", "part-1.py"),
            ("util-0b5f3a1c-9d2e-4f60-8a7b-123456789012.py", "util.py"),
        ] {
            assert_eq!(copy_of(name).unwrap().original, original);
        }
        for name in ["hw1.py", "lab 4 (final).c", "(2).py", "-1.py", "a-b.py"] {
            assert_eq!(copy_of(name), None, "{name}");
        }
    }

    #[test]
    fn names_that_leave_the_archive_are_refused() {
        for name in ["../a", "a/../../b", "/etc/a", "..\\a", "C:\\a", "a\0"] {
            assert_eq!(archive_path(name), None, "{name}");
        }
        assert_eq!(archive_path("a\\b/../cafe\u{301}.py").unwrap(), Path::new("a/café.py"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 256, ..crate::common::seeded_properties() })]

        #[test]
        fn an_archive_path_only_goes_down(name in r"([aé:]|\.\.|[./\\]){0,12}") {
            let path = archive_path(&name).unwrap_or_default();
            prop_assert!(path.components().all(|part| matches!(part, Component::Normal(_))));
        }

        #[test]
        fn an_original_is_shorter_than_its_copy(name in r"[aé0-9 ().-]{0,45}") {
            prop_assert!(copy_of(&name).is_none_or(|copy| copy.original.len() < name.len()));
        }
    }
}
