//! No name in an archive leads outside it, and no platform's name loses the student's file.
#![no_main]

use std::path::Component;

use grader::class::lms;
use grader::submission::names;

libfuzzer_sys::fuzz_target!(|name: &str| {
    if let Some(path) = names::archive_path(name) {
        assert!(path.components().all(|part| matches!(part, Component::Normal(_))));
        names::is_litter(&path);
    }
    assert!(names::copy_of(name).is_none_or(|copy| copy.original.len() < name.len()));
    assert!(lms::parse(name).is_none_or(|parsed| name.ends_with(parsed.file)));
});
