//! Reads the names that course platforms give to the files and folders in a download of all submissions.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
}

/// Stands for the student's name in an anonymous download from Canvas.
pub const ANONYMOUS: &str = "anon";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name<'a> {
    pub platform: Platform,
    /// For Blackboard this and `id` still start with the assignment's title, which may hold `_` as a user name may.
    pub student: &'a str,
    pub id: &'a str,
    pub late: bool,
    /// When it was handed in, as the platform wrote it. Empty where only the latest attempt is handed over.
    pub attempt: &'a str,
    /// The student's own name for the file. Empty for a folder or a receipt.
    pub file: &'a str,
}

impl Name<'_> {
    /// What a file's name must start with for the platform's upload of feedback to give it to this student. `whole` is
    /// the name that this was read from.
    pub fn upload_prefix(&self, whole: &str) -> Option<String> {
        let start = whole.strip_suffix(self.file)?;
        match self.platform {
            Platform::Moodle => Some(format!("{}_", start.trim_end_matches('_'))),
            // Canvas takes the first two numbers for the user and the attachment, so the name must hold none.
            Platform::Canvas if start.ends_with(&format!("_{}_", self.id)) => None,
            Platform::Canvas => Some(start.replacen(self.student, &self.student.replace('_', ""), 1)),
            Platform::Brightspace => Some(format!("{} - ", start.trim_end_matches(" - "))),
            Platform::Blackboard => None,
        }
    }
}

impl Platform {
    /// From the form that is the least likely to arise by chance.
    pub const ALL: [Self; 4] = [Self::Moodle, Self::Blackboard, Self::Brightspace, Self::Canvas];

    pub fn parse(self, name: &str) -> Option<Name<'_>> {
        match self {
            Self::Canvas => canvas(name),
            Self::Moodle => moodle(name),
            Self::Blackboard => blackboard(name),
            Self::Brightspace => brightspace(name),
        }
    }
}

pub fn parse(name: &str) -> Option<Name<'_>> {
    Platform::ALL.iter().find_map(|platform| platform.parse(name))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `<name>_<participant>_assignsubmission_<kind>[_<file>]`
fn moodle(name: &str) -> Option<Name<'_>> {
    let (owner, rest) = name.split_once("_assignsubmission_")?;
    let (student, id) = owner.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((owner, owner));
    let file = rest.split_once('_').map_or("", |(_, file)| file);
    Some(Name { platform: Platform::Moodle, student, id, late: false, attempt: "", file })
}

/// `<assignment>_<user name>_attempt_<time>_<file>`, and a receipt that ends `<time>.txt`.
fn blackboard(name: &str) -> Option<Name<'_>> {
    let found = BLACKBOARD.captures(name)?;
    let part = |name| found.name(name).map_or("", |part| part.as_str());
    let (student, attempt, file) = (part("owner"), part("time"), part("file"));
    Some(Name { platform: Platform::Blackboard, student, id: student, late: false, attempt, file })
}

static BLACKBOARD: LazyLock<Regex> = LazyLock::new(|| {
    let time = "[0-9]{4}(?:-[0-9]{2}){5}";
    Regex::new(&format!(r"(?s)^(?<owner>.+?)_(?<word>[^_0-9]+)_(?<time>{time})(?:\.txt|_(?<file>.*))?$"))
        .expect("the pattern is valid")
});

/// Blackboard translates the word `attempt`, so all that marks it is that it is the same in a whole download.
pub fn word_for_attempt(name: &str) -> Option<&str> {
    Some(BLACKBOARD.captures(name)?.name("word")?.as_str())
}

