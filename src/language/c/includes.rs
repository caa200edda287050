//! The files that a C or C++ file needs from beside it.

use std::path::{Path, PathBuf};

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
