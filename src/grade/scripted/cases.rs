//! Runs a program on many cases at once, and judges each run under every reading.
//!
//! Start at [`CaseRunner::until_hangs`]. Its results are the same whatever the number of jobs.

use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use crate::common::{hash, in_parallel, lock};
use crate::exercise::{Call, Case, Expected, Input, Limits, Trial};
use crate::grade::own::{OwnPrograms, Reference, input_count};
use crate::grade::setup::{ArgumentsBy, Setup};
use crate::judge::own_words::{Reply, Survey};
use crate::judge::{Attempt, Fault, Finding, NoGrade, Status, Verdict, abnormal_ending};
use crate::run::{Limit, Program, Runner, Session};

/// Whether a report shows two findings, each under its requirement, as one mistake.
pub type SameMistake = fn([(&Finding, Option<&str>); 2]) -> bool;

/// A case that runs the program, with its index in the exercise.
#[derive(Clone, Copy)]
pub struct ScriptedCase<'a> {
    pub index: usize,
    pub case: &'a Case,
    pub trial: &'a Trial,
}

#[derive(Clone, Copy)]
pub enum TimeLimit {
    Full,
    /// Enough for nearly any run that is not stuck.
    Short,
}

impl TimeLimit {
    pub fn applied_to(self, limits: Limits) -> Limits {
        let shorter = |time: Duration, share| (time / share).max(Duration::from_millis(250)).min(time);
        match self {
            Self::Full => limits,
            Self::Short => Limits { cpu: shorter(limits.cpu, 8), idle: shorter(limits.idle, 50), ..limits },
        }
    }
}

/// What became of one run, or of all the runs of one case.
#[derive(Clone)]
pub struct Outcome {
    /// For each reading: the verdict, and the number of the input that gave it.
    pub verdicts: Vec<(Verdict, usize)>,
    pub has_read: bool,
    pub was_typed_ahead: bool,
    /// A hash of all that it printed and returned.
    pub output: u64,
    /// The runs that are still to be judged together, each with the number of its input.
    pub replies: Vec<(usize, Reply)>,
}

impl Outcome {
    pub fn of_all_readings(verdict: Verdict, readings: usize) -> Self {
        Self {
            verdicts: vec![(verdict, 0); readings],
            has_read: false,
            was_typed_ahead: false,
            output: 0,
            replies: Vec::new(),
        }
    }

    pub fn finding(&self) -> Option<&Finding> {
        self.verdicts.first()?.0.finding.as_deref()
    }

    /// The limit of time that it ran into, if it did.
    pub fn hang(&self) -> Option<Limit> {
        self.verdicts.iter().find_map(|(verdict, _)| verdict.fault()?.hang())
    }
}

/// The results so far of runs that finish in any order.
struct PartialOutcomes {
    outcomes: Vec<Option<Outcome>>,
    most_hangs: usize,
    /// No case from this position on is started, as those before it may use up the hangs.
    end: usize,
}

impl PartialOutcomes {
    /// An input is not needed once an earlier one has failed under every reading, unless that failure is excused.
    fn needs(&self, position: usize, index: usize) -> bool {
        let is_open = |(verdict, first): &(Verdict, usize)| {
            verdict.status != Status::Fail || verdict.is_excused() || *first > index
        };
        position < self.end && self.outcomes[position].as_ref().is_none_or(|so_far| so_far.verdicts.iter().any(is_open))
    }

    /// Keeps, for each reading, the worst verdict with the lowest input.
    fn record(&mut self, position: usize, index: usize, mut outcome: Outcome) {
        if outcome.hang().is_some() {
            self.end = self.end.min(position.saturating_add(self.most_hangs));
        }
        outcome.verdicts.iter_mut().for_each(|(_, input)| *input = index);
        outcome.replies.iter_mut().for_each(|(input, _)| *input = index);
        let Some(so_far) = &mut self.outcomes[position] else { return self.outcomes[position] = Some(outcome) };
        if index == 0 {
            (so_far.has_read, so_far.output) = (outcome.has_read, outcome.output);
        }
        so_far.was_typed_ahead |= outcome.was_typed_ahead;
        so_far.replies.extend(outcome.replies);
        so_far.verdicts.iter_mut().zip(outcome.verdicts).for_each(|(kept, new)| keep_worse(kept, new));
    }
}

/// Each verdict comes with the number of its input. A doubt about one input must not hide a failure on a later one.
pub fn keep_worse(kept: &mut (Verdict, usize), new: (Verdict, usize)) {
    let rank = |(verdict, input): &(Verdict, usize)| {
        (verdict.passed(), verdict.status == Status::Review, verdict.is_excused(), *input)
    };
    if rank(&new) < rank(kept) {
        *kept = new;
    }
}

#[derive(Clone, Copy)]
pub struct CaseRunner<'a> {
    pub own: &'a OwnPrograms<'a>,
    pub runner: &'a Runner,
    pub program: &'a Program,
    pub by: ArgumentsBy,
    pub jobs: usize,
    /// Of its answers in its own words, for each way of giving arguments. Empty until all cases have run.
    pub surveys: &'a [OnceLock<Survey>; 2],
}

