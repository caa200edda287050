//! Arguments in, exit status out. One file per command.

use std::process::ExitCode;

pub fn main() -> ExitCode {
    todo!()
}
