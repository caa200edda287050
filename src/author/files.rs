//! Lists, copies and replaces an instructor's files.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};
use walkdir::{DirEntry, WalkDir};

use super::{AuthorError, about};
use crate::language::folder_of;

/// The files in a folder and its subfolders, in order of name, or the file itself. Links are followed.
pub fn files_in(root: &Path, is_left_out: fn(&DirEntry) -> bool) -> impl Iterator<Item = io::Result<PathBuf>> {
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(move |entry| entry.depth() == 0 || !is_left_out(entry));
    let files = entries.filter(|entry| !entry.as_ref().is_ok_and(|entry| !entry.file_type().is_file()));
    files.map(|entry| Ok(entry?.into_path()))
}

/// Copies a file, or a folder without its hidden files.
pub(super) fn copy(from: &Path, to: &Path) -> Result<(), AuthorError> {
    for file in files_in(from, |entry| entry.file_name().as_encoded_bytes().starts_with(b".")) {
        let file = file.map_err(about(from))?;
        let target: PathBuf = to.join(file.strip_prefix(from).unwrap_or(&file)).components().collect();
        target.parent().map_or(Ok(()), fs::create_dir_all).map_err(about(&target))?;
        fs::copy(file, &target).map_err(about(&target))?;
    }
    Ok(())
}

/// A file's new bytes, safe on the disk beside it, and where the file really lies. It keeps its permissions.
pub fn draft_of(path: &Path, bytes: &[u8]) -> io::Result<(TempPath, PathBuf)> {
    let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let permissions = fs::metadata(&target).map_or(Permissions::from_mode(0o644), |old| old.permissions());
    let mut draft = NamedTempFile::new_in(folder_of(&target))?;
    draft.write_all(bytes)?;
    draft.as_file().set_permissions(permissions)?;
    draft.as_file().sync_data()?;
    Ok((draft.into_temp_path(), target))
}
