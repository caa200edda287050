//! Drives the real binary with real compilers. One module per subject.

mod comparison;
mod functions;
mod prompts;
mod scoring;
mod source_rules;
mod student_report;
mod support;
