//! What is kept between invocations: builds, the languages' helpers, and where toolchains are.
//!
//! Entries are named by a hash of all that went into them, and no program can reach the folder. The
//! cache only saves time, so every failure to use it is ignored.

use std::fs;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Once};
use std::time::Duration;

use super::tree;
use crate::language::File;

const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);

pub struct Cache {
    folder: Option<PathBuf>,
    pruned: Once,
}

/// Hashes whatever derives `Hash`.
pub fn key(parts: impl std::hash::Hash) -> String {
    struct Hasher(blake3::Hasher);
    impl std::hash::Hasher for Hasher {
        fn write(&mut self, bytes: &[u8]) {
            self.0.update(bytes);
        }

        fn finish(&self) -> u64 {
            unreachable!("the whole digest is used")
        }
    }
    let mut hasher = Hasher(blake3::Hasher::new());
    parts.hash(&mut hasher);
    hasher.0.finalize().to_hex()[..32].to_owned()
}

/// Changes when the file is replaced.
pub fn stamp(file: &Path) -> Option<(u64, u64, i64, i64)> {
    file.metadata().ok().map(|found| (found.ino(), found.len(), found.mtime(), found.mtime_nsec()))
}

impl Cache {
    pub fn new() -> Self {
        let variable = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let folder = variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")));
        let folder = folder.map(|folder| folder.join("grader")).filter(|folder| {
            let _ = fs::DirBuilder::new().recursive(true).mode(0o700).create(folder);
            // Under `sudo` the home may be another user's, who must not choose what root runs.
            folder.metadata().is_ok_and(|found| found.uid() == rustix::process::geteuid().as_raw())
        });
        Self { folder, pruned: Once::new() }
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// The folder of an entry, if it is there.
    pub fn find(&self, key: &str) -> Option<PathBuf> {
        Some(self.folder()?.join(key)).filter(|entry| entry.exists())
    }

    /// An entry appears whole or not at all.
    pub fn store(&self, key: &str, files: &[File]) {
        let Some(folder) = self.folder() else { return };
        self.pruned.call_once(|| prune(folder));
        if let Ok(draft) = tempfile::tempdir_in(folder)
            && tree::write_all(draft.path(), files).is_ok()
        {
            let _ = fs::rename(draft.path(), folder.join(key));
        }
    }

    pub fn forget(&self, key: &str) {
        if let Some(folder) = self.folder() {
            discard(&folder.join(key));
        }
    }
}

pub fn age(entry: &Path) -> Duration {
    entry.metadata().and_then(|found| found.modified()).ok().and_then(|made| made.elapsed().ok()).unwrap_or_default()
}

fn prune(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    entries.filter(|entry| age(entry) > KEPT_FOR).for_each(|entry| discard(&entry));
}

/// Moved aside first, so that no reader finds half an entry.
fn discard(entry: &Path) {
    if let Some(Ok(bin)) = entry.parent().map(tempfile::tempdir_in) {
        let _ = fs::rename(entry, bin.path().join("old"));
    }
}

/// Changes with the grader's own binary.
pub fn own_stamp() -> impl std::hash::Hash {
    static STAMP: LazyLock<Option<(u64, u64, i64, i64)>> = LazyLock::new(|| stamp(Path::new("/proc/self/exe")));
    *STAMP
}
