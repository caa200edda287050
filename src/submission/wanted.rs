//! What an exercise knows that helps to read a submission.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::tidy;
use crate::exercise::{Exercise, ProgramRef};
use crate::language::{File, Language, language_of};

#[derive(Debug, Clone, Default)]
pub struct Wanted {
    /// The exercise's name, which students often give to their main file.
    pub exercise: String,
    /// Names for the file where the program starts, best first. One with an extension is prescribed; one without
    /// is only a hint.
    pub names: Vec<String>,
    /// The functions that cases call.
    pub functions: Vec<String>,
    /// Every case that calls a function also accepts a program that reads the arguments as input.
    pub may_read_instead: bool,
    /// Some case has lines of its own that use the program, which then needs no start.
    pub has_code_cases: bool,
    /// It may hold several programs, which are told apart later.
    pub has_parts: bool,
    /// The exercise's folder and programs, and whatever else a folder submission must not take in.
    pub excluded: Vec<PathBuf>,
    /// The caller will try each possible program, so a tie among a few is no reason to refuse the submission.
    pub tries_several: bool,
    /// The exercise's files that become part of the program.
    pub provided: Vec<File>,
    /// The program is the exercise's own, so the exercise's other programs are no secret from it.
    pub is_exercises_own: bool,
}

impl Wanted {
    /// The provided files in which a program is to start, best first.
    pub(super) fn drivers(&self) -> impl Iterator<Item = (&File, &'static dyn Language)> {
        let named = self.names.iter().flat_map(|name| self.provided.iter().filter(|file| file.is_called(name)));
        named.filter_map(|file| Some((file, language_of(&file.path, &file.bytes)?)))
    }
}

impl From<&Exercise> for Wanted {
    fn from(exercise: &Exercise) -> Self {
        if !exercise.parts.is_empty() {
            let parts: Vec<_> = exercise.parts.iter().map(|part| Self::from(&part.exercise)).collect();
            return Self {
                names: parts.iter().flat_map(|part| part.names.clone()).collect(),
                has_code_cases: parts.iter().any(|part| part.has_code_cases),
                has_parts: true,
                excluded: parts.into_iter().flat_map(|part| part.excluded).chain(exercise.folders.clone()).collect(),
                ..Self::default()
            };
        }
        let programs = exercise.reference.iter().chain(exercise.referee.iter().map(|referee| &referee.program));
        let programs = programs.filter_map(|program| match program {
            ProgramRef::Path(path) => Some(path.clone()),
            ProgramRef::Builtin(_) => None,
        });
        let excluded = exercise.folders.iter().cloned().chain(programs).collect();
        let calls = exercise.cases.iter().filter_map(|case| case.trial()?.input.call.as_ref());
        let functions: BTreeSet<_> =
            calls.clone().filter(|call| call.code.is_none()).map(|call| &call.function).collect();
        let mut provided = exercise.provided.to_vec();
        provided.iter_mut().for_each(tidy::normalise_text);
        let subjects: BTreeSet<_> =
            exercise.cases.iter().filter_map(|case| Some(case.unit_test()?.suite.subject())).collect();
        Self {
            exercise: exercise.name.clone(),
            names: exercise.entry.iter().cloned().chain(subjects.into_iter().map(String::from)).collect(),
            functions: functions.into_iter().cloned().collect(),
            may_read_instead: calls.clone().all(|call| call.or_stdin),
            has_code_cases: calls.clone().any(|call| call.code.is_some()),
            has_parts: false,
            excluded,
            tries_several: true,
            provided,
            is_exercises_own: false,
        }
    }
}
