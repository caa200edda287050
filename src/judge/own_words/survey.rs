//! Judges each of a program's replies in the light of all of them.

use std::sync::Arc;

use super::outcomes::Texts;
use super::phrase::Phrase;
use super::reply::ReadReply;
use super::search::Search;

use super::{Reply, Specification};

use crate::judge::{Fault, Verdict, Wording};

pub struct Survey(Texts);

impl Survey {
    /// Gives the verdict on each of the replies too.
    pub fn of(specification: &Arc<Specification>, replies: &[&Reply]) -> (Self, Vec<Verdict>) {
        let replies: Vec<_> = replies.iter().map(|reply| reply.read(specification)).collect();
        let survey = Self(Texts::of(specification.clone(), &replies));
        let verdicts = replies.iter().map(|reply| survey.verdict(reply)).collect();
        (survey, verdicts)
    }

    /// For a further run, which has no say about the others.
    pub fn judge(&self, reply: &Reply) -> Verdict {
        self.verdict(&reply.read(&self.0.specification))
    }

    fn verdict(&self, read: &ReadReply<'_>) -> Verdict {
        let (Self(texts @ Texts { specification, tallies, .. }), reply) = (self, read.reply);
        let values =
            Search { specification, reply: read }.phrases(tallies, &|line| texts.is_for_its_values(read, line));
        let phrases = match values.and_then(|values| Ok([values, texts.phrases(read)?])) {
            Ok(phrases) => phrases.into_iter().flatten(),
            Err(failure) => {
                let (fault, line) = *failure;
                let has_no_answer = matches!(fault, Fault::WrongNumber { said: None, .. } | Fault::NotStated { .. });
                let ending = reply.ending.clone().filter(|_| has_no_answer);
                return Verdict::fail(ending.unwrap_or_else(|| reply.finding(fault, line)));
            }
        };
        let wording = |Phrase { lines, text, means, due, status, is_outcome }| {
            let example = Vec::from_iter(lines.iter().map(|&line| &*read.lines[line].text)).join(" / ");
            let [text, means, due, example] = [text, means, due, example].map(|text| Wording::shortened(&text));
            (lines.first().copied(), Wording { text, means, status, is_outcome, input: reply.input(), due, example })
        };
        let (lines, wordings): (Vec<_>, Vec<_>) = phrases.map(wording).unzip();
        let mut verdict = Verdict::of_wordings(wordings, |fault, at| reply.finding(fault, lines[at]));
        verdict.apply(&specification.rulings);
        verdict
    }
}
