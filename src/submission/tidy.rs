//! Repairs the names and encodings that source files come with, and names the files that are no programs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use encoding_rs::Encoding;

use crate::language::{
    File, by_extension, extension_of, interpreter_line, is_code, is_executable, is_header, language_of, notebook,
};

/// Whether the file is source, or will be once its name is repaired.
pub fn holds_source(path: &Path, bytes: &[u8]) -> bool {
    !bytes.is_empty() && language_of(proper_name(path).as_deref().unwrap_or(path), bytes).is_some()
}

/// `main.py` for `main.PY` and `main.py.txt`; `None` for a file that is not named as code.
fn proper_name(path: &Path) -> Option<PathBuf> {
    let path = if extension_of(path) == "txt" { path.with_extension("") } else { path.to_owned() };
    (is_header(&path) || by_extension(&path).is_some()).then(|| path.with_extension(extension_of(&path)))
}

/// Gives code the name and the encoding that its toolchain expects.
pub fn normalise(files: &mut [File]) {
    let mut taken: HashSet<_> = files.iter().map(|file| file.path.clone()).collect();
    for file in files {
        // A header keeps its name, which an `#include` spells out.
        let name = proper_name(&file.path).filter(|_| !is_header(&file.path));
        // The capital of `.C` may be the only sign of its language.
        let name = name.filter(|name| {
            let [before, after] = [&file.path, name].map(|path| language_of(path, &file.bytes).map(|it| it.name()));
            before.is_none() || before == after
        });
        if let Some(name) = name.filter(|name| taken.insert(name.clone())) {
            file.path = name;
        }
        normalise_text(file);
    }
}

pub fn normalise_text(file: &mut File) {
    if let Some((encoding, _)) = Encoding::for_bom(&file.bytes) {
        let text = encoding.decode(&file.bytes).0;
        if is_code(file) || is_executable(text.as_bytes()) {
            file.bytes = text.into_owned().into_bytes();
        }
    }
    if file.extension() == notebook::EXTENSION
        && let Some(code) = notebook::code_of(&file.text())
    {
        file.bytes = code.into_bytes();
    }
    // Some compilers take a file with only carriage returns for one long line.
    if !file.bytes.contains(&b'\n') && is_code(file) {
        file.bytes = file.bytes.replace("\r", "\n");
    }
    // The kernel would take a carriage return for part of the interpreter's name.
    if interpreter_line(&file.bytes).is_some() && !is_code(file) {
        file.bytes = file.bytes.replace("\r\n", "\n");
    }
}

/// What a file is, when its first bytes show that it cannot be run, whatever it is called.
pub fn foreign_kind(file: &File) -> Option<&'static str> {
    const KINDS: &[(&[u8], &str)] = &[
        (b"%PDF-", "a PDF"),
        (b"PK\x03\x04", "a document or an archive"),
        (b"\xd0\xcf\x11\xe0", "an office document"),
        (b"{\\rtf", "a rich text document"),
        (b"\x89PNG", "a picture"),
        (b"\xff\xd8\xff", "a picture"),
        (b"\x1f\x8b", "a gzip archive"),
        (b"Rar!\x1a", "a RAR archive"),
        (b"7z\xbc\xaf", "a 7-Zip archive"),
        (b"MZ\x90\0", "an executable for Windows"),
        (b"\xcf\xfa\xed\xfe", "an executable for macOS"),
        (b"\xca\xfe\xba\xbe", "a compiled class"),
    ];
    let is_unread = file.extension() == notebook::EXTENSION && !file.is_from_notebook() && !file.bytes.is_empty();
    let known = KINDS.iter().find(|(magic, _)| file.bytes.starts_with(magic)).map(|&(_, kind)| kind);
    known.or(is_unread.then_some("a notebook that is damaged, or not in Python"))
}
