//! What a C or C++ file includes.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::explain::USUAL_HEADERS;
use crate::language::file::within;
use crate::language::{File, extension_of, folder_of};

/// The extensions of code that is only ever included, besides headers.
const FRAGMENTS: &[&str] = &["inc", "inl", "ipp", "tpp", "def"];

/// The code that each `#include "..."` names. A header comes with the source file of its name.
pub fn included_paths(file: &File, top: &Path, sources: &[&str], headers: &[&str]) -> Vec<PathBuf> {
    let text = file.text();
    let directives = text.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
    let names = directives.filter_map(|rest| rest.trim_start().strip_prefix("include")?.trim_start().strip_prefix('"'));
    let names = names.filter_map(|rest| rest.split('"').next());
    let mut paths = Vec::new();
    for path in names.flat_map(|name| [folder_of(&file.path), top].map(|folder| within(top, folder, name))).flatten() {
        let extension = extension_of(&path);
        if headers.contains(&&*extension) {
            paths.extend(sources.iter().map(|extension| path.with_extension(extension)));
        }
        if [headers, sources, FRAGMENTS].concat().contains(&&*extension) {
            paths.push(path);
        }
    }
    paths
}

/// The standard headers that a file includes before it does anything else, as far as the one that costs most.
/// Empty unless that is among them.
pub fn opening(file: &File) -> String {
    static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
        // A backslash would carry a comment on to the next line.
        let blank = r"(?-u:\s)|\x{feff}|//[^\\\r\n]*\r?\n|/\*(?:[^*\\]|\*+[^*/\\])*\*+/";
        Regex::new(&format!(r"\A(?:{blank})*#[ \t]*include[ \t]*<([a-z/+.]+)>")).expect("valid")
    });
    let (text, mut lines, mut at) = (file.text(), String::new(), 0);
    while let Some(found) = INCLUDE.captures(&text[at..]) {
        lines += &format!("#include <{}>\n", &found[1]);
        at += found[0].len();
        match &found[1] {
            "iostream" | "bits/stdc++.h" => return lines,
            name if USUAL_HEADERS.split(' ').any(|usual| usual == name.trim_end_matches(".h")) => {}
            _ => break,
        }
    }
    String::new()
}
