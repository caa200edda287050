//! Makes a referee's verdicts, each with the part of a game that shows it.

pub use Attachment::{LastLines, LastRound, Nothing, Orders, Since, StartAndLastRound};

use super::GamePath;
pub use crate::judge::Status;
use crate::judge::{Exchange, Fault, Finding, Stretch, Verdict};

pub const PASS: Ruling = Ruling { status: Status::Pass, finding: None, shown: None };

/// A verdict that is not yet final, with the game that it shows.
#[derive(Debug)]
pub struct Ruling {
    pub status: Status,
    pub finding: Option<Finding>,
    pub shown: Option<GamePath>,
}

/// How many exchanges are kept from the start and from the end of a long dialogue.
const KEPT: (usize, usize) = (3, 8);

/// What is shown with a message. A dialogue comes with the crash or the limit that ended it.
pub enum Attachment<'a> {
    Nothing,
    /// The dialogue from this step on.
    Since(&'a GamePath, usize),
    /// So many of the last exchanges.
    LastLines(&'a GamePath, usize),
    /// The dialogue from the last question that was answered.
    LastRound(&'a GamePath),
    /// The same, after the wait that started the game.
    StartAndLastRound(&'a GamePath),
    /// What came up in some games, a line for each game.
    Orders(String),
}

pub fn fail(label: &str, message: &str, attachment: Attachment<'_>) -> Ruling {
    with_status(Status::Fail, label, message, attachment)
}

pub fn review(label: &str, message: &str, attachment: Attachment<'_>) -> Ruling {
    with_status(Status::Review, label, message, attachment)
}

/// The grader did not find its way through the game.
pub fn unplayable(message: &str, attachment: Attachment<'_>) -> Ruling {
    review("could not be played", message, attachment)
}

/// A case that is impossible to try. It is skipped if another failure is the cause.
pub fn not_tried(status: Status, cause: &str) -> Ruling {
    with_status(status, "could not be tried", &format!("This could not be tried, because {cause}."), Nothing)
}

/// A pass, with what could not be checked.
pub fn pass_noting(message: &str) -> Ruling {
    with_status(Status::Pass, "not checked in full", message, Nothing)
}

/// A failure for too many hangs, worded as the last of them. No one game proves it.
pub fn hung(path: &GamePath) -> Ruling {
    let trouble = path.last().trouble.as_deref().cloned().expect("a game that hung has its trouble");
    let finding = Finding { dialogue: dialogue(path, path.last_asked()..=path.here()), ..trouble };
    Ruling { status: Status::Fail, finding: Some(finding), shown: None }
}

/// `label` is the same for all findings of one mistake, so it holds none of this game's data.
pub fn with_status(status: Status, label: &str, message: &str, attachment: Attachment<'_>) -> Ruling {
    let fault = |trouble| Fault::Referee { mistake: label.into(), message: message.into(), trouble };
    let mut finding = Finding::from(fault(None));
    finding.actual = if let Orders(text) = &attachment { Some(Stretch::start_of(text)) } else { None };
    let (path, start, from) = match attachment {
        Nothing | Orders(_) => return Ruling { status, finding: Some(finding), shown: None },
        Since(path, step) => (path, None, step),
        LastLines(path, count) => (path, None, path.steps.len().saturating_sub(count)),
        LastRound(path) => (path, None, path.last_asked()),
        StartAndLastRound(path) => (path, path.opening_waits().checked_sub(1), path.last_asked()),
    };
    finding.dialogue = dialogue(path, start.into_iter().chain(from..=path.here()));
    if let Some(trouble) = &path.last().trouble {
        finding.fault = fault(Some(trouble.fault.clone().into()));
        finding.diagnosis.clone_from(&trouble.diagnosis);
    }
    Ruling { status, finding: Some(finding), shown: Some(path.clone()) }
}

pub fn into_verdict(ruling: Ruling) -> Verdict {
    Verdict { status: ruling.status, finding: ruling.finding.map(Box::new), ..Verdict::PASS }
}

pub fn dialogue(path: &GamePath, steps: impl Iterator<Item = usize>) -> Vec<Exchange> {
    let typed = |at: usize| path.steps.get(at + 1).map(|next| next.typed.as_str());
    let mut exchanges: Vec<_> = steps.map(|at| Exchange::new(&path.steps[at].screen.shown, typed(at))).collect();
    if exchanges.len() > KEPT.0 + KEPT.1 + 1 {
        exchanges[KEPT.0 - 1].left_out = exchanges.drain(KEPT.0..exchanges.len() - KEPT.1).count();
    }
    exchanges
}
