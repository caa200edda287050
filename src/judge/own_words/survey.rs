//! Judges each of a program's replies in the light of all of them.

use std::sync::Arc;

use super::outcomes::{Speaker, Texts};
use super::reply::ReadReply;
use super::result::Phrase;
use super::search::Search;
use super::tally::{Tallies, tallies};
use super::{Reply, Specification};
use crate::common::safe_line;
use crate::judge::{Fault, Status, Stretch, Verdict, Wording};

pub struct Survey {
    specification: Arc<Specification>,
    tallies: Tallies,
    texts: Texts,
}

impl Survey {
    /// Gives the verdict on each of the replies too.
    pub fn of(specification: &Arc<Specification>, replies: &[&Reply]) -> (Self, Vec<Verdict>) {
        let replies: Vec<_> = replies.iter().map(|reply| reply.read(specification)).collect();
        let tallies = tallies(&replies);
        let texts = Texts::of(Speaker { specification, tallies: &tallies }, &replies);
        let survey = Self { specification: specification.clone(), tallies, texts };
        let verdicts = replies.iter().map(|reply| survey.verdict(reply)).collect();
        (survey, verdicts)
    }

    /// For a further run, which has no say about the others.
    pub fn judge(&self, reply: &Reply) -> Verdict {
        self.verdict(&reply.read(&self.specification))
    }

    fn verdict(&self, read: &ReadReply<'_>) -> Verdict {
        let (Self { specification, tallies, texts }, reply) = (self, read.reply);
        let speaker = Speaker { specification, tallies };
        let values = Search { specification, reply: read }
            .phrases(tallies, &|line| texts.is_for_its_values(speaker, read, line));
        let phrases = match values.and_then(|values| Ok([values, texts.phrases(speaker, read)?])) {
            Ok(phrases) => phrases.into_iter().flatten(),
            Err(failure) => {
                let (fault, line) = *failure;
                let has_no_answer = matches!(fault, Fault::WrongNumber { said: None, .. } | Fault::NotStated { .. });
                let ending = reply.ending.clone().filter(|_| has_no_answer);
                return Verdict::fail(ending.unwrap_or_else(|| reply.finding(fault, line)));
            }
        };
        let wording = |Phrase { lines, text, means, due, status, is_outcome }| {
            // A person has to be able to read it, and to type it again.
            let short = |text: &str| safe_line(&Stretch::start_of(text).text).into_owned();
            let example = short(&Vec::from_iter(lines.iter().map(|&line| &*read.lines[line].text)).join(" / "));
            (
                lines.first().copied(),
                Wording {
                    text: short(&text),
                    means: short(&means),
                    status,
                    is_outcome,
                    input: reply.input(),
                    due: short(&due),
                    example,
                },
            )
        };
        let (lines, wordings): (Vec<_>, Vec<_>) = phrases.map(wording).unzip();
        let worst = [Status::Fail, Status::Review]
            .into_iter()
            .find_map(|status| wordings.iter().position(|it| it.status == status));
        let verdict = worst.map_or(Verdict::PASS, |at| {
            Verdict::new(wordings[at].status, reply.finding(wordings[at].fault(), lines[at]))
        });
        let mut verdict = Verdict { wordings: Wording::distinct(wordings), ..verdict };
        verdict.apply(&specification.rulings);
        verdict
    }
}
