//! Spreads work over threads, with results that do not depend on how many there are.

use std::cell::RefCell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{panic, thread};

thread_local! {
    /// How many more threads the outermost [`in_parallel`] around this one allows.
    static SPARE: RefCell<Option<Arc<AtomicUsize>>> = const { RefCell::new(None) };
}

/// A panic ends the whole grader, so a poisoned lock needs no handling of its own.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The results in the items' order, or the earliest item's error. Items are started in order.
///
/// Calls within `work` share these `jobs`, whatever they ask for. So one slow item gets the threads that run out of work.
pub fn in_parallel<Item: Sync, Output: Send, Error: Send>(
    jobs: usize,
    items: &[Item],
    work: impl Fn(&Item) -> Result<Output, Error> + Sync,
) -> Result<Vec<Output>, Error> {
    let outer = SPARE.with_borrow(Clone::clone);
    let spare = outer.clone().unwrap_or_else(|| Arc::new(jobs.saturating_sub(1).into()));
    let (next, working) = (AtomicUsize::new(0), AtomicUsize::new(1));
    let worker = |before_item: &mut dyn FnMut(usize)| {
        SPARE.set(Some(spare.clone()));
        let mut done = Vec::new();
        loop {
            let index = next.fetch_add(1, Relaxed);
            let Some(item) = items.get(index) else { break };
            before_item(items.len() - index - 1);
            let result = work(item);
            if result.is_err() {
                next.fetch_max(items.len(), Relaxed);
            }
            done.push((index, result));
        }
        // The last to finish hands its place to the caller.
        spare.fetch_add(usize::from(working.fetch_sub(1, Relaxed) > 1), Relaxed);
        done
    };
    let mut done = thread::scope(|scope| {
        let mut helpers = Vec::new();
        let take_spare = |_: &usize| spare.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok();
        let start = |_| {
            working.fetch_add(1, Relaxed);
            // A thread that cannot be started leaves its share to the others.
            thread::Builder::new().spawn_scoped(scope, || worker(&mut |_| ())).ok()
        };
        let mut done = worker(&mut |waiting| helpers.extend((0..waiting).take_while(take_spare).filter_map(start)));
        for helper in helpers {
            done.extend(helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        done
    });
    SPARE.set(outer);
    done.sort_unstable_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use super::*;

    #[test]
    fn an_inner_call_gets_the_threads_that_have_run_out_of_work_and_no_more() {
        let (running, most, started) = (AtomicUsize::new(0), AtomicUsize::new(0), Instant::now());
        let step = |number: &usize| {
            most.fetch_max(running.fetch_add(1, Relaxed) + 1, Relaxed);
            let is_waiting = most.load(Relaxed) < 3 && started.elapsed() < Duration::from_secs(20);
            thread::sleep(Duration::from_micros(if is_waiting { 20_000 } else { 100 }));
            running.fetch_sub(1, Relaxed);
            Ok::<_, ()>(*number)
        };
        let groups = [vec![], Vec::from_iter(0..1000), vec![]];

        assert_eq!(in_parallel(3, &groups, |group| in_parallel(1, group, step)), Ok(groups.to_vec()));
        assert_eq!(most.into_inner(), 3);
    }
}
