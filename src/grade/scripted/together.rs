//! Judges a program's answers in its own words, once all of its cases have run.

use super::cases::{CaseRunner, Outcome, keep_worse};
use crate::judge::own_words::Survey;
use crate::judge::{NoGrade, Status, Wording};

pub fn judge_together(runner: CaseRunner<'_>, outcomes: &mut [Outcome]) -> Result<(), NoGrade> {
    if !runner.own.exercise.takes_own_words() {
        return Ok(());
    }
    for Outcome { verdicts, replies, .. } in outcomes.iter_mut() {
        // Which inputs ran after one that failed depends on the number of jobs.
        let (verdict, failed) = &verdicts[0];
        replies.retain(|(input, _)| verdict.status != Status::Fail || input < failed);
        replies.sort_by_key(|(input, _)| *input);
    }
    let replies: Vec<_> = outcomes.iter().flat_map(|outcome| &outcome.replies).map(|(_, reply)| reply).collect();
    let (survey, verdicts) = Survey::of(runner.own.specification(runner.jobs)?, &replies);
    runner.surveys[runner.by as usize].get_or_init(|| survey);
    let mut verdicts = verdicts.into_iter();
    for Outcome { verdicts: kept, replies, .. } in outcomes {
        let (kept, mut wordings) = (&mut kept[0], Vec::new());
        let mut hangs_on_wordings = kept.0.passed();
        for ((input, _), mut verdict) in replies.drain(..).zip(&mut verdicts) {
            hangs_on_wordings &= verdict.passed() || !verdict.wordings.is_empty();
            wordings.append(&mut verdict.wordings);
            keep_worse(kept, (verdict, input));
        }
        if hangs_on_wordings {
            kept.0.wordings = Wording::distinct(wordings);
        }
    }
    Ok(())
}
