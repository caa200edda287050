//! The locale `en_US`, for programs that format money and numbers.
//!
//! `C.UTF-8` has no currency and no separator of thousands, and servers and containers often have no other
//! locale. There the two tables are written in glibc's compiled format, and the rest is taken from `C.UTF-8`.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use bstr::ByteSlice;

use super::tree;

const INSTALLED: &str = "/usr/lib/locale";
/// An archive names its locales within this many bytes of its start.
const ARCHIVE_INDEX: u64 = 128 << 10;

/// Gives the variables that choose the locale. If it has to be made, it is made in `folder`.
pub fn provide(folder: &Path) -> io::Result<Vec<(String, OsString)>> {
    tree::create_folder(folder, 0o755)?;
    let installed = Path::new(INSTALLED);
    let mut variables = Vec::from(["LC_MONETARY", "LC_NUMERIC"].map(|name| (name.into(), "en_US.UTF-8".into())));
    if installed.join("en_US.utf8").is_dir() {
        return Ok(variables);
    }
    if let Ok(archive) = File::open(installed.join("locale-archive")) {
        let mut index = Vec::new();
        archive.take(ARCHIVE_INDEX).read_to_end(&mut index)?;
        // `LOCPATH` would hide the archive, and with it the locales that programs can name today.
        if index.contains_str(".utf8\0") {
            return Ok(if index.contains_str("en_US.utf8\0") { variables } else { Vec::new() });
        }
    }
    tree::write(folder, Path::new("en_US/LC_NUMERIC"), &numeric())?;
    tree::write(folder, Path::new("en_US/LC_MONETARY"), &monetary())?;
    let plain = ["C.utf8", "C.UTF-8"].into_iter().find_map(|name| fs::read_dir(installed.join(name)).ok());
    for table in plain.into_iter().flatten().flatten() {
        let link = folder.join("en_US").join(table.file_name());
        if !link.exists() {
            std::os::unix::fs::symlink(table.path(), link)?;
        }
    }
    variables.push(("LOCPATH".into(), folder.into()));
    Ok(variables)
}

fn numeric() -> Vec<u8> {
    let (point, comma) = (word('.'.into()), word(','.into()));
    compiled(1, &[b".", b",", &[3, 3], &point, &comma, b"UTF-8"])
}

fn monetary() -> Vec<u8> {
    let (point, comma, first_day, last_day) = (word('.'.into()), word(','.into()), word(10101), word(99_991_231));
    let rate = [word(1), word(1)].concat();
    // Whether the symbol comes first and whether a space follows it, for positive and then for negative amounts.
    let (local, international): ([&[u8]; 4], [&[u8]; 4]) = ([&[1], &[0], &[1], &[0]], [&[1]; 4]);
    let [symbols, decimals, sign_first]: [[&[u8]; 2]; 3] = [[b"USD ", b"$"], [&[2]; 2], [&[1]; 2]];
    #[rustfmt::skip]
    let items: &[&[&[u8]]] = &[
        &symbols, &[b".", b",", &[3, 3], b"", b"-"], &decimals, &local, &sign_first, &[b"-$"], &international, &sign_first,
        // The format has room for a second currency, with dates and a rate of exchange.
        &symbols, &decimals, &local, &international, &sign_first, &sign_first,
        &[&first_day, &last_day, &first_day, &last_day, &rate],
        &[&point, &comma, b"UTF-8"],
    ];
    compiled(4, &items.concat())
}

/// A mark, a count and each item's offset, then the items in the order of `<langinfo.h>`.
fn compiled(category: u32, items: &[&[u8]]) -> Vec<u8> {
    let mut head = [word(0x2003_1115 ^ category), word(items.len() as u32)].concat();
    let mut body = Vec::new();
    for item in items {
        head.extend(word((4 * (2 + items.len()) + body.len()) as u32));
        body.extend_from_slice(item);
        // Texts end with NUL, and numbers must be aligned.
        body.resize((body.len() + 1).next_multiple_of(4), 0);
    }
    [head, body].concat()
}

fn word(number: u32) -> [u8; 4] {
    number.to_ne_bytes()
}
