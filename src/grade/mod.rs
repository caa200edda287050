//! Grades submissions against one exercise.
//!
//! Start at [`Grader`]. A grade depends on the submission, the exercise and the seed, and never on
//! the number of jobs.

mod best;
mod checker;
mod detect;
mod expectation;
mod hangs;
mod launch;
mod own;
mod result;
mod score;
mod scripted;
mod sweep;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock};

pub use crate::common::in_parallel;
pub use detect::{by_behaviour, by_name};
pub use launch::{Setup, Way};
pub use result::{CaseResult, DID_NOT_COMPILE, Grade, WAITS_FOR};

use self::score::Verdicts;
use crate::exercise::{Case, Check, ContentError, Exercise, ProgramRef, Trial};
use crate::judge::referee::RefereeError;
use crate::judge::{Answers, Finding, Outline, Verdict, excerpt, screen};
use crate::run::{BuildFailure, Program, RunError, Runner};
use crate::submission::Source;

/// Why there is no grade. Never the student's fault.
#[derive(Debug, thiserror::Error)]
pub enum GradeError {
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Content(#[from] ContentError),
    #[error(transparent)]
    Referee(#[from] RefereeError),
    /// The exercise's reference, checker or generator did not build, crashed or hit a limit.
    #[error("{0}")]
    OwnProgram(String),
    #[error("there is nothing to grade: every case is about the source, and the submission has none")]
    NeedsSource,
}

/// Grades any number of submissions, from any number of threads. Generated inputs and the reference's
/// answers to them are worked out once, when first needed.
pub struct Grader<'a> {
    runner: &'a Runner,
    exercise: &'a Exercise,
    seed: u64,
    jobs: usize,
    shrinks: bool,
    /// For each case, and each of its inputs.
    prepared: Vec<OnceLock<Vec<expectation::Slot>>>,
    own_programs: Mutex<HashMap<ProgramRef, Arc<Program>>>,
    builtin_source: OnceLock<Result<Source, String>>,
    answers: OnceLock<Answers>,
}

impl<'a> Grader<'a> {
    pub fn new(runner: &'a Runner, exercise: &'a Exercise, seed: u64) -> Self {
        Self {
            runner,
            exercise,
            seed,
            jobs: 1,
            shrinks: true,
            prepared: exercise.cases.iter().map(|_| OnceLock::new()).collect(),
            own_programs: Mutex::default(),
            builtin_source: OnceLock::new(),
            answers: OnceLock::new(),
        }
    }

