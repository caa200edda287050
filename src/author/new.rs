//! Starts an exercise.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use rand::TryRng;
use walkdir::WalkDir;

use super::files::copy;
use super::{AuthorError, about, write};
use crate::exercise::{Exercise, MAIN_FILE};
use crate::submission::Source;

/// Writes `folder/exercise.toml`, with a copy of the reference beside it. Gives the file's path.
pub fn create(folder: &Path, reference: Option<&Path>, own_words: bool) -> Result<PathBuf, AuthorError> {
    let path = folder.join(MAIN_FILE);
    if path.exists() {
        return Err(AuthorError::Refused(format!("{} is already there, and was left as it is", path.display())));
    }
    if folder.join("problem.yaml").exists() {
        return Err(AuthorError::Refused(format!("{} is a Kattis package, and works as it is", folder.display())));
    }
    reference.map(Source::open).transpose()?;
    let seed = rand::rngs::SysRng.try_next_u64().map_err(|error| AuthorError::Refused(error.to_string()))?;

    let has_pairs = WalkDir::new(folder).min_depth(2).into_iter().flatten().any(|entry| {
        entry.path().extension().is_some_and(|extension| extension == "in")
            && ["ans", "out"].iter().any(|answer| entry.path().with_extension(answer).exists())
    });
    fs::create_dir_all(folder).map_err(about(folder))?;
    let absolute = fs::canonicalize(folder).map_err(about(folder))?;
    let quoted = |text: &Path| write::value(&text.to_string_lossy().into()).to_string();
    let reference = match reference {
        Some(reference) => format!("reference = {}", quoted(&bring_in(reference, &absolute)?)),
        None => "# reference = \"solution.py\"".into(),
    };
    let mut text = include_str!("template.toml")
        // Short enough to type, and for a JSON reader to keep every digit.
        .replacen("{seed}", &(seed >> 16).to_string(), 1)
        .replacen("{off}", if own_words { "" } else { "# " }, 2)
        .replacen("{reference}", &reference, 1)
        .replacen("{title}", &quoted(absolute.file_name().unwrap_or_default().as_ref()), 1);
    if has_pairs {
        text += "\n# Each input file, with the answer file of the same name, is a case.\n[[pairs]]\nfolder = \".\"\n";
    }
    fs::File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())).map_err(about(&path))?;
    Exercise::open_draft(folder, None)?;
    Ok(path)
}

/// The reference's path within the folder, after copying it there if it lay outside.
fn bring_in(reference: &Path, folder: &Path) -> Result<PathBuf, AuthorError> {
    let reference = fs::canonicalize(reference).map_err(about(reference))?;
    if folder.starts_with(&reference) {
        return Err(AuthorError::Refused("the exercise cannot lie inside its own reference: name the file".into()));
    }
    if let Ok(inside) = reference.strip_prefix(folder) {
        return Ok(inside.into());
    }
    let name = PathBuf::from(reference.file_name().unwrap_or_default());
    if folder.join(&name).exists() {
        return Err(AuthorError::Refused(format!(
            "{} is already there: name that as the reference",
            folder.join(name).display()
        )));
    }
    copy(&reference, &folder.join(&name))?;
    Ok(name)
}
