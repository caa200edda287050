//! Any bytes that a program prints become text, of a size in step with theirs.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let seen = grader::judge::screen(bytes);
    assert!(seen.len() <= 8 * bytes.len() + 20_000);
    assert!(!grader::common::safe_text(&seen).contains(['\x1b', '\r', '\x07', '\u{9b}']));
});
