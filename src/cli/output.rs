//! How every command prints, and how its errors are drawn. Nothing here panics on a closed pipe.

use std::io::{self, Write};

use anstyle::AnsiColor;

use crate::common::safe_text;

/// The exit status of every command that could not do its work.
pub const NO_GRADE: u8 = 2;

/// Why a command could not do its work. Any error converts to it with `?`.
#[derive(Debug)]
pub struct Error(String);

impl<Cause: std::error::Error> From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self(cause.to_string())
    }
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    pub fn draw(&self) {
        let style = AnsiColor::Red.on_default().bold();
        let message = safe_text(self.0.strip_prefix("error: ").unwrap_or(&self.0).trim_end());
        // With nowhere to report to, the exit status has to do.
        let _ = writeln!(anstream::stderr(), "{style}error:{style:#} {message}");
    }
}

/// Writes to standard output, keeping colours only on a terminal that wants them. A reader that has
/// gone away is no error. The caller makes strangers' text safe.
pub fn print(text: impl AsRef<[u8]>) -> Result<(), Error> {
    let mut out = anstream::stdout().lock();
    match out.write_all(text.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// A line for the person at the terminal, on standard error.
pub fn remark(line: impl AsRef<str>) {
    let _ = writeln!(io::stderr(), "{}", safe_text(line.as_ref()));
}

/// A line on standard output, made safe for a terminal.
pub fn say(line: impl AsRef<str>) -> Result<(), Error> {
    print(format!("{}\n", safe_text(line.as_ref())))
}
