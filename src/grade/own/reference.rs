//! Asks the reference what a case should expect.

use std::borrow::Cow;
use std::sync::Arc;

use serde_json::Value;

use super::OwnPrograms;
use super::inputs::{ReadyInput, Slot, input_count};
use super::programs::{DRIVEN_REFERENCE, REFERENCE};
use crate::common::{digest, lock};
use crate::exercise::value::{Tagged, recorded, untagged};
use crate::exercise::{Case, Expected, Input, ProgramRef, Trial};
use crate::grade::setup::{ArgumentsBy, Setup, may_be_typed};
use crate::judge::{Attempt, Finding, NoGrade, RecordedOutput};
use crate::reference::{self, Invocation};
use crate::run::{CallOutcome, Runner};

const LONGEST_ANSWER: usize = 16 << 20;

impl OwnPrograms<'_> {
    pub fn ready_input(&self, case: usize, trial: &Trial, index: usize) -> Result<Arc<ReadyInput>, NoGrade> {
        let slots = self.slots[case].get_or_init(|| (0..input_count(trial)).map(|_| Slot::default()).collect());
        let mut slot = lock(&slots[index]);
        if let Some(ready) = &*slot {
            return Ok(ready.clone());
        }
        let mut ready = ReadyInput { drawn: self.draw(trial, index)?, expected: Vec::new() };
        let (case, input) = (&self.exercise.cases[case], ready.input(trial));
        let expected = |reading| Reference { own: self, case, trial, reading }.completed(input);
        ready.expected = (0..trial.expected.len()).map(expected).collect::<Result<_, _>>()?;
        Ok(slot.insert(Arc::new(ready)).clone())
    }
}

/// The reference on one case, under one reading.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    pub own: &'a OwnPrograms<'a>,
    pub case: &'a Case,
    pub trial: &'a Trial,
    pub reading: usize,
}

impl Reference<'_> {
    /// What the case expects, with the reference supplying what it leaves out.
    pub fn completed(self, input: &Input) -> Result<Expected, NoGrade> {
        let written = self.trial.expected[self.reading].clone();
        if !written.is_incomplete() || self.own.exercise.reference.is_none() {
            return Ok(written);
        }
        let supplied = self.expectation(input)?;
        let files = written.files.into_iter().zip(supplied.files);
        Ok(Expected {
            stdout: written.stdout.or(supplied.stdout),
            stderr: written.stderr,
            returns: written.returns.or(supplied.returns),
            args_after: written.args_after.or(supplied.args_after),
            raises: written.raises.or(supplied.raises),
            files: files.map(|((path, written), (_, supplied))| (path, written.or(supplied))).collect(),
        })
    }

    /// What the reference makes of `input`: `stdout`, without its prompts unless they are pinned; `returns`, if
    /// it returned something; and `stderr` and `files` if the case names them.
    pub fn expectation(self, input: &Input) -> Result<Expected, NoGrade> {
        let written = &self.trial.expected[self.reading];
        if self.trial.compare.interactive_checker().is_some() {
            // What the reference prints depends on the checker's replies, so none of it is expected.
            return Ok(Expected { stdout: Some(written.stdout.clone().unwrap_or_default()), ..written.clone() });
        }
        self.run(input, |attempt| {
            let expected = observed(attempt, written);
            attempt.judge(&expected)?.finding.map_or(Ok(expected), |finding| Err(self.fails(*finding)))
        })
    }

    /// How one more run of the reference fails to give what is expected, if it does.
    pub fn fault(self, expected: &Expected) -> Result<Option<Box<Finding>>, NoGrade> {
        if self.trial.compare.interactive_checker().is_some() {
            return Ok(None);
        }
        self.run(&self.trial.input, |attempt| Ok(attempt.judge(expected)?.finding))
    }

    /// How the reference's output is taken apart.
    pub fn recording(self) -> Result<RecordedOutput, NoGrade> {
        if self.trial.compare.interactive_checker().is_some() {
            return Ok(RecordedOutput::default());
        }
        self.run(&self.trial.input, |attempt| Ok(attempt.recording()))
    }

    /// Whether a program may start another round after this input. `None` where the reference does not show it.
    pub fn has_further_rounds(self, input: &Input) -> Result<Option<bool>, NoGrade> {
        let key = digest([&self.case.name, &format!("{input:?}")]);
        if let Some(known) = lock(&self.own.further_rounds).get(&key) {
            return Ok(*known);
        }
        let look = |_| self.run_with(self.own.runner, input, |attempt| Ok(attempt.has_further_rounds()));
        let shown = self.own.exercise.reference.as_ref().map_or(Ok(None), look)?;
        lock(&self.own.further_rounds).insert(key, shown);
        Ok(shown)
    }

    /// Hands a run of the reference to `look`, unless it crashed or hit a limit even when run the plainest way.
    fn run<T>(self, input: &Input, look: impl Fn(&Attempt<'_>) -> Result<T, NoGrade>) -> Result<T, NoGrade> {
        let look = |attempt: &Attempt<'_>| {
            // Its own output is always complete, so only a closing key press or a further round excuses running out of input.
            let is_excused = || {
                attempt.ended_on_a_key_press()
                    || (attempt.raised().is_some() && self.may_raise())
                    || self.trial.compare.further_rounds == Some(true) && attempt.met_end_of_input()
            };
            match attempt.abnormal_ending().filter(|_| !is_excused()) {
                Some(finding) => Err(self.fails(Finding { given: attempt.given(), ..finding })),
                None => look(attempt),
            }
        };
        match self.run_with(self.own.runner, input, look) {
            Err(NoGrade::OwnProgram { .. }) => self.run_with(&self.own.runner.plain(), input, look),
            result => result,
        }
    }

    fn run_with<T>(
        self,
        runner: &Runner,
        input: &Input,
        look: impl Fn(&Attempt<'_>) -> Result<T, NoGrade>,
    ) -> Result<T, NoGrade> {
        let Self { own, case, trial, reading } = self;
        let Some(reference) = &own.exercise.reference else {
            return Err(NoGrade::Exercise("the exercise has no `reference` to take expected output from".into()));
        };
        let solution = if let ProgramRef::Builtin(name) = reference { reference::solution(name) } else { None };
        let mut input = Cow::Borrowed(input);
        if solution.is_some() && input.call.as_ref().is_some_and(|call| !call.or_stdin) {
            // A built-in solution has no function to call, so it always reads the arguments.
            input.to_mut().call.iter_mut().for_each(|call| call.or_stdin = true);
        }
        let setup_for = |by| -> Result<_, NoGrade> {
            let mut setup = Setup::new(trial, &input, case.limits, by)?;
            setup.launch.args.splice(..0, own.exercise.readings[reading].reference_args.iter().cloned());
            setup.launch.readable.clone_from(&own.exercise.folders);
            // Its answer is the right one, however long, and the students' limit is raised to fit it.
            let most = &mut setup.launch.limits.output_bytes;
            *most = LONGEST_ANSWER.max(*most);
            Ok(setup)
        };
        let mut setup = setup_for(ArgumentsBy::Typing)?;
        let built;
        let (source, transcript) = if let Some(solution) = solution {
            let start =
                Invocation { args: &setup.launch.args, env: &input.env, seed: Some(trial.steer.unwrap_or(own.seed)) };
            (own.builtin_source.get_or_init(|| solution.as_source()), solution.record(&start, &setup.stdin))
        } else {
            built = own.built(if case.code().is_some() { DRIVEN_REFERENCE } else { REFERENCE }, reference)?;
            let (program, mut called) = (&built.program, None);
            if input.call.is_some() && case.code().is_none() && program.source().language.has_callable_functions() {
                let calling = setup_for(ArgumentsBy::Call)?;
                let transcript = runner.run(program, &calling.launch, &calling.stdin)?;
                let lacks_it =
                    matches!(transcript.call, Some(CallOutcome::Missing(_) | CallOutcome::WrongArguments(_)));
                if !lacks_it || setup.launch.call.is_some() {
                    (setup, called) = (calling, Some(transcript));
                }
            }
            (program.source(), called.map_or_else(|| runner.run(program, &setup.launch, &setup.stdin), Ok)?)
        };
        let checker = own.checker(trial)?;
        look(&setup.attempt(source, &transcript, &own.answers, checker.as_ref()))
    }

    /// Before `raises` was there to be written, an exception in a function was a fault of the reference.
    fn may_raise(self) -> bool {
        self.case.code().is_some() || !self.trial.is_version_1 || self.trial.expected[self.reading].raises.is_some()
    }

    fn fails(self, finding: Finding) -> NoGrade {
        NoGrade::OwnProgram {
            what: format!("the reference fails the case \"{}\"", self.case.name),
            finding: finding.into(),
        }
    }
}

