//! What the tests of submissions, classes and platforms share: a small exercise, programs for it, zips and CSV.

use std::collections::HashMap;
use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::support::{Folder, Run};

/// Doubling a number, for 4 points.
pub const DOUBLING: &str = r#"
[[case]]
name = "two"
requirement = "small"
stdin = "2\n"
stdout = "4\n"

[[case]]
name = "five"
requirement = "small"
stdin = "5\n"
stdout = "10\n"

[[case]]
name = "large"
requirement = "large"
stdin = "7654321\n"
stdout = "15308642\n"
points = 2
hidden = true
"#;

/// Earns 4.
pub const RIGHT: &str = "print(int(input()) * 2)\n";
/// Earns 1.
pub const SQUARES: &str = "print(int(input()) ** 2)\n";
pub const PDF: &str = "%PDF-1.7\n";

pub fn doubling() -> Folder {
    Folder::with_cases(DOUBLING)
}

pub fn zip<Name: AsRef<str>, Contents: AsRef<[u8]>>(files: impl IntoIterator<Item = (Name, Contents)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(name.as_ref(), SimpleFileOptions::default()).unwrap();
        zip.write_all(contents.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

impl Folder {
    pub fn write_all(&self, folder: &str, files: &[(&str, &str)]) {
        for (name, contents) in files {
            self.write(format!("{folder}/{name}"), contents);
        }
    }

    /// Grades `submissions` against `exercise/`, into `out/`.
    pub fn class(&self, submissions: &str, options: &[&str]) -> Run {
        self.grader(&[&["class", submissions, "--exercise", "exercise", "--out", "out"], options].concat())
    }

    /// The rows of `out/grades.csv`, by column title.
    pub fn grades(&self) -> Vec<HashMap<String, String>> {
        csv::Reader::from_path(self.path().join("out/grades.csv")).unwrap().deserialize().map(Result::unwrap).collect()
    }

    /// Each row as `student=score`.
    pub fn scores(&self) -> Vec<String> {
        self.grades().iter().map(|row| format!("{}={}", row["student"], row["score"])).collect()
    }

    #[track_caller]
    pub fn row(&self, student: &str) -> HashMap<String, String> {
        self.grades().into_iter().find(|row| row["student"] == student).unwrap()
    }
}
