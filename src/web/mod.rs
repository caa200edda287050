//! The grader's pages over HTTP. No other folder knows the library that serves them.

mod review;
mod server;

pub use review::review;
pub use server::Secret;