/// What a run produced, in the parts that a case compares.
fn observed(attempt: &Attempt<'_>, written: &Expected) -> Expected {
    let as_expected = |text: Cow<'_, str>| {
        let compare = &attempt.trial.compare;
        if compare.regex { regex::escape(text.trim_matches('\n')).as_str().into() } else { (&*text).into() }
    };
    let transcript = attempt.transcript;
    let answer = attempt.recording().answer;
    // Of a function that prints nothing, even a null is the answer.
    let must_return = written.returns.is_some() || (answer.trim().is_empty() && !may_be_typed(attempt.trial));
    // In version 1 of the format, what a generated case expects has no types.
    let is_typed = !attempt.trial.is_version_1 || attempt.trial.generator.is_none();
    let as_value = |value: &Value| {
        if is_typed || matches!(Tagged::of(value), Tagged::Set(_)) { recorded(value) } else { untagged(value) }
    };
    let args_after = match &transcript.call {
        Some(CallOutcome::Changed(_, args)) if is_typed && !may_be_typed(attempt.trial) => Some(recorded(args)),
        _ => None,
    };
    let raises = attempt.raised().map(|raised| match &written.raises {
        Some(with_message) if with_message.contains(": ") => raised.to_string(),
        _ => raised.types.first().cloned().unwrap_or_default(),
    });
    let returned = transcript.call.as_ref().and_then(CallOutcome::returned);
    let returns = returned.filter(|value| !value.is_null() || (must_return && args_after.is_none())).map(as_value);
    let gives_something = returns.is_some() || args_after.is_some() || raises.is_some();
    let prints = !gives_something || written.stdout.is_some() || !answer.trim().is_empty();
    let left = |path| transcript.files.iter().find(|(left, _)| left == path).map(|(_, bytes)| bytes.clone().into());
    Expected {
        stdout: prints.then(|| as_expected(answer.into())),
        stderr: written.stderr.as_ref().map(|_| as_expected(String::from_utf8_lossy(&transcript.stderr()))),
        returns,
        args_after,
        raises,
        files: written.files.iter().map(|(path, _)| (path.clone(), left(path))).collect(),
    }
}
