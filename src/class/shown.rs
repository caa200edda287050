//! What the pages keep of a submission's files.

use std::io::{Cursor, Read};
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::exercise::decode_text;
use crate::language::File;

const MOST_FILES: usize = 30;
const MOST_TEXT_BYTES: usize = 100_000;
const MOST_PICTURE_BYTES: usize = 4 << 20;
const PICTURES: [(&[u8], &str); 3] =
    [(b"%PDF-", "application/pdf"), (b"\x89PNG", "image/png"), (b"\xff\xd8\xff", "image/jpeg")];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ShownFile {
    pub path: String,
    pub text: String,
    pub is_cut: bool,
    /// It is no source of a program.
    #[serde(default)]
    pub is_stray: bool,
    /// A picture or a PDF, as a `data:` address.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<String>,
}

impl ShownFile {
    pub fn of_source<'a>(files: impl Iterator<Item = &'a File>) -> Vec<Self> {
        let mut room = MOST_TEXT_BYTES;
        files.take(MOST_FILES).map(|file| Self::of_text(file, &file.bytes, &mut room)).collect()
    }

    /// For a person to see what a submission holds in place of a program.
    pub fn of_anything<'a>(files: impl IntoIterator<Item = &'a File>) -> Vec<Self> {
        let (mut room, mut picture_room) = (MOST_TEXT_BYTES, MOST_PICTURE_BYTES);
        let shown = |file: &File| {
            if let Some((_, kind)) = PICTURES.iter().find(|(start, _)| file.bytes.starts_with(start)) {
                let left = picture_room.checked_sub(file.bytes.len()).inspect(|left| picture_room = *left);
                let picture = left.map(|_| format!("data:{kind};base64,{}", BASE64_STANDARD.encode(&file.bytes)));
                return Some(Self { is_cut: picture.is_none(), picture, ..Self::of_text(file, b"", &mut room) });
            }
            let text =
                word_text(&file.bytes).or_else(|| decode_text(&file.bytes)).filter(|text| !text.contains('\0'))?;
            Some(Self::of_text(file, text.as_bytes(), &mut room))
        };
        files.into_iter().take(MOST_FILES).filter_map(shown).map(|file| Self { is_stray: true, ..file }).collect()
    }

    fn of_text(file: &File, text: &[u8], room: &mut usize) -> Self {
        let length = text.len().min(*room);
        *room -= length;
        let shown = String::from_utf8_lossy(&text[..length]).replace("\r\n", "\n");
        Self {
            path: file.path.display().to_string(),
            text: shown,
            is_cut: length < text.len(),
            is_stray: false,
            picture: None,
        }
    }
}

/// The words of a `.docx` file, into which code is often pasted.
fn word_text(bytes: &[u8]) -> Option<String> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new("<[^>]*>").expect("the pattern is valid"));
    let (mut zip, mut xml) = (zip::ZipArchive::new(Cursor::new(bytes)).ok()?, Vec::new());
    zip.by_name("word/document.xml").ok()?.take(MOST_PICTURE_BYTES as u64).read_to_end(&mut xml).ok()?;
    let xml = String::from_utf8_lossy(&xml).replace("</w:p>", "\n").replace("<w:br/>", "\n").replace("<w:tab/>", "\t");
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"), ("&amp;", "&")];
    Some(
        entities
            .iter()
            .fold(TAG.replace_all(&xml, "").trim().into(), |text: String, (entity, plain)| text.replace(entity, plain)),
    )
}
