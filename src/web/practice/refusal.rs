//! Why an upload gets no report.

use axum::http::StatusCode;

use super::limits::{GRADING_TIME, UPLOAD_BYTES};
use crate::submission::Problem;

#[derive(Debug, thiserror::Error)]
pub enum UploadRefusal {
    #[error("That is larger than the limit of {} MB. Hand in only your source files.", UPLOAD_BYTES >> 20)]
    TooLarge,
    #[error("The upload stopped before its end. Try again.")]
    Unfinished,
    #[error("Choose a file, or paste your code.")]
    Empty,
    #[error("Choose a file or paste your code, but not both.")]
    Both,
    #[error("Too many uploads have come from you just now. Wait for your reports, or for a minute, and try again.")]
    TooMany,
    #[error("Too many programs are waiting. Try again in a minute.")]
    Busy,
    #[error("Your program is slow, or never ends, and too many such are waiting. Look for a loop that does not stop.")]
    SlowAndBusy,
    #[error("Checking your program took more than {} seconds. Look for a loop that does not stop.", GRADING_TIME.as_secs())]
    TooSlow,
    #[error("Your upload {0}.")]
    NoProgram(#[from] Problem),
    #[error("This server cannot run {0} programs. Tell your instructor.")]
    NoToolchain(&'static str),
    #[error("The grader could not finish. That is not your doing: try again, or tell your instructor.")]
    Fault,
}

impl UploadRefusal {
    pub fn status(&self) -> StatusCode {
        match self {
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::TooMany => StatusCode::TOO_MANY_REQUESTS,
            Self::Busy => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::BAD_REQUEST,
        }
    }
}
