//! Any line from a referee is a request that the engine can carry out, or an error.
#![no_main]

use grader::judge::referee::Request;

libfuzzer_sys::fuzz_target!(|line: &[u8]| match Request::parse(line) {
    Ok(Request::Type { line }) => assert!(!line.contains('\n')),
    Ok(Request::PassTime { seconds }) => assert!(std::time::Duration::try_from_secs_f64(seconds).is_ok()),
    Ok(_) => {}
    Err(error) => assert!(!error.to_string().is_empty()),
});
