//! The output folder. Every file in it appears whole or not at all, so a run may be killed at any moment.

use std::collections::HashSet;
use std::fs::{self, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::ClassError;
use super::record::{Manifest, Record};
use crate::common::digest;

pub const GRADES: &str = "grades.csv";
pub const INDEX: &str = "index.html";
pub const RESULTS: &str = "results.json";
pub const GRADEBOOK: &str = "gradebook.csv";
pub const ADJUSTMENTS: &str = "adjustments.csv";
pub const WORDINGS: &str = "wordings.toml";
pub const FEEDBACK_ZIP: &str = "feedback.zip";
pub const SOURCE: &str = "source";
const FEEDBACK: &str = "feedback";
const RECORDS: &str = "saved/students";
pub const MANIFEST: &str = "saved/class.json";
const LOCK: &str = "saved/lock";

/// Told how the work is going, from any thread.
pub trait Progress: Sync {
    /// Another run is writing to this folder, and has to end first.
    fn waiting_for(&self, folder: &Path);
    fn started(&self, submissions: usize);
    fn advanced(&self);
}

pub struct Store {
    pub folder: PathBuf,
    _lock: Option<fs::File>,
}

impl Store {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(RECORDS).is_dir()
    }

    pub fn for_reading(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), _lock: None }
    }

    pub fn for_writing(folder: &Path, progress: &dyn Progress) -> Result<Self, ClassError> {
        let mut outputs =
            [GRADES, INDEX, RESULTS, GRADEBOOK, FEEDBACK, FEEDBACK_ZIP, SOURCE].iter().map(|name| folder.join(name));
        if !Self::is_in(folder)
            && let Some(theirs) = outputs.find(|path| path.exists())
        {
            return Err(ClassError::WouldOverwrite(theirs));
        }
        let create = || {
            fs::create_dir_all(folder.join(RECORDS))?;
            fs::create_dir_all(folder.join(FEEDBACK))?;
            let lock = fs::File::create(folder.join(LOCK))?;
            // Any other failure is a file system without locks, as some clusters have.
            if let Err(TryLockError::WouldBlock) = lock.try_lock() {
                progress.waiting_for(folder);
                lock.lock()?;
            }
            Ok(lock)
        };
        Ok(Self { folder: folder.to_owned(), _lock: Some(create().map_err(ClassError::writing(folder))?) })
    }

    /// The digest of a student's record, and the record as it was saved.
    pub fn saved_record(&self, label: &str) -> Option<(String, Vec<u8>)> {
        self.read(&record_path(label)).map(|bytes| (digest([&bytes]), bytes))
    }

    pub fn record(&self, label: &str) -> Result<Record, ClassError> {
        let saved = self.read(&record_path(label)).and_then(|bytes| Record::parse(&bytes));
        saved.ok_or_else(|| ClassError::Unfinished(self.folder.clone()))
    }

    /// Gives the record's digest.
    pub fn save_record(&self, record: &Record) -> Result<String, ClassError> {
        self.save(&record_path(&record.student.label), record)
    }

    pub fn manifest(&self) -> Option<Manifest> {
        serde_json::from_slice(&self.read(MANIFEST)?).ok()
    }

    pub fn save_manifest(&self, manifest: &Manifest) -> Result<String, ClassError> {
        self.save(MANIFEST, manifest)
    }

    fn save(&self, name: &str, value: &impl serde::Serialize) -> Result<String, ClassError> {
        let bytes = serde_json::to_vec(value).map_err(|error| ClassError::writing(Path::new(name))(error.into()))?;
        self.write(name, &bytes)?;
        Ok(digest([bytes]))
    }

    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.folder.join(name)).ok()
    }

    pub fn has(&self, name: &str) -> bool {
        self.folder.join(name).is_file()
    }

    /// Leaves a file alone that already holds these bytes.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<(), ClassError> {
        if self.read(name).as_deref() == Some(bytes) {
            return Ok(());
        }
        self.stream(name, |out| out.write_all(bytes))
    }

    /// Writes a file that a person may have typed into since the last run. If so, first moves theirs, and says where.
    pub fn write_sparing_edits(&self, name: &str, bytes: &[u8]) -> Result<Option<PathBuf>, ClassError> {
        let ledger = format!("saved/{name}.digests");
        let old = self.read(name).map(|old| digest([old]));
        let (new, known) = (digest([bytes]), self.read(&ledger).unwrap_or_default());
        if old.as_ref() == Some(&new) {
            return Ok(None);
        }
        let is_edited = old.as_ref().is_some_and(|old| !known.contains_str(old));
        let mut spares = (1..).map(|number| self.folder.join(name).with_extension(format!("edited-{number}.csv")));
        let spare = is_edited.then(|| spares.find(|spare| !spare.exists())).flatten();
        if let Some(spare) = &spare {
            fs::rename(self.folder.join(name), spare).map_err(ClassError::writing(spare))?;
        }
        // Both digests, as the run may be killed between these two writes.
        self.write(&ledger, format!("{new} {}", old.filter(|_| !is_edited).unwrap_or_default()).as_bytes())?;
        self.write(name, bytes)?;
        Ok(spare)
    }

    pub fn stream(&self, name: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), ClassError> {
        let (path, draft) = (self.folder.join(name), self.folder.join(format!("{name}.draft")));
        let attempt = || {
            let mut out = BufWriter::new(fs::File::create(&draft)?);
            write(&mut out)?;
            out.flush()?;
            fs::rename(&draft, &path)
        };
        attempt().map_err(ClassError::writing(&path))
    }

    /// Removes the pages of all but `listed`, and the records of all but `recorded`.
    pub fn sweep<'a>(
        &self,
        listed: impl Iterator<Item = &'a str>,
        recorded: impl Iterator<Item = &'a str>,
    ) -> Result<(), ClassError> {
        let kept: HashSet<_> = listed.map(feedback_path).chain(recorded.map(record_path)).collect();
        for folder in [FEEDBACK, RECORDS] {
            let path = self.folder.join(folder);
            for entry in fs::read_dir(&path).map_err(ClassError::reading(&path))?.flatten() {
                let name = format!("{folder}/{}", entry.file_name().to_string_lossy());
                let is_ours = [".html", ".json", ".draft"].iter().any(|extension| name.ends_with(extension));
                if is_ours && !kept.contains(&name) {
                    fs::remove_file(entry.path()).map_err(ClassError::writing(&entry.path()))?;
                }
            }
        }
        Ok(())
    }
}

pub fn feedback_path(label: &str) -> String {
    format!("{FEEDBACK}/{}.html", file_stem(label))
}

fn record_path(label: &str) -> String {
    format!("{RECORDS}/{}.json", file_stem(label))
}

/// Differs for different labels, also where file names ignore case, and needs no quoting in a link.
pub fn file_stem(label: &str) -> String {
    let plain = |c: char| if c.is_alphanumeric() || c == '_' { c } else { '-' };
    let stem: String = label.chars().take(48).flat_map(char::to_lowercase).map(plain).collect();
    if stem == label { stem } else { format!("{stem}.{}", &digest([label])[..10]) }
}
