//! Grades the cases that run a program on an input: picks the reading and the way of giving it the
//! input that suit it best, and shrinks what fails.

use std::collections::HashSet;

use rust_decimal::Decimal;

use super::hangs::Leash;
use super::launch::Way;
use super::score::{self, Verdicts};
use super::sweep::{Entry, Outcome, Sweep};
use super::{GradeError, Grader};
use crate::exercise::{Input, ProgramRef, Trial};
use crate::judge::{
    FUNCTION_MISNAMED, Finding, NEVER_READ, Status, Verdict, WRONG_ANSWER, WRONG_PARAMETERS, lacks_function,
};
use crate::run::Program;

/// How many runs that hang one shrinking may cost.
const HANGS_PER_SHRINK: usize = 12;
/// How many mistakes of one submission get a smallest example.
const SHRUNK_MISTAKES: usize = 8;

/// One way to see a submission's results.
pub struct Scripted {
    pub reading: usize,
    pub notes: Vec<String>,
    way: Way,
    outcomes: Vec<Outcome>,
    /// The score, and the number of cases passed, which counts when some are worth nothing.
    merit: (Decimal, usize),
}

pub fn may_be_typed(trial: &Trial) -> bool {
    trial.input.call.as_ref().is_some_and(|call| call.or_stdin)
}

