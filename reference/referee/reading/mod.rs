//! Makes what can be made of the text on a screen, without playing.

pub mod duration;
pub mod numbers;
pub mod screen;
pub mod vocabulary;
