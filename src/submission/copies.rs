//! Undoes the counters that browsers and course platforms add to file names.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::Wanted;
use super::error::{listed, quoted};
use super::names::copy_of;
use crate::language::references::{References, declares_type, would_import_itself};
use crate::language::{File, is_code, is_library, name_of, stem_of};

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
    let own = || files.iter().enumerate().filter(|(_, file)| !is_library(file));
    let copies: Vec<_> = own().filter_map(|(index, file)| Some((index, file, copy_of(name_of(&file.path))?))).collect();
    if copies.is_empty() {
        return groups;
    }
    let references = References::of(own().map(|(_, file)| file).chain(&wanted.provided).filter(|file| is_code(file)));
    let present: HashMap<_, _> = own().map(|(index, file)| (file.path.as_path(), index)).collect();
    let is_asked_for = |path: &Path| {
        references.name(path) || wanted.names.iter().any(|wanted| wanted == name_of(path) || wanted == stem_of(path))
    };
    let mut seen: HashMap<PathBuf, usize> = HashMap::new();
    for (_, file, copy) in &copies {
        *seen.entry(file.path.with_file_name(&copy.original)).or_default() += 1;
    }
    for (index, file, copy) in copies {
        let original = file.path.with_file_name(&copy.original);
        let existing = present.get(original.as_path());
        let has_other_copy = existing.is_some() || seen[&original] > 1;
        let restore = if is_code(file) {
            existing.is_some()
                || copy.certain && has_other_copy
                || declares_type(file, stem_of(&original))
                || is_asked_for(&original)
        } else {
            // Numbered data files are often all meant.
            !has_other_copy && is_asked_for(&original)
        };
        if restore && !is_asked_for(&file.path) && (has_other_copy || !would_import_itself(file, &original)) {
            let group =
                groups.entry(original).or_insert_with(|| existing.map(|&index| (0, index)).into_iter().collect());
            group.push((copy.number, index));
        }
    }
    groups
}
