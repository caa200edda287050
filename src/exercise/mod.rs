//! Turns an exercise's files into an [`Exercise`].

mod limits;

pub use limits::Limits;
