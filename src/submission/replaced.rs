//! Recognises a student's copies of the files that an exercise provides.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::Wanted;
use super::names::copy_of;
use crate::language::{File, is_library, name_of};

/// The provided files, by their names in lower case.
pub struct Originals<'a>(HashMap<String, Vec<&'a File>>);

impl<'a> Originals<'a> {
    pub fn of(wanted: &'a Wanted) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        wanted
            .provided
            .iter()
            .for_each(|file| by_name.entry(name_of(&file.path).to_lowercase()).or_default().push(file));
        Self(by_name)
    }

    /// Whether a provided file may come to replace this one. No program starts in such a file.
    pub fn may_replace(&self, file: &File) -> bool {
        self.find(file, |original| folded(&file.path).ends_with(folded(original))).is_some()
    }

    /// The one of which this is a copy. Unless it lies in that one's place, a name alone proves nothing, since a
    /// student's own package may have a `util.py` too.
    pub fn find(&self, file: &File, is_in_place: impl Fn(&Path) -> bool) -> Option<&'a File> {
        let name = name_of(&file.path).to_lowercase();
        let uncounted = copy_of(&name).filter(|copy| copy.certain).map(|copy| copy.original);
        let mut namesakes = [name].into_iter().chain(uncounted).filter_map(|name| self.0.get(&name)).flatten();
        namesakes.find(|it| is_in_place(&it.path) || !is_library(file) && share_most_lines(file, it)).copied()
    }
}

fn share_most_lines(one: &File, other: &File) -> bool {
    let [one, other] = [one, other].map(|file| lines_of(file).collect::<HashSet<_>>());
    one.intersection(&other).count() * 2 > one.len().min(other.len())
}

fn lines_of(file: &File) -> impl Iterator<Item = &[u8]> {
    file.bytes.lines().map(|line| line.trim()).filter(|line| line.iter().any(u8::is_ascii_alphanumeric))
}

pub fn folded(path: &Path) -> PathBuf {
    path.to_string_lossy().to_lowercase().into()
}
