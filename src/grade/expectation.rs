//! Works out, once for all submissions, each generated input and what the reference makes of it.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, PoisonError};

use super::launch::{Setup, Way};
use super::own::own_fault;
use super::scripted::may_be_typed;
use super::{GradeError, Grader, trial_of};
use crate::exercise::{Case, Drawn, Expected, Input, ProgramRef, Trial};
use crate::judge::{Attempt, Finding, abnormal_ending};
use crate::language::File;
use crate::reference::{self, Invocation};
use crate::run::CallOutcome;
use crate::submission::Source;

/// One input of a case, with what each reading expects of it.
pub struct Prepared {
    /// `None` for the case's own input.
    pub drawn: Option<Drawn>,
    pub expected: Vec<Expected>,
}

pub type Slot = Mutex<Option<Arc<Prepared>>>;

impl Prepared {
    pub fn input<'a>(&'a self, trial: &'a Trial) -> &'a Input {
        self.drawn.as_ref().map_or(&trial.input, |drawn| &drawn.input)
    }
}

/// How many inputs a case tries.
pub fn input_count(trial: &Trial) -> usize {
    trial.generator.as_ref().map_or(1, |generator| generator.count.max(1))
}

impl Grader<'_> {
    /// The input numbered `index` of a generated case. `None` when the case is not generated.
    pub fn drawn_input(&self, case: usize, index: usize) -> Result<Option<Input>, GradeError> {
        let Some(trial) = trial_of(&self.exercise.cases[case]) else { return Ok(None) };
        Ok(self.draw(trial, index)?.map(|drawn| drawn.input))
    }

    fn draw(&self, trial: &Trial, index: usize) -> Result<Option<Drawn>, GradeError> {
        let run = |program: &ProgramRef, args: &[String]| self.run_generator(program, args);
        trial.generator.as_ref().map(|generator| generator.draw(self.seed, index, run)).transpose()
    }

    pub(super) fn prepared(&self, case: usize, trial: &Trial, index: usize) -> Result<Arc<Prepared>, GradeError> {
        let slots = self.prepared[case].get_or_init(|| (0..input_count(trial)).map(|_| Slot::default()).collect());
        let mut slot = slots[index].lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(prepared) = &*slot {
            return Ok(prepared.clone());
        }
        let mut prepared = Prepared { drawn: self.draw(trial, index)?, expected: Vec::new() };
        let (case, input) = (&self.exercise.cases[case], prepared.input(trial));
        let expected = (0..trial.expected.len()).map(|reading| self.completed(case, trial, input, reading));
        prepared.expected = expected.collect::<Result<_, _>>()?;
        Ok(slot.insert(Arc::new(prepared)).clone())
    }

    /// What the case expects, with the reference supplying what it leaves out.
    pub fn completed(&self, case: &Case, trial: &Trial, input: &Input, reading: usize) -> Result<Expected, GradeError> {
        let written = trial.expected[reading].clone();
        if !written.is_incomplete() || self.exercise.reference.is_none() {
            return Ok(written);
        }
        let supplied = self.expectation(case, trial, input, reading)?;
        let files = written.files.into_iter().zip(supplied.files);
        Ok(Expected {
            stdout: written.stdout.or(supplied.stdout),
            stderr: written.stderr,
            returns: written.returns.or(supplied.returns),
            files: files.map(|((path, written), (_, supplied))| (path, written.or(supplied))).collect(),
        })
    }

    /// What the reference makes of `input`, under one reading: `stdout`, without its prompts unless they
    /// are pinned; `returns`, if it returned something; and `stderr` and `files` if the case names them.
    pub fn expectation(
        &self,
        case: &Case,
        trial: &Trial,
        input: &Input,
        reading: usize,
    ) -> Result<Expected, GradeError> {
        if trial.compare.interactive_checker().is_some() {
            // What the reference prints depends on the checker's replies, so none of it is expected.
            let written = trial.expected[reading].clone();
            return Ok(Expected { stdout: Some(written.stdout.clone().unwrap_or_default()), ..written });
        }
        self.run_reference(case, trial, input, reading, |attempt| {
            let expected = observed(attempt, &trial.expected[reading]);
            match attempt.judge(&expected, self)?.finding {
                Some(finding) => Err(reference_fails(case, &finding)),
                None => Ok(expected),
            }
        })
    }

    /// How one more run of the reference fails to give what is expected, if it does.
    pub fn reference_fault(
        &self,
        case: &Case,
        trial: &Trial,
        reading: usize,
        expected: &Expected,
    ) -> Result<Option<Finding>, GradeError> {
        if trial.compare.interactive_checker().is_some() {
            return Ok(None);
        }
        self.run_reference(case, trial, &trial.input, reading, |attempt| Ok(attempt.judge(expected, self)?.finding))
    }

    /// Hands a run of the reference to `look`, unless it crashed or hit a limit.
    fn run_reference<T>(
        &self,
        case: &Case,
        trial: &Trial,
        input: &Input,
        reading: usize,
        look: impl FnOnce(&Attempt<'_>) -> Result<T, GradeError>,
    ) -> Result<T, GradeError> {
        let Some(reference) = &self.exercise.reference else {
            return Err(GradeError::OwnProgram("the exercise has no `reference` to take expected output from".into()));
        };
        let solution = if let ProgramRef::Builtin(name) = reference { reference::solution(name) } else { None };
        let mut input = Cow::Borrowed(input);
        if solution.is_some() && input.call.as_ref().is_some_and(|call| !call.or_stdin) {
            // A built-in solution has no function to call, so it always reads the arguments.
            input.to_mut().call.iter_mut().for_each(|call| call.or_stdin = true);
        }
        let input = &*input;
        let setup_for = |way| -> Result<_, GradeError> {
            let mut setup = Setup::new(trial, input, case.limits, way)?;
            setup.launch.args.splice(..0, self.exercise.readings[reading].reference_args.iter().cloned());
            setup.launch.readable.clone_from(&self.exercise.folders);
            Ok(setup)
        };
        let mut setup = setup_for(Way::Typed)?;
        let program;
        let (source, transcript) = if let Some(solution) = solution {
            let start =
                Invocation { args: &setup.launch.args, env: &input.env, seed: Some(trial.steer.unwrap_or(self.seed)) };
            (self.builtin_source(solution)?, solution.record(&start, &setup.stdin))
        } else {
            program = self.own_program("reference", reference)?;
            let mut called = None;
            if input.call.is_some() && program.source().language.has_callable_functions() {
                let calling = setup_for(Way::Called)?;
                let transcript = self.runner.run(&program, &calling.launch, &calling.stdin)?;
                let lacks_it =
                    matches!(transcript.call, Some(CallOutcome::Missing(_) | CallOutcome::WrongArguments(_)));
                if !lacks_it || setup.call.is_some() {
                    (setup, called) = (calling, Some(transcript));
                }
            }
            let transcript = called.map_or_else(|| self.runner.run(&program, &setup.launch, &setup.stdin), Ok)?;
            (program.source(), transcript)
        };
        let attempt = setup.attempt(source, &transcript);
        // Its own output is always complete, so only a closing key press excuses running out of input.
        let abnormal = abnormal_ending(&transcript, source, &case.limits).filter(|_| !attempt.ended_on_a_key_press());
        match abnormal {
            Some(finding) => Err(reference_fails(case, &Finding { input: attempt.shown_input(), ..finding })),
            None => look(&attempt),
        }
    }

    pub fn builtin_source(&self, solution: &reference::Solution) -> Result<&Source, GradeError> {
        let file = || File { path: solution.file_name.into(), bytes: solution.source.into() };
        let source =
            self.builtin_source.get_or_init(|| Source::from_files(vec![file()]).map_err(|why| why.to_string()));
        source.as_ref().map_err(|why| GradeError::OwnProgram(why.clone()))
    }
}

