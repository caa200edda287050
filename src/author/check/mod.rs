//! Tests an exercise itself: that right programs pass it, and wrong ones do not.
//!
//! Start at [`Inspection`]. Each check is small, has a name, and stands alone.

mod planting;

use std::collections::HashSet;

use super::{AuthorError, generate};
use crate::exercise::{Case, Check, Exercise, ProgramRef, Sample, SourceRule};
use crate::grade::{Grade, GradeError, Grader, in_parallel};
use crate::judge::Status;
use crate::language::File;
use crate::report::text::describe;
use crate::run::{RunError, Runner};
use crate::submission::{Source, Wanted};

type Run = fn(&Inspection<'_>) -> Result<Outcome, AuthorError>;

/// Each check, under what it shows when it passes.
pub const CHECKS: &[(&str, Run)] = &[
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
pub struct Outcome {
    /// What makes the exercise unsound.
    pub problems: Vec<String>,
    /// What may be a gap, and needs its author's look.
    pub doubts: Vec<String>,
    /// What was tried.
    pub summary: Option<String>,
    /// There was nothing to try.
    pub skipped: bool,
}

impl Outcome {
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

    fn requirements(&self) -> Outcome {
        let tried: HashSet<_> = self.exercise.cases.iter().filter_map(|case| case.requirement.as_ref()).collect();
        let untried = self.exercise.requirements.iter().filter(|requirement| !tried.contains(&requirement.name));
        Outcome::of(untried.map(|requirement| format!("no case has `requirement = \"{}\"`", requirement.name)))
    }

    fn expectations(&self) -> Result<Outcome, AuthorError> {
        if self.exercise.reference.is_none() {
            return Ok(Outcome::skipped("there is no reference"));
        }
        let updates = generate::survey(&self.grader(self.exercise), self.exercise, self.jobs)?;
        Ok(Outcome::of(updates.iter().map(|update| match update.conflict {
            Some(_) => format!("\"{}\" differs from the reference: `grader generate` shows how", update.case.name),
            None => format!("\"{}\" has none yet: run `grader generate`", update.case.name),
        })))
    }

    /// The reference as a submission, or why it cannot be one here.
    fn reference_source(&self) -> Result<Result<Source, &'static str>, AuthorError> {
        let source = match &self.exercise.reference {
            None => return Ok(Err("there is no reference")),
            Some(ProgramRef::Path(path)) => return Ok(Ok(Source::open(path)?)),
            Some(reference @ ProgramRef::Builtin(name)) => match crate::reference::solution(name) {
                Some(solution) => self.grader(self.exercise).builtin_source(solution)?.clone(),
                None => self.grader(self.exercise).own_program("reference", reference)?.source().clone(),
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

    fn reference(&self) -> Result<Outcome, AuthorError> {
        let source = match self.reference_source()? {
            Ok(source) => source,
            Err(why) => return Ok(Outcome::skipped(why)),
        };
        let mut problems = Vec::new();
        for exercise in self.readings() {
            problems.extend(first_loss(&self.grader(&exercise).jobs(self.jobs).grade(&source)?));
        }
        Ok(Outcome::of(problems))
    }

    fn samples(&self) -> Result<Outcome, AuthorError> {
        if self.exercise.samples.is_empty() {
            return Ok(Outcome::skipped("there are none"));
        }
        let grader = self.grader(self.exercise).without_shrinking();
        let wanted = Wanted { excluded: Vec::new(), ..Wanted::from(self.exercise) };
        let problems = in_parallel(self.jobs, &self.exercise.samples, |sample| {
            let grade = grader.grade_best(&Source::open_with(&sample.path, &wanted)?)?.1;
            let path = self.exercise.folders.iter().find_map(|folder| sample.path.strip_prefix(folder).ok());
            Ok::<_, AuthorError>(
                surprise(sample, &grade).map(|why| format!("{} {why}", path.unwrap_or(&sample.path).display())),
            )
        })?;
        Ok(Outcome {
            summary: Some(format!("{} graded", problems.len())),
            ..Outcome::of(problems.into_iter().flatten())
        })
    }

    fn empty_program(&self) -> Result<Outcome, AuthorError> {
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
    fn shell_program(&self, command: &str) -> Result<Outcome, AuthorError> {
        let file = File { path: "program".into(), bytes: format!("#!/bin/sh\n{command}\n").into() };
        let source = Source::from_files(vec![file]).map_err(|problem| AuthorError::Refused(problem.to_string()))?;
        let grade = match self.grader(self.exercise).jobs(self.jobs).without_shrinking().grade(&source) {
            Err(GradeError::NeedsSource) => return Ok(Outcome::default()),
            grade => grade?,
        };
        Ok(Outcome::of(
            grade.cases.iter().filter(|case| !case.score.is_zero()).map(|case| earned_for_nothing(&case.name)),
        ))
    }

    fn hard_coding(&self) -> Outcome {
        let is_unknown = |case: &Case| match &case.check {
            Check::Run(trial) => case.hidden || trial.generator.is_some(),
            Check::Play(_) => true,
            Check::Source(_) => false,
        };
        let doubt = "students can see every input: add a hidden case, or one with `generate`";
        let doubts = (!self.exercise.cases.iter().any(is_unknown)).then(|| doubt.into());
        Outcome { doubts: doubts.into_iter().collect(), ..Outcome::default() }
    }
}

fn first_loss(grade: &Grade) -> Option<String> {
    let case = grade.cases.iter().find(|case| case.status != Status::Pass)?;
    let evidence = case.finding.as_ref().map(|finding| describe(finding, None)).unwrap_or_default();
    Some(format!("earns {} of {}, and does not pass \"{}\":\n{evidence}", grade.score, grade.max_score, case.name))
}

/// How the grade is not what the sample declares.
fn surprise(sample: &Sample, grade: &Grade) -> Option<String> {
    if sample.passes {
        return first_loss(grade);
    }
    if grade.status() != Status::Fail {
        return Some("should lose points, and loses none".into());
    }
    let loses = |name: &String| {
        grade
            .cases
            .iter()
            .any(|case| case.status == Status::Fail && (case.name == *name || case.requirement.as_ref() == Some(name)))
    };
    sample.fails.iter().find(|name| !loses(name)).map(|name| format!("should fail `{name}`, and does not"))
}

fn earned_for_nothing(case: &str) -> String {
    format!("it earns the points of \"{case}\": give that case `depends_on`, a `group` or `points = 0`")
}