/// `<user>-<folder> - <name> - <date>[ - <file>]`
fn brightspace(name: &str) -> Option<Name<'_>> {
    const GAP: &str = " - ";
    let (numbers, rest) = name.split_once(GAP)?;
    let (id, _) = numbers.split_once('-').filter(|(user, folder)| is_number(user) && is_number(folder))?;
    rest.match_indices(GAP).find_map(|(start, _)| {
        let after = &rest[start + GAP.len()..];
        let (attempt, file) = after.split_once(GAP).unwrap_or((after, ""));
        let numbers: Vec<_> = attempt.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty()).collect();
        // A login may hold a year too, but no day beside it.
        let is_date = numbers.len() > 1 && numbers.iter().any(|number| number.len() == 4 && number.starts_with("20"));
        is_date.then_some(Name {
            platform: Platform::Brightspace,
            student: &rest[..start],
            id,
            late: false,
            attempt,
            file,
        })
    })
}

/// `<name>[_LATE]_<user>_<attachment>_<file>`, or `[LATE_]anon_<id>_<attachment>_<file>`.
fn canvas(name: &str) -> Option<Name<'_>> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        let owner = r"(?:(LATE_|late_)?(anon)_([0-9A-Za-z]+)|([^.]*?)(_LATE|_late)?_([0-9]+))";
        Regex::new(&format!(r"(?s)^{owner}_(?:[0-9]+_(.+)|((?:text|link)\.html))$")).expect("the pattern is valid")
    });
    if name.matches('_').count() < 2 {
        return None;
    }
    let found = PATTERN.captures(name)?;
    let either = |one, other| found.get(one).or(found.get(other)).map(|part| part.as_str());
    let (student, id, file) = (either(2, 4)?, either(3, 6)?, either(7, 8)?);
    Some(Name { platform: Platform::Canvas, student, id, late: either(1, 5).is_some(), attempt: "", file })
}

/// The other way to read a Canvas name such as `team_1_12_345_a.py`: the first number ends a group's name.
pub fn as_numbered_group(name: &str) -> Option<Name<'_>> {
    let first = canvas(name).filter(|first| !first.late && first.student != ANONYMOUS)?;
    let student = &name[..first.student.len() + 1 + first.id.len()];
    let rest = canvas(&name[student.len()..]).filter(|rest| rest.student.is_empty())?;
    Some(Name { student, ..rest })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn each_platforms_names_are_taken_apart() {
        for (name, student, id, file) in [
            ("doesam_LATE_12_345_lab_1_2_a.py", "doesam", "12", "lab_1_2_a.py"),
            ("group1_12_text.html", "group1", "12", "text.html"),
            ("LATE_anon_x7Kq2_345_a.py", "anon", "x7Kq2", "a.py"),
            ("Sam Doe_77_assignsubmission_file_", "Sam Doe", "77", ""),
            ("Sam Doe_77_assignsubmission_file_my_lab.py", "Sam Doe", "77", "my_lab.py"),
            ("Lab 1_s_doe_attempt_2026-09-07-14-37-00_a.py", "Lab 1_s_doe", "Lab 1_s_doe", "a.py"),
            ("Lab 1_sdoe_attempt_2026-09-07-14-37-00.txt", "Lab 1_sdoe", "Lab 1_sdoe", ""),
            ("12-34 - sdoe - Sam Doe - Sep 7, 2026 237 PM - a - b.py", "sdoe - Sam Doe", "12", "a - b.py"),
        ] {
            let parsed = parse(name).unwrap();
            assert_eq!((parsed.student, parsed.id, parsed.file), (student, id, file));
        }
        assert_eq!(parse("student_01.py"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 256, ..crate::common::seeded_properties() })]

        #[test]
        fn any_file_name_survives_each_layout(file in r"[a-zé0-9_ ().-]{1,20}") {
            for prefix in [
                "doesam_1_2_",
                "Sam Doe_1_assignsubmission_file_",
                "Lab_sdoe_attempt_2026-09-07-14-37-00_",
                "1-2 - Sam Doe - Sep 7, 2026 237 PM - ",
            ] {
                let name = format!("{prefix}{file}");
                prop_assert_eq!(parse(&name).unwrap().file, &file);
            }
        }
    }
}
