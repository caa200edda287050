//! Reads the warnings of GCC and Clang that can explain a failure.

use std::sync::LazyLock;

use regex::Regex;

use crate::language::{File, Place};

/// Where a checked build keeps what the compiler said.
pub const FILE: &str = "warnings";

pub struct Warning {
    pub kind: WarningKind,
    pub place: Place,
    /// Where its variable is declared, and otherwise the same as `place`.
    pub origin: Place,
    /// As the compiler words it.
    pub text: String,
}

#[derive(PartialEq)]
pub enum WarningKind {
    /// A doubtful one may be about a path that no run takes.
    Unset {
        name: String,
        is_sure: bool,
    },
    /// `scanf` was given a value in place of an address.
    NoAddress,
    WrongFormat,
    NoReturn,
    ReturnsLocal,
}

/// GCC follows a variable through branches and loops only when it optimises a little. It must still make every call.
pub fn flags(is_clang: bool) -> &'static [&'static str] {
    if is_clang {
        &[
            "-O0",
            "-Wuninitialized",
            "-Wconditional-uninitialized",
            "-Wformat",
            "-Wreturn-stack-address",
            "-Wreturn-type",
            "-Wno-error=return-type",
        ]
    } else {
        &[
            "-Og",
            "-fno-inline",
            "-fno-builtin-malloc",
            "-fno-builtin-free",
            "-Wuninitialized",
            "-Wmaybe-uninitialized",
            "-Wformat",
            "-Wreturn-type",
        ]
    }
}

/// Those about the student's own lines, in order.
pub fn read(built: &[File], files: &[File]) -> Vec<Warning> {
    static WARNING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^(.+?):([0-9]+):[0-9]+: warning: (.+) \[-W([a-z-]+)=?\]\r?$").expect("valid")
    });
    static DECLARED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^(.+?):([0-9]+):[0-9]+: note: (?:initialize the variable|.+ declared here)").expect("valid")
    });
    let said = built.iter().find(|file| file.path.as_os_str() == FILE).map(File::text).unwrap_or_default();
    let warning = |found: regex::Captures<'_>| {
        let text = found[3].replace(['\u{2018}', '\u{2019}'], "'");
        let place = Place::find(files, &found[1], found[2].parse().ok()?)?;
        let notes = said[found.get(0)?.end()..].split(": warning: ").next()?;
        let declared = DECLARED.captures(notes).and_then(|note| Place::find(files, &note[1], note[2].parse().ok()?));
        Some(Warning { kind: kind(&found[4], &text)?, origin: declared.unwrap_or(place.clone()), place, text })
    };
    WARNING.captures_iter(&said).filter_map(warning).collect()
}

fn kind(flag: &str, text: &str) -> Option<WarningKind> {
    let quoted: Vec<_> = text.split('\'').skip(1).step_by(2).collect();
    match flag {
        "return-type" | "return-mismatch" if text.contains("non-void") => Some(WarningKind::NoReturn),
        "return-local-addr" | "return-stack-address" => Some(WarningKind::ReturnsLocal),
        "format-insufficient-args" => Some(WarningKind::WrongFormat),
        "format" if text.contains("expects a matching") => Some(WarningKind::WrongFormat),
        "format" if text.contains("argument") && text.contains("has type") => {
            let (wanted, given) = text.split_once("has type")?;
            mismatch(wanted.split_once("type")?.1, given)
        }
        _ if flag.ends_with("uninitialized") => {
            // GCC also names values of its own making, such as `<unknown>` and `*p_5`.
            let is_name = |name: &&str| name.chars().all(|it| it.is_alphanumeric() || "_.[]:".contains(it));
            let name = quoted.first().copied().filter(is_name)?;
            Some(WarningKind::Unset { name: name.into(), is_sure: flag == "uninitialized" })
        }
        _ => None,
    }
}

/// Passes over the mismatches that work in practice, such as `%d` for a length, or `&` before an array.
fn mismatch(wanted: &str, given: &str) -> Option<WarningKind> {
    // A type's other name is quoted after it.
    let real = |text: &str| {
        let name = text.rsplit('\'').nth(1).unwrap_or_default();
        ["unsigned", "signed", "const", " "].iter().fold(name.to_owned(), |name, word| name.replace(word, ""))
    };
    let (wanted, given) = (real(wanted), real(given));
    let is_fraction = |name: &str| name.contains("double") || name.contains("float");
    let is_harmless = match (wanted.contains('*'), given.contains('*')) {
        (true, false) if !["char*", "void*"].contains(&&*wanted) => return Some(WarningKind::NoAddress),
        (true, true) => wanted == given || wanted == "void*" || given.contains("(*)"),
        (false, false) => is_fraction(&wanted) == is_fraction(&given),
        _ => false,
    };
    (!is_harmless).then_some(WarningKind::WrongFormat)
}
