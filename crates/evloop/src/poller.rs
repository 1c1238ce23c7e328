//! Where a loop sleeps, and how descriptors and other threads wake it.

use std::cell::{Cell, OnceCell};
use std::ops::{BitAnd, BitOr};
use std::os::fd::{AsRawFd, RawFd};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, OnceLock};

use crate::errno::Result;
use crate::spin::Spinner;
use crate::sys::poll::{Bell, Event, Selector, futex_wait, futex_wake};

/// The most events that one poll phase handles.
const EVENTS_PER_TURN: usize = 1024;
/// No handle has this slot, so the bell's events go nowhere.
const BELL_TOKEN: u32 = u32::MAX;

/// A set of conditions of a descriptor: those wanted, or those that hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ready(u8);

impl Ready {
    pub const NONE: Self = Self(0);
    pub const READABLE: Self = Self(1);
    pub const WRITABLE: Self = Self(2);
    pub const BOTH: Self = Self(3);
    /// The peer will send no more.
    pub const DISCONNECTED: Self = Self(4);
    /// Out-of-band data, or a change to a file of sysfs.
    pub const URGENT: Self = Self(8);
    /// An error is pending.
    pub const FAILED: Self = Self(16);

    pub const fn new(readable: bool, writable: bool) -> Self {
        Self(readable as u8 | (writable as u8) << 1)
    }

    /// These conditions if `holds`, and else none.
    pub const fn when(self, holds: bool) -> Self {
        Self(self.0 * holds as u8)
    }

    pub fn is_readable(self) -> bool {
        self.contains(Self::READABLE)
    }

    pub fn is_writable(self) -> bool {
        self.contains(Self::WRITABLE)
    }

    pub fn contains(self, other: Self) -> bool {
        self & other == other
    }
}

impl BitOr for Ready {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Ready {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

const AWAKE: u32 = 0;
const RUNG: u32 = 1;
const ASLEEP_ON_FUTEX: u32 = 2;
const ASLEEP_ON_SELECTOR: u32 = 3;

/// Wakes a loop from any thread or signal handler. It makes a system call only if the loop sleeps.
#[derive(Default)]
pub(crate) struct Doorbell {
    state: AtomicU32,
    bell: OnceLock<Bell>,
}

impl Doorbell {
    pub fn ring(&self) {
        match (self.state.swap(RUNG, SeqCst), self.bell.get()) {
            (ASLEEP_ON_FUTEX, _) => futex_wake(&self.state),
            (ASLEEP_ON_SELECTOR, Some(bell)) => bell.ring(),
            _ => {}
        }
    }

    /// Whether it rang since the last call.
    pub fn take_ring(&self) -> bool {
        self.change(RUNG, AWAKE)
    }

    fn has_rung(&self) -> bool {
        self.state.load(SeqCst) == RUNG
    }

    fn change(&self, from: u32, to: u32) -> bool {
        self.state.load(SeqCst) == from
            && self.state.compare_exchange(from, to, SeqCst, SeqCst).is_ok()
    }
}

/// While no descriptor is watched the loop sleeps on a futex, so timers, signals and the thread
/// pool need no descriptor and still work when the process has run out of them.
#[derive(Default)]
pub(crate) struct Poller {
    selector: OnceCell<Selector>,
    watched: Cell<usize>,
    events: Cell<Vec<Event>>,
    doorbell: Arc<Doorbell>,
    expects_reply: Cell<bool>,
    spinner: Spinner,
}

impl Poller {
    pub fn doorbell(&self) -> &Arc<Doorbell> {
        &self.doorbell
    }

    pub fn expect_reply(&self) {
        self.expects_reply.set(true);
    }

    /// Waits up to `timeout` milliseconds. Give the result back to `recycle`.
    pub fn wait(&self, timeout: Option<u64>, before_sleep: impl FnOnce()) -> Vec<Event> {
        let mut events = self.events.take();
        let selector = self.selector.get().filter(|_| self.watched.get() > 0);
        if selector.is_some() {
            events.reserve(EVENTS_PER_TURN);
        }
        if timeout != Some(0) {
            let has_news = || {
                selector.inspect(|selector| selector.wait(&mut events, Some(0)));
                !events.is_empty() || self.doorbell.has_rung()
            };
            if self.expects_reply.take() && self.spinner.until(has_news) {
                return events;
            }
            before_sleep();
        }
        let asleep = if selector.is_some() { ASLEEP_ON_SELECTOR } else { ASLEEP_ON_FUTEX };
        let sleeps = timeout != Some(0) && self.doorbell.change(AWAKE, asleep);
        if let Some(selector) = selector {
            selector.wait(&mut events, if sleeps { timeout } else { Some(0) });
        } else if sleeps {
            futex_wait(&self.doorbell.state, asleep, timeout);
        }
        self.doorbell.change(asleep, AWAKE);
        events
    }

    pub fn recycle(&self, mut events: Vec<Event>) {
        events.clear();
        self.events.set(events);
    }

    fn selector(&self) -> Result<&Selector> {
        if let Some(selector) = self.selector.get() {
            return Ok(selector);
        }
        let (selector, bell) = (Selector::new()?, Bell::new()?);
        selector.add_bell(bell.as_raw_fd(), BELL_TOKEN)?;
        self.doorbell.bell.get_or_init(|| bell);
        Ok(self.selector.get_or_init(|| selector))
    }
}

/// One descriptor's registration with the poller.
///
/// The kernel hears of a lost interest only when an unwanted event arrives, so pausing and
/// resuming a quiet descriptor costs no system call.
#[derive(Default)]
pub(crate) struct Watch {
    wanted: Cell<Ready>,
    registered: Cell<Ready>,
}

impl Watch {
    pub fn want(&self, poller: &Poller, fd: RawFd, slot: u32, wanted: Ready) -> Result<()> {
        if !self.registered.get().contains(wanted) {
            self.register(poller, fd, slot, wanted)?;
        }
        self.wanted.set(wanted);
        Ok(())
    }

    /// The wanted part of an event.
    pub fn filter(&self, poller: &Poller, fd: RawFd, slot: u32, ready: Ready) -> Ready {
        let wanted = self.wanted.get();
        if !wanted.contains(ready & self.registered.get()) {
            // This fails only if the descriptor was closed behind our back.
            let _ = self.register(poller, fd, slot, wanted);
        }
        ready & wanted
    }

    /// Must precede closing `fd`: the kernel keeps a registration while any duplicate is open.
    pub fn remove(&self, poller: &Poller, fd: RawFd) {
        self.wanted.set(Ready::NONE);
        if self.registered.take() != Ready::NONE {
            poller.watched.set(poller.watched.get() - 1);
            let _ = poller.selector().and_then(|selector| selector.remove(fd));
        }
    }

    fn register(&self, poller: &Poller, fd: RawFd, slot: u32, wanted: Ready) -> Result<()> {
        if wanted == Ready::NONE {
            self.remove(poller, fd);
        } else if self.registered.get() == Ready::NONE {
            poller.selector()?.add(fd, slot, wanted)?;
            poller.watched.set(poller.watched.get() + 1);
        } else {
            poller.selector()?.modify(fd, slot, wanted)?;
        }
        self.registered.set(wanted);
        Ok(())
    }
}
