//! An autograder for beginners' console programs.
//!
//! Data flows one way: [`language`], [`exercise`], [`submission`], [`run`], [`judge`], [`play`], [`score`],
//! [`grade`], [`report`], then the instructor's workflows, and last [`cli`]. `docs/architecture.md` gives the whole
//! picture.

pub mod author;
pub mod class;
pub mod cli;
pub mod common;
pub mod exercise;
pub mod grade;
pub mod judge;
pub mod language;
pub mod play;
#[path = "../reference/mod.rs"]
pub mod reference;
pub mod report;
pub mod run;
pub mod score;
pub mod submission;
pub mod web;
