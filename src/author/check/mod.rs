//! Tests an exercise itself: that right programs pass it, and wrong ones do not.
//!
//! Start at [`Inspection`]. Each check is small, has a name, and stands alone.

mod planting;

use std::collections::HashSet;

use super::{AuthorError, generate, learn};
use crate::common::in_parallel;
use crate::exercise::{AnswerTables, Case, Check, Exercise, ProgramRef, Sample, SourceRule};
use crate::grade::{Grader, OwnPrograms};
use crate::judge::{NoGrade, Status};
use crate::language::File;
use crate::report::{Reader, WordedCase, describe, same_mistake};
use crate::run::{RunError, Runner};
use crate::score::{CaseResult, Grade, Totals};
use crate::submission::{Source, Wanted};

type CheckFunction = fn(&Inspection<'_>) -> Result<CheckResult, AuthorError>;

/// Each check, under what it shows when it passes.
pub const CHECKS: &[(&str, CheckFunction)] = &[
    ("every requirement has a case", |it| Ok(it.requirements())),
    ("the expected outputs are current", |it| it.expectations()),
    ("the reference earns full marks", |it| it.reference()),
    ("the samples pass or fail as declared", |it| it.samples()),
    ("an empty program earns nothing", |it| it.empty_program()),
    ("a program that echoes its input earns nothing", |it| it.shell_program("exec cat")),
    ("copying the visible answers is not enough", |it| Ok(it.hard_coding())),
    ("mistakes planted in the reference are caught", |it| it.planted_mistakes()),
];

#[derive(Debug, Default)]
pub struct CheckResult {
    /// What makes the exercise unsound.
    pub problems: Vec<String>,
    /// What may be a gap, and needs its author's look.
    pub doubts: Vec<String>,
    /// What was tried.
    pub summary: Option<String>,
    /// There was nothing to try.
    pub skipped: bool,
}

impl CheckResult {
    pub fn skipped(why: &str) -> Self {
        Self { summary: Some(why.into()), skipped: true, ..Self::default() }
    }

    pub fn of(problems: impl IntoIterator<Item = String>) -> Self {
        Self { problems: problems.into_iter().collect(), ..Self::default() }
    }
}

pub struct Inspection<'a> {
    pub runner: &'a Runner,
    pub exercise: &'a Exercise,
    pub seed: u64,
    pub jobs: usize,
    pub most_mistakes: usize,
}

impl<'a> Inspection<'a> {
    fn grader<'b>(&'b self, exercise: &'b Exercise) -> Grader<'b> {
        Grader::new(self.runner, exercise, self.seed)
    }

