//! Gives each mistake a smallest generated input that shows it.

use std::collections::HashMap;

use super::cases::{CaseRunner, Outcome, SameMistake, ScriptedCase, TimeLimit};
use super::choice::ScriptedRun;
use crate::exercise::{Input, ProgramRef};
use crate::grade::own::Reference;
use crate::judge::{Finding, NoGrade, Status, Verdict};

/// How many runs that hang one shrinking may cost.
const HANGS_PER_SHRINK: usize = 12;
/// How many mistakes of one submission get a smallest example.
const SHRUNK_MISTAKES: usize = 8;

/// Shrinks the first case of each mistake. Hidden cases are counted apart, as students see none of them.
/// Gives each smaller input, by the index of its case.
pub fn shrink_all(
    run: &mut ScriptedRun<'_>,
    cases: &[ScriptedCase<'_>],
    is_same: SameMistake,
) -> Result<HashMap<usize, Input>, NoGrade> {
    let mut inputs = HashMap::new();
    let mut shrunk: Vec<(Box<Finding>, Option<&str>, bool)> = Vec::new();
    for (&scripted, outcome) in cases.iter().zip(&mut run.outcomes) {
        let (verdict, index) = &mut outcome.verdicts[run.reading];
        let (requirement, hidden) = (scripted.case.requirement.as_deref(), scripted.case.hidden);
        if let Some(finding) = verdict.finding.as_ref().filter(|_| verdict.status == Status::Fail)
            && scripted.trial.generator.is_some()
            && shrunk.len() < SHRUNK_MISTAKES
            && !shrunk.iter().any(|(earlier, its_requirement, its_hidden)| {
                (*its_hidden, earlier.charged_to) == (hidden, finding.charged_to)
                    && is_same([(earlier, *its_requirement), (finding, requirement)])
            })
        {
            shrunk.push((finding.clone(), requirement, hidden));
            if let Some((input, smaller)) = shrink(run.runner, scripted, *index, run.reading, finding.charged_to)
                .map_err(|error| error.in_case(scripted.case))?
            {
                verdict.finding = smaller.finding;
                inputs.insert(scripted.index, input);
            }
        }
    }
    Ok(inputs)
}

/// A smallest input that still fails at the same case's cost, and the verdict on it.
fn shrink(
    runner: CaseRunner<'_>,
    scripted: ScriptedCase<'_>,
    index: usize,
    reading: usize,
    charged_to: Option<usize>,
) -> Result<Option<(Input, Verdict)>, NoGrade> {
    let (own, ScriptedCase { case, trial, .. }) = (runner.own, scripted);
    let ready = own.ready_input(scripted.index, trial, index)?;
    let (Some(generator), Some(drawn)) = (&trial.generator, &ready.drawn) else { return Ok(None) };
    let reference = Reference { own, case, trial, reading };
    let failure = |input: &Input, limit| match reference.completed(input) {
        Ok(expected) => {
            let Outcome { mut verdicts, .. } = runner.try_once(scripted, input, &[expected], limit)?;
            Ok(Some(verdicts.swap_remove(0).0)
                .filter(|verdict| verdict.status == Status::Fail && verdict.charged_to() == charged_to))
        }
        // The grade is settled, so an input that the reference cannot take is only passed over.
        Err(NoGrade::OwnProgram { .. }) => Ok(None),
        Err(error) => Err(error),
    };
    let mut hangs = 0;
    let still_fails = |input: &Input| {
        let failure = if hangs < HANGS_PER_SHRINK { failure(input, TimeLimit::Short)? } else { None };
        hangs += usize::from(failure.as_ref().and_then(|verdict| verdict.fault()?.hang()).is_some());
        Ok(failure.is_some())
    };
    let run_generator = |program: &ProgramRef, args: &[String]| own.run_generator(program, args);
    let smallest = generator.shrink(drawn.clone(), run_generator, still_fails)?;
    let verdict = if smallest == drawn.input { None } else { failure(&smallest, TimeLimit::Full)? };
    Ok(verdict.map(|verdict| (smallest, verdict)))
}
