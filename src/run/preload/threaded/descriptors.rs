//! Gives each fork its own copies of the pipes and event queues by which a runtime's threads talk.
//!
//! Left shared, they would carry one run's wake-ups, or a student's messages, into another run.

use core::ffi::{c_int, c_ulong};

use super::procfs;
use crate::shared::sys::{checked, close, ioctl, pipe, write};
use crate::shared::warm::SOCKET;

const MOST: usize = 32;
const F_GETFL: c_int = 3;
const F_SETFL: c_int = 4;
const O_WRONLY: c_int = 1;
const O_CLOEXEC: c_int = 0o2_000_000;
const FIONREAD: c_ulong = 0x541b;

#[repr(C, packed)]
#[derive(Clone, Copy)]
struct EpollEvent(u32, u64);

unsafe extern "C" {
    safe fn epoll_create1(flags: c_int) -> c_int;
    fn epoll_ctl(queue: c_int, operation: c_int, watched: c_int, event: &EpollEvent) -> c_int;
    safe fn eventfd(count: u32, flags: c_int) -> c_int;
    fn dup3(from: c_int, to: c_int, flags: c_int) -> c_int;
    fn fcntl(descriptor: c_int, command: c_int, ...) -> c_int;
}

#[derive(Clone, Copy)]
enum Channel {
    Queue(c_int),
    Counter(c_int),
    Pipe { ends: [c_int; 2], bytes: c_int },
    Watch { queue: c_int, watched: c_int, event: EpollEvent },
}

/// What the runtime holds, noted once so that each fork can make it again.
pub struct Channels([Option<Channel>; MOST]);

impl Channels {
    /// `None` when the runtime holds something that cannot be made again.
    pub fn of_this_process() -> Option<Self> {
        let mut channels = Self([None; MOST]);
        let open = || procfs::numbers_in(c"/proc/self/fd").filter(|descriptor| *descriptor > SOCKET);
        for descriptor in open() {
            let target = procfs::target(descriptor);
            if target.starts_with(b"anon_inode:[eventpoll]") {
                channels.add(Channel::Queue(descriptor))?;
            } else if target.starts_with(b"anon_inode:[eventfd]") {
                channels.add(Channel::Counter(descriptor))?;
            } else if target.starts_with(b"pipe:") && flags(descriptor) & O_WRONLY == 0 {
                let other_end = open().find(|other| *other != descriptor && procfs::target(*other) == target)?;
                let mut bytes = 0;
                // SAFETY: this request writes one number.
                unsafe { ioctl(descriptor, FIONREAD, &raw mut bytes) };
                channels.add(Channel::Pipe { ends: [descriptor, other_end], bytes })?;
            } else if target.starts_with(b"anon_inode:") || target.starts_with(b"socket:") {
                return None;
            }
        }
        for queue in open() {
            let mut text = [0; 2048];
            let text = core::str::from_utf8(procfs::read(c"/proc/self/fdinfo/%d", queue, &mut text)).ok()?;
            // "tfd: 7 events: 19 data: 7 ..."
            for line in text.lines().filter(|line| line.starts_with("tfd:")) {
                let mut values = line.split_ascii_whitespace().skip(1).step_by(2);
                let mut next = |radix| u64::from_str_radix(values.next()?, radix).ok();
                let (watched, event) = (next(10)? as c_int, EpollEvent(next(16)? as u32, next(16)?));
                channels.add(Channel::Watch { queue, watched, event })?;
            }
        }
        Some(channels)
    }

    fn add(&mut self, channel: Channel) -> Option<()> {
        self.0.iter_mut().find(|place| place.is_none()).map(|place| *place = Some(channel))
    }

    /// # Safety
    /// Call it in a new fork, before any other thread can use these descriptors.
    pub unsafe fn renew(&self) -> Result<(), c_int> {
        const ADD: c_int = 1;
        // SAFETY: each descriptor is replaced by a new one of its kind, and `write` is given the one byte it takes.
        self.0.iter().flatten().try_for_each(|channel| unsafe {
            match *channel {
                Channel::Queue(queue) => replace(queue, epoll_create1(0)),
                // The counter starts at 1, since a needless wake-up is harmless and a lost one is not.
                Channel::Counter(counter) => replace(counter, eventfd(1, 0)),
                Channel::Pipe { ends, bytes } => {
                    let mut new = [-1; 2];
                    pipe(&mut new);
                    // Such a pipe serves as a lock, so only the number of bytes in it matters.
                    (0..bytes).for_each(|_| _ = write(new[1], &0, 1));
                    replace(ends[0], new[0]).and(replace(ends[1], new[1]))
                }
                Channel::Watch { queue, watched, event } => checked(epoll_ctl(queue, ADD, watched, &event)).map(drop),
            }
        })
    }
}

fn flags(descriptor: c_int) -> c_int {
    // SAFETY: this command takes no argument.
    unsafe { fcntl(descriptor, F_GETFL) }
}

/// # Safety
/// Nothing may be using `old`, and nothing else may own `new`, which is closed.
unsafe fn replace(old: c_int, new: c_int) -> Result<(), c_int> {
    checked(new)?;
    // SAFETY: the caller's promise, and this command takes one number.
    unsafe {
        fcntl(new, F_SETFL, flags(old));
        checked(dup3(new, old, O_CLOEXEC))?;
        checked(close(new)).map(drop)
    }
}
