//! Grades one submission after another against the same exercise.

use std::borrow::Cow;
use std::collections::HashSet;

use rust_decimal::Decimal;

use super::grading::Grading;
use super::own::OwnPrograms;
use super::provided::assign_blame;
use super::scripted::cases::SameMistake;
use super::scripted::charges::settle_charges;
use super::self_test::{RunKind, SelfTests};
use super::setup::may_be_typed;
use crate::exercise::{Case, Check, Exercise};
use crate::judge::{Fault, NoGrade, Status, Verdict};
use crate::run::Runner;
use crate::score::{Decisions, Grade, Note, Rules, Verdicts, score};
use crate::submission::Source;

/// Serves any number of threads. Generated inputs and the reference's answers are worked out once, when first needed.
pub struct Grader<'a> {
    pub rules: Rules,
    own: OwnPrograms<'a>,
    jobs: usize,
    is_same: Option<SameMistake>,
    self_tests: SelfTests,
}

impl<'a> Grader<'a> {
    pub fn new(runner: &'a Runner, exercise: &'a Exercise, seed: u64) -> Self {
        Self {
            rules: Rules::of_own_cases(exercise),
            own: OwnPrograms::new(runner, exercise, seed),
            jobs: 1,
            is_same: None,
            self_tests: SelfTests::default(),
        }
    }

