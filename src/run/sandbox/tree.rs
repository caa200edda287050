//! Folders that a program may have filled with anything. No symbolic link is ever followed.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::Path;

use walkdir::WalkDir;

use crate::language::File;

/// What an entry counts for at the least, so that a flood of empty files meets the limit too.
const SMALLEST_ENTRY: u64 = 4096;

/// Creates a folder with exactly this mode, whatever the umask.
pub fn create_folder(path: &Path, mode: u32) -> io::Result<()> {
    fs::DirBuilder::new().mode(mode).create(path)?;
    fs::set_permissions(path, Permissions::from_mode(mode))
}

/// Writes a file that anyone who can reach `folder` may read and run, in place of any that is there.
pub fn write(folder: &Path, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut target = folder.to_owned();
    for part in path.parent().into_iter().flatten() {
        target.push(part);
        if !target.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            create_folder(&target, 0o755)?;
        }
    }
    let target = folder.join(path);
    let mut file = fs::File::create_new(&target).or_else(|_| {
        fs::remove_file(&target)?;
        fs::File::create_new(&target)
    })?;
    file.write_all(bytes)?;
    file.set_permissions(Permissions::from_mode(0o755))
}

/// Replaces a folder by one that holds only these files.
pub fn refill<'a>(folder: &Path, files: impl IntoIterator<Item = &'a File>) -> io::Result<()> {
    remove(folder)?;
    create_folder(folder, 0o755)?;
    files.into_iter().try_for_each(|file| write(folder, &file.path, &file.bytes))
}

pub fn read_all(folder: &Path) -> io::Result<Vec<File>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_root_links(false).sort_by_file_name() {
        let entry = entry?;
        if let (true, Ok(path)) = (entry.file_type().is_file(), entry.path().strip_prefix(folder)) {
            files.push(File { path: path.to_owned(), bytes: fs::read(entry.path())? });
        }
    }
    Ok(files)
}

/// Bytes used, counted no further than `most`. A folder too deep or too private to measure counts as more.
pub fn size(folder: &Path, most: u64) -> u64 {
    let mut total = 0_u64;
    for entry in WalkDir::new(folder) {
        total = total.saturating_add(match entry.and_then(|entry| entry.metadata()) {
            Ok(found) => found.len().max(found.blocks() * 512).max(SMALLEST_ENTRY),
            Err(error) if error.io_error().is_some_and(|error| error.kind() == io::ErrorKind::NotFound) => 0,
            Err(_) => u64::MAX,
        });
        if total > most {
            break;
        }
    }
    total
}

/// Removes a folder however deep it is and whatever its modes, which `remove_dir_all` cannot.
pub fn remove(root: &Path) -> io::Result<()> {
    let open_up = |folder: &Path| fs::set_permissions(folder, Permissions::from_mode(0o700));
    let mut pending = vec![root.to_owned()];
    let mut moved = 0_u64;
    while let Some(folder) = pending.pop() {
        let entries = match fs::read_dir(&folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            entries => entries?.collect::<io::Result<Vec<_>>>()?,
        };
        for entry in entries {
            let mut path = entry.path();
            if !entry.file_type()?.is_dir() {
                fs::remove_file(path)?;
                continue;
            }
            open_up(&path)?;
            // Moving deep folders to the top keeps every path short.
            while path.as_os_str().len() > root.as_os_str().len() + 1024 {
                moved += 1;
                let top = root.join(moved.to_string());
                if top.symlink_metadata().is_err() {
                    fs::rename(&path, &top)?;
                    path = top;
                }
            }
            pending.push(path);
        }
        // A folder that still holds folders is met again, once they are gone.
        if let Err(error) = fs::remove_dir(&folder) {
            let first_inside = pending.iter().position(|other| other.starts_with(&folder)).ok_or(error)?;
            pending.insert(first_inside, folder);
        }
    }
    Ok(())
}

/// Makes `to` show the files of `from`, without copying them where the two share a file system.
pub fn link_all(from: &Path, to: &Path) -> io::Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            create_folder(&target, 0o755)?;
        } else if fs::hard_link(entry.path(), &target).is_err() {
            fs::copy(entry.path(), &target)?;
        }
    }
    Ok(())
}
