//! Grades one submission against one exercise.

mod result;

pub use result::{CaseResult, Grade};
