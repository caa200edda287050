//! Drives the real binary with real compilers. One module per subject.

mod class;
mod class_page;
mod class_reruns;
mod classroom;
mod comparison;
mod functions;
mod gradebooks;
mod platforms;
mod prompts;
mod scoring;
mod source_rules;
mod student_report;
mod submissions;
mod support;
mod authoring;
mod bundled;
mod case_files;
mod docs;
mod existing_material;
mod soundness;
