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

/// Year, month, day, hour, minute and second, which sort as time does.
pub type Moment = [u32; 6];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name<'a> {
    pub platform: Platform,
    /// For Blackboard this and `id` still start with the assignment's title, which may hold `_` as a user name may.
    pub student: &'a str,
    pub id: &'a str,
    pub late: bool,
    pub attempt: AttemptTime<'a>,
    /// The student's own name for the file. Empty for a folder or a receipt.
    pub file: &'a str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum AttemptTime<'a> {
    /// The platform hands over only the latest.
    Latest,
    At(Moment),
    /// A date in a form that is not understood.
    Undated(&'a str),
}

pub fn parse(name: &str) -> Option<Name<'_>> {
    moodle(name).or_else(|| blackboard(name)).or_else(|| brightspace(name)).or_else(|| canvas(name))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `<name>_<participant>_assignsubmission_<kind>[_<file>]`
fn moodle(name: &str) -> Option<Name<'_>> {
    let (owner, rest) = name.split_once("_assignsubmission_")?;
    let (student, id) = owner.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((owner, owner));
    let file = rest.split_once('_').map_or("", |(_, file)| file);
    Some(Name { platform: Platform::Moodle, student, id, late: false, attempt: AttemptTime::Latest, file })
}

/// `<assignment>_<user name>_attempt_<time>_<file>`, and a receipt that ends `<time>.txt`.
fn blackboard(name: &str) -> Option<Name<'_>> {
    name.match_indices("_attempt_").find_map(|(start, marker)| {
        let (time, rest) = name[start + marker.len()..].split_at_checked("2027-01-31-23-59-59".len())?;
        let moment: Vec<u32> = time.split('-').map(|part| part.parse().ok()).collect::<Option<_>>()?;
        let file = if rest.is_empty() || rest == ".txt" { "" } else { rest.strip_prefix('_')? };
        let (student, attempt) = (&name[..start], AttemptTime::At(moment.try_into().ok()?));
        Some(Name { platform: Platform::Blackboard, student, id: student, late: false, attempt, file })
    })
}

/// `<user>-<folder> - <name> - <date>[ - <file>]`
fn brightspace(name: &str) -> Option<Name<'_>> {
    const GAP: &str = " - ";
    let (numbers, rest) = name.split_once(GAP)?;
    let (id, _) = numbers.split_once('-').filter(|(user, folder)| is_number(user) && is_number(folder))?;
    rest.match_indices(GAP).find_map(|(start, _)| {
        let after = &rest[start + GAP.len()..];
        let (date, file) = after.split_once(GAP).unwrap_or((after, ""));
        let mut numbers = date.split(|c: char| !c.is_ascii_digit());
        numbers.any(|number| number.len() == 4 && number.starts_with("20")).then(|| {
            let attempt = written_moment(date).map_or(AttemptTime::Undated(date), AttemptTime::At);
            Name { platform: Platform::Brightspace, student: &rest[..start], id, late: false, attempt, file }
        })
    })
}

/// `Sep 7, 2026 237 PM` or `7 September 2026 14:37`.
fn written_moment(date: &str) -> Option<Moment> {
    const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let date = date.to_lowercase();
    let words: Vec<_> = date.split(|c: char| !c.is_alphabetic()).collect();
    let month = (1..).zip(MONTHS).find(|(_, month)| words.iter().any(|word| word.starts_with(month)))?.0;
    let numbers: Vec<u32> =
        date.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok()).collect();
    let (day, year, hour, minute) = match numbers[..] {
        [day, year, time] => (day, year, time / 100, time % 100),
        [day, year, hour, minute] => (day, year, hour, minute),
        _ => return None,
    };
    let hour = match (words.contains(&"am"), words.contains(&"pm")) {
        (true, _) => hour % 12,
        (_, true) => hour % 12 + 12,
        _ => hour,
    };
    (day <= 31 && year > 31).then_some([year, month, day, hour, minute, 0])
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
    Some(Name {
        platform: Platform::Canvas,
        student,
        id,
        late: either(1, 5).is_some(),
        attempt: AttemptTime::Latest,
        file,
    })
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

    #[test]
    fn written_dates_sort_as_time_does() {
        let dates = [
            "Sep 7, 2026 1205 AM",
            "Sep 7, 2026 959 AM",
            "Sep 7, 2026 12_01 PM",
            "7 September 2026 1437",
            "Oct 1, 2026 100 AM",
        ];
        assert!(dates.map(|date| written_moment(date).unwrap()).is_sorted_by(|one, next| one < next));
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
