//! `grader review`: opens a graded class in the browser, to decide and to mark.

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::LazyLock;

use clap::Args;

use super::output::{Error, remark, say};
use super::progress::ProgressDisplay;
use crate::class::Review;
use crate::web::{self, Secret};

#[derive(Debug, Args)]
pub struct ReviewArguments {
    /// The output folder of `grader class` or `grader merge`
    #[arg(value_name = "OUT")]
    folder: PathBuf,
    /// The port to listen on, for a tunnel from another machine [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

pub fn execute(arguments: ReviewArguments) -> Result<(), Error> {
    static PROGRESS: LazyLock<ProgressDisplay> = LazyLock::new(ProgressDisplay::new);
    let (review, pages) = Review::open(&arguments.folder, &*PROGRESS)?;
    let port = arguments.port.unwrap_or(0);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| Error::new(format!("cannot listen on port {port}: {error}")))?;
    let secret = Secret::random()?;
    say(secret.link(listener.local_addr()?))?;
    remark("Open that link in a browser on this machine. Each decision is saved at once. Ctrl-C ends the review.");
    Ok(web::review(listener, secret, review, pages, &*PROGRESS)??)
}
