//! The class's page and each student's. Both are self-contained, and askama escapes all that goes into them.

mod case;
mod filters;
mod forms;
mod index;
mod sections;
mod source;
mod student;

pub use index::write_index;
pub use sections::Sections;
pub use student::StudentView;
