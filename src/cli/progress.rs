//! Shows how the work on a class is going.

use std::io::IsTerminal;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::output::remark;
use crate::class::Progress;
use crate::common::lock;

/// How often progress is reported to a log.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// A bar on a terminal, and otherwise a line now and then.
pub struct ProgressDisplay {
    bar: ProgressBar,
    last_logged: Option<Mutex<Instant>>,
}

impl ProgressDisplay {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{pos} of {len} {wide_bar} {eta} left");
        let bar = ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        let last_logged = (!std::io::stderr().is_terminal()).then(|| Mutex::new(Instant::now()));
        Self { bar: bar.with_finish(ProgressFinish::AndClear), last_logged }
    }
}

impl Progress for ProgressDisplay {
    fn waiting_for(&self, folder: &Path) {
        remark(format!("Waiting for another grader that is writing to {}.", folder.display()));
    }

    fn started(&self, submissions: usize) {
        self.bar.set_length(submissions as u64);
    }

    fn advanced(&self) {
        self.bar.inc(1);
        if let Some(last_logged) = &self.last_logged {
            let mut last_logged = lock(last_logged);
            if last_logged.elapsed() >= LOG_INTERVAL {
                *last_logged = Instant::now();
                remark(format!("{} of {} done", self.bar.position(), self.bar.length().unwrap_or_default()));
            }
        }
    }
}
