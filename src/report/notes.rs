//! The words for what is no one case's fault: a case that another keeps from counting, and notes on the whole.

use super::wording::{YOUR_PROGRAM, message};
use crate::score::{Blocker, Note};

/// The label and the message.
pub fn blocker(blocker: &Blocker, group: &str) -> (String, String) {
    match blocker {
        Blocker::Needs(other) => (format!("needs {other}"), format!("This case counts only once \"{other}\" passes.")),
        Blocker::Awaits(all) => (
            format!("waits for {}", all.join(" and ")),
            format!("This case passed, and counts once a person has accepted \"{}\".", all.join("\" and \"")),
        ),
        Blocker::Broken(requirement, share) => (
            format!("{requirement} is broken"),
            format!(
                "`{requirement}` is not met, so its cases that pass lose {}% of their points.",
                (share * rust_decimal::Decimal::ONE_HUNDRED).normalize()
            ),
        ),
        Blocker::Group(other) => (
            format!("group {group}"),
            format!("The cases of `{group}` earn points only if all pass, and \"{other}\" fell short."),
        ),
    }
}

pub fn note(note: &Note) -> String {
    match note {
        Note::Worded(text) => text.clone(),
        Note::NoSource => "There is no source code, so the rules about the source are left out of the total.".into(),
        Note::SameAnswerThroughout => {
            "Your program gives the same answer whatever its input is, as if it only prints a hard-coded answer.".into()
        }
        Note::NoWayIn(lack) => {
            let lack = message(&lack.fault, YOUR_PROGRAM, lack.function.as_deref().unwrap_or_default());
            format!("{lack} It must either define it, or read its input.")
        }
    }
}
