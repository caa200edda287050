//! Plants mistakes in the reference, one at a time, to see whether the cases notice.

use std::sync::Arc;

use super::{CheckResult, Inspection};
use crate::author::AuthorError;
use crate::common::in_parallel;
use crate::exercise::{Check, Exercise, Expected};
use crate::grade::Grader;
use crate::judge::{Fault, Status};
use crate::language::{Place, PlantedMistake};
use crate::submission::Source;

/// Most planted mistakes fail one of the first cases, and need not be run on the rest.
const FIRST_CASES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    DidNotCompile,
    Caught,
    /// It changes what is printed, but only where a program is free to print anything.
    OnlyPrompts,
    DeclaredHarmless,
    Survived,
}

impl Inspection<'_> {
    pub(super) fn planted_mistakes(&self) -> Result<CheckResult, AuthorError> {
        let source = match self.reference_source()? {
            Ok(source) => source,
            Err(why) => return Ok(CheckResult::skipped(why)),
        };
        let all = source.plantable_mistakes();
        let tried = self.most_mistakes.min(all.len());
        let chosen: Vec<_> = (0..tried).map(|number| &all[number * all.len() / tried]).collect();
        if chosen.is_empty() {
            return Ok(CheckResult::skipped("none were planted"));
        }
        let Some(fates) = self.fates(&source, &chosen)? else {
            return Ok(CheckResult::skipped("the reference must pass first"));
        };

        let count = |wanted: Fate| fates.iter().filter(|&&fate| fate == wanted).count();
        let mut summary = format!("{} of {} caught", count(Fate::Caught), tried - count(Fate::DidNotCompile));
        let others = [
            (count(Fate::OnlyPrompts), "only in prompts"),
            (count(Fate::DeclaredHarmless), "declared harmless"),
            (all.len() - tried, "more not tried"),
        ];
        summary.extend(others.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!(", {count} {what}")));
        let survivors = chosen.iter().zip(&fates).filter(|(_, fate)| **fate == Fate::Survived);
        let mut doubts: Vec<_> = survivors
            .map(|(mistake, _)| {
                let place = Place::of_row(mistake.file, mistake.line - 1);
                let position =
                    if place.cell.is_some() { format!(" {}", place.position()) } else { place.line.to_string() };
                format!("{}:{position}: {}", place.file, mistake.change)
            })
            .collect();
        if !doubts.is_empty() {
            doubts.push("No case catches these. Add one that does, or list the change under `[[harmless]]`.".into());
        }
        Ok(CheckResult { doubts, summary: Some(summary), ..CheckResult::default() })
    }

    /// `None` when the reference fails as it is, so that every mistake would seem caught.
    fn fates(&self, source: &Source, mistakes: &[&PlantedMistake<'_>]) -> Result<Option<Vec<Fate>>, AuthorError> {
        let mut exercises = self.readings();
        let pinned = with_prompts_pinned(exercises[0].clone());
        let exact = self.exercise.takes_own_words().then(|| with_exact_answers(exercises[0].clone()));
        let mut opening = exercises[0].clone();
        opening.cases.truncate(FIRST_CASES);
        // Answers in a program's own words are judged by all the cases together.
        if !opening.takes_own_words() && opening.cases.iter().all(|case| matches!(case.check, Check::Run(_))) {
            exercises.insert(0, opening);
        }
        let graders: Vec<_> = exercises.iter().map(|exercise| self.grader(exercise)).collect();
        if fate(&graders, source)? != Fate::Survived {
            return Ok(None);
        }
        let (pinned, exact) = ([self.grader(&pinned)], Vec::from_iter(exact.iter().map(|exact| self.grader(exact))));
        let prompts_repeat = matches!(fate(&pinned, source), Ok(Fate::Survived));
        let fates = in_parallel(self.jobs, mistakes, |mistake| {
            if self.exercise.harmless.iter().any(|known| known.change == mistake.change) {
                return Ok(Fate::DeclaredHarmless);
            }
            let mistaken = source.with_mistake(mistake);
            Ok(match fate(&graders, &mistaken)? {
                // It changes an answer, which no value or outcome covers.
                Fate::Survived if fate(&exact, &mistaken)? == Fate::Caught => Fate::Survived,
                Fate::Survived if prompts_repeat && fate(&pinned, &mistaken)? == Fate::Caught => Fate::OnlyPrompts,
                fate => fate,
            })
        });
        fates.map(Some)
    }
}

fn fate(graders: &[Grader<'_>], source: &Source) -> Result<Fate, AuthorError> {
    for grader in graders {
        let verdicts = grader.grade(source)?;
        if verdicts.cases.iter().flatten().any(|verdict| verdict.fault() == Some(&Fault::DidNotCompile)) {
            return Ok(Fate::DidNotCompile);
        }
        if grader.score(&verdicts).totals().status != Status::Pass {
            return Ok(Fate::Caught);
        }
    }
    Ok(Fate::Survived)
}

fn with_exact_answers(mut exercise: Exercise) -> Exercise {
    for case in &mut exercise.cases {
        if let Check::Run(trial) = &mut case.check {
            Arc::make_mut(&mut trial.compare).own_words = false;
        }
    }
    exercise
}

/// The cases that compare text, made to expect all that the reference prints.
fn with_prompts_pinned(exercise: Exercise) -> Exercise {
    let mut exercise = with_exact_answers(exercise);
    exercise.cases.retain_mut(|case| {
        let Check::Run(trial) = &mut case.check else { return false };
        let is_comparable = trial.expected.iter().all(|one| one.stdout.is_some() || *one == Expected::default());
        case.depends_on.clear();
        trial.expected.fill(Expected::default());
        Arc::make_mut(&mut trial.compare).pin_prompts = true;
        is_comparable
            && trial.input.call.as_ref().is_none_or(|call| call.or_stdin)
            && !trial.compare.regex
            && trial.compare.checker.is_none()
    });
    exercise
}
