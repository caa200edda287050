//! Clocks that follow the steering file, and sleeps that only move them on.

use core::cell::Cell;
use core::ffi::{c_int, c_long, c_uint, c_void};
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::shared::steering::{EPOCH, PASSED, SECOND, SPENT};
use crate::shared::sys::{errno, thread_id};
use crate::steering::{SteeringWords, scrambled, words};
use crate::{forward, real};

/// `timespec` and `timeval` alike: seconds, then the fraction.
type Time = [i64; 2];
/// A program may pass the same place for the length of a sleep and for what is left of it.
type SleepTime = Cell<Time>;

/// The start of a `timeb`.
#[repr(C)]
struct Milliseconds(i64, u16);

const MICROSECOND: u64 = 1_000;
const MILLISECOND: u64 = 1_000_000;
const REALTIME: c_int = 0;
const MONOTONIC: c_int = 1;
const PROCESS_CPU: c_int = 2;
const THREAD_CPU: c_int = 3;
const TIMED_OUT: c_int = 110;
/// The time of day is later than this, and the time since the machine started is shorter.
const LONGEST_UPTIME: u64 = 1_000_000_000 * SECOND;

/// The steered processor time. Only readings of the clock add to it, since sleeps and waits use none.
static BUSY: AtomicU64 = AtomicU64::new(0);

fn nanoseconds([seconds, fraction]: Time, unit: u64) -> u64 {
    (seconds.max(0) as u64).saturating_mul(SECOND).saturating_add((fraction.max(0) as u64).saturating_mul(unit))
}

fn split(nanoseconds: u64, unit: u64) -> Time {
    [(nanoseconds / SECOND) as i64, (nanoseconds % SECOND / unit) as i64]
}

fn peek(words: &SteeringWords, clock: c_int) -> u64 {
    let elapsed = words[PASSED].load(Relaxed).wrapping_add(words[SPENT].load(Relaxed));
    match clock {
        // The time of day, its coarse form, its alarm, and atomic time.
        REALTIME | 5 | 8 | 11 => words[EPOCH].load(Relaxed).wrapping_add(elapsed),
        PROCESS_CPU | THREAD_CPU => scrambled(words, u64::MAX) % (2 * MILLISECOND) + BUSY.load(Relaxed),
        _ => (words[EPOCH].load(Relaxed) % (1_000_000 * SECOND)).wrapping_add(elapsed),
    }
}

/// Each reading moves the clock on, by an uneven amount so that its low digits vary as a real clock's do.
fn read(words: &SteeringWords, clock: c_int) -> u64 {
    let tick = MILLISECOND / 2 + scrambled(words, !words[SPENT].load(Relaxed)) % MILLISECOND;
    words[SPENT].fetch_add(tick, Relaxed);
    // Processor time grows slowly at first, as it really does. It grows at full speed only in a busy wait.
    BUSY.fetch_add(if BUSY.load(Relaxed) < MILLISECOND { tick / 32 } else { tick }, Relaxed);
    peek(words, clock)
}

fn spend(words: &SteeringWords, length: u64) {
    words[SPENT].fetch_add(length.min(1_000_000 * SECOND), Relaxed);
}

fn real_now(clock: c_int) -> u64 {
    let mut now = [0; 2];
    // SAFETY: `Time` has the layout of the `timespec` that it fills in.
    unsafe { real!(clock_gettime(clock => c_int, &mut now => &mut Time) -> c_int) };
    nanoseconds(now, 1)
}

/// Only the main thread's sleeps are free: a helper thread that sleeps in a loop must not make the clock race.
fn pause(words: &SteeringWords, length: u64) {
    let until = peek(words, MONOTONIC).saturating_add(length);
    // SAFETY: it takes no arguments.
    if thread_id() != unsafe { real!(getpid() -> c_int) } {
        let give_up = real_now(MONOTONIC).saturating_add(length);
        while peek(words, MONOTONIC) < until && real_now(MONOTONIC) < give_up {
            // SAFETY: it takes only a number.
            unsafe { real!(usleep(1000 => c_uint) -> c_int) };
        }
    }
    spend(words, until.saturating_sub(peek(words, MONOTONIC)));
}