    /// Spreads each submission's cases over this many threads. The default is one.
    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs, ..self }
    }

    /// Leaves failing generated inputs as they were drawn, for a caller that wants only the score.
    pub fn without_shrinking(self) -> Self {
        Self { shrinks: false, ..self }
    }

    pub fn grade(&self, source: &Source) -> Result<Grade, GradeError> {
        let all = vec![true; self.exercise.cases.len()];
        self.grade_chosen(source, &all, &all)
    }

    /// Reports only the cases with these indices, each with the verdict that a whole grading gives it.
    pub fn grade_cases(&self, source: &Source, cases: &[usize]) -> Result<Grade, GradeError> {
        let mut shown = vec![false; self.exercise.cases.len()];
        cases.iter().for_each(|&index| shown[index] = true);
        self.grade_chosen(source, &self.bearing_on(&shown), &shown)
    }

    /// The grade of something that is no program at all: every case fails with this finding.
    pub fn zero(exercise: &Exercise, seed: u64, finding: &Finding) -> Grade {
        let verdicts = vec![Some(Verdict::fail(finding.clone())); exercise.cases.len()];
        score::total(exercise, seed, score::results(exercise, verdicts).into_iter().flatten().collect())
    }

    /// The cases that can change the verdicts of the chosen ones, and those themselves.
    fn bearing_on(&self, chosen: &[bool]) -> Vec<bool> {
        let cases = &self.exercise.cases;
        let among = |marks: &[bool]| {
            cases.iter().zip(marks).filter(|(_, marked)| **marked).map(|(case, _)| case).collect::<Vec<_>>()
        };
        let groups: HashSet<_> = among(chosen).into_iter().filter_map(|case| case.group.as_ref()).collect();
        let in_group = |case: &Case| case.group.as_ref().is_some_and(|group| groups.contains(group));
        let mut needed: Vec<_> = cases.iter().zip(chosen).map(|(case, &chosen)| chosen || in_group(case)).collect();
        for (index, case) in cases.iter().enumerate().rev() {
            if needed[index] {
                case.depends_on.iter().for_each(|&earlier| needed[earlier] = true);
            }
        }
        // The reading and the way of calling are chosen by all cases together.
        let is_open = |trial| self.exercise.readings.len() > 1 || scripted::may_be_typed(trial);
        if among(&needed).into_iter().filter_map(trial_of).any(is_open) {
            return vec![true; cases.len()];
        }
        // What a referee learns in one game shapes the next.
        let is_play = |case: &Case| matches!(case.check, Check::Play(_));
        let plays = among(&needed).into_iter().any(is_play);
        cases.iter().zip(needed).map(|(case, needed)| needed || (plays && is_play(case))).collect()
    }

    fn grade_chosen(&self, source: &Source, graded: &[bool], shown: &[bool]) -> Result<Grade, GradeError> {
        let exercise = self.exercise;
        let is_rule = |case: &Case| matches!(case.check, Check::Source(_));
        let has_source = source.language.grammar().is_some();
        let cases =
            exercise.cases.iter().enumerate().filter(|&(index, case)| graded[index] && (has_source || !is_rule(case)));
        let mut verdicts: Verdicts = vec![None; exercise.cases.len()];
        let mut notes = source.notes.clone();
        let mut reading = None;
        self.runner.expect_at_once(self.jobs.min(cases.clone().filter_map(|(_, case)| trial_of(case)).count()));
        match self.runner.build(source, exercise.flags_for(source.language.name()))? {
            Ok(program) => {
                let (mut trials, mut plays, mut outline) = (Vec::new(), Vec::new(), None);
                for (index, case) in cases {
                    match &case.check {
                        Check::Run(trial) => trials.push((index, &**trial)),
                        Check::Play(_) => plays.push(index),
                        Check::Source(rules) => {
                            let outline = outline.get_or_insert_with(|| Outline::of(source));
                            verdicts[index] = outline.as_ref().map(|outline| outline.judge(rules));
                        }
                    }
                }
                plays
                    .iter()
                    .zip(self.referee(&program, &plays)?)
                    .for_each(|(&index, verdict)| verdicts[index] = Some(verdict));
                let scripted = self.run_scripted(&program, &trials, &mut verdicts)?;
                notes.extend(scripted.notes);
                reading.clone_from(&exercise.readings[scripted.reading].name);
            }
            Err(failure) => {
                let verdict = unbuilt(&failure, source);
                cases.for_each(|(index, _)| verdicts[index] = Some(verdict.clone()));
            }
        }
        let results = score::results(exercise, verdicts).into_iter().zip(shown);
        let results: Vec<_> = results.filter_map(|(result, &shown)| result.filter(|_| shown)).collect();
        if results.is_empty() {
            return Err(GradeError::NeedsSource);
        }
        let source_rules_dropped =
            !has_source && exercise.cases.iter().zip(shown).any(|(case, &shown)| shown && is_rule(case));
        if source_rules_dropped {
            notes.push("There is no source code, so the rules about the source are left out of the total.".into());
        }
        let language = source.language.name().to_owned();
        Ok(Grade { language, reading, source_rules_dropped, notes, ..score::total(exercise, self.seed, results) })
    }
}

fn trial_of(case: &Case) -> Option<&Trial> {
    match &case.check {
        Check::Run(trial) => Some(trial),
        Check::Play(_) | Check::Source(_) => None,
    }
}

fn unbuilt(failure: &BuildFailure, source: &Source) -> Verdict {
    match failure {
        BuildFailure::Rejected(said) => {
            let said = screen(said.as_bytes());
            let mut diagnosis = source.language.explain(&said, &source.files).unwrap_or_default();
            diagnosis.error = excerpt::head(if diagnosis.error.is_empty() { &said } else { &diagnosis.error });
            let finding = Finding::new(DID_NOT_COMPILE, "Your program did not compile, so it could not be run.");
            Verdict::fail(Finding { diagnosis: Some(diagnosis), ..finding })
        }
        BuildFailure::Unfinished(why) => {
            let message =
                format!("The build did not finish, which proves no error in your code: {}", excerpt::head(why));
            Verdict::review(Finding::new("build did not finish", message))
        }
    }
}
