//! The texts and programs that an exercise names. They stay on disk until they are needed.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, fs, io};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    Inline(Arc<[u8]>),
    /// Read as the same text saved on Linux would be.
    TextFile(PathBuf),
    /// Read byte for byte.
    DataFile(PathBuf),
}

#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {source}", path.display())]
pub struct ContentError {
    pub path: PathBuf,
    pub source: io::Error,
}

impl Content {
    /// In bytes, as it is stored.
    pub fn size(&self) -> Result<usize, ContentError> {
        match self {
            Self::Inline(bytes) => Ok(bytes.len()),
            Self::TextFile(path) | Self::DataFile(path) => fs::metadata(path)
                .map(|found| found.len() as usize)
                .map_err(|source| ContentError { path: path.clone(), source }),
        }
    }

    pub fn read(&self) -> Result<Cow<'_, [u8]>, ContentError> {
        let read = |path: &PathBuf| fs::read(path).map_err(|source| ContentError { path: path.clone(), source });
        match self {
            Self::Inline(bytes) => Ok(Cow::Borrowed(bytes)),
            Self::TextFile(path) => Ok(plain_text(read(path)?).into()),
            Self::DataFile(path) => Ok(read(path)?.into()),
        }
    }
}

impl Default for Content {
    fn default() -> Self {
        Self::Inline(Arc::default())
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        Self::Inline(text.as_bytes().into())
    }
}

impl From<Vec<u8>> for Content {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Inline(bytes.into())
    }
}

/// One of an exercise's own programs.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum ProgramRef {
    /// Compiled into the grader, and written `builtin:NAME`.
    Builtin(String),
    /// An absolute path to anything that could be a submission.
    Path(PathBuf),
}

impl fmt::Display for ProgramRef {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Builtin(name) => write!(formatter, "builtin:{name}"),
            Self::Path(path) => path.display().fmt(formatter),
        }
    }
}

/// UTF-8, or UTF-16 with a byte order mark, as text with plain line endings. `None` for anything else.
pub fn decode_text(bytes: &[u8]) -> Option<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (!is_malformed).then(|| text.replace(if text.contains('\n') { "\r\n" } else { "\r" }, "\n"))
}

/// Bytes that are not text stay as they are, since a program may read and print any.
pub(super) fn plain_text(bytes: Vec<u8>) -> Vec<u8> {
    decode_text(&bytes).map_or(bytes, String::into_bytes)
}
