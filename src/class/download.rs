//! The folder or zip that holds a class's submissions, seen as a list of items at its top.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use zip::ZipArchive;

use super::store::Store;
use super::{ClassError, lms};
use crate::common::lock;
use crate::submission::names::{archive_path, is_litter};
use crate::submission::{Problem, Upload};

/// For the list of a class zip's contents, which is kept in memory.
const MAX_ZIP_ENTRIES: usize = 500_000;

type SharedZip = Arc<Mutex<ZipArchive<BufReader<fs::File>>>>;

/// A file or a folder at the top.
#[derive(Clone)]
pub struct Item {
    pub name: String,
    pub is_folder: bool,
    place: Storage,
}

#[derive(Clone)]
enum Storage {
    Disk(PathBuf),
    /// With each file's index in the zip, and its path inside the item.
    Zip(SharedZip, Vec<(usize, PathBuf)>),
    /// A symbolic link, or a name that climbs out.
    Outside(PathBuf),
}

/// `ignored` are the instructor's own files and folders, which may lie among the submissions.
pub fn items(path: &Path, ignored: &[PathBuf]) -> Result<Vec<Item>, ClassError> {
    if fs::metadata(path).map_err(ClassError::reading(path))?.is_dir() {
        let ignored: Vec<_> = ignored.iter().filter_map(|path| path.canonicalize().ok()).collect();
        return folder_items(path, &ignored);
    }
    let file = fs::File::open(path).map_err(ClassError::reading(path))?;
    let not_a_class = |source| ClassError::NotAClass { path: path.to_owned(), source };
    let zip = ZipArchive::new(BufReader::new(file)).map_err(not_a_class)?;
    if zip.len() > MAX_ZIP_ENTRIES {
        return Err(ClassError::TooManyEntries { path: path.to_owned(), limit: MAX_ZIP_ENTRIES });
    }
    let names = zip.file_names().map(|name| Ok(name?.replace('\\', "/")));
    let names = names.collect::<Result<Vec<_>, _>>().map_err(not_a_class)?;
    Ok(zip_items(&Arc::new(Mutex::new(zip)), &names))
}

impl Item {
    /// The first line of a file, if it is short.
    pub fn first_line(&self) -> Option<String> {
        const MOST: u64 = 1024;
        let mut start = Vec::new();
        match &self.place {
            Storage::Disk(path) if path.is_file() => {
                fs::File::open(path).ok()?.take(MOST).read_to_end(&mut start).ok()?
            }
            Storage::Zip(zip, files) => {
                lock(zip).by_index(files.first()?.0).ok()?.take(MOST).read_to_end(&mut start).ok()?
            }
            _ => return None,
        };
        String::from_utf8_lossy(&start).lines().next().map(String::from)
    }

    /// Adds a folder's contents to the upload, or a file under `file_name`.
    pub fn read(&self, file_name: &str, excluded: &[PathBuf], upload: &mut Upload) -> Result<(), Problem> {
        match &self.place {
            Storage::Outside(path) => Err(Problem::Escapes(path.clone())),
            Storage::Disk(path) if !path.is_file() => upload.add_path(path, excluded),
            Storage::Disk(path) => upload.add(Path::new(file_name), fs::File::open(path)?),
            Storage::Zip(zip, files) => {
                let mut zip = lock(zip);
                files.iter().try_for_each(|(index, inside)| {
                    upload.add_from_zip(if self.is_folder { inside } else { Path::new(file_name) }, &mut zip, *index)
                })
            }
        }
    }
}

