//! Undoes the counters that browsers and course platforms add to file names.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::error::{listed, quoted};
use super::names::copy_of;
use super::recognise::{imported_words, is_code};
use super::{Wanted, name_of, stem_of};
use crate::language::File;

/// Gives a copy its original name where something asks for that name. Of several copies, the last one stays.
pub fn restore_names(files: &mut Vec<File>, wanted: &Wanted, notes: &mut Vec<String>) {
    let mut dropped = HashSet::new();
    for (original, mut copies) in copies_by_original(files, wanted) {
        copies.sort();
        let Some((&(_, last), earlier)) = copies.split_last() else { continue };
        let differing = earlier.iter().map(|&(_, index)| &files[index]).filter(|file| file.bytes != files[last].bytes);
        let differing: Vec<_> = differing.map(|file| file.path.clone()).collect();
        if !differing.is_empty() {
            let (kept, others) = (quoted(&files[last].path), listed(&differing));
            notes.push(format!("{kept} was graded as the latest copy, in place of {others}."));
        }
        dropped.extend(earlier.iter().map(|&(_, index)| index));
        files[last].path = original;
    }
    let mut indices = 0..;
    files.retain(|_| indices.next().is_some_and(|index| !dropped.contains(&index)));
}

/// For each name to restore, the number and index of each file that would take it.
fn copies_by_original(files: &[File], wanted: &Wanted) -> BTreeMap<PathBuf, Vec<(u32, usize)>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut copies = files
        .iter()
        .enumerate()
        .filter_map(|(index, file)| Some((index, file, copy_of(name_of(&file.path))?)))
        .peekable();
    if copies.peek().is_none() {
        return groups;
    }
    let own_code: Vec<_> = files.iter().filter(|file| is_code(file) && !super::entry::is_library(file)).collect();
    let imported: HashSet<_> = own_code.iter().flat_map(|file| imported_words(file)).collect();
    let present: HashMap<_, _> = files.iter().enumerate().map(|(index, file)| (file.path.as_path(), index)).collect();
    let is_asked_for = |path: &Path, asker: &File| {
        let name = name_of(path);
        let in_quotes =
            |file: &&File| ['"', '\''].iter().any(|quote| file.bytes.contains_str(format!("{name}{quote}")));
        wanted.names.iter().any(|wanted| wanted == name || wanted == stem_of(path))
            || imported.contains(stem_of(path))
            || own_code.iter().filter(|file| file.path != asker.path).any(in_quotes)
    };
    let mut seen: HashMap<PathBuf, usize> = HashMap::new();
    let copies: Vec<_> = copies.filter(|(_, file, _)| !super::entry::is_library(file)).collect();
    for (_, file, copy) in &copies {
        *seen.entry(file.path.with_file_name(&copy.original)).or_default() += 1;
    }
    for (index, file, copy) in copies {
        let original = file.path.with_file_name(&copy.original);
        let existing = present.get(original.as_path());
        let has_rival = existing.is_some() || seen[&original] > 1;
        let restore = if is_code(file) {
            existing.is_some()
                || copy.certain && has_rival
                || declares(file, stem_of(&original))
                || is_asked_for(&original, file)
        } else {
            // Numbered data files are often all meant.
            !has_rival && is_asked_for(&original, file)
        };
        if restore && !is_asked_for(&file.path, file) {
            let group =
                groups.entry(original).or_insert_with(|| existing.map(|&index| (0, index)).into_iter().collect());
            group.push((copy.number, index));
        }
    }
    groups
}

/// Java ties a public type to the name of its file.
fn declares(file: &File, name: &str) -> bool {
    let words: Vec<_> = file.bytes.fields_with(|c| !c.is_alphanumeric() && c != '_').collect();
    let kinds: [&[u8]; 4] = [b"class", b"interface", b"enum", b"record"];
    words.windows(2).any(|pair| kinds.contains(&pair[0]) && pair[1] == name.as_bytes())
}
