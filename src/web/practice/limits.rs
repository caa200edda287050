//! What one upload, one browser and one address may ask of the practice page.

use std::collections::{HashMap, VecDeque};
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::common::lock;

pub const UPLOAD_BYTES: usize = 4 << 20;
/// Of all the uploads that are arriving or waiting.
pub const ALL_UPLOADS_BYTES: usize = 256 << 20;
pub const UPLOAD_TIME: Duration = Duration::from_secs(60);
/// Within an upload.
pub const LONGEST_PAUSE: Duration = Duration::from_secs(10);
pub const QUICK_QUEUE: usize = 500;
pub const SLOW_QUEUE: usize = 50;
/// A grading moves to the slow queue once it has taken the first, or one run has taken the second over one answer.
pub const QUICK_TIMES: (Duration, Duration) = (Duration::from_secs(4), Duration::from_millis(300));
pub const GRADING_TIME: Duration = Duration::from_secs(120);
pub const PERIOD: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Client {
    /// Known by its cookie.
    Browser(String),
    /// A whole lab may share it, and behind a proxy everyone does.
    Address(IpAddr),
}

impl Client {
    /// How many uploads it may have waiting, and may make in a [`PERIOD`].
    fn most(&self) -> (usize, usize) {
        match self {
            Self::Browser(_) => (2, 20),
            Self::Address(_) => (400, 3000),
        }
    }
}

#[derive(Default)]
struct Uploads {
    /// Each place holds a share of it.
    waiting: Arc<()>,
    times: VecDeque<Instant>,
}

#[derive(Default)]
pub struct Clients(Mutex<HashMap<Client, Uploads>>);

/// Counts one upload as waiting, until it is dropped.
pub struct Admission(#[expect(dead_code, reason = "only counted")] Vec<Arc<()>>);

impl Clients {
    /// `None` if any of them has too many.
    pub fn admit(&self, clients: &[Client]) -> Option<Admission> {
        let mut known = lock(&self.0);
        known.retain(|_, uploads| {
            while uploads.times.front().is_some_and(|time| time.elapsed() > PERIOD) {
                uploads.times.pop_front();
            }
            !uploads.times.is_empty() || Arc::strong_count(&uploads.waiting) > 1
        });
        let has_room = |client: &Client| {
            let (at_once, in_period) = client.most();
            known.get(client).is_none_or(|it| Arc::strong_count(&it.waiting) <= at_once && it.times.len() < in_period)
        };
        clients.iter().all(has_room).then(|| {
            let count = |client: &Client| {
                let uploads = known.entry(client.clone()).or_default();
                uploads.times.push_back(Instant::now());
                uploads.waiting.clone()
            };
            Admission(clients.iter().map(count).collect())
        })
    }
}
