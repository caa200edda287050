//! Decides whether a run did what a case expects.
//!
//! Start at [`Attempt`] for a scripted run, [`referee`] for a game and [`Outline`] for rules about the
//! source. Each gives a [`Verdict`], which holds a [`Fault`] and its evidence. `report` puts those into words.

mod attempt;
mod blame;
mod call;
mod checker;
mod compare;
mod dialogue;
mod ending;
mod evidence;
mod fault;
mod last_input;
mod leftovers;
mod mismatch;
mod output;
mod own;
pub mod own_words;
mod pieces;

#[cfg(test)]
mod properties;
pub mod referee;
mod rules;
mod screen;
mod scripted;
mod test_fault;
mod unit_tests;
mod value;
mod verdict;

pub use attempt::Attempt;
pub use checker::BuiltChecker;
pub use dialogue::Answers;
pub use ending::{abnormal_ending, unbuilt};
pub use evidence::{Exchange, Given, Stretch};
pub use fault::{Fault, Slip, WrittenTo};
pub use output::RecordedOutput;
pub use own::{NoGrade, OwnProgram};
pub use rules::Outline;
pub use screen::screen;
pub use test_fault::{Tampering, TestFault};
pub use unit_tests::TestResults;
pub use verdict::{Finding, Status, Verdict, Wording};
