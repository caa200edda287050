//! What is kept between invocations: builds, the languages' support files, and where toolchains are.
//!
//! Entries are named by a hash of all that went into them, and no program can reach the folder. The
//! cache only saves time, so every failure to use it is ignored.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once};
use std::time::Duration;

use crate::common::lock;
use crate::language::{BuildError, File};
use crate::run::sandbox::tree;

const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// A shortcut costs about as much to make as it saves this many builds.
const ASKED_BEFORE_MADE: usize = 3;
/// Each may take tens of megabytes.
const MOST_SHORTCUTS: usize = 16;

pub struct Cache {
    pub folder: Option<PathBuf>,
    pub keeps_builds: bool,
    pruned: Once,
    unpacked: Mutex<HashSet<String>>,
    /// How often each shortcut has been asked for in vain.
    asked: Mutex<HashMap<String, usize>>,
}

impl Cache {
    pub fn new(keeps_builds: bool) -> Self {
        let variable = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let folder = variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")));
        let folder = folder.map(|folder| folder.join("grader")).filter(|folder| {
            let _ = fs::DirBuilder::new().recursive(true).mode(0o700).create(folder);
            // Under `sudo` the home may be another user's, who must not choose what root runs.
            folder.metadata().is_ok_and(|found| found.uid() == rustix::process::geteuid().as_raw())
        });
        Self { folder, keeps_builds, pruned: Once::new(), unpacked: Mutex::default(), asked: Mutex::default() }
    }

    /// The folder of an entry, if it is there.
    pub fn find(&self, key: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(key)).filter(|entry| entry.exists())
    }

    /// An entry appears whole or not at all.
    pub fn store<'a>(&self, key: &str, files: impl IntoIterator<Item = &'a File>) {
        let Some(folder) = &self.folder else { return };
        self.pruned.call_once(|| prune(folder));
        if let Ok(draft) = tempfile::tempdir_in(folder)
            && tree::refill(draft.path(), files).is_ok()
        {
            let _ = fs::rename(draft.path(), folder.join(key));
        }
    }

    /// Whether a shortcut is there, or is now worth making. That is tried only once.
    pub fn has_or_wants(&self, key: &str) -> bool {
        if lock(&self.unpacked).contains(key) || self.find(key).is_some() {
            return true;
        }
        let mut asked = lock(&self.asked);
        let made = asked.values().filter(|times| **times >= ASKED_BEFORE_MADE).count();
        made < MOST_SHORTCUTS
            && *asked.entry(key.into()).and_modify(|times| *times += 1).or_insert(1) == ASKED_BEFORE_MADE
    }

    /// Gives a folder in `scratch` that holds an entry's files. It is filled once: from the cache, or else by `make`.
    pub fn unpack(
        &self,
        key: &str,
        scratch: &Path,
        make: impl FnOnce() -> Result<Vec<File>, BuildError>,
    ) -> Result<PathBuf, BuildError> {
        let folder = scratch.join(key);
        let mut unpacked = lock(&self.unpacked);
        if !unpacked.contains(key) && self.find(key).is_none_or(|entry| tree::link_all(&entry, &folder).is_err()) {
            let files = make()?;
            self.store(key, &files);
            tree::refill(&folder, &files)?;
        }
        unpacked.insert(key.to_owned());
        Ok(folder)
    }
}

pub fn age(entry: &Path) -> Duration {
    entry.metadata().and_then(|found| found.modified()).ok().and_then(|made| made.elapsed().ok()).unwrap_or_default()
}

fn prune(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    entries.filter(|entry| age(entry) > KEPT_FOR).for_each(|entry| discard(&entry));
}

/// Removes an entry. It is moved aside first, so that no reader finds half of it.
pub fn discard(entry: &Path) {
    if let Some(Ok(bin)) = entry.parent().map(tempfile::tempdir_in) {
        let _ = fs::rename(entry, bin.path().join("old"));
    }
}
