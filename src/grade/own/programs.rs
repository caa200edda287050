//! Builds an exercise's own programs, each once, and runs its generators and its referee.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use super::inputs::Slot;
use crate::common::lock;
use crate::exercise::{Case, Check, Drawn, Exercise, Limits, ProgramRef, Trial};
use crate::grade::driver::build_with_cases;
use crate::judge::own_words::Specification;
use crate::judge::referee::{GameLog, Games, Play};
use crate::judge::{Answers, BuiltChecker, Charges, NoGrade, OwnProgram, Verdict, unbuilt};
use crate::language::Language;
use crate::reference;
use crate::run::{Program, Runner};
use crate::submission::Source;

pub const REFERENCE: &str = "reference";
/// The reference, built with the lines of the `code` cases.
pub const DRIVEN_REFERENCE: &str = "reference with its code cases";

pub struct OwnPrograms<'a> {
    pub runner: &'a Runner,
    pub exercise: &'a Exercise,
    pub seed: u64,
    pub answers: Answers,
    pub charges: Charges<'a>,
    /// Of a built-in reference.
    pub(super) builtin_source: OnceLock<Source>,
    pub(super) specification: OnceLock<Arc<Specification>>,
    reference_language: OnceLock<Option<&'static str>>,
    /// For each case, and each of its inputs.
    pub(super) slots: Vec<OnceLock<Vec<Slot>>>,
    /// What the reference showed on each input about further rounds, by a digest of the case and the input.
    pub(super) further_rounds: Mutex<HashMap<String, Option<bool>>>,
    /// By role, since only the reference is built with what the exercise provides.
    built: Mutex<HashMap<(String, ProgramRef), Arc<Program>>>,
}

impl<'a> OwnPrograms<'a> {
    pub fn new(runner: &'a Runner, exercise: &'a Exercise, seed: u64) -> Self {
        Self {
            runner,
            exercise,
            seed,
            answers: Answers::of(exercise),
            charges: Charges::of(&exercise.cases),
            builtin_source: OnceLock::new(),
            specification: OnceLock::new(),
            reference_language: OnceLock::new(),
            slots: exercise.cases.iter().map(|_| OnceLock::new()).collect(),
            further_rounds: Mutex::default(),
            built: Mutex::default(),
        }
    }

