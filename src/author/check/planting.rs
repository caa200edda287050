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
enum Effect {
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
        let Some(effects) = self.effects(&source, &chosen)? else {
            return Ok(CheckResult::skipped("the reference must pass first"));
        };

        let count = |wanted: Effect| effects.iter().filter(|&&effect| effect == wanted).count();
        let mut summary = format!("{} of {} caught", count(Effect::Caught), tried - count(Effect::DidNotCompile));
        let others = [
            (count(Effect::OnlyPrompts), "only in prompts"),
            (count(Effect::DeclaredHarmless), "declared harmless"),
            (all.len() - tried, "more not tried"),
        ];
        summary.extend(others.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!(", {count} {what}")));
        let survivors = chosen.iter().zip(&effects).filter(|(_, effect)| **effect == Effect::Survived);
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
    fn effects(&self, source: &Source, mistakes: &[&PlantedMistake<'_>]) -> Result<Option<Vec<Effect>>, AuthorError> {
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
        if effect(&graders, source)? != Effect::Survived {
            return Ok(None);
        }
        let (pinned, exact) = ([self.grader(&pinned)], Vec::from_iter(exact.iter().map(|exact| self.grader(exact))));
        let prompts_repeat = matches!(effect(&pinned, source), Ok(Effect::Survived));
        let effects = in_parallel(self.jobs, mistakes, |mistake| {
            if self.exercise.harmless.iter().any(|known| known.change == mistake.change) {
                return Ok(Effect::DeclaredHarmless);
            }
            let mistaken = source.with_mistake(mistake);
            Ok(match effect(&graders, &mistaken)? {
                // It changes an answer, which no value or outcome covers.
                Effect::Survived if effect(&exact, &mistaken)? == Effect::Caught => Effect::Survived,
                Effect::Survived if prompts_repeat && effect(&pinned, &mistaken)? == Effect::Caught => {
                    Effect::OnlyPrompts
                }
                effect => effect,
            })
        });
        effects.map(Some)
    }
}

fn effect(graders: &[Grader<'_>], source: &Source) -> Result<Effect, AuthorError> {
    for grader in graders {
        let verdicts = grader.grade(source)?;
        if verdicts.cases.iter().flatten().any(|verdict| verdict.fault() == Some(&Fault::DidNotCompile)) {
            return Ok(Effect::DidNotCompile);
        }
        if grader.score(&verdicts).totals().status != Status::Pass {
            return Ok(Effect::Caught);
        }
    }
    Ok(Effect::Survived)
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
