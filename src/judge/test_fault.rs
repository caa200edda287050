//! The reasons for which a unit test may not pass. They are saved with a class's grades.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TestFault {
    /// With the test's name, and its parameters if it has any.
    Failed(String),
    /// The test uses this function, class or method, which the program does not have.
    Lacks(String),
    /// The test does not compile with the program, and this is the compiler's error.
    Unfit(String),
    /// An error came before any test could run.
    NotLoaded,
    /// The program ended in the middle of it.
    Unfinished,
    /// With the reason that the test gave.
    Skipped(String),
    /// The file's text shows it, but the framework did not run it.
    NotRun,
    /// With the name of what it changed, used or made.
    Tampered(Tampering, String),
    /// The tests are for this language, and the program is in another.
    OtherLanguage(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tampering {
    /// It replaced a part of the framework.
    Changed,
    /// It used something with which a program can reach or end the running tests.
    Reached,
    EqualsAnything,
}