#[unsafe(no_mangle)]
extern "C" fn clock_gettime(clock: c_int, now: Option<&mut Time>) -> c_int {
    match (words(), now) {
        (Some(words), Some(now)) => *now = split(read(words, clock), 1),
        (_, now) => return forward!(clock_gettime(clock, now) -> c_int),
    }
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn gettimeofday(now: Option<&mut Time>, zone: *mut c_void) -> c_int {
    match (words(), now) {
        (Some(words), Some(now)) => *now = split(read(words, REALTIME), MICROSECOND),
        (_, now) => return forward!(gettimeofday(now, zone) -> c_int),
    }
    0
}

#[unsafe(no_mangle)]
extern "C" fn timespec_get(now: Option<&mut Time>, base: c_int) -> c_int {
    clock_gettime(REALTIME, now);
    base
}

#[unsafe(no_mangle)]
extern "C" fn time(copy: Option<&mut i64>) -> i64 {
    let mut now = [0; 2];
    clock_gettime(REALTIME, Some(&mut now));
    if let Some(copy) = copy {
        *copy = now[0];
    }
    now[0]
}

#[unsafe(no_mangle)]
extern "C" fn ftime(now: &mut Milliseconds) -> c_int {
    let mut exact = [0; 2];
    clock_gettime(REALTIME, Some(&mut exact));
    *now = Milliseconds(exact[0], (exact[1] as u64 / MILLISECOND) as u16);
    0
}

/// The processor times that it fills in stay real. What it returns is the time since the machine started.
#[unsafe(no_mangle)]
unsafe extern "C" fn times(used: usize) -> c_long {
    const TICK: u64 = 10 * MILLISECOND;
    let ticks = forward!(times(used) -> c_long);
    words().map_or(ticks, |words| (read(words, MONOTONIC) / TICK) as c_long)
}

#[unsafe(no_mangle)]
extern "C" fn clock() -> c_long {
    let mut used = [0; 2];
    clock_gettime(PROCESS_CPU, Some(&mut used));
    (nanoseconds(used, 1) / MICROSECOND) as c_long
}

#[unsafe(no_mangle)]
extern "C" fn clock_nanosleep(clock: c_int, absolute: c_int, length: &SleepTime, left: Option<&SleepTime>) -> c_int {
    let Some(words) = words() else { return forward!(clock_nanosleep(clock, absolute, length, left) -> c_int) };
    let from = if absolute == 0 { 0 } else { peek(words, clock) };
    pause(words, nanoseconds(length.get(), 1).saturating_sub(from));
    0
}

#[unsafe(no_mangle)]
extern "C" fn nanosleep(length: &SleepTime, left: Option<&SleepTime>) -> c_int {
    words().map_or_else(|| forward!(nanosleep(length, left) -> c_int), |_| clock_nanosleep(MONOTONIC, 0, length, left))
}

#[unsafe(no_mangle)]
extern "C" fn thrd_sleep(length: &SleepTime, left: Option<&SleepTime>) -> c_int {
    nanosleep(length, left)
}

#[unsafe(no_mangle)]
extern "C" fn usleep(microseconds: c_uint) -> c_int {
    nanosleep(&split(u64::from(microseconds) * MICROSECOND, 1).into(), None)
}

#[unsafe(no_mangle)]
extern "C" fn sleep(seconds: c_uint) -> c_uint {
    let left = SleepTime::default();
    nanosleep(&[seconds.into(), 0].into(), Some(&left));
    left.get()[0] as c_uint
}

/// With nothing to watch, this is how older Pythons sleep.
#[unsafe(no_mangle)]
unsafe extern "C" fn select(
    count: c_int,
    reads: usize,
    writes: usize,
    errors: usize,
    timeout: Option<&mut Time>,
) -> c_int {
    let length = timeout.as_ref().map(|timeout| nanoseconds(**timeout, MICROSECOND));
    if let (Some(words), Some(length), 0) = (words(), length, count) {
        pause(words, length);
        return 0;
    }
    waited(forward!(select(count, reads, writes, errors, timeout) -> c_int), length.unwrap_or(0))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn poll(watched: usize, count: usize, milliseconds: c_int) -> c_int {
    waited(forward!(poll(watched, count, milliseconds) -> c_int), milliseconds.max(0) as u64 * MILLISECOND)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn epoll_wait(set: c_int, events: usize, count: c_int, milliseconds: c_int) -> c_int {
    waited(forward!(epoll_wait(set, events, count, milliseconds) -> c_int), milliseconds.max(0) as u64 * MILLISECOND)
}

/// A wait that ran out took real time, which the steered clock must show too.
fn waited(ready: c_int, length: u64) -> c_int {
    if let (Some(words), 0) = (words(), ready) {
        spend(words, length);
    }
    ready
}

/// The kernel keeps real time, so a deadline on the steered clock is moved to the real one.
fn wait_until(deadline: &Time, wait: impl FnOnce(&Time) -> c_int) -> c_int {
    let Some(words) = words() else { return wait(deadline) };
    let deadline = nanoseconds(*deadline, 1);
    let clock = if deadline > LONGEST_UPTIME { REALTIME } else { MONOTONIC };
    let result = wait(&split(real_now(clock).saturating_add(deadline.saturating_sub(peek(words, clock))), 1));
    if result == TIMED_OUT || result == -1 && errno() == TIMED_OUT {
        spend(words, deadline.saturating_sub(peek(words, clock)));
    }
    result
}

macro_rules! timed_waits {
    ($($name:ident($($argument:ident),*);)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: usize,)* deadline: &Time) -> c_int {
            // SAFETY: the arguments are the program's own, except that the deadline is another valid time.
            wait_until(deadline, |moved| unsafe { real!($name($($argument => usize,)* moved => &Time) -> c_int) })
        }
    )*};
}

timed_waits! {
    sem_timedwait(semaphore);
    sem_clockwait(semaphore, clock);
    pthread_cond_timedwait(condition, mutex);
    pthread_cond_clockwait(condition, mutex, clock);
}
