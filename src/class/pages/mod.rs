//! The class's page and each student's. Both are self-contained, and askama escapes all that goes into them.

mod case;
pub mod filters;
mod forms;
mod index;
mod sections;
mod source;
mod student;

pub(super) use index::write_index;
pub(super) use sections::Sections;
pub(super) use student::StudentView;
