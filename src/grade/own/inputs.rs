//! Each case's inputs, and what is expected of them, kept from the first submission that needs them to the last.

use std::sync::{Arc, Mutex};

use crate::exercise::{Drawn, Expected, Input, Trial};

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

/// Empty until the input is first needed.
pub type Slot = Mutex<Option<Arc<ReadyInput>>>;
