//! Makes the referee's verdicts. No other file of the referee knows what a verdict holds.

pub use Attachment::{LastRound, Nothing, Orders, Since, StartAndLastRound};

use super::playing::Walk;
use crate::judge::{Exchange, Finding};
pub use crate::judge::{Status, Verdict};

/// What is shown with a message. A dialogue comes with the crash or the limit that ended it.
pub enum Attachment<'a> {
    Nothing,
    /// The dialogue from this step on.
    Since(&'a Walk, usize),
    /// The dialogue from the last question that was answered.
    LastRound(&'a Walk),
    /// The same, after the wait that started the game.
    StartAndLastRound(&'a Walk),
    /// The order of the characters in some games, a line for each game.
    Orders(String),
}

pub fn fail(label: &str, message: &str, attachment: Attachment<'_>) -> Verdict {
    with_status(Status::Fail, label, message, attachment)
}

pub fn review(label: &str, message: &str, attachment: Attachment<'_>) -> Verdict {
    with_status(Status::Review, label, message, attachment)
}

/// A case that another failure makes impossible to try.
pub fn skipped(cause: &str) -> Verdict {
    with_status(Status::Skipped, "could not be tried", &format!("This could not be tried, because {cause}."), Nothing)
}

/// A pass, with what could not be checked.
pub fn pass_noting(message: &str) -> Verdict {
    with_status(Status::Pass, "not checked in full", message, Nothing)
}

/// A failure whose reason is the limit that ended this game.
pub fn hung(walk: &Walk) -> Verdict {
    let trouble = walk.trouble().cloned().unwrap_or_default();
    Verdict::fail(Finding { dialogue: dialogue(walk, walk.last_asked()..=walk.here()), ..trouble })
}

/// `label` is the same for all findings of one mistake, so it holds none of this game's data.
pub fn with_status(status: Status, label: &str, message: &str, attachment: Attachment<'_>) -> Verdict {
    let mut finding = Finding::new(label, message);
    let (walk, start, from) = match attachment {
        Nothing => return Verdict { status, finding: Some(finding) },
        Orders(orders) => return Verdict { status, finding: Some(Finding { actual: Some(orders), ..finding }) },
        Since(walk, step) => (walk, None, step),
        LastRound(walk) => (walk, None, walk.last_asked()),
        StartAndLastRound(walk) => (walk, walk.opening_waits().checked_sub(1), walk.last_asked()),
    };
    finding.dialogue = dialogue(walk, start.into_iter().chain(from..=walk.here()));
    if let Some(trouble) = walk.trouble() {
        finding.message = format!("{message} {}", trouble.message);
        finding.diagnosis.clone_from(&trouble.diagnosis);
    }
    Verdict { status, finding: Some(finding) }
}

pub fn status(verdict: &Verdict) -> Status {
    verdict.status
}

fn dialogue(walk: &Walk, steps: impl Iterator<Item = usize>) -> Vec<Exchange> {
    let typed = |at: usize| walk.steps.get(at + 1).map(|next| next.typed.clone());
    steps.map(|at| Exchange { printed: walk.steps[at].screen.shown.clone(), typed: typed(at) }).collect()
}
