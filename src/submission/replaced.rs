//! Recognises a student's copies of the files that an exercise provides.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::Wanted;
use super::names::copy_of;
use crate::language::{File, is_library, name_of};

/// Whether a provided file may come to replace this one. No program starts in such a file.
pub fn may_be_copy(file: &File, wanted: &Wanted) -> bool {
    let path = folded(&file.path);
    wanted.provided.iter().any(|original| path.ends_with(folded(&original.path)) || is_moved_copy(file, original))
}

/// Elsewhere a name alone proves nothing, since a student's own package may have a `util.py` too.
pub fn is_moved_copy(file: &File, original: &File) -> bool {
    let lines = |file| lines_of(file).collect::<HashSet<_>>();
    let is_alike = || {
        let (own, theirs) = (lines(file), lines(original));
        own.intersection(&theirs).count() * 2 > own.len().min(theirs.len())
    };
    let (name, wanted) = (name_of(&file.path).to_lowercase(), name_of(&original.path).to_lowercase());
    let has_its_name = name == wanted || copy_of(&name).is_some_and(|copy| copy.certain && copy.original == wanted);
    has_its_name && !is_library(file) && is_alike()
}

fn lines_of(file: &File) -> impl Iterator<Item = &[u8]> {
    file.bytes.lines().map(|line| line.trim()).filter(|line| line.iter().any(u8::is_ascii_alphanumeric))
}

pub fn folded(path: &Path) -> PathBuf {
    path.to_string_lossy().to_lowercase().into()
}
