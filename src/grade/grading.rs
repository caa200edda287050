//! Grades one program with one runner, and confirms its failures with another.

use super::causes::Inspector;
use super::driver::build_with_cases;
use super::own::OwnPrograms;
use super::scripted::cases::{CaseRunner, SameMistake, ScriptedCase};
use super::scripted::choice::best_run;
use super::scripted::confirm::are_confirmed;
use super::scripted::shrink::shrink_all;
use super::self_test::check_flags;
use super::setup::ArgumentsBy;
use super::unit_tests;
use crate::exercise::{Case, Check};
use crate::judge::referee::GameLog;
use crate::judge::{Fault, Finding, Given, NoGrade, Outline, Stretch, Verdict, unbuilt};
use crate::language::{BuildError, Obstacle};
use crate::run::Runner;
use crate::score::{Rules, Verdicts};
use crate::submission::Source;

/// One attempt at grading one program.
#[derive(Clone, Copy)]
pub struct Grading<'a> {
    pub own: &'a OwnPrograms<'a>,
    pub rules: &'a Rules,
    pub source: &'a Source,
    /// Those to be graded, with their indices.
    pub cases: &'a [(usize, &'a Case)],
    pub jobs: usize,
    /// With this, each mistake gets a smallest failing input, and its cause is looked for.
    pub is_same: Option<SameMistake>,
}

impl Grading<'_> {
    /// Adds to `verdicts`. Gives `None` if some failure did not come about again with the `plain` runner.
    pub fn run(
        self,
        runner: &Runner,
        plain: Option<&Runner>,
        mut verdicts: Verdicts,
    ) -> Result<Option<Verdicts>, NoGrade> {
        let (language, mut cases) = (self.source.language, self.cases.to_vec());
        if cases.iter().any(|(_, case)| case.code().is_some()) && !self.own.has_code_in(language) {
            let fault = Fault::CannotCall { function: String::new(), language: language.name().into() };
            for (index, _) in cases.extract_if(.., |(_, case)| case.code().is_some()) {
                verdicts.cases[index] = Some(Verdict::review(fault.clone()));
            }
        }
        // A driver takes the place of the program's own start, which it may well lack.
        let has_driver = cases.iter().any(|(_, case)| case.code().is_some()) && language.needs_driver();
        let is_driven = |(_, case): &(usize, &Case)| {
            has_driver && (case.code().is_some() || matches!(case.check, Check::Source(_)))
        };
        let groups: (Vec<_>, Vec<_>) = cases.into_iter().partition(is_driven);
        for cases in [groups.0, groups.1].iter().filter(|cases| !cases.is_empty()) {
            let Some(so_far) = Grading { cases, ..self }.run_one_build(runner, plain, verdicts)? else {
                return Ok(None);
            };
            verdicts = so_far;
        }
        Ok(Some(verdicts))
    }

    fn run_one_build(
        self,
        runner: &Runner,
        plain: Option<&Runner>,
        mut verdicts: Verdicts,
    ) -> Result<Option<Verdicts>, NoGrade> {
        let Self { own, rules, source, cases, jobs, is_same } = self;
        // A native program is always started cold, and a referee always types a line at a time.
        let cold = plain.filter(|_| source.language.starts_warm());
        let flags = own.exercise.flags_for(source.language.name());
        let build = |runner| {
            build_with_cases(runner, source, flags, cases.iter().filter_map(|(_, case)| case.code()).collect())
        };
        runner.expect_at_once(jobs.min(cases.iter().filter_map(|(_, case)| case.trial()).count()));
        let (built, misfits) = build(runner)?;
        let program = match built {
            Ok(program) => program,
            Err(BuildError::Rejected(_)) if cold.map(build).transpose()?.is_some_and(|(built, _)| built.is_ok()) => {
                return Ok(None);
            }
            Err(failure) => {
                let mut verdict = unbuilt(&failure, source);
                // No newer compiler would help a program that the exercise's own standard forbids.
                if flags.iter().any(|flag| flag.starts_with("-std="))
                    && matches!(verdict.obstacle(), Some(Obstacle::NewerFeature))
                {
                    let finding = verdict.finding.map(|it| Finding { fault: Fault::DidNotCompile, ..*it });
                    verdict = Verdict::fail(finding.unwrap_or(Fault::DidNotCompile.into()));
                }
                check_flags(runner, source, flags, &verdict)?;
                cases.iter().for_each(|&(index, _)| verdicts.cases[index] = Some(verdict.clone()));
                return Ok(Some(verdicts));
            }
        };
        let (mut scripted, mut plays, mut outline) = (Vec::new(), Vec::new(), None);
        for &(index, case) in cases {
            match &case.check {
                Check::Run(_) if case.code().is_some_and(|code| misfits.contains_key(code)) => {
                    let code = case.code().unwrap_or_default();
                    let given = Given { call: Some(Stretch::start_of(code.trim())), ..Given::default() };
                    verdicts.cases[index] = Some(Verdict::fail(Finding {
                        given,
                        ..Fault::DoesNotFit(Stretch::start_of(&misfits[code])).into()
                    }));
                }
                Check::Run(trial) => scripted.push(ScriptedCase { index, case, trial }),
                Check::Play(_) => plays.push(index),
                Check::UnitTest(_) | Check::Charge(_) => {}
                Check::Source(rules) => {
                    let outline = outline.get_or_insert_with(|| Outline::of(source));
                    verdicts.cases[index] = outline.as_ref().map(|outline| outline.judge(rules));
                }
            }
        }
        if !unit_tests::grade(runner, plain, source, flags, cases, &mut verdicts)? {
            return Ok(None);
        }
        let log = GameLog::default();
        let played = own.referee(runner, &program, &plays, &log)?;
        let failures = played.iter().filter(|it| it.is_adverse());
        if let Some(cold) = cold
            && !log.repeats(failures.filter_map(|verdict| verdict.finding.as_deref()), cold, &program)?
        {
            let again = own.referee(cold, &program, &plays, &GameLog::default())?;
            if played.iter().zip(&again).any(|(one, other)| one.status != other.status) {
                return Ok(None);
            }
        }
        for (&index, verdict) in plays.iter().zip(played) {
            verdicts.cases[index] = Some(verdict);
        }
        let surveys = &Default::default();
        let runner = CaseRunner { own, runner, program: &program, by: ArgumentsBy::Typing, jobs, surveys };
        let mut run = best_run(runner, &scripted, rules, &verdicts)?;
        if let Some(is_same) = is_same {
            if !plain.map_or(Ok(true), |plain| are_confirmed(&run, &scripted, plain, is_same))? {
                return Ok(None);
            }
            let smallest = shrink_all(&mut run, &scripted, is_same)?;
            let inspector = Inspector::new(runner);
            inspector.explain_cases(&mut run, &scripted, &smallest, is_same);
            inspector.explain_games(&plays, &mut verdicts);
        }
        for (case, mut outcome) in scripted.iter().zip(run.outcomes) {
            verdicts.cases[case.index] = Some(outcome.verdicts.swap_remove(run.reading).0);
        }
        verdicts.notes.extend(run.notes);
        verdicts.reading.clone_from(&own.exercise.readings[run.reading].name);
        Ok(Some(verdicts))
    }
}
