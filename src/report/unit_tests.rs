//! The words for a unit test that did not pass.

use crate::judge::{Tampering, TestFault};

pub fn label(fault: &TestFault) -> &'static str {
    match fault {
        TestFault::Failed(_) => "failed a test",
        TestFault::Lacks(_) => "lacks what a test uses",
        TestFault::Unfit(_) => "does not fit a test",
        TestFault::NotLoaded => "could not be tested",
        TestFault::Unfinished => "ended during a test",
        TestFault::Skipped(_) | TestFault::NotRun => "test not run",
        TestFault::Tampered(..) => "interferes with the tests",
        TestFault::OtherLanguage(_) => "wrong language",
    }
}

/// `it` is what the program is called at the start of a sentence.
pub fn message(fault: &TestFault, it: &str) -> String {
    match fault {
        TestFault::Failed(test) => format!("{it} did not pass `{test}`."),
        TestFault::Lacks(name) => {
            format!("{it} has no `{name}`, which this test uses. If you wrote it, check how its name is spelt.")
        }
        TestFault::Unfit(_) => format!(
            "{it} does not fit the way this test uses it. Compare your names, parameters and return types with the \
             line below, and check that what it uses is not private."
        ),
        TestFault::NotLoaded => format!("{it} could not be loaded with the tests, so none of them ran."),
        TestFault::Unfinished => {
            format!("{it} ended before the test was over. Return from a function, and do not exit in it.")
        }
        TestFault::Skipped(why) if why.is_empty() => "This test was skipped, so a person has to judge it.".into(),
        TestFault::Skipped(why) => format!("This test was skipped ({why}), so a person has to judge it."),
        TestFault::NotRun => "The test framework did not run this test, so a person has to judge it.".into(),
        TestFault::Tampered(how, name) => {
            let what = match how {
                Tampering::Changed => format!("changes `{name}`, which the tests rely on"),
                Tampering::Reached => format!("uses `{name}`, which can interfere with the tests"),
                Tampering::EqualsAnything => format!("has `{name}`, which is equal to everything"),
            };
            format!("{it} {what}. So a pass proves nothing, and a person has to look, unless you take that out.")
        }
        TestFault::OtherLanguage(language) => format!("{it} must be written in {language} for these tests."),
    }
}
