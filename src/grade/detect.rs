//! Works out which exercise a program is meant for, right or wrong as it may be.
//!
//! Try [`by_name`] first, since [`by_behaviour`] runs the program.

use std::collections::HashSet;
use std::path::Path;

use serde_json::Value;

use super::own::OwnPrograms;
use super::scripted::cases::{CaseRunner, ScriptedCase, TimeLimit};
use super::setup::ArgumentsBy;
use crate::common::{in_parallel, letters};
use crate::exercise::{Check, Content, Exercise};
use crate::judge::referee::GameLog;
use crate::judge::{NoGrade, Verdict};
use crate::run::{Program, Runner};
use crate::submission::Source;

const SAMPLED_CASES: usize = 5;
/// How close, from 0 to 1, a program has to come to an exercise's answers.
const CLOSE_ENOUGH: f64 = 0.45;
/// The share of a referee's cases that only an attempt at its game can pass.
const PLAYS_ENOUGH: f64 = 0.25;

/// How well a program fits an exercise, from 0 to 1.
type Measure = fn(&OwnPrograms<'_>, &Program) -> Result<f64, NoGrade>;

/// The longest of the names that the file's own name holds, whatever its case and punctuation.
pub fn by_name(path: &Path, names: &[String]) -> Option<String> {
    let stem = letters(&path.file_stem()?.to_string_lossy());
    names.iter().filter(|name| stem.contains(&letters(name))).max_by_key(|name| name.len()).cloned()
}

/// The index of the exercise whose answers the program comes closest to. Failing that, of the one
/// whose game it plays, or else whose words its source uses.
pub fn by_behaviour(
    runner: &Runner,
    exercises: &[Exercise],
    source: &Source,
    jobs: usize,
) -> Result<Option<usize>, NoGrade> {
    if let Ok(program) = runner.build(source, &[])? {
        let candidates: Vec<_> = exercises.iter().map(|it| OwnPrograms::new(runner, it, it.seed)).collect();
        for (measure, enough) in [(closeness as Measure, CLOSE_ENOUGH), (share_played, PLAYS_ENOUGH)] {
            let scores = in_parallel(jobs, &candidates, |own| measure(own, &program))?;
            if let Some(index) = best(scores, enough) {
                return Ok(Some(index));
            }
        }
    }
    if source.language.grammar().is_none() {
        return Ok(None);
    }
    let text = letters(&source.entry().text());
    let used = |exercise| vocabulary(exercise).iter().filter(|word| text.contains(*word)).count() as f64;
    Ok(best(exercises.iter().map(used).collect(), 1.0))
}

/// The first of the highest scores.
fn best(scores: Vec<f64>, enough: f64) -> Option<usize> {
    let good = scores.into_iter().enumerate().rev().filter(|(_, score)| *score >= enough);
    good.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(index, _)| index)
}

fn closeness(own: &OwnPrograms<'_>, program: &Program) -> Result<f64, NoGrade> {
    let cases = own.exercise.cases.iter().enumerate();
    let cases = cases.filter_map(|(index, case)| Some(ScriptedCase { index, case, trial: case.trial()? }));
    let mut closeness = Vec::new();
    for case in cases.take(SAMPLED_CASES) {
        let run = |by| {
            CaseRunner { own, runner: own.runner, program, by, jobs: 1, surveys: &Default::default() }.try_input(
                case,
                0,
                TimeLimit::Short,
            )
        };
        if closeness.is_empty() && case.trial.input.call.is_some() && program.source().language.has_callable_functions()
        {
            let called = run(ArgumentsBy::Call)?;
            // Defining the function settles it, whatever the function then does.
            if called.hang().is_none()
                && called.finding().is_none_or(|it| !it.fault.lacks_function() && it.diagnosis.is_none())
            {
                return Ok(1.0);
            }
        }
        // A crash says nothing either way.
        closeness.extend(
            run(ArgumentsBy::Typing)?.verdicts.iter().filter_map(|(verdict, _)| likeness(verdict)).reduce(f64::max),
        );
    }
    // A faulty program shows what it is after in the cases where it comes closest.
    closeness.sort_by(|one, other| other.total_cmp(one));
    closeness.truncate(2);
    Ok(closeness.iter().sum::<f64>() / closeness.len().max(1) as f64)
}

fn share_played(own: &OwnPrograms<'_>, program: &Program) -> Result<f64, NoGrade> {
    let cases = own.exercise.cases.iter().enumerate();
    let plays: Vec<_> =
        cases.filter(|(_, case)| matches!(case.check, Check::Play(_))).map(|(index, _)| index).collect();
    let passed = own
        .referee(own.runner, program, &plays, &GameLog::default())?
        .iter()
        .filter(|verdict| verdict.passed())
        .count();
    Ok(passed as f64 / plays.len().max(1) as f64)
}

/// How like the expected answer the given one is, from 0 to 1. `None` when none was given.
fn likeness(verdict: &Verdict) -> Option<f64> {
    let Some(finding) = &verdict.finding else { return Some(1.0) };
    let (expected, actual) = (&finding.expected.as_ref()?.text, &finding.actual.as_ref()?.text);
    if finding.diagnosis.is_some() {
        return None;
    }
    // Any two long texts share letters, so those are weighed by whole lines.
    if expected.contains('\n') {
        let printed: HashSet<_> = actual.lines().collect();
        let lines = expected.lines().filter(|line| !line.is_empty());
        return Some(lines.clone().filter(|line| printed.contains(line)).count() as f64 / lines.count() as f64);
    }
    let like = |line: &str| strsim::normalized_levenshtein(&line.to_lowercase(), &expected.to_lowercase());
    actual.lines().flat_map(|line| [line, line.rsplit(": ").next().unwrap_or(line)]).map(like).reduce(f64::max)
}

/// What a program for this exercise is likely to mention, and few others would.
fn vocabulary(exercise: &Exercise) -> HashSet<String> {
    let mut words = vec![exercise.title.clone(), exercise.name.clone()];
    for case in &exercise.cases {
        if let Check::Play(Value::Object(play)) = &case.check {
            words.extend(
                play.keys().filter(|&key| exercise.requirements.iter().any(|known| known.name == *key)).cloned(),
            );
        }
        let Some(trial) = case.trial() else { continue };
        words.extend(trial.input.call.iter().map(|call| call.function.clone()));
        for expected in &trial.expected {
            if let Some(Content::Inline(text)) = &expected.stdout {
                words.push(String::from_utf8_lossy(text).into_owned());
            }
        }
    }
    words.extend(exercise.requirements.iter().filter_map(|known| Some(known.name.split_once('-')?.0.to_owned())));
    words.iter().map(|word| letters(word)).filter(|word| word.len() >= 5).collect()
}
