//! Chooses the files to compile, and the order in which to link them.

use std::collections::HashSet;

use super::CFamily;
use crate::language::outline::Outline;
use crate::language::{Builder, File, Language, name_of, stem_of};

/// A provided driver, the student's files, and then the provided ones. Of two definitions, the earlier is to count.
pub fn needed(language: &CFamily, builder: &dyn Builder) -> Vec<File> {
    let (files, entry) = (builder.files(), builder.entry());
    let is_source = |file: &File| language.facts.extensions.contains(&&*file.extension());
    let definitions = |file| Outline::of_files(language, [file].into_iter()).unwrap_or_default().definitions;
    let (provided, own): (Vec<_>, Vec<_>) = files.iter().partition(|file| builder.is_provided(file));
    let parts = |all: Vec<_>| all.into_iter().filter(|file: &&File| file.path != entry.path);

    // A student's own `main` must not keep a driver from the functions beside it.
    let driver = builder.is_provided(entry).then(|| entry.text());
    let called: HashSet<_> =
        driver.iter().flat_map(|text| text.split(|it: char| !it.is_alphanumeric() && it != '_')).collect();
    let is_driven =
        |file| driver.is_some() && definitions(file).iter().any(|name| name != "main" && called.contains(&**name));
    let own = parts(own).filter(|file| is_source(file) && !files.iter().any(|other| includes(other, file)));
    let (plain, programs): (Vec<_>, Vec<_>) = own.partition(|file| !language.could_start_in(&file.text()));
    let driven = programs.into_iter().filter(|file| is_driven(file));
    let mut units: Vec<_> = [entry].into_iter().chain(plain).chain(driven).collect();

    // As `g++` does, C++ takes a library in C for its own, unless it comes in C++ too.
    let is_in_c = |file: &File| {
        let has_twin = || provided.iter().any(|other| is_source(other) && stem_of(&other.path) == stem_of(&file.path));
        file.extension() == "c" && !has_twin()
    };
    let mut libraries: Vec<_> = parts(provided.clone()).filter(|file| is_source(file) || is_in_c(file)).collect();
    libraries.retain(|file| !definitions(file).iter().any(|name| name == "main"));
    let includers = || files.iter().filter(|file| !is_source(file)).chain(units.iter().chain(&libraries).copied());
    let included = libraries.iter().filter(|file| includers().any(|other| includes(other, file)));
    // A provided file lies in several places when it has replaced a copy.
    let mut seen: HashSet<_> = included.map(|file| &file.bytes).collect();
    units.extend(libraries.into_iter().filter(|file| seen.insert(&file.bytes)));
    units.into_iter().cloned().collect()
}

fn includes(includer: &File, file: &File) -> bool {
    let name = name_of(&file.path);
    let names_it = |line: &str| {
        line.split_once(name)
            .is_some_and(|(before, after)| before.ends_with(['"', '<', '/']) && after.starts_with(['"', '>']))
    };
    includer.text().lines().any(|line| line.trim_start().starts_with('#') && names_it(line))
}