fn folder_items(folder: &Path, ignored: &[PathBuf]) -> Result<Vec<Item>, ClassError> {
    let mut items = Vec::new();
    let root = folder.canonicalize().map_err(ClassError::reading(folder))?;
    for entry in fs::read_dir(&root).map_err(ClassError::reading(folder))? {
        let entry = entry.map_err(ClassError::reading(folder))?;
        let (path, kind) = (entry.path(), entry.file_type().map_err(ClassError::reading(folder))?);
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_instructors =
            ignored.iter().any(|ignored| ignored.starts_with(&path)) || kind.is_dir() && Store::is_in(&path);
        if !is_litter(Path::new(&name)) && !is_instructors {
            let place = if kind.is_symlink() { Storage::Outside(name.as_str().into()) } else { Storage::Disk(path) };
            items.push(Item { name: composed(&name), is_folder: kind.is_dir(), place });
        }
    }
    // A platform's zip that was unpacked into a folder of its own.
    if let [Item { name, is_folder: true, place: Storage::Disk(only) }] = &items[..]
        && !is_students_folder(name)
    {
        let inner = folder_items(only, ignored)?;
        if inner.iter().any(|item| lms::parse(&item.name).is_some()) {
            return Ok(inner);
        }
    }
    items.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(items)
}

fn zip_items(zip: &SharedZip, names: &[String]) -> Vec<Item> {
    let is_kept = |name: &str| archive_path(name).is_none_or(|path| !is_litter(&path));
    // Litter deep inside still shows that its owner handed something in.
    let names = names.iter().map(|name| name.trim_start_matches("./")).enumerate();
    let mut entries: Vec<_> = names.filter(|(_, name)| !name.is_empty() && is_kept(top_of(name).0)).collect();
    let mut strays: Vec<_> = entries.extract_if(.., |(_, name)| starts_outside(name)).collect();
    while let Some(inner) = inside_wrapper(&entries) {
        entries = inner.into_iter().filter(|(_, name)| is_kept(top_of(name).0)).collect();
        strays.extend(entries.extract_if(.., |(_, name)| starts_outside(name)));
    }

    let mut items = BTreeMap::new();
    for (index, name) in entries.into_iter().chain(strays) {
        let (top, rest) = top_of(name);
        let (top, inside) =
            if starts_outside(name) { (name, None) } else { (top, archive_path(rest.unwrap_or_default())) };
        let is_folder = rest.is_some();
        let empty = || Item { name: composed(top), is_folder, place: Storage::Zip(zip.clone(), Vec::new()) };
        let item = items.entry((composed(top), is_folder)).or_insert_with(empty);
        match (&mut item.place, inside) {
            (place, None) => *place = Storage::Outside(name.into()),
            (Storage::Zip(_, files), Some(inside)) if !is_litter(&inside) && !name.ends_with('/') => {
                files.push((index, inside))
            }
            _ => {}
        }
    }
    items.into_values().collect()
}

/// Whether the name is absolute or starts by climbing out of the zip, so that it lies in no student's folder.
fn starts_outside(name: &str) -> bool {
    name.starts_with('/') || archive_path(top_of(name).0).is_none()
}

/// The first part of a name, and what follows it if it is a folder.
fn top_of(name: &str) -> (&str, Option<&str>) {
    name.split_once('/').map_or((name, None), |(top, rest)| (top, Some(rest)))
}

/// The entries without the one folder that holds them all, unless that folder is a lone student's.
fn inside_wrapper<'a>(entries: &[(usize, &'a str)]) -> Option<Vec<(usize, &'a str)>> {
    let wrapper = top_of(entries.first()?.1).0;
    let inside = |&(index, name): &(usize, &'a str)| Some((index, name.strip_prefix(wrapper)?.strip_prefix('/')?));
    let mut inner: Vec<_> = entries.iter().map(inside).collect::<Option<_>>()?;
    inner.retain(|(_, name)| !name.is_empty());
    let holds_a_download = inner.iter().any(|(_, name)| lms::parse(top_of(name).0).is_some());
    let is_students = is_students_folder(wrapper)
        || !holds_a_download
            && (inner.len() < 2 || inner.iter().any(|(_, name)| name.to_lowercase().starts_with("main.")));
    (!is_students).then_some(inner)
}

/// Canvas and Blackboard make no folders, and Blackboard names its zip much as it does a student's files.
fn is_students_folder(name: &str) -> bool {
    [lms::Platform::Moodle, lms::Platform::Brightspace].iter().any(|platform| platform.parse(name).is_some())
}

fn composed(name: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfc(name).collect()
}
