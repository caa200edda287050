//! `grader review`: opens a graded class in the browser, to decide and to mark.

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};

use clap::Args;

use super::output::{Error, remark, say};
use crate::class::{Progress, Review};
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

struct Quiet;

impl Progress for Quiet {
    fn waiting_for(&self, folder: &Path) {
        remark(format!("Waiting for another grader that is writing to {}.", folder.display()));
    }

    fn started(&self, _: usize) {}

    fn advanced(&self) {}
}

pub fn execute(arguments: ReviewArguments) -> Result<(), Error> {
    let (review, pages) = Review::open(&arguments.folder, &Quiet)?;
    let port = arguments.port.unwrap_or(0);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| Error::new(format!("cannot listen on port {port}: {error}")))?;
    let secret = Secret::random()?;
    say(secret.link(listener.local_addr()?))?;
    remark("Open that link in a browser on this machine. Each decision is saved at once. Ctrl-C ends the review.");
    Ok(web::review(listener, secret, review, pages, &Quiet)??)
}
