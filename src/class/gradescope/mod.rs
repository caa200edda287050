//! Packs an exercise, this grader and two scripts as the zip that Gradescope builds an autograder from.

use std::fs;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::store::Store;
use crate::author::files::files_in;
use crate::exercise::Exercise;
use crate::submission::imported_by;
use crate::submission::names::is_litter;

const EXERCISES: &str = "exercises";

#[derive(Debug, thiserror::Error)]
pub enum BundleError {
    #[error("{} already exists: move it, or give --out another name", .0.display())]
    Exists(PathBuf),
    #[error("cannot write the bundle: {0}")]
    Io(#[from] io::Error),
    #[error("the exercise is not the same when it is moved: name its files by relative paths")]
    NotPortable,
}

pub fn bundle(exercise: &Exercise, out: &Path) -> Result<(), BundleError> {
    if out.exists() {
        return Err(BundleError::Exists(out.to_owned()));
    }
    let stage = tempfile::tempdir()?;
    let name = match copy_exercise(exercise, stage.path())? {
        Some(folder) => Path::new("source").join(folder),
        None => exercise.name.as_str().into(),
    };
    let scripts = [("setup.sh", include_str!("setup.sh")), ("run_autograder", include_str!("run_autograder"))];
    let draft = tempfile::NamedTempFile::new_in(out.parent().unwrap_or(Path::new(".")))?;
    let mut zip = ZipWriter::new(io::BufWriter::new(draft.as_file()));
    let mut add = |name: &str, mode, mut contents: &mut dyn io::Read| {
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode).compression_level(Some(1)))?;
        io::copy(&mut contents, &mut zip)
    };
    for (name, script) in scripts {
        add(name, 0o755, &mut script.as_bytes())?;
    }
    add("exercise-name", 0o644, &mut name.as_os_str().as_bytes())?;
    add("grader", 0o755, &mut fs::File::open(std::env::current_exe()?)?)?;
    for file in files_in(stage.path(), is_litter_or_grades) {
        let file = file?;
        add(&file.strip_prefix(stage.path()).unwrap_or(&file).to_string_lossy(), 0o644, &mut fs::File::open(&file)?)?;
    }
    zip.finish().map_err(io::Error::from)?.flush()?;
    draft.persist_noclobber(out).map_err(io::Error::from)?;
    Ok(())
}

/// Copies all that the exercise needs, each part where the others expect it. Gives the copy's folder inside
/// `stage`, or nothing for a bundled exercise.
fn copy_exercise(exercise: &Exercise, stage: &Path) -> Result<Option<PathBuf>, BundleError> {
    let imported: Vec<_> = exercise.programs().flat_map(|program| imported_by(program)).collect();
    let parts = exercise.folders.iter().chain(exercise.named_paths()).chain(&imported);
    let parts = parts.map(|part| part.canonicalize()).collect::<io::Result<Vec<_>>>()?;
    let Some(folder) = parts.first() else { return Ok(None) };
    // The folder's own name is kept, as it is the exercise's.
    let mut above = folder.ancestors().skip(1);
    let root = above.find(|root| parts.iter().all(|part| part.starts_with(root))).ok_or(BundleError::NotPortable)?;
    let inside = |path: &Path| Path::new(EXERCISES).join(path.strip_prefix(root).unwrap_or(path));
    for file in parts.iter().flat_map(|part| files_in(part, is_litter_or_grades)) {
        let file = file?;
        let copy = stage.join(inside(&file));
        if !copy.exists() {
            fs::create_dir_all(copy.parent().unwrap_or(stage))?;
            fs::copy(&file, copy)?;
        }
    }

    let stage = stage.canonicalize()?;
    let copy = Exercise::open(stage.join(inside(folder))).map_err(|_| BundleError::NotPortable)?;
    if copy.folders.iter().chain(copy.named_paths()).any(|part| !part.starts_with(&stage)) {
        return Err(BundleError::NotPortable);
    }
    Ok(Some(inside(folder)))
}

fn is_litter_or_grades(entry: &walkdir::DirEntry) -> bool {
    is_litter(Path::new(entry.file_name())) || Store::is_in(entry.path())
}
