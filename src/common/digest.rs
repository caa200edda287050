//! Short texts that change whenever what they stand for does.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::LazyLock;

/// A digest of several parts, none of which can run into the next. Saved grades hold these, so it must never change.
pub fn digest(parts: impl IntoIterator<Item: AsRef<[u8]>>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&(part.as_ref().len() as u64).to_le_bytes()).update(part.as_ref());
    }
    hasher.finalize().to_hex()[..32].to_owned()
}

/// Stands for a value while the grader runs. Another build may give another number.
pub fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// Changes when the file is replaced, and costs no reading of it. Empty when there is no such file.
pub fn file_stamp(file: &Path) -> String {
    let stamp =
        |found: std::fs::Metadata| format!("{:?}", (found.ino(), found.len(), found.mtime(), found.mtime_nsec()));
    file.metadata().map(stamp).unwrap_or_default()
}

/// Tells one build of the grader from another.
pub fn own_stamp() -> &'static str {
    static STAMP: LazyLock<String> = LazyLock::new(|| file_stamp(Path::new("/proc/self/exe")));
    &STAMP
}
