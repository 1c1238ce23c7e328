//! Waiting: epoll, eventfd and futex.

use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::sync::atomic::AtomicU32;

use rustix::buffer::spare_capacity;
use rustix::event::epoll::{self, CreateFlags, EventData, EventFlags};
use rustix::event::{EventfdFlags, eventfd};
use rustix::thread::futex;

use super::{borrow, from_millis};
use crate::errno::Result;
use crate::poller::Ready;

pub use epoll::Event;

/// The token, and what it is ready for. An error or a hang-up is ready for anything.
pub fn meaning_of(&Event { flags, data, .. }: &Event) -> (u32, Ready) {
    let has = |flag| flags.intersects(flag | EventFlags::ERR | EventFlags::HUP);
    // sysfs tells of a change with both flags.
    let has_failed = flags.contains(EventFlags::ERR) && !flags.contains(EventFlags::PRI);
    let ready = Ready::new(has(EventFlags::IN), has(EventFlags::OUT))
        | Ready::DISCONNECTED.when(has(EventFlags::RDHUP))
        | Ready::URGENT.when(has(EventFlags::PRI))
        | Ready::FAILED.when(has_failed);
    (data.u64() as u32, ready)
}

/// A level-triggered set of descriptors.
pub struct Selector(OwnedFd);

impl Selector {
    pub fn new() -> Result<Self> {
        Ok(Self(epoll::create(CreateFlags::CLOEXEC)?))
    }

    pub fn add(&self, fd: RawFd, token: u32, wanted: Ready) -> Result<()> {
        Ok(epoll::add(&self.0, borrow(fd), data(token), flags(wanted))?)
    }

    /// Edge-triggered, so that a [`Bell`] never has to be read.
    pub fn add_bell(&self, fd: RawFd, token: u32) -> Result<()> {
        Ok(epoll::add(&self.0, borrow(fd), data(token), EventFlags::IN | EventFlags::ET)?)
    }

    pub fn modify(&self, fd: RawFd, token: u32, wanted: Ready) -> Result<()> {
        Ok(epoll::modify(&self.0, borrow(fd), data(token), flags(wanted))?)
    }

    pub fn remove(&self, fd: RawFd) -> Result<()> {
        Ok(epoll::delete(&self.0, borrow(fd))?)
    }

    /// Replaces `events` with as many as it has room for. A signal ends the wait with none.
    pub fn wait(&self, events: &mut Vec<Event>, timeout: Option<u64>) {
        let timeout = timeout.map(|millis| from_millis(millis.min(i32::MAX as u64)));
        events.clear();
        _ = epoll::wait(&self.0, spare_capacity(events), timeout.as_ref());
    }
}

fn data(token: u32) -> EventData {
    EventData::new_u64(token.into())
}

fn flags(wanted: Ready) -> EventFlags {
    let mut flags = EventFlags::empty();
    flags.set(EventFlags::IN, wanted.is_readable());
    flags.set(EventFlags::OUT, wanted.is_writable());
    flags.set(EventFlags::RDHUP, wanted.contains(Ready::DISCONNECTED));
    flags.set(EventFlags::PRI, wanted.contains(Ready::URGENT));
    flags
}

/// Ends a [`Selector`]'s wait from another thread.
pub struct Bell(OwnedFd);

impl Bell {
    pub fn new() -> Result<Self> {
        Ok(Self(eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?))
    }

    pub fn ring(&self) {
        // It fails only after 2^64 rings.
        _ = rustix::io::write(&self.0, &1_u64.to_ne_bytes());
    }
}

impl AsRawFd for Bell {
    fn as_raw_fd(&self) -> RawFd {
        self.0.as_raw_fd()
    }
}

/// Sleeps for up to `timeout` milliseconds if `word` holds `expected`. It may return early.
pub fn futex_wait(word: &AtomicU32, expected: u32, timeout: Option<u64>) {
    _ = futex::wait(word, futex::Flags::PRIVATE, expected, timeout.map(from_millis).as_ref());
}

/// Safe in a signal handler.
pub fn futex_wake(word: &AtomicU32) {
    _ = futex::wake(word, futex::Flags::PRIVATE, 1);
}
