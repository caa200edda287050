//! What one reply was found to hold.

use crate::judge::{Fault, Status};

/// How a reply words one value or outcome.
pub struct Phrase {
    pub lines: Vec<usize>,
    pub text: String,
    pub means: String,
    pub due: String,
    pub status: Status,
    pub is_outcome: bool,
}

/// A fault that no ruling on a wording can undo, and the line that shows it.
pub type HardFault = (Fault, Option<usize>);

pub type Phrases = Result<Vec<Phrase>, Box<HardFault>>;