    /// `role` is what the program is to the exercise, such as `reference`.
    pub fn built(&self, role: &str, program: &ProgramRef) -> Result<OwnProgram<'a>, NoGrade> {
        let name = format!("the exercise's {role} {program}");
        let mut built = lock(&self.built);
        let key = (role.to_owned(), program.clone());
        if !built.contains_key(&key) {
            built.insert(key.clone(), self.build(program, role, &name)?.into());
        }
        Ok(OwnProgram { runner: self.runner, program: built[&key].clone(), name, readable: &self.exercise.folders })
    }

    fn build(&self, program: &ProgramRef, role: &str, name: &str) -> Result<Program, NoGrade> {
        let ProgramRef::Path(path) = program else {
            let names = reference::names().join(", ");
            return Err(NoGrade::Exercise(format!("{name} is no built-in {role}. The built-in programs are: {names}")));
        };
        let source = if [REFERENCE, DRIVEN_REFERENCE].contains(&role) {
            Source::of_reference(path, self.exercise)
        } else {
            Source::of_own_program(path)
        };
        let source = source.map_err(|error| NoGrade::Exercise(format!("{name} cannot be used: {}", error.problem)))?;
        let cases = self.exercise.cases.iter().filter(|_| role == DRIVEN_REFERENCE).filter_map(Case::code).collect();
        let (built, misfits) =
            build_with_cases(self.runner, &source, self.exercise.flags_for(source.language.name()), cases)?;
        if let Some((case, error)) =
            self.exercise.cases.iter().find_map(|case| Some((case, misfits.get(case.code()?)?)))
        {
            let error =
                format!("the `code` of the case \"{}\" does not compile with the reference: {error}", case.name);
            return Err(NoGrade::Exercise(error).in_case(case));
        }
        built.map_err(|failure| {
            let finding = unbuilt(&failure, &source).finding.expect("a failed build has a finding");
            NoGrade::OwnProgram { what: format!("{name} did not build"), finding }
        })
    }

    /// `None` unless the reference is a program of the exercise's own that can be read.
    pub fn reference_source(&self) -> Option<Source> {
        let Some(ProgramRef::Path(path)) = &self.exercise.reference else { return None };
        Source::of_reference(path, self.exercise).ok()
    }

    /// `None` when neither the exercise nor a reference shows it.
    pub fn code_language(&self) -> Option<&str> {
        let of_reference = || Some(self.reference_source()?.language.name());
        self.exercise.code_language.as_deref().or_else(|| *self.reference_language.get_or_init(of_reference))
    }

    /// Whether the `code` cases can be tried on a program in this language. Lines in C do for C++ too.
    pub fn has_code_in(&self, language: &'static dyn Language) -> bool {
        let fits = |name: &str| {
            [name.to_owned(), format!("{name}++")]
                .iter()
                .any(|it| it.replace("cpp", "c++").eq_ignore_ascii_case(language.name()))
        };

        (language.has_callable_functions() || language.needs_driver()) && self.code_language().is_none_or(fits)
    }

    pub fn checker(&self, trial: &'a Trial) -> Result<Option<BuiltChecker<'a>>, NoGrade> {
        let Some(settings) = &trial.compare.checker else { return Ok(None) };
        Ok(Some(BuiltChecker { own: self.built("checker", &settings.program)?, settings }))
    }

    /// The input numbered `index` of a generated case. `None` when the case is not generated.
    pub fn draw(&self, trial: &Trial, index: usize) -> Result<Option<Drawn>, NoGrade> {
        let run = |program: &ProgramRef, args: &[String]| self.run_generator(program, args);
        trial.generator.as_ref().map(|generator| generator.draw(self.seed, index, run)).transpose()
    }

    pub fn run_generator(&self, generator: &ProgramRef, args: &[String]) -> Result<Vec<u8>, NoGrade> {
        let own = self.built("generator", generator)?;
        let launch = own.launch(args.to_vec());
        let transcript = self.runner.run(&own.program, &launch, b"")?;
        own.exit_status(&transcript, &launch.limits, &[0]).map(|_| transcript.stdout())
    }

    /// The referee's verdicts on the cases with these indices, in their order.
    pub fn referee(
        &self,
        runner: &Runner,
        program: &Program,
        cases: &[usize],
        log: &GameLog,
    ) -> Result<Vec<Verdict>, NoGrade> {
        let cases = || cases.iter().map(|&index| &self.exercise.cases[index]);
        // One game may serve several cases.
        let limits = cases().map(|case| case.limits).reduce(Limits::widest);
        let (Some(referee), Some(limits)) = (&self.exercise.referee, limits) else { return Ok(Vec::new()) };
        let plays = cases().filter_map(|case| match &case.check {
            Check::Play(play) => Some(Play { name: &case.name, requirement: case.requirement.as_deref(), play }),
            _ => None,
        });
        let plays: Vec<_> = plays.collect();

        let games = Games { runner, program, limits, seed: self.seed, settings: &referee.settings, log };
        let builtin = if let ProgramRef::Builtin(name) = &referee.program { reference::referee(name) } else { None };
        let mut verdicts = match builtin {
            Some(judge) => judge(&games, &plays)?,
            None => super::referee::judge(&self.built("referee", &referee.program)?, self.exercise, &games, &plays)?,
        };
        if let Some(finding) = log.obstructed.get() {
            verdicts.iter_mut().filter(|it| !it.passed()).for_each(|it| *it = Verdict::review(finding.clone()));
        }
        Ok(verdicts)
    }
}
