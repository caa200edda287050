//! Lets whoever asked for a grading hold it up or end it, so that one slow program cannot keep others waiting.
//!
//! An interrupted grading has no result, so this never changes a verdict.

use std::cell::RefCell;
use std::time::Duration;

use super::RunError;

#[derive(Debug, Clone, Copy)]
pub enum Moment {
    /// Nothing is being timed, so the grading may be held up here.
    BeforeRun,
    Building,
    /// For this long, since it last got input.
    Running(Duration),
}

type MayGoOn = Box<dyn FnMut(Moment) -> bool>;

thread_local! {
    static MAY_GO_ON: RefCell<Option<MayGoOn>> = const { RefCell::new(None) };
}

/// Asks `may_go_on` now and then during the runs that `work` makes on this thread.
pub fn interruptible<T>(may_go_on: impl FnMut(Moment) -> bool + 'static, work: impl FnOnce() -> T) -> T {
    MAY_GO_ON.set(Some(Box::new(may_go_on)));
    let result = work();
    MAY_GO_ON.set(None);
    result
}

pub(super) fn check(moment: Moment) -> Result<(), RunError> {
    let may_go_on = MAY_GO_ON.with_borrow_mut(|ask| ask.as_mut().is_none_or(|ask| ask(moment)));
    if may_go_on { Ok(()) } else { Err(RunError::Interrupted) }
}
