//! Runs a submission on an exercise's cases, and collects the verdicts.
//!
//! Start at [`Grader`]. The verdicts depend on the submission, the exercise and the seed, and never on
//! the number of jobs.

mod causes;
mod detect;
mod driver;
mod grader;
mod grading;
mod own;
mod provided;
mod reference_check;
mod scripted;
mod self_test;
mod setup;
mod unit_tests;

pub use detect::{by_behaviour, by_name};
pub use grader::Grader;
pub use own::{OwnPrograms, Reference, model_answer};
pub use reference_check::ReferenceCheck;
pub use self_test::RunKind;
pub use setup::{ArgumentsBy, Setup};
