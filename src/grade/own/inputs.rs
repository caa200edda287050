//! Keeps each case's inputs, and what is expected of them, from the first submission that needs them to the last.

use std::sync::{Arc, Mutex, OnceLock};

use super::{OwnPrograms, Reference};
use crate::common::lock;
use crate::exercise::{Drawn, Expected, Input, Trial};
use crate::judge::NoGrade;

/// One input of a case, with what each reading expects of it.
pub struct ReadyInput {
    /// `None` for the case's own input.
    pub drawn: Option<Drawn>,
    pub expected: Vec<Expected>,
}

impl ReadyInput {
    pub fn input<'a>(&'a self, trial: &'a Trial) -> &'a Input {
        self.drawn.as_ref().map_or(&trial.input, |drawn| &drawn.input)
    }
}

/// How many inputs a case tries.
pub fn input_count(trial: &Trial) -> usize {
    trial.generator.as_ref().map_or(1, |generator| generator.count.max(1))
}

type Slot = Mutex<Option<Arc<ReadyInput>>>;

pub struct Inputs<'a> {
    pub own: OwnPrograms<'a>,
    /// For each case, and each of its inputs.
    slots: Vec<OnceLock<Vec<Slot>>>,
}

impl<'a> Inputs<'a> {
    pub fn new(own: OwnPrograms<'a>) -> Self {
        Self { slots: own.exercise.cases.iter().map(|_| OnceLock::new()).collect(), own }
    }

    pub fn get(&self, case: usize, trial: &Trial, index: usize) -> Result<Arc<ReadyInput>, NoGrade> {
        let slots = self.slots[case].get_or_init(|| (0..input_count(trial)).map(|_| Slot::default()).collect());
        let mut slot = lock(&slots[index]);
        if let Some(ready) = &*slot {
            return Ok(ready.clone());
        }
        let mut ready = ReadyInput { drawn: self.own.draw(trial, index)?, expected: Vec::new() };
        let (case, input) = (&self.own.exercise.cases[case], ready.input(trial));
        let expected = |reading| Reference { own: &self.own, case, trial, reading }.completed(input);
        ready.expected = (0..trial.expected.len()).map(expected).collect::<Result<_, _>>()?;
        Ok(slot.insert(Arc::new(ready)).clone())
    }
}
