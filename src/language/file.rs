//! One file of a program, and the parts of its path.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// One file of a program.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct File {
    /// Relative, and never leading out of its folder.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl File {
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }

    pub fn extension(&self) -> String {
        extension_of(&self.path)
    }

    /// Whether its name is the last part of `path`, in any letter case.
    pub fn is_called(&self, path: &str) -> bool {
        name_of(&self.path).eq_ignore_ascii_case(name_of(Path::new(path)))
    }

    /// The path as an argument that no command takes for an option.
    pub(super) fn argument(&self) -> OsString {
        Path::new(".").join(&self.path).into()
    }
}

/// Lower case, without the dot.
pub fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Empty unless it is UTF-8, as every path of a submission is.
pub fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

pub fn stem_of(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// Where a relative `name` leads from `folder`, unless that is outside `top`.
pub(super) fn within(top: &Path, folder: &Path, name: &str) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for part in name.split('/').filter(|part| !["", "."].contains(part)) {
        if part == ".." { _ = path.pop() } else { path.push(part) }
    }
    (path.starts_with(top) && !name.starts_with('/')).then_some(path)
}
