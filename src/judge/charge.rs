//! Tells which case is charged for a fault, where the exercise has a case for that kind of fault.

use super::{Attempt, Fault, Finding, NoGrade, Slip, Status, Stretch, Verdict, WrittenTo};
use crate::exercise::{Case, Charge, Expected, Pattern};

/// How like a message, from 0 to 1, a line must be to stand for it.
const LIKE_ENOUGH: f64 = 0.55;
/// Of a line that has the message and more. It is less than a slip's, since "Not prime" holds "prime".
const LIKENESS_OF_HOLDING: f64 = 0.75;

/// An exercise's charges, each with the index of its case.
pub struct Charges<'a>(Vec<(usize, &'a Charge)>);

impl<'a> Charges<'a> {
    pub fn of(cases: &'a [Case]) -> Self {
        Self(cases.iter().enumerate().filter_map(|(index, case)| Some((index, case.charge()?))).collect())
    }

    /// Judges the run, and marks a failure with the first case that is charged for all that is wrong in it.
    pub fn judge(&self, attempt: &Attempt<'_>, expected: &Expected) -> Result<Verdict, NoGrade> {
        let verdict = self.marked(attempt.judge(expected)?);
        let Some((_, printed)) = verdict.finding.as_deref().and_then(texts).filter(|_| verdict.is_excused()) else {
            return Ok(verdict);
        };
        // A run shows only its first fault, so see what would be left if this answer were the right one.
        let rest = self.marked(attempt.judge(&Expected { stdout: Some(printed.into()), ..expected.clone() })?);
        Ok(match rest.status {
            Status::Pass => verdict,
            _ if rest.charged_to().is_some() && !rest.is_excused() => rest,
            _ => with_charge(verdict, None),
        })
    }

    pub fn marked(&self, verdict: Verdict) -> Verdict {
        let Some(finding) = verdict.finding.as_deref().filter(|_| verdict.status == Status::Fail) else {
            return verdict;
        };
        let index = self.0.iter().find(|(_, charge)| self.covers(charge, finding)).map(|(index, _)| *index);
        with_charge(verdict, index)
    }

    fn covers(&self, charge: &Charge, finding: &Finding) -> bool {
        match (charge, texts(finding)) {
            (Charge::Crash, _) => matches!(
                finding.fault,
                Fault::Crashed { .. }
                    | Fault::Exceeded { .. }
                    | Fault::WantedMoreInput
                    | Fault::DidNotStop
                    | Fault::WrongStatus { wanted: 0, .. }
            ),
            (_, None) => false,
            (Charge::Capitals, _) => matches!(finding.fault, Fault::Differs(_, Slip::Capitals)),
            (Charge::Wording(message), Some((due, printed))) => {
                due.trim() == message && self.messages_in(printed) == [message]
            }
            (Charge::Part(part), Some((due, printed))) => around(part, due) == around(part, printed),
        }
    }

    /// Whether this message was due, and what was printed is like none of the messages.
    pub fn is_unknown_wording(&self, message: &str, finding: &Finding) -> bool {
        texts(finding).is_some_and(|(due, printed)| due.trim() == message && self.messages_in(printed).is_empty())
    }

    /// For each line, the messages that it is most like, if it is like any.
    fn messages_in(&self, printed: &str) -> Vec<&'a String> {
        let messages =
            || self.0.iter().filter_map(|(_, it)| if let Charge::Wording(it) = it { Some(it) } else { None });
        let meant = |line: &str| {
            let likeness = |message: &String| match line {
                _ if line == message => f64::MAX,
                _ if line.contains(message) => LIKENESS_OF_HOLDING,
                _ => strsim::normalized_levenshtein(&line.to_lowercase(), &message.to_lowercase()),
            };
            let best = messages().map(likeness).fold(LIKE_ENOUGH, f64::max);
            messages().filter(|message| likeness(message) >= best).collect::<Vec<_>>()
        };
        printed.lines().flat_map(|line| meant(line.trim())).collect()
    }
}

impl Charge {
    /// Whether a run that must print this could show the fault.
    pub fn applies_to(&self, due: &str) -> bool {
        match self {
            Self::Crash => true,
            Self::Capitals => due.contains(char::is_uppercase),
            Self::Wording(message) => due.trim() == message,
            Self::Part(part) => around(part, due).concat() != due,
        }
    }
}

fn with_charge(mut verdict: Verdict, index: Option<usize>) -> Verdict {
    verdict.finding.iter_mut().for_each(|finding| finding.charged_to = index);
    verdict
}

/// The answer that was due and the one that was printed, if there was one and the finding has all of both.
fn texts(finding: &Finding) -> Option<(&str, &str)> {
    fn whole(stretch: &Option<Stretch>) -> Option<&str> {
        stretch.as_ref().filter(|it| it.is_whole()).map(|it| &*it.text)
    }
    let Fault::Differs(WrittenTo::Stdout, slip) = &finding.fault else { return None };
    whole(&finding.expected).zip(whole(&finding.actual)).filter(|_| !matches!(slip, Slip::Empty | Slip::Pattern))
}

/// The pieces of the text before, between and after its parts.
fn around<'t>(part: &Pattern, text: &'t str) -> Vec<&'t str> {
    let (mut pieces, mut from) = (Vec::new(), 0);
    for found in part.regex().captures_iter(text).filter_map(|all| all.get(usize::from(all.len() > 1))) {
        pieces.push(&text[from..found.start()]);
        from = found.end();
    }
    pieces.push(&text[from..]);
    pieces
}