    fn own(&self) -> OwnPrograms<'a> {
        OwnPrograms::new(self.runner, self.exercise, self.seed)
    }

    fn requirements(&self) -> CheckResult {
        let tried: HashSet<_> = self.exercise.cases.iter().filter_map(|case| case.requirement.as_ref()).collect();
        let untried = self.exercise.requirements.iter().filter(|requirement| !tried.contains(&requirement.name));
        CheckResult::of(untried.map(|requirement| format!("no case has `requirement = \"{}\"`", requirement.name)))
    }

    fn expectations(&self) -> Result<CheckResult, AuthorError> {
        if self.exercise.reference.is_none() {
            return Ok(CheckResult::skipped("there is no reference"));
        }
        let own = self.own();
        let updates = generate::survey(&own, self.jobs)?;
        let problems = updates.iter().map(|update| match update.conflict {
            Some(_) => format!("\"{}\" differs from the reference: `grader generate` shows how", update.case.name),
            None => format!("\"{}\" has none yet: run `grader generate`", update.case.name),
        });
        let AnswerTables { values, outcomes } = learn::unwritten(&own, self.jobs)?;
        let unwritten = values.iter().chain(&outcomes).map(|table| {
            format!("answers must hold \"{}\", which is not written yet: run `grader generate`", table.name)
        });
        let doubts = self.exercise.cases.iter().filter(|case| expects_an_object(case)).map(|case| {
            format!(
                "\"{}\" compares an object by how it prints, which students may choose: ask it for a number or a text",
                case.name
            )
        });
        Ok(CheckResult { doubts: doubts.collect(), ..CheckResult::of(problems.chain(unwritten)) })
    }

    /// The reference as a submission, or why it cannot be one here.
    fn reference_source(&self) -> Result<Result<Source, &'static str>, AuthorError> {
        let source = match &self.exercise.reference {
            None => return Ok(Err("there is no reference")),
            Some(ProgramRef::Path(path)) => return Ok(Ok(Source::of_reference(path, self.exercise)?)),
            Some(reference @ ProgramRef::Builtin(name)) => match crate::reference::solution(name) {
                Some(solution) => solution.as_source(),
                None => self.own().built("reference", reference)?.program.source().clone(),
            },
        };
        Ok(match self.runner.toolchain(source.language) {
            Err(RunError::MissingToolchain { .. }) => Err("a built-in reference needs rustc for this"),
            _ => Ok(source),
        })
    }

    /// The exercise once for each reading, as the reference takes it.
    fn readings(&self) -> Vec<Exercise> {
        (0..self.exercise.readings.len()).map(|reading| self.exercise.as_reference_takes_it(reading)).collect()
    }

    fn reference(&self) -> Result<CheckResult, AuthorError> {
        let source = match self.reference_source()? {
            Ok(source) => source,
            Err(why) => return Ok(CheckResult::skipped(why)),
        };
        let mut problems = Vec::new();
        for exercise in self.readings() {
            let grader = self.grader(&exercise).jobs(self.jobs).thorough(same_mistake);
            problems.extend(first_loss(&grader.score(&grader.grade(&source)?)));
        }
        Ok(CheckResult::of(problems))
    }

    fn samples(&self) -> Result<CheckResult, AuthorError> {
        if self.exercise.samples.is_empty() {
            return Ok(CheckResult::skipped("there are none"));
        }
        let grader = self.grader(self.exercise).thorough(same_mistake);
        let wanted = Wanted { excluded: Vec::new(), ..Wanted::from(self.exercise) };
        let problems = in_parallel(self.jobs, &self.exercise.samples, |sample| {
            let verdicts = grader.grade_best(&Source::open_with(&sample.path, &wanted)?)?.1;
            let path = self.exercise.folders.iter().find_map(|folder| sample.path.strip_prefix(folder).ok());
            Ok::<_, AuthorError>(
                surprise(sample, &grader.score(&verdicts))
                    .map(|why| format!("{} {why}", path.unwrap_or(&sample.path).display())),
            )
        })?;
        Ok(CheckResult {
            summary: Some(format!("{} graded", problems.len())),
            ..CheckResult::of(problems.into_iter().flatten())
        })
    }

    fn empty_program(&self) -> Result<CheckResult, AuthorError> {
        let only_forbids = |case: &&Case| match &case.check {
            Check::Source(rules) => rules.iter().all(|rule| matches!(rule, SourceRule::Avoids(_))),
            _ => false,
        };
        let free = self.exercise.cases.iter().filter(only_forbids);
        let free = free.filter(|case| !case.points.is_zero() && case.depends_on.is_empty() && case.group.is_none());
        let mut outcome = self.shell_program("")?;
        outcome.problems.extend(free.map(|case| earned_for_nothing(&case.name)));
        Ok(outcome)
    }

    /// A shell script needs no toolchain.
    fn shell_program(&self, command: &str) -> Result<CheckResult, AuthorError> {
        let file = File { path: "program".into(), bytes: format!("#!/bin/sh\n{command}\n").into() };
        let source = Source::from_files(vec![file]).map_err(|problem| AuthorError::Refused(problem.to_string()))?;
        let grader = self.grader(self.exercise).jobs(self.jobs);
        let verdicts = match grader.grade(&source) {
            Err(NoGrade::NeedsSource) => return Ok(CheckResult::default()),
            verdicts => verdicts?,
        };
        let grade = grader.score(&verdicts);
        Ok(CheckResult::of(
            grade.cases.iter().filter(|case| !case.score.is_zero()).map(|case| earned_for_nothing(&case.rule.name)),
        ))
    }

    fn hard_coding(&self) -> CheckResult {
        let is_unknown = |case: &Case| match &case.check {
            Check::Run(trial) => case.hidden || trial.generator.is_some(),
            Check::Play(_) => true,
            Check::UnitTest(_) => case.hidden,
            Check::Source(_) | Check::Charge(_) => false,
        };
        let doubt = "students can see every input: add a hidden case, or one with `generate`";
        let doubts = (!self.exercise.cases.iter().any(is_unknown)).then(|| doubt.into());
        CheckResult { doubts: doubts.into_iter().collect(), ..CheckResult::default() }
    }
}

fn expects_an_object(case: &Case) -> bool {
    let expected = case.trial().into_iter().flat_map(|trial| &trial.expected);
    let mut values = expected.flat_map(|one| one.returns.iter().chain(&one.args_after));
    values.any(|value| value.to_string().contains(r#"{"$object":"#))
}

fn first_loss(grade: &Grade<'_>) -> Option<String> {
    let case = WordedCase::new(grade.cases.iter().find(|case| case.status != Status::Pass)?, Reader::Instructor);
    let Totals { score, max_score, .. } = grade.totals();
    let evidence = case.finding.as_ref().map(|finding| describe(finding, None)).unwrap_or_default();
    Some(format!("earns {score} of {max_score}, and does not pass \"{}\":\n{evidence}", case.name))
}

/// How the grade is not what the sample declares.
fn surprise(sample: &Sample, grade: &Grade<'_>) -> Option<String> {
    if sample.passes {
        return first_loss(grade);
    }
    if grade.totals().status != Status::Fail {
        return Some("should lose points, and loses none".into());
    }
    let loses = |name: &String| {
        grade.cases.iter().any(|CaseResult { status, rule, .. }| {
            *status == Status::Fail
                && (rule.name == *name
                    || rule.name.starts_with(&format!("{name}: "))
                    || rule.requirement.as_ref() == Some(name))
        })
    };
    sample.fails.iter().find(|name| !loses(name)).map(|name| format!("should fail `{name}`, and does not"))
}

fn earned_for_nothing(case: &str) -> String {
    format!("it earns the points of \"{case}\": give that case `depends_on`, a `group` or `points = 0`")
}
