//! Tells, from an error, that something other than the student's code stopped a program.

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::syntax_tree::{Code, descendants, parse};
use super::{File, stem_of};

/// Why a program that may be right could not be run to its end here.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Obstacle {
    MissingPackage(String),
    /// It uses something that only a later version of its language has.
    NewerFeature,
    /// Confinement did not let it do something.
    Refused,
    MissingLocale,
    /// It polls the keyboard, so the grader cannot see when to type.
    UnseenWait,
    /// It crashed inside a file that the exercise provides, which may be that file's fault.
    InProvidedFile,
    DiskFull,
    /// The error arose in the code with which the grader starts the program.
    LauncherCrashed,
}

/// The system's own words for these errors, and the runtimes' where they differ.
const SYSTEM_ERRORS: &[(&str, Obstacle)] = &[
    ("No space left on device", Obstacle::DiskFull),
    ("ENOSPC", Obstacle::DiskFull),
    ("Disk quota exceeded", Obstacle::DiskFull),
    ("Permission denied", Obstacle::Refused),
    ("AccessDeniedException", Obstacle::Refused),
    ("EACCES", Obstacle::Refused),
    ("Operation not permitted", Obstacle::Refused),
    ("EPERM", Obstacle::Refused),
    ("Function not implemented", Obstacle::Refused),
    ("ENOSYS", Obstacle::Refused),
    // It has reached the kernel's limit on processes and threads.
    ("Resource temporarily unavailable", Obstacle::Refused),
    ("can't start new thread", Obstacle::Refused),
    ("unable to create native thread", Obstacle::Refused),
    ("unsupported locale setting", Obstacle::MissingLocale),
    ("_S_create_c_locale name not valid", Obstacle::MissingLocale),
    ("using the 'C' locale", Obstacle::MissingLocale),
    // A program has no network.
    ("failure in name resolution", Obstacle::Refused),
    ("UnknownHostException", Obstacle::Refused),
    ("EAI_AGAIN", Obstacle::Refused),
];

impl Obstacle {
    /// Words that stand in the program's own `files` are its own.
    pub fn of_system_error(errors: &str, files: &[File]) -> Option<Self> {
        let is_the_systems =
            |words: &str| errors.contains(words) && files.iter().all(|file| !file.bytes.contains_str(words));
        SYSTEM_ERRORS.iter().find(|(words, _)| is_the_systems(words)).map(|(_, obstacle)| obstacle.clone())
    }

    /// `added` are names that later versions of a language have, with spaces between them. An error that says
    /// one is unknown shows that this version is older.
    pub(super) fn of_unknown_name(name: &str, added: &str) -> Option<Self> {
        added.split_whitespace().any(|known| known == name).then_some(Self::NewerFeature)
    }

    /// The grader's grammars follow the newest version of each language. So when a toolchain rejects a file that
    /// its grammar accepts, at a line with syntax that `is_recent`, the toolchain is the older.
    pub(super) fn of_rejected_syntax(
        grammar: tree_sitter::Language,
        text: &str,
        line: usize,
        is_recent: fn(Code<'_>) -> bool,
    ) -> Option<Self> {
        let tree = parse(&grammar, text.as_bytes()).filter(|tree| !tree.root_node().has_error())?;
        let mut on_line = descendants(tree.root_node()).filter(|node| node.start_position().row + 1 == line);
        on_line.any(|node| is_recent(Code { node, file: text.as_bytes() })).then_some(Self::NewerFeature)
    }

    /// Unless the name is one of the student's own files, or a slip for one of those or for one of `standard`.
    pub(super) fn of_missing_package(name: &str, files: &[File], standard: &str) -> Option<Self> {
        // A file may well be named after the package that it imports.
        let files = files.iter().filter(|file| !file.bytes.contains_str(name) || stem_of(&file.path) == name);
        let parts = files.flat_map(|file| file.path.iter()).filter_map(|part| part.to_str()?.split('.').next());
        let is_slip = |known: &str| {
            strsim::damerau_levenshtein(&name.to_lowercase(), &known.to_lowercase()) <= usize::from(known.len() > 3)
        };
        (!parts.chain(standard.split_whitespace()).any(is_slip))
            .then(|| Self::MissingPackage(name.chars().take(60).collect()))
    }
}
