//! Tries each kind of run on a small program that is known to be right. Start at [`SelfTests::passes`].

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use serde_json::json;

use crate::common::lock;
use crate::exercise::{Call, Case, Check};
use crate::judge::{NoGrade, Verdict, screen, unbuilt};
use crate::language::{File, Language};
use crate::run::{CallOutcome, Ending, Launch, RunError, Runner, Steering, Transcript};
use crate::submission::Source;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum RunKind {
    Typed,
    Called,
    Steered,
}

impl RunKind {
    pub const ALL: [Self; 3] = [Self::Typed, Self::Called, Self::Steered];

    pub fn is_used_by(self, case: &Case) -> bool {
        match self {
            Self::Typed => true,
            Self::Called => case.trial().is_some_and(|trial| trial.input.call.is_some()),
            Self::Steered => matches!(case.check, Check::Play(_)) || case.trial().is_some_and(|it| it.steer.is_some()),
        }
    }

    pub fn applies_to(self, language: &'static dyn Language) -> bool {
        language.tool().is_some() && (self != Self::Called || language.has_callable_functions())
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Typed => "typed input",
            Self::Called => "function calls",
            Self::Steered => "steering",
        }
    }

    /// Gives what went wrong with the language's example, if anything did.
    pub fn try_with(self, runner: &Runner, language: &'static dyn Language) -> Result<Option<String>, RunError> {
        let Some(example) = example(language) else { return Ok(None) };
        let program = match runner.build(&example, &[])? {
            Ok(program) => program,
            Err(failure) => return Ok(Some(failure.to_string())),
        };
        let call = Call { function: "twice".into(), args: vec![json!(21)], ..Call::default() };
        let run = |seed| {
            let steering = (self == Self::Steered).then_some(Steering { seed, forced: Vec::new() });
            let launch = Launch { steering, call: (self == Self::Called).then(|| call.clone()), ..Launch::default() };
            runner.run(&program, &launch, b"21\n")
        };
        let first = run(1)?;
        let answers = |run: &Transcript| {
            run.turns.get(1).is_some_and(|turn| screen(&turn.stdout).split_whitespace().next() == Some("42"))
        };
        let is_right = first.ending == Ending::Exited(0)
            && match self {
                Self::Typed => answers(&first),
                Self::Called => first.call == Some(CallOutcome::Returned(json!(42))),
                Self::Steered => answers(&first) && run(1)?.turns == first.turns && run(2)?.turns != first.turns,
            };
        let printed = || screen(&[first.stdout(), first.stderr()].concat()).into_owned();
        Ok((!is_right).then(|| format!("{:?} {}", first.ending, printed().trim())))
    }
}

pub fn example(language: &'static dyn Language) -> Option<Source> {
    let (name, text) = language.tool()?.example;
    let files = vec![File { path: name.into(), bytes: text.into() }];
    Some(Source { language, files, provided: Default::default(), entry: 0, rivals: Vec::new(), notes: Vec::new() })
}

/// Fails if the exercise's `flags` bring the example the very error that stopped the build of `source`.
pub fn check_flags(runner: &Runner, source: &Source, flags: &[String], verdict: &Verdict) -> Result<(), NoGrade> {
    let error = |verdict: &Verdict| Some(verdict.finding.as_ref()?.diagnosis.as_ref()?.error.clone());
    if let Some(example) = example(source.language).filter(|_| !flags.is_empty())
        && let Err(failure) = runner.build(&example, flags)?
        && let Some(shared) = error(&unbuilt(&failure, &example)).filter(|its| Some(its) == error(verdict).as_ref())
    {
        let language = source.language.name();
        return Err(NoGrade::Exercise(format!(
            "the exercise's `flags` for {language} do not work on this machine: {shared}"
        )));
    }
    Ok(())
}

/// What is wrong with a kind of run, once it has been tried.
type Tried = Arc<OnceLock<Option<String>>>;

/// The results are never kept between processes, since they are to show what has broken since.
#[derive(Default)]
pub struct SelfTests(Mutex<HashMap<(&'static str, RunKind), Tried>>);

impl SelfTests {
    /// A failure is tried again the plain way, since that is how students' failures are confirmed.
    pub fn passes(&self, runner: &Runner, language: &'static dyn Language, kind: RunKind) -> Result<(), RunError> {
        let tried = lock(&self.0).entry((language.name(), kind)).or_default().clone();
        if tried.get().is_none() {
            let mut fault = kind.try_with(runner, language)?;
            if fault.is_some() {
                runner.check_room()?;
                fault = kind.try_with(&runner.plain(), language)?;
            }
            tried.get_or_init(|| fault);
        }
        let broken = |reason| RunError::BrokenToolchain { language: language.name(), reason };
        tried.get().into_iter().flatten().try_for_each(|fault| Err(broken(format!("{}: {fault}", kind.name()))))
    }
}
