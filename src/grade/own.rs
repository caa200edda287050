//! Builds and runs an exercise's own generator, checker and referee. Their faults are never a student's.

use std::sync::{Arc, OnceLock, PoisonError};

use super::{GradeError, Grader};
use crate::exercise::{Check, Content, Limits, ProgramRef};
use crate::judge::referee::{Games, Play, Referee};
use crate::judge::{Answers, Attempt, Context, Finding, Verdict, abnormal_ending, excerpt, screen};
use crate::reference;
use crate::run::{Ending, Launch, Program, Transcript};
use crate::submission::Source;

/// How many cases show what the exercise's answers look like, and the longest output that does.
const SAMPLED_CASES: usize = 200;
const SAMPLED_BYTES: usize = 2000;

impl Grader<'_> {
    /// `role` is what the program is to the exercise, such as `reference`.
    pub fn own_program(&self, role: &str, program: &ProgramRef) -> Result<Arc<Program>, GradeError> {
        let mut built = self.own_programs.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(program) = built.get(program) {
            return Ok(program.clone());
        }
        let fault = |problem: String| GradeError::OwnProgram(format!("the exercise's {role} {program} {problem}"));
        let ProgramRef::Path(path) = program else {
            let names = reference::names().join(", ");
            return Err(fault(format!("is no built-in {role}. The built-in programs are: {names}")));
        };
        let source = Source::open(path).map_err(|error| fault(format!("cannot be used: {}", error.problem)))?;
        let result = self.runner.build(&source, self.exercise.flags_for(source.language.name()))?;
        let result = Arc::new(
            result.map_err(|failure| fault(format!("did not build:\n{}", excerpt::head(&failure.to_string()))))?,
        );
        built.insert(program.clone(), result.clone());
        Ok(result)
    }

    /// For a generator or a checker.
    pub(super) fn helper_launch(&self) -> Launch {
        Launch { readable: self.exercise.folders.clone(), limits: helper_limits(), ..Launch::default() }
    }

    pub(super) fn run_generator(&self, generator: &ProgramRef, args: &[String]) -> Result<Vec<u8>, GradeError> {
        let program = self.own_program("generator", generator)?;
        let transcript = self.runner.run(&program, &Launch { args: args.to_vec(), ..self.helper_launch() }, b"")?;
        ended_normally("generator", generator, &program, &transcript)?;
        match transcript.ending {
            Ending::Exited(0) => Ok(transcript.stdout()),
            _ => Err(bad_exit("generator", generator, &transcript)),
        }
    }

    /// The referee's verdicts on these cases, in their order.
    pub(super) fn referee(&self, program: &Program, cases: &[usize]) -> Result<Vec<Verdict>, GradeError> {
        let cases = || cases.iter().map(|&index| &self.exercise.cases[index]);
        let (Some(declared), Some(first)) = (&self.exercise.referee, cases().next()) else { return Ok(Vec::new()) };
        let plays = cases().filter_map(|case| match &case.check {
            Check::Play(play) => Some(Play { name: &case.name, requirement: case.requirement.as_deref(), play }),
            _ => None,
        });
        let builtin = match &declared.program {
            ProgramRef::Builtin(name) => reference::referee(name),
            ProgramRef::Path(_) => None,
        };
        let own;
        let referee = match builtin {
            Some(builtin) => Referee::Builtin(builtin),
            None => {
                own = self.own_program("referee", &declared.program)?;
                Referee::Program { program: &own, readable: &self.exercise.folders }
            }
        };
        let table =
            Games { runner: self.runner, program, limits: first.limits, seed: self.seed, settings: &declared.settings };
        Ok(referee.judge(&table, &plays.collect::<Vec<_>>())?)
    }
}

impl Context for Grader<'_> {
    type Error = GradeError;

    fn answers(&self) -> &Answers {
        OnceLock::get_or_init(&self.answers, || {
            let mut answers = Answers::default();
            let trials = self.exercise.cases.iter().filter_map(super::trial_of).take(SAMPLED_CASES);
            for expected in trials.filter(|trial| !trial.compare.pin_prompts).flat_map(|trial| &trial.expected) {
                if let Some(Content::Inline(text)) = &expected.stdout
                    && text.len() <= SAMPLED_BYTES
                {
                    answers.learn(&screen(text));
                }
            }
            answers
        })
    }

    fn objection(&self, attempt: &Attempt<'_>, expected: &[u8], answer: &str) -> Result<Option<String>, GradeError> {
        let checker = attempt.trial.compare.checker.as_ref();
        checker.map_or(Ok(None), |checker| self.run_checker(checker, attempt.stdin, expected, answer))
    }
}

/// Words a finding about one of the exercise's own programs for the instructor.
pub(super) fn own_fault(what: &str, finding: &Finding) -> GradeError {
    let mut message =
        format!("{what}. {}", finding.message.replace("Your program", "It").replace("your program", "it"));
    if let Some(diagnosis) = &finding.diagnosis {
        message.extend(diagnosis.place.iter().map(|place| format!("\n  {}, line {}", place.file, place.line)));
        message += &format!("\n  {}", diagnosis.error);
    }
    message.extend(finding.input.iter().map(|input| format!("\nThe input was:\n{input}")));
    GradeError::OwnProgram(message)
}

/// Far more than a student's program may use.
fn helper_limits() -> Limits {
    let usual = Limits::default();
    Limits { cpu: usual.cpu * 10, output_bytes: usual.output_bytes * 16, memory_mb: usual.memory_mb * 2, ..usual }
}

pub(super) fn ended_normally(
    role: &str,
    name: &ProgramRef,
    program: &Program,
    transcript: &Transcript,
) -> Result<(), GradeError> {
    let finding = abnormal_ending(transcript, program.source(), &helper_limits());
    finding.map_or(Ok(()), |finding| Err(own_fault(&format!("the exercise's {role} {name} failed"), &finding)))
}

pub(super) fn bad_exit(role: &str, program: &ProgramRef, transcript: &Transcript) -> GradeError {
    let status = if let Ending::Exited(status) = transcript.ending { status } else { -1 };
    let errors = excerpt::tail(&screen(&transcript.stderr()));
    GradeError::OwnProgram(format!("the exercise's {role} {program} ended with exit status {status}\n{errors}"))
}
