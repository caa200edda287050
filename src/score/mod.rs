//! Turns an exercise's rules, a submission's verdicts and a person's decisions into a grade.
//!
//! Start at [`score`], the only place where points are worked out. It runs nothing and reads no file, so a
//! class's saved verdicts can be scored again whenever a decision changes.

mod grade;
mod inputs;
mod points;

pub use grade::{Blocker, CaseResult, Grade, Settlement, Totals};
pub use inputs::{CaseRule, Decision, Decisions, Note, Rules, Verdicts};
pub use points::score;
