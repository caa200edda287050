//! Finds the compiled code among a program's files.

use std::collections::HashSet;
use std::io::Cursor;
use std::path::Path;

use zip::ZipArchive;

use crate::language::{Builder, folder_of};

/// The class path, an entry to a line, with what the exercise provides first. `Libraries.java` reads it.
pub fn class_path(builder: &dyn Builder) -> String {
    let mut files: Vec<_> = builder.files().iter().collect();
    files.sort_by_key(|file| !builder.is_provided(file));
    let mut entries = Vec::new();
    for file in files {
        match &*file.extension() {
            // A damaged jar would stop the compiler, though the program may not need it.
            "jar" if ZipArchive::new(Cursor::new(&file.bytes)).is_ok() => entries.push(file.path.as_path()),
            // Its package may start in any folder above it.
            "class" if builder.is_provided(file) => entries.extend(folder_of(&file.path).ancestors()),
            _ => {}
        }
    }
    let mut seen = HashSet::new();
    let entries = entries.into_iter().filter(|entry| seen.insert(*entry));
    entries.map(|entry| format!("{}\n", Path::new(".").join(entry).display())).collect()
}
