//! Reads what a crash left on standard error: a sanitizer's report, that of `trace.c`, or the library's last words.

use std::sync::LazyLock;

use regex::Regex;

use super::explain;
use crate::language::{Diagnosis, File, Place};

pub struct Crash {
    pub diagnosis: Diagnosis,
    /// A check caught the program in the act. Otherwise it only died, perhaps because of how it was built.
    pub is_caught: bool,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("valid")
}

impl Crash {
    pub fn read(errors: &str, files: &[File]) -> Option<Self> {
        static REPORT: LazyLock<Regex> = LazyLock::new(|| {
            let sanitizer = r"==[0-9]+==ERROR: (?:[A-Za-z]+Sanitizer|Trace): (?:attempting )?(?<kind>[A-Za-z-]+)";
            pattern(&format!(r"(?m){sanitizer}|(?<at>[^\n]+:[0-9]+):[0-9]+: runtime error: (?<undefined>.+)"))
        });
        static OVERRUN: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"'([^']+)'(?: \(line [0-9]+\))? <== Memory access|of global variable '([^'*]+)'")
        });
        let Some(found) = REPORT.captures(errors) else { return last_words(errors) };
        let (before, report) = errors.split_at(found.get(0)?.start());
        let place = found.name("at").map(|at| at.as_str()).into_iter().chain(report.lines());
        let place = place.into_iter().find_map(|line| place_in(line, files));
        let mut crash = match (found.name("kind").map(|kind| kind.as_str()), found.name("undefined")) {
            (Some("ABRT"), _) => last_words(before).unwrap_or_else(|| Self::of_kind("ABRT")),
            (Some(kind), _) => Self::of_kind(kind),
            (None, undefined) => Self::new(undefined?.as_str().trim(), true),
        };
        if let Some(name) = OVERRUN.captures(report).and_then(|found| found.get(1).or(found.get(2))) {
            crash.diagnosis.error += &format!(" of `{}`", name.as_str());
        }
        crash.diagnosis.place = place;
        Some(crash)
    }

    fn of_kind(kind: &str) -> Self {
        let died = [
            ("SEGV", "segmentation fault"),
            ("BUS", "segmentation fault"),
            ("FPE", "arithmetic error"),
            ("ILL", "illegal instruction"),
            ("ABRT", "aborted"),
            ("stack-overflow", "stack overflow"),
            ("failed-check", "index out of bounds"),
        ];
        match died.iter().find(|(name, _)| *name == kind) {
            Some((name, error)) => Self::new(error, *name == "failed-check"),
            None if kind == "free" => Self::new("invalid free", true),
            None => Self::new(&kind.replace('-', " "), true),
        }
    }

    fn new(error: &str, is_caught: bool) -> Self {
        let diagnosis = Diagnosis { error: error.into(), ..Diagnosis::default() };
        Self { diagnosis: diagnosis.or_meaning(explain::CRASHES), is_caught }
    }
}

/// Whether a sanitizer ended the run, or could not be loaded.
pub fn is_breakdown(errors: &str) -> bool {
    static MESSAGE: LazyLock<Regex> = LazyLock::new(|| pattern("==[0-9]+==|Sanitizer|error while loading shared"));
    MESSAGE.is_match(errors)
}

/// The student's line, if this is `file:line`. A library's own source may have the same name as the student's.
fn place_in(line: &str, files: &[File]) -> Option<Place> {
    let line = match line.rsplit_once(" in ").filter(|(_, holder)| !holder.contains(':')) {
        Some((_, holder)) if holder.contains(".so") => return None,
        Some((line, _)) => line,
        None => line.split(" (discriminator").next()?.trim(),
    };
    let (path, number) = line.rsplit_once(':')?;
    Place::find(files, path, number.parse().ok()?)
}

/// What the C or C++ library prints before it aborts.
fn last_words(errors: &str) -> Option<Crash> {
    if let Some(at) = errors.find("terminate called after throwing") {
        let thrown = errors[at..].split_once("instance of ")?.1;
        let error = thrown.lines().take(2).flat_map(str::split_whitespace).take(40).collect::<Vec<_>>().join(" ");
        let advice = vec![explain::UNCAUGHT.into()];
        return Some(Crash { diagnosis: Diagnosis { error, advice, ..Diagnosis::default() }, is_caught: false });
    }
    errors.lines().find_map(|line| match line.find("Assertion ").map(|at| &line[at..]) {
        // The C++ library's own checks quote in this way, and `assert` does not.
        Some(failed) if line.contains("/c++/") && failed.starts_with("Assertion '") => {
            Some(Crash::new(&format!("the C++ library's check {}", &failed["Assertion ".len()..]), true))
        }
        Some(failed) if failed.starts_with("Assertion `") => Some(Crash::new(failed, false)),
        _ => {
            (line.contains("smashing detected") || line.contains("overflow detected")).then(|| Crash::new(line, false))
        }
    })
}