    /// Spreads each submission's cases over this many threads. The default is one.
    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs, ..self }
    }

    /// Confirms each mistake the plainest way, and looks for a smallest input that shows it. Any grade that a person
    /// will see needs this.
    pub fn thorough(self, is_same: SameMistake) -> Self {
        Self { is_same: Some(is_same), ..self }
    }

    /// The grade when nobody has decided anything.
    pub fn score<'g>(&'g self, verdicts: &'g Verdicts) -> Grade<'g> {
        score(&self.rules, verdicts, Decisions::NONE)
    }

    pub fn grade(&self, source: &Source) -> Result<Verdicts, NoGrade> {
        self.grade_marked(source, &vec![true; self.rules.cases.len()])
    }

    /// Where several files could each be the program, tries them until one has full marks, and gives the best. So no
    /// point hangs on a guess. Pending points count as won here, unless the program hangs. Of equals the likeliest stays.
    pub fn grade_best<'s>(&self, source: &'s Source) -> Result<(Cow<'s, Source>, Verdicts), NoGrade> {
        let merit = |verdicts: &Verdicts| {
            let totals = self.score(verdicts).totals();
            let mut findings = verdicts.cases.iter().flatten().filter_map(|verdict| verdict.finding.as_ref());
            let hangs = findings.any(|finding| matches!(finding.fault, Fault::CutShort { .. }));
            (totals.score + if hangs { Decimal::ZERO } else { totals.pending }, totals.score)
        };
        let is_full = |verdicts: &Verdicts| self.score(verdicts).totals().status == Status::Pass;
        let mut best = self.grade(source).map(|verdicts| (Cow::Borrowed(source), verdicts));
        let mut tried = 1;
        for other in source.programs().skip(1) {
            if best.as_ref().is_ok_and(|(_, verdicts)| is_full(verdicts)) {
                break;
            }
            tried += 1;
            // A program that could not be graded may be the right one, so only full marks outweigh that fault.
            best = match (best, self.grade(&other)) {
                (_, Ok(verdicts)) if is_full(&verdicts) => Ok((other, verdicts)),
                (Err(fault), _) | (_, Err(fault)) => Err(fault),
                (Ok((_, leading)), Ok(verdicts)) if merit(&verdicts) > merit(&leading) => Ok((other, verdicts)),
                (leading, _) => leading,
            };
        }
        let (mut chosen, mut verdicts) = best?;
        if !chosen.rivals.is_empty() {
            let note = chosen.choice_in_words(tried);
            // Full marks at the first try leave no choice for a person to check.
            if tried > 1 {
                chosen.to_mut().notes.push(note.clone());
            }
            verdicts.notes.insert(0, Note::Worded(note));
        }
        Ok((chosen, verdicts))
    }

    /// Grades the cases with these indices, and those that could change what they earn.
    pub fn grade_cases(&self, source: &Source, chosen: &[usize]) -> Result<Verdicts, NoGrade> {
        let Exercise { cases, readings, .. } = self.own.exercise;
        let groups: HashSet<_> = chosen.iter().filter_map(|&index| cases[index].group.as_ref()).collect();
        let mut needed: Vec<_> =
            cases.iter().map(|case| case.group.as_ref().is_some_and(|it| groups.contains(it))).collect();
        chosen.iter().for_each(|&index| needed[index] = true);
        for (index, case) in cases.iter().enumerate().rev() {
            if needed[index] {
                case.depends_on.iter().for_each(|&earlier| needed[earlier] = true);
            }
        }
        let among_needed = || cases.iter().zip(&needed).filter(|(_, needed)| **needed).map(|(case, _)| case);
        // The reading, the way of calling and the meaning of its own words are settled by all cases together.
        let needs_all = among_needed()
            .filter_map(Case::trial)
            .any(|trial| readings.len() > 1 || may_be_typed(trial) || trial.compare.own_words)
            || among_needed().any(|case| case.charge().is_some());
        // What a referee learns in one game shapes the next.
        let is_play = |case: &Case| matches!(case.check, Check::Play(_));
        let plays = among_needed().any(is_play);
        let marks = cases.iter().zip(&needed).map(|(case, &needed)| needed || needs_all || (plays && is_play(case)));
        let verdicts = self.grade_marked(source, &marks.collect::<Vec<_>>())?;
        if chosen.iter().any(|&index| verdicts.cases[index].is_some()) {
            Ok(verdicts)
        } else {
            Err(NoGrade::NeedsSource)
        }
    }

    fn grade_marked(&self, source: &Source, marks: &[bool]) -> Result<Verdicts, NoGrade> {
        let own @ OwnPrograms { runner, exercise, .. } = &self.own;
        let has_source = source.language.grammar().is_some();
        let marked = exercise.cases.iter().enumerate().filter(|&(index, _)| marks[index]);
        let (cases, dropped): (Vec<_>, Vec<_>) =
            marked.partition(|(_, case)| has_source || !matches!(case.check, Check::Source(_)));
        if cases.is_empty() {
            return Err(NoGrade::NeedsSource);
        }
        let notes = source.notes.iter().cloned().map(Note::Worded);
        let blank = Verdicts {
            language: source.language.name().into(),
            seed: own.seed,
            reading: None,
            source_rules_dropped: !dropped.is_empty(),
            notes: notes.chain(dropped.first().map(|_| Note::NoSource)).collect(),
            cases: vec![None; exercise.cases.len()],
        };
        let source = &source.without(|path| exercise.expects_file(path));
        let grading =
            Grading { own, rules: &self.rules, source, cases: &cases, jobs: self.jobs, is_same: self.is_same };
        let plain = runner.plain();
        let mut verdicts = match grading.run(runner, self.is_same.map(|_| &plain), blank.clone())? {
            Some(verdicts) => verdicts,
            None => grading.run(&plain, None, blank)?.expect("nothing is left to confirm"),
        };
        let is_unpassed = |(index, _): &&(usize, _)| verdicts.cases[*index].as_ref().is_some_and(|it| !it.passed());
        let unpassed: Vec<_> = cases.iter().filter(is_unpassed).map(|(_, case)| *case).collect();
        // A program that passes has itself shown that all works.
        if !unpassed.is_empty() {
            runner.check_room()?;
            let kinds = RunKind::ALL.into_iter().filter(|kind| kind.applies_to(source.language));
            for kind in kinds.filter(|kind| unpassed.iter().any(|case| kind.is_used_by(case))) {
                self.self_tests.passes(runner, source.language, kind)?;
            }
        }
        if !source.provided.is_empty() {
            assign_blame(own, source, &mut verdicts)?;
        }
        if let Some(error) = verdicts.cases.iter().flatten().find_map(Verdict::breakdown) {
            return Err(error.into());
        }
        settle_charges(own, &cases, &mut verdicts)?;
        Ok(verdicts)
    }
}