fn reference_fails(case: &Case, finding: &Finding) -> GradeError {
    own_fault(&format!("the reference fails the case \"{}\"", case.name), finding)
}

/// What a run produced, in the parts that a case compares.
fn observed(attempt: &Attempt<'_>, written: &Expected) -> Expected {
    let as_expected = |text: Cow<'_, str>| {
        let compare = &attempt.trial.compare;
        if compare.regex { regex::escape(text.trim_matches('\n')).as_str().into() } else { (&*text).into() }
    };
    let transcript = attempt.transcript;
    let answer = attempt.answer();
    // Of a function that prints nothing, even a null is the answer.
    let must_return = written.returns.is_some() || (answer.trim().is_empty() && !may_be_typed(attempt.trial));
    let returns = match &transcript.call {
        Some(CallOutcome::Returned(value)) if !value.is_null() || must_return => Some(value.clone()),
        _ => None,
    };
    let prints = returns.is_none() || written.stdout.is_some() || !answer.trim().is_empty();
    let left = |path| transcript.files.iter().find(|(left, _)| left == path).map(|(_, bytes)| bytes.clone().into());
    Expected {
        stdout: prints.then(|| as_expected(answer.into())),
        stderr: written.stderr.as_ref().map(|_| as_expected(String::from_utf8_lossy(&transcript.stderr()))),
        returns,
        files: written.files.iter().map(|(path, _)| (path.clone(), left(path))).collect(),
    }
}
