//! Grades the cases that run a program on an input. Start at [`choice::best_run`].

pub mod cases;
pub mod charges;
pub mod choice;
pub mod confirm;
mod hangs;
pub mod shrink;
mod together;
