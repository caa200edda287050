//! Reads words, numbers and times from the text on a screen, without playing.

pub mod duration;
mod numbers;
mod screen;
mod vocabulary;

pub use numbers::{numbers, values};
pub use screen::{ScreenText, WordSet, differ, has_words, outline, shape, words};
pub use vocabulary::{AGAIN, FAREWELL, LOST, PAUSE, START, SUCCEEDED, Terms, WELCOME, WON};