impl Grader<'_> {
    /// Adds the verdicts of these cases to those that the others already have.
    pub(super) fn run_scripted(
        &self,
        program: &Program,
        cases: &[Entry<'_>],
        verdicts: &mut Verdicts,
    ) -> Result<Scripted, GradeError> {
        let mut best = self.best_way(program, cases, verdicts)?;
        best.notes.extend(self.same_answer_throughout(cases, &best));
        let sweep = Sweep { grader: self, program, way: best.way };
        let mut shrunk = HashSet::new();
        for (&entry, outcome) in cases.iter().zip(&mut best.outcomes) {
            let case = &self.exercise.cases[entry.0];
            let (mut verdict, index) = outcome.verdicts.swap_remove(best.reading);
            if let Some(finding) = verdict.finding.as_ref().filter(|_| self.shrinks && entry.1.generator.is_some())
                && verdict.status == Status::Fail
                && shrunk.len() < SHRUNK_MISTAKES
                && shrunk.insert((
                    finding.mistake.clone(),
                    finding.function.clone(),
                    case.requirement.as_ref().filter(|_| finding.mistake == WRONG_ANSWER),
                    case.hidden,
                ))
            {
                verdict = self.shrink(sweep, entry, index, best.reading)?.unwrap_or(verdict);
            }
            verdicts[entry.0] = Some(verdict);
        }
        Ok(best)
    }

    fn best_way(&self, program: &Program, cases: &[Entry<'_>], others: &Verdicts) -> Result<Scripted, GradeError> {
        let [called, typed] = [Way::Called, Way::Typed].map(|way| Sweep { grader: self, program, way });
        let rated = |way, outcomes| self.best_reading(cases, others, way, outcomes);
        // What a hidden case shows must not reach the notes.
        let flexible = cases.iter().copied().filter(|(_, trial)| may_be_typed(trial));
        let sample = flexible.min_by_key(|(case, _)| self.exercise.cases[*case].hidden);
        let language = program.source().language;
        let Some(sample) = sample.filter(|_| language.has_callable_functions()) else {
            return Ok(rated(Way::Typed, typed.run(cases)?));
        };
        if !language.functions_stand_alone() && typed.try_input(sample, 0, Leash::Full)?.has_read {
            return Ok(rated(Way::Typed, typed.run(cases)?));
        }
        if let Some(lack) =
            called.try_input(sample, 0, Leash::Full)?.finding().filter(|finding| lacks_function(finding))
        {
            let mut best = rated(Way::Typed, typed.run(cases)?);
            let never_reads =
                |outcome: &Outcome| outcome.finding().is_some_and(|finding| finding.mistake == NEVER_READ);
            if best.outcomes.iter().any(never_reads) {
                let ever_reads = best.outcomes.iter().any(|outcome| outcome.has_read);
                if lack.mistake == WRONG_PARAMETERS || (lack.mistake == FUNCTION_MISNAMED && !ever_reads) {
                    return Ok(rated(Way::Called, called.run(cases)?));
                }
                best.notes.push(format!("{} It must either define it, or read its input.", lack.message));
            }
            return Ok(best);
        }
        let first = rated(Way::Called, called.run(cases)?);
        let mut flexible = cases.iter().zip(&first.outcomes).filter(|((_, trial), _)| may_be_typed(trial));
        if flexible.all(|(_, outcome)| outcome.verdicts[first.reading].0.passed())
            || !typed.try_input(sample, 0, Leash::Full)?.has_read
        {
            return Ok(first);
        }
        let second = rated(Way::Typed, typed.run(cases)?);
        Ok(if second.merit > first.merit { second } else { first })
    }

    fn best_reading(&self, cases: &[Entry<'_>], others: &Verdicts, way: Way, outcomes: Vec<Outcome>) -> Scripted {
        let merit_under = |reading: usize| {
            let mut verdicts = others.clone();
            for ((case, _), outcome) in cases.iter().zip(&outcomes) {
                verdicts[*case] = Some(Verdict { status: outcome.verdicts[reading].0.status, finding: None });
            }
            let results = score::results(self.exercise, verdicts);
            let passed = results.iter().flatten().filter(|result| result.status == Status::Pass);
            (passed.clone().map(|result| result.score).sum(), passed.count())
        };
        let merits = (0..self.exercise.readings.len()).rev().map(|reading| (reading, merit_under(reading)));
        let (reading, merit) = merits.max_by_key(|(_, merit)| *merit).unwrap_or_default();
        Scripted { reading, notes: Vec::new(), way, outcomes, merit }
    }

    /// The note for a program that takes its input and pays it no heed. Hidden cases have no say in it.
    fn same_answer_throughout(&self, cases: &[Entry<'_>], best: &Scripted) -> Option<String> {
        let visible = cases.iter().zip(&best.outcomes).filter(|((case, _), _)| !self.exercise.cases[*case].hidden);
        let (mut outputs, mut expectations) = (HashSet::new(), HashSet::new());
        for (_, outcome) in visible {
            let (verdict, index) = &outcome.verdicts[best.reading];
            let wrong = |finding: &&Finding| finding.mistake == WRONG_ANSWER;
            if !verdict.passed() && verdict.finding.as_ref().filter(wrong).is_none() {
                return None;
            }
            outputs.insert(outcome.output);
            expectations.extend((*index == 0).then(|| verdict.finding.as_ref().map(|finding| &finding.expected)));
        }
        (outputs.len() == 1 && expectations.len() > 1).then(|| {
            "Your program gives the same answer whatever its input is, as if it only prints a hard-coded answer.".into()
        })
    }

    /// The verdict on a smallest input that still fails.
    fn shrink(
        &self,
        sweep: Sweep<'_>,
        (case, trial): Entry<'_>,
        index: usize,
        reading: usize,
    ) -> Result<Option<Verdict>, GradeError> {
        let prepared = self.prepared(case, trial, index)?;
        let (Some(generator), Some(drawn)) = (&trial.generator, &prepared.drawn) else { return Ok(None) };
        let case = &self.exercise.cases[case];
        let try_with = |input: &Input, limits| match self.completed(case, trial, input, reading) {
            Ok(expected) => sweep.try_once(trial, input, &[expected], limits).map(Some),
            // The grade is settled, so an input that the reference cannot take is only passed over.
            Err(GradeError::OwnProgram(_)) => Ok(None),
            Err(error) => Err(error),
        };
        let mut hangs = 0;
        let still_fails = |input: &Input| {
            let outcome =
                if hangs < HANGS_PER_SHRINK { try_with(input, Leash::Short.limits(case.limits))? } else { None };
            hangs += usize::from(outcome.as_ref().is_some_and(Outcome::hung));
            Ok(outcome.is_some_and(|outcome| outcome.failure().is_some()))
        };
        let run_generator = |program: &ProgramRef, args: &[String]| self.run_generator(program, args);
        let smallest = generator.shrink(drawn.clone(), run_generator, still_fails)?;
        if smallest == drawn.input {
            return Ok(None);
        }
        let outcome = try_with(&smallest, case.limits)?;
        Ok(outcome.and_then(|outcome| outcome.failure().cloned()).map(Verdict::fail))
    }
}
