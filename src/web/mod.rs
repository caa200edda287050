//! The grader's pages over HTTP. No other folder knows the library that serves them.

mod practice;
mod review;
mod server;

pub use practice::practice;
pub use review::review;
pub use server::Secret;
