//! Reads what was handed in into memory, and never more of it than the limits allow.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use zip::ZipArchive;

use super::limits::{MAX_BYTES, MAX_DEPTH, MAX_FILES, MAX_NAME_BYTES, MAX_NESTED_ZIPS, MAX_PATH_BYTES};
use super::names::{archive_path, is_litter};
use super::{Problem, tidy};
use crate::exercise::MAIN_FILE;
use crate::language::{File, extension_of};

/// The files of one submission, as they came.
#[derive(Debug, Clone, Default)]
pub struct Upload {
    files: BTreeMap<PathBuf, Vec<u8>>,
    bytes_read: u64,
    files_read: usize,
}

impl Upload {
    pub(super) fn of<'a>(files: impl IntoIterator<Item = &'a File>) -> Result<Self, Problem> {
        let mut upload = Self::default();
        files.into_iter().try_for_each(|file| upload.add(&file.path, file.bytes.as_slice()))?;
        Ok(upload)
    }

    /// Adds one file, in place of any earlier one at that path.
    pub fn add(&mut self, path: &Path, contents: impl Read) -> Result<(), Problem> {
        let path = archive_path(&path.to_string_lossy()).ok_or_else(|| Problem::Escapes(path.to_owned()))?;
        let bytes = self.read(&path, contents)?;
        self.files.insert(path, bytes);
        Ok(())
    }

    /// Reads one more file, and counts it towards the limits.
    pub(super) fn read(&mut self, path: &Path, contents: impl Read) -> Result<Vec<u8>, Problem> {
        let depth = path.iter().count();
        if !(1..=MAX_DEPTH).contains(&depth)
            || path.as_os_str().len() > MAX_PATH_BYTES
            || path.iter().any(|name| name.len() > MAX_NAME_BYTES)
        {
            return Err(Problem::PathTooLong);
        }
        self.files_read += 1;
        if self.files_read > MAX_FILES {
            return Err(Problem::TooManyFiles);
        }
        let mut bytes = Vec::new();
        contents.take(MAX_BYTES.saturating_sub(self.bytes_read) + 1).read_to_end(&mut bytes)?;
        self.bytes_read += bytes.len() as u64;
        if self.bytes_read > MAX_BYTES {
            return Err(Problem::TooLarge);
        }
        Ok(bytes)
    }

    /// Adds one file of a zip under `path`. Folders and symbolic links add nothing.
    pub fn add_from_zip(
        &mut self,
        path: &Path,
        zip: &mut ZipArchive<impl Read + Seek>,
        index: usize,
    ) -> Result<(), Problem> {
        let entry = zip.by_index(index)?;
        if !entry.is_file() {
            return Ok(());
        }
        if entry.size() > MAX_BYTES {
            return Err(Problem::TooLarge);
        }
        self.add(path, entry)
    }

    /// Adds a file under its own name, or all that a folder holds apart from `excluded`.
    pub fn add_path(&mut self, path: &Path, excluded: &[PathBuf]) -> Result<(), Problem> {
        match fs::metadata(path) {
            Ok(found) if found.is_dir() => self.add_folder(path, excluded),
            Ok(found) if !found.is_file() => Err(Problem::NotAFile),
            Ok(found) if found.len() > MAX_BYTES => Err(Problem::TooLarge),
            Ok(_) => self.add(Path::new(path.file_name().unwrap_or_default()), fs::File::open(path)?),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Err(with_its_extension(path).map_or(Problem::Missing, Problem::MissingExtension))
            }
            Err(error) => Err(error.into()),
        }
    }

    fn add_folder(&mut self, folder: &Path, excluded: &[PathBuf]) -> Result<(), Problem> {
        let root = folder.canonicalize()?;
        let mut excluded: Vec<_> = excluded.iter().filter_map(|path| path.canonicalize().ok()).collect();
        if excluded.contains(&root) {
            // Marks the folder as an exercise's, which one made of `.in` and `.ans` files would not show.
            self.files.insert(MAIN_FILE.into(), Vec::new());
        }
        excluded.retain(|path| !root.starts_with(path));
        let admitted = |path: &Path| {
            let inside = path.strip_prefix(&root).ok().filter(|inside| !is_litter(inside))?;
            (!excluded.iter().any(|excluded| path.starts_with(excluded))).then(|| inside.to_owned())
        };
        for entry in WalkDir::new(&root).into_iter().filter_entry(|entry| admitted(entry.path()).is_some()) {
            let entry = entry.map_err(io::Error::from)?;
            let is_file = if entry.path_is_symlink() {
                entry.path().canonicalize().is_ok_and(|target| target.is_file() && admitted(&target).is_some())
            } else {
                entry.file_type().is_file()
            };
            if is_file && let Some(inside) = admitted(entry.path()) {
                self.add(&inside, fs::File::open(entry.path())?)?;
            }
        }
        Ok(())
    }

    fn add_zip(&mut self, folder: &Path, bytes: &[u8]) -> Result<(), Problem> {
        let mut zip = ZipArchive::new(Cursor::new(bytes))?;
        for index in 0..zip.len() {
            let name = zip.by_index_data(index)?.name()?.into_owned();
            let path = archive_path(&name).ok_or_else(|| Problem::Escapes(name.as_str().into()))?;
            if !is_litter(&path) && !name.ends_with(['/', '\\']) {
                self.add_from_zip(&folder.join(path), &mut zip, index)?;
            }
        }
        Ok(())
    }

    pub(super) fn holds_source(&self) -> bool {
        self.files.iter().any(|(path, bytes)| tidy::holds_source(path, bytes))
    }

    /// The files, sorted by path. Zips are opened only until source is found, since a zip beside the source is a
    /// backup or data.
    pub fn unpack(mut self) -> Result<Vec<File>, Problem> {
        for depth in 0.. {
            if self.holds_source() {
                break;
            }
            let (zips, others): (BTreeMap<_, _>, _) =
                std::mem::take(&mut self.files).into_iter().partition(|(path, bytes)| is_zip(path, bytes));
            self.files = others;
            if zips.is_empty() {
                break;
            }
            if depth == MAX_NESTED_ZIPS {
                return Err(Problem::TooManyZips);
            }
            let alone = zips.len() == 1 && self.files.is_empty();
            for (path, bytes) in zips {
                self.add_zip(&if alone { PathBuf::new() } else { path.with_extension("") }, &bytes)?;
            }
        }
        Ok(self.files.into_iter().map(|(path, bytes)| File { path, bytes }).collect())
    }
}

/// Office documents and jars are zips too, but hold no source.
fn is_zip(path: &Path, bytes: &[u8]) -> bool {
    match extension_of(path).as_str() {
        "zip" => !bytes.is_empty(),
        "" => bytes.starts_with(b"PK\x03\x04"),
        _ => false,
    }
}

/// The source file or zip that is there under this name and an extension.
fn with_its_extension(path: &Path) -> Option<PathBuf> {
    let extensions = crate::language::ALL.iter().flat_map(|language| language.facts().extensions).chain(&["zip"]);
    let extended = |extension| {
        let mut name = path.as_os_str().to_owned();
        name.push(format!(".{extension}"));
        PathBuf::from(name)
    };
    extensions.map(extended).find(|path| path.is_file())
}
