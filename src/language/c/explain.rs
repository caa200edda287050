//! Advice on the errors of C and C++.

use std::sync::LazyLock;

use regex::Regex;

use crate::language::diagnosis::pasting_advice;
use crate::language::{Diagnosis, File, Obstacle, Place};

const OVERRUN: &str = "The program went outside an array. One of size n has the indexes 0 to n - 1, and a string needs \
                       room for the longest input and its '\\0'.";
pub const NO_RETURN: &str = "can reach its end without a `return`. Give every path through it one.";
pub const UNCAUGHT: &str = "An exception was thrown and never caught.";
pub const NO_ADDRESS: &str =
    "`scanf` needs the address of the variable that it fills. Put `&` before the variable's name.";
pub const WRONG_FORMAT: &str = "Each `%` in a format needs a value of its own type: `%d` an int, `%c` a char, `%s` a \
                                string, and `%f` a fraction. `scanf` takes addresses, written with `&`, and needs \
                                `%lf` for a double.";
pub const RETURNS_LOCAL: &str =
    "A function's variables are gone once it returns, so it must not return the address of one.";
pub const UNSET_MEMORY: &str = "The result changed when unset memory was filled with zeros. Look for a variable, an \
                                array or a block from `malloc` or `new` that is used before it is given a value.";

/// What each error at run time means. The first that fits is used.
pub const CRASHES: &[(&str, &str)] = &[
    ("Assertion `", "The condition of this `assert` was false."),
    ("library's check", "An index is outside its vector or string, or an item was taken from an empty container."),
    ("stack overflow", "A function keeps calling itself, or has an array that is too large for a local variable."),
    ("signed integer overflow", "The result is too large for its type. Use a wider one, such as `long long`."),
    ("cannot be represented", "The result is too large for its type. Use a wider one, such as `long long`."),
    ("buffer overflow", OVERRUN),
    ("buffer underflow", OVERRUN),
    ("out of bounds", OVERRUN),
    ("smashing detected", OVERRUN),
    ("variable length array", "An array's size must be known, and above 0, before the array is declared."),
    ("division by zero", "The program divided by zero, or took a remainder by zero."),
    ("arithmetic error", "The program divided by zero, or took a remainder by zero."),
    ("after free", "This memory has been freed, and must not be used again."),
    ("double free", "This memory has been freed already."),
    ("invalid free", "Only an address that came from `malloc` or `new` can be freed."),
    ("use after", "This variable is gone: the block or the function that declared it has ended."),
    ("param overlap", "The place that is copied to overlaps the one that is copied from."),
    (
        "without returning a value",
        "This function can reach its end without a `return`. Give every path through it one.",
    ),
    ("illegal instruction", "Look for a function that lacks a `return`."),
    (
        "segmentation fault",
        "The program used memory that is not its own. Look for a pointer that is NULL or was never set, or an index \
         far outside its array.",
    ),
];

/// Without their `.h`. A header that is not found, and is nearly one of these, is a slip.
pub const USUAL_HEADERS: &str = "assert ctype float limits math stdbool stddef stdint stdio stdlib string time unistd \
                             algorithm array cctype climits cmath cstdio cstdlib cstring ctime fstream iomanip \
                             iostream map queue random set sstream stack vector";
/// From C++20 and C23 on.
const NEWER_HEADERS: &str = "compare concepts expected flat_map flat_set format generator inplace_vector mdspan \
                             numbers print ranges source_location span spanstream stdfloat stdbit.h stdckdint.h";
const NEWER_IN_STD: &str = "format vformat print println expected generator flat_map flat_set mdspan";
const NEWER_C_KEYWORDS: &str = "bool true false constexpr nullptr typeof_unqual";

pub fn compile_error(errors: &str, files: &[File]) -> Option<Diagnosis> {
    static ERROR: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^(.+?):([0-9]+):[0-9]+: (?:fatal )?error: (.+)|(undefined reference to .+)").expect("valid")
    });
    let found = ERROR.captures(errors)?;
    let error = found.get(3).or(found.get(4))?.as_str().trim().to_owned();
    let place = found.get(1).and_then(|path| Place::find(files, path.as_str(), found[2].parse().ok()?));
    let mut advice = pasting_advice(files, place.as_ref());
    if error.contains("conio.h") || error.contains("windows.h") {
        advice.push("That header exists only on Windows. Use the standard library instead.".into());
    } else if error.starts_with("undefined reference") {
        advice
            .push("A function is used but never defined. Check its spelling, and that every file is handed in.".into());
    } else if error.contains("[-Werror") {
        advice.push("This exercise counts the compiler's warnings as errors.".into());
    }
    let obstacle = place.as_ref().filter(|_| advice.is_empty()).and_then(|place| obstacle(&error, place, files));
    if obstacle.is_some() && ["bool", "true", "false"].iter().any(|word| error.contains(word)) {
        advice.push("Before C23, `bool`, `true` and `false` need `#include <stdbool.h>`.".into());
    }
    Some(Diagnosis { error, place, advice, obstacle, ..Diagnosis::default() })
}

fn obstacle(error: &str, place: &Place, files: &[File]) -> Option<Obstacle> {
    let not_found = error.strip_suffix(": No such file or directory").or(error.strip_suffix("' file not found"));
    if let Some(header) = not_found.map(|name| name.trim_start_matches('\'')) {
        let is_slip = Obstacle::of_missing_package(header.trim_end_matches(".h"), files, USUAL_HEADERS).is_none();
        let missing = || (!is_slip).then(|| Obstacle::MissingPackage(header.chars().take(60).collect()));
        return Obstacle::of_unknown_name(header, NEWER_HEADERS).or_else(missing);
    }
    if error.contains("member") && error.contains("std") {
        return Obstacle::of_unknown_name(error.split(['\'', '\u{2018}', '\u{2019}']).nth(1)?, NEWER_IN_STD);
    }
    let is_unknown = place.file.ends_with(".c") && (error.contains("undeclared") || error.contains("unknown type"));
    let name = error.split(['\'', '\u{2018}', '\u{2019}']).nth(1).filter(|_| is_unknown)?;
    Obstacle::of_unknown_name(name, NEWER_C_KEYWORDS)
}
