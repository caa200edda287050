//! Drives the real binary with real compilers. One module per subject.

mod authoring;
mod bundled;
mod case_files;
mod class;
mod class_page;
mod class_reruns;
mod classroom;
mod comparison;
mod docs;
mod existing_material;
mod functions;
mod gradebooks;
mod platforms;
mod prompts;
mod runtimes;
mod scoring;
mod soundness;
mod source_rules;
mod student_report;
mod submissions;
mod support;
