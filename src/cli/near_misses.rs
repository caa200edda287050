//! Command lines that are nearly right.

use std::ffi::OsString;
use std::path::Path;

use clap::error::{ContextKind, ContextValue};

use super::output::Error;
use crate::submission::Source;

/// Joins `--stdin` to a text that starts with a dash. Its value is optional, so clap would take either every
/// option after it for the text, or every such text for an option.
pub fn with_texts_attached(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut joined: Vec<OsString> = Vec::new();
    for argument in arguments {
        match (joined.last_mut(), argument.to_str()) {
            (Some(last), Some(text)) if last == "--stdin" && text.starts_with('-') && !is_option(text) => {
                last.push(format!("={text}"));
            }
            _ => joined.push(argument),
        }
    }
    joined
}

fn is_option(text: &str) -> bool {
    let name = text.split('=').next().unwrap_or(text).trim_start_matches('-');
    let is_word = name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '-');
    is_word || text == "--"
}

/// The advice for a program's path where a command should be.
pub fn program_for_command(error: &clap::Error) -> Option<Error> {
    let ContextValue::String(word) = error.get(ContextKind::InvalidSubcommand)? else { return None };
    let path = Path::new(word);
    (path.exists() || path.extension().is_some()).then(|| suggest_run(path, "a command"))
}

/// The advice for a program's file where an exercise should be.
pub fn program_for_exercise(path: &Path) -> Option<Error> {
    (path.is_file() && Source::open(path).is_ok()).then(|| suggest_run(path, "an exercise"))
}

fn suggest_run(path: &Path, expected: &str) -> Error {
    let path = path.to_string_lossy();
    let word = shlex::try_quote(&path).unwrap_or_default();
    Error::new(format!("`{path}` is not {expected}. To grade a program, use `grader run {word}`"))
}
