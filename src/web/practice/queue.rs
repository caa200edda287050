//! Shares the machine among uploads. Those that turn out slow start again in a queue of their own, which gives way.

use std::cell::Cell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::{OwnedSemaphorePermit, watch};

use super::limits::{Admission, GRADING_TIME, QUICK_QUEUE, QUICK_TIMES, SLOW_QUEUE};
use super::refusal::UploadRefusal;
use crate::common::lock;
use crate::run::{Moment, interruptible};
use crate::submission::Upload;

/// How long a slow grading gives way in all, so that it ends even while quick ones keep coming.
const LONGEST_GIVING_WAY: Duration = Duration::from_secs(60);

/// How far an upload has come.
#[derive(Clone)]
pub enum UploadStage {
    /// With how many are before it.
    Waiting(usize),
    Checking,
    Slow,
    Done(Arc<Result<String, UploadRefusal>>),
}

pub struct Ticket {
    pub exercise: usize,
    pub upload: Upload,
    /// Closed once the student has gone.
    pub stage: watch::Sender<UploadStage>,
    pub _held: (Admission, Vec<OwnedSemaphorePermit>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Lane {
    Quick,
    Slow,
}

#[derive(Default)]
struct Lines {
    tickets: [VecDeque<Ticket>; 2],
    is_closed: bool,
}

#[derive(Default)]
pub struct Queue {
    lines: Mutex<Lines>,
    changed: Condvar,
}

impl Queue {
    pub fn add(&self, lane: Lane, ticket: Ticket) -> Result<(), Box<Ticket>> {
        let line = &mut lock(&self.lines).tickets[lane as usize];
        line.retain(|ticket| !ticket.stage.is_closed());
        if line.len() >= [QUICK_QUEUE, SLOW_QUEUE][lane as usize] {
            return Err(ticket.into());
        }
        ticket.stage.send_replace(if lane == Lane::Quick {
            UploadStage::Waiting(line.len())
        } else {
            UploadStage::Slow
        });
        line.push_back(ticket);
        self.changed.notify_all();
        Ok(())
    }

    pub fn close(&self) {
        lock(&self.lines).is_closed = true;
        self.changed.notify_all();
    }

    /// Grades one upload after another until the queue is closed.
    pub fn work(self: &Arc<Self>, lane: Lane, grade: impl Fn(&Ticket) -> Result<String, UploadRefusal>) {
        while let Some(ticket) = self.next(lane) {
            let is_interrupted = Rc::new(Cell::new(false));
            let (mut may_go_on, flag) = (self.clone().supervisor(lane, ticket.stage.clone()), is_interrupted.clone());
            let ask = move |moment| {
                flag.set(flag.get() || !may_go_on(moment));
                !flag.get()
            };
            let result = interruptible(ask, || grade(&ticket));
            let (ticket, result) = match (is_interrupted.get(), lane) {
                (false, _) => (ticket, result),
                (true, Lane::Slow) => (ticket, Err(UploadRefusal::TooSlow)),
                (true, Lane::Quick) => match self.add(Lane::Slow, ticket) {
                    Ok(()) => continue,
                    Err(ticket) => (*ticket, Err(UploadRefusal::SlowAndBusy)),
                },
            };
            // The student may upload again the moment that the report is there.
            let Ticket { stage, _held: held, .. } = ticket;
            drop(held);
            stage.send_replace(UploadStage::Done(result.into()));
        }
    }

    fn next(&self, lane: Lane) -> Option<Ticket> {
        let is_idle = |lines: &mut Lines| {
            lines.tickets[lane as usize].retain(|ticket| !ticket.stage.is_closed());
            lines.tickets[lane as usize].is_empty() && !lines.is_closed
        };
        let mut lines = self.changed.wait_while(lock(&self.lines), is_idle).unwrap_or_else(PoisonError::into_inner);
        let ticket = lines.tickets[lane as usize].pop_front().filter(|_| !lines.is_closed)?;
        if lane == Lane::Quick {
            ticket.stage.send_replace(UploadStage::Checking);
            lines.tickets[0]
                .iter()
                .enumerate()
                .for_each(|(ahead, it)| _ = it.stage.send_replace(UploadStage::Waiting(ahead)));
            self.changed.notify_all();
        }
        Some(ticket)
    }

    /// Says whether one grading may go on.
    fn supervisor(self: Arc<Self>, lane: Lane, stage: watch::Sender<UploadStage>) -> impl FnMut(Moment) -> bool {
        let (started, mut given_way) = (Instant::now(), Duration::ZERO);
        move |moment| {
            let mut lines = lock(&self.lines);
            if let (Lane::Slow, Moment::BeforeRun) = (lane, moment) {
                let (since, most) = (Instant::now(), LONGEST_GIVING_WAY.saturating_sub(given_way));
                let is_busy = |lines: &mut Lines| !lines.tickets[0].is_empty() && !lines.is_closed;
                lines = self.changed.wait_timeout_while(lines, most, is_busy).unwrap_or_else(PoisonError::into_inner).0;
                given_way += since.elapsed();
            }
            let is_in_time = match (lane, moment) {
                (Lane::Slow, _) => started.elapsed() - given_way < GRADING_TIME,
                (Lane::Quick, Moment::Running(time)) if time > QUICK_TIMES.1 => false,
                (Lane::Quick, _) => started.elapsed() < QUICK_TIMES.0,
            };
            is_in_time && !lines.is_closed && !stage.is_closed()
        }
    }
}
