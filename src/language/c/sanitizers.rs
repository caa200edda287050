//! Lets a program that was built with a sanitizer run confined.

use std::io;
use std::path::Path;

use crate::language::{Builder, CommandLine, OUTPUT_FOLDER, StartSettings};

/// Left beside a program that has a sanitizer. It holds any more options for that build.
const MARK: &str = "sanitized";
/// The sanitizers that reserve a map of all memory.
const RESERVING: &[&str] = &["address", "leak", "memory", "thread"];
/// For the grader's own checks. Memory starts as zero there, and these two slips never change an answer.
pub const INSPECTING: &str = "handle_abort=1:handle_sigill=1:malloc_fill_byte=0:\
                              alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:detect_stack_use_after_return=0";

/// The sanitizers that these compiler flags ask for.
pub fn asked_for(flags: &[String]) -> impl Iterator<Item = &str> {
    flags.iter().filter_map(|flag| flag.strip_prefix("-fsanitize=")).flat_map(|names| names.split(','))
}

pub fn mark(builder: &mut dyn Builder, flags: &[String], options: &str) -> io::Result<()> {
    let reserves = asked_for(flags).any(|name| RESERVING.contains(&name));
    if reserves { builder.write(&Path::new(OUTPUT_FOLDER).join(MARK), options.as_bytes()) } else { Ok(()) }
}

pub fn set_up(mut command: CommandLine, start: &StartSettings<'_>) -> CommandLine {
    let Ok(more) = std::fs::read_to_string(start.built.join(MARK)) else { return command };
    // The search for leaks needs `ptrace`, which confinement refuses. Each call is printed as `file:line in program`.
    // Giving memory back would read the steered clock from inside `malloc`, which can crash.
    let shared = format!(
        "detect_leaks=0:allow_addr2line=1:color=never:stack_trace_format='%s:%l in %m':allocator_may_return_null=1:\
         allocator_release_to_os_interval_ms=-1:max_allocation_size_mb={}",
        2 * start.memory_mb
    );
    // Steering preloads a library, and freed memory that is held back counts against the limit.
    let address =
        format!("{shared}:verify_asan_link_order=0:quarantine_size_mb={}:{more}", start.memory_mb.div_ceil(32));
    let undefined = "print_stacktrace=1".to_owned();
    let options = [("ASAN", &address), ("UBSAN", &undefined), ("LSAN", &shared), ("MSAN", &shared), ("TSAN", &shared)];
    command.env.extend(options.map(|(sanitizer, options)| (format!("{sanitizer}_OPTIONS"), options.into())));
    CommandLine { reserves_addresses: true, ..command }
}
