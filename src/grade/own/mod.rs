//! The exercise's side of a grading, which is worked out once for any number of submissions.

mod inputs;
mod programs;
mod referee;
mod reference;
mod specification;

pub use inputs::input_count;
pub use programs::OwnPrograms;
pub use reference::Reference;
pub use specification::model_answer;
