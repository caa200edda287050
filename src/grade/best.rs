//! Grades a submission in which several files could each be the program, so that no point hangs on a guess.

use std::borrow::Cow;

use super::{Grade, GradeError, Grader};
use crate::judge::Status;
use crate::submission::Source;

impl Grader<'_> {
    /// Tries the programs until one has full marks, and gives the best with its grade. Points that wait for a person
    /// count as won here. Of equals, the likeliest stays.
    pub fn grade_best<'s>(&self, source: &'s Source) -> Result<(Cow<'s, Source>, Grade), GradeError> {
        let merit = |grade: &Grade| (grade.score + grade.pending, grade.score);
        let is_full = |grade: &Grade| grade.status() == Status::Pass;
        let mut best = self.grade(source).map(|grade| (Cow::Borrowed(source), grade));
        let mut others = source.programs().skip(1);
        let mut tried = 1;
        while !best.as_ref().is_ok_and(|(_, grade)| is_full(grade))
            && let Some(other) = others.next()
        {
            tried += 1;
            // A program that could not be graded may be the right one, so only full marks outweigh that fault.
            best = match (best, self.grade(&other)) {
                (_, Ok(grade)) if is_full(&grade) => Ok((other, grade)),
                (Err(fault), _) | (_, Err(fault)) => Err(fault),
                (Ok((_, leading)), Ok(grade)) if merit(&grade) > merit(&leading) => Ok((other, grade)),
                (leading, _) => leading,
            };
        }
        let (mut chosen, mut grade) = best?;
        if !chosen.rivals.is_empty() {
            let note = chosen.choice_in_words(tried);
            // Full marks at the first try leave no choice for a person to check.
            if tried > 1 {
                chosen.to_mut().notes.push(note.clone());
            }
            grade.notes.insert(0, note);
        }
        Ok((chosen, grade))
    }
}