impl CaseRunner<'_> {
    /// The outcomes of the cases in their order, up to the one with which `most_hangs` of them have hung.
    pub fn until_hangs(
        &self,
        cases: &[ScriptedCase<'_>],
        limit: TimeLimit,
        most_hangs: usize,
    ) -> Result<Vec<Outcome>, NoGrade> {
        let (mut outcomes, mut hangs) = (Vec::new(), 0);
        while outcomes.len() < cases.len() && hangs < most_hangs {
            for outcome in self.some(&cases[outcomes.len()..], limit, most_hangs - hangs)? {
                if hangs < most_hangs {
                    hangs += usize::from(outcome.hang().is_some());
                    outcomes.push(outcome);
                }
            }
        }
        Ok(outcomes)
    }

    /// The outcomes of one or more of the first cases. How many depends on which runs were quickest.
    fn some(&self, cases: &[ScriptedCase<'_>], limit: TimeLimit, most_hangs: usize) -> Result<Vec<Outcome>, NoGrade> {
        let so_far = Mutex::new(PartialOutcomes { outcomes: vec![None; cases.len()], most_hangs, end: cases.len() });
        let inputs = |position: usize| (0..input_count(cases[position].trial)).map(move |index| (position, index));
        let runs: Vec<_> = (0..cases.len()).flat_map(inputs).collect();
        in_parallel(self.jobs, &runs, |&(position, index)| {
            if lock(&so_far).needs(position, index) {
                let outcome = self.try_input(cases[position], index, limit)?;
                lock(&so_far).record(position, index, outcome);
            }
            Ok::<_, NoGrade>(())
        })?;
        let PartialOutcomes { outcomes, end, .. } = &mut *lock(&so_far);
        Ok(outcomes.drain(..*end).flatten().collect())
    }

    pub fn try_input(&self, case: ScriptedCase<'_>, index: usize, limit: TimeLimit) -> Result<Outcome, NoGrade> {
        let ready = self.own.ready_input(case.index, case.trial, index).map_err(|error| error.in_case(case.case))?;
        self.try_once(case, ready.input(case.trial), &ready.expected, limit)
    }

    /// Runs the program once, and judges the run against each expectation.
    pub fn try_once(
        &self,
        case: ScriptedCase<'_>,
        input: &Input,
        expected: &[Expected],
        limit: TimeLimit,
    ) -> Result<Outcome, NoGrade> {
        self.run_and_judge(case, input, expected, limit).map_err(|error| error.in_case(case.case))
    }

    fn run_and_judge(
        &self,
        case: ScriptedCase<'_>,
        input: &Input,
        expected: &[Expected],
        limit: TimeLimit,
    ) -> Result<Outcome, NoGrade> {
        let (own, source) = (self.own, self.program.source());
        let mut setup = Setup::new(case.trial, input, limit.applied_to(case.case.limits), self.by)?;
        setup.make_room_for(expected)?;
        let can_call = |call: &Call| {
            call.code.is_some()
                || source.language.has_callable_functions()
                    && (call.keywords.is_empty() || source.language.has_tuples())
        };
        if let Some(call) = setup.launch.call.as_ref().filter(|call| !can_call(call)) {
            let fault = Fault::CannotCall { function: call.function.clone(), language: source.language.name().into() };
            return Ok(Outcome::of_all_readings(Verdict::review(fault), expected.len()));
        }
        let checker = own.checker(case.trial)?;
        if let Some(checker) = checker.as_ref().filter(|checker| checker.settings.interactive) {
            let answer = expected.iter().find_map(|expected| expected.stdout.clone()).unwrap_or_default();
            let session = self.runner.start(self.program, &setup.launch)?;
            let has_failed = |session: &Session<'_>| {
                session
                    .ending()
                    .and_then(|ending| abnormal_ending(session.turns(), ending, source, &setup.launch.limits))
                    .is_some()
            };
            let (transcript, objection) = checker.converse([&setup.stdin, &answer.read()?], session, has_failed)?;
            let verdict = own
                .charges
                .marked(setup.attempt(source, &transcript, &own.answers, None).judge_conversation(objection));
            return Ok(Outcome::of_all_readings(verdict, expected.len()));
        }
        let transcript = self.runner.run(self.program, &setup.launch, &setup.stdin)?;
        let further_rounds =
            &|| Reference { own, case: case.case, trial: case.trial, reading: 0 }.has_further_rounds(input);
        let takes_own_words = case.trial.compare.own_words;
        let attempt = Attempt {
            further_rounds,
            takes_own_words,
            ..setup.attempt(source, &transcript, &own.answers, checker.as_ref())
        };
        let verdicts = expected.iter().map(|expected| Ok((own.charges.judge(&attempt, expected)?, 0)));
        let (mut verdicts, mut replies) = (verdicts.collect::<Result<Vec<_>, NoGrade>>()?, Vec::new());
        if takes_own_words && verdicts[0].0.passed() {
            match (attempt.reply(&expected[0], case.case.hidden)?, self.surveys[self.by as usize].get()) {
                (Err(verdict), _) => verdicts[0].0 = verdict,
                (Ok(reply), Some(survey)) => verdicts[0].0 = survey.judge(&reply),
                (Ok(reply), None) => replies.push((0, reply)),
            }
        }
        Ok(Outcome {
            verdicts,
            replies,
            has_read: attempt.has_read(),
            was_typed_ahead: transcript.was_typed_ahead(),
            output: hash((transcript.stdout(), format!("{:?}", transcript.call))),
        })
    }
}
