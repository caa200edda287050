//! What the compiled languages share to build the lines of `code` cases into a program.

use crate::common::digest;

/// Starts the name of each case's function, and of the file that a compiler says it is in.
pub const CASE_PREFIX: &str = "grader_case_";

/// What a driver brings in for its cases, beyond what they and the program name.
#[derive(Clone, Copy, PartialEq)]
pub enum Imports {
    /// What printing takes. That is quick, and takes few names from the program.
    Few,
    /// The usual library, which a case may have come to rely on because the reference uses it.
    Many,
}

pub fn case_name(code: &str) -> String {
    format!("{CASE_PREFIX}{}", &digest([code])[..12])
}

/// The lines that start in one of these ways, and so cannot stand inside a function, and then the others.
pub fn split_imports(code: &str, openings: &[&str]) -> (String, String) {
    let is_import = |line: &&str| openings.iter().any(|opening| line.trim_start().starts_with(opening));
    let (imports, others): (Vec<_>, Vec<_>) = code.trim().lines().partition(is_import);
    (imports.join("\n"), others.join("\n"))
}
