//! Waiting: epoll, eventfd and futex.

use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::ptr;
use std::sync::atomic::AtomicU32;

use super::{check, own};
use crate::errno::Result;
use crate::poller::Ready;

#[repr(transparent)]
pub struct Event(libc::epoll_event);

impl Event {
    pub fn token(&self) -> u32 {
        self.0.u64 as u32
    }

    /// An error or a hang-up is both readable and writable.
    pub fn ready(&self) -> Ready {
        let has = |flag| self.0.events as i32 & (flag | libc::EPOLLERR | libc::EPOLLHUP) != 0;
        Ready::new(has(libc::EPOLLIN), has(libc::EPOLLOUT))
    }
}

/// A level-triggered set of descriptors.
pub struct Selector(OwnedFd);

impl Selector {
    pub fn new() -> Result<Self> {
        // SAFETY: the call takes no pointer and returns a new descriptor.
        unsafe { own(libc::epoll_create1(libc::EPOLL_CLOEXEC)) }.map(Self)
    }

    pub fn add(&self, fd: RawFd, token: u32, wanted: Ready) -> Result<()> {
        self.control(libc::EPOLL_CTL_ADD, fd, token, flags(wanted))
    }

    /// Edge-triggered, so that a [`Bell`] never has to be read.
    pub fn add_bell(&self, fd: RawFd, token: u32) -> Result<()> {
        self.control(libc::EPOLL_CTL_ADD, fd, token, libc::EPOLLIN | libc::EPOLLET)
    }

    pub fn modify(&self, fd: RawFd, token: u32, wanted: Ready) -> Result<()> {
        self.control(libc::EPOLL_CTL_MOD, fd, token, flags(wanted))
    }

    pub fn remove(&self, fd: RawFd) -> Result<()> {
        self.control(libc::EPOLL_CTL_DEL, fd, 0, 0)
    }

    /// Replaces `events` with as many as its capacity holds. A signal ends the wait with none.
    pub fn wait(&self, events: &mut Vec<Event>, timeout: Option<u64>) {
        let timeout = timeout.map_or(-1, |millis| millis.min(i32::MAX as u64) as i32);
        let (first, capacity) = (events.as_mut_ptr().cast(), events.capacity() as i32);
        // SAFETY: `Event` is an `epoll_event`, and the kernel fills in as many as it reports, which
        // is at most `capacity`.
        unsafe {
            let count = libc::epoll_wait(self.0.as_raw_fd(), first, capacity, timeout);
            events.set_len(count.max(0) as usize);
        }
    }

    fn control(&self, operation: i32, fd: RawFd, token: u32, flags: i32) -> Result<()> {
        let mut event = libc::epoll_event { events: flags as u32, u64: token.into() };
        // SAFETY: `event` is valid for the call.
        check(unsafe { libc::epoll_ctl(self.0.as_raw_fd(), operation, fd, &mut event) }).map(drop)
    }
}

fn flags(wanted: Ready) -> i32 {
    let read = if wanted.is_readable() { libc::EPOLLIN } else { 0 };
    let write = if wanted.is_writable() { libc::EPOLLOUT } else { 0 };
    read | write
}

/// Ends a [`Selector`]'s wait from another thread.
pub struct Bell(OwnedFd);

impl Bell {
    pub fn new() -> Result<Self> {
        // SAFETY: the call takes no pointer and returns a new descriptor.
        unsafe { own(libc::eventfd(0, libc::EFD_CLOEXEC | libc::EFD_NONBLOCK)) }.map(Self)
    }

    pub fn ring(&self) {
        // SAFETY: the call takes no pointer. It fails only after 2^64 rings.
        unsafe { libc::eventfd_write(self.0.as_raw_fd(), 1) };
    }
}

impl AsRawFd for Bell {
    fn as_raw_fd(&self) -> RawFd {
        self.0.as_raw_fd()
    }
}

/// Sleeps for up to `timeout` milliseconds if `word` holds `expected`. It may return early.
pub fn futex_wait(word: &AtomicU32, expected: u32, timeout: Option<u64>) {
    let timeout = timeout.map(|millis| libc::timespec {
        tv_sec: (millis / 1000) as _,
        tv_nsec: (millis % 1000 * 1_000_000) as _,
    });
    let timeout = timeout.as_ref().map_or(ptr::null(), ptr::from_ref);
    let operation = libc::FUTEX_WAIT | libc::FUTEX_PRIVATE_FLAG;
    // SAFETY: `word` is valid for the call, and `timeout` is valid or null.
    unsafe { libc::syscall(libc::SYS_futex, word.as_ptr(), operation, expected, timeout) };
}

pub fn futex_wake(word: &AtomicU32) {
    let operation = libc::FUTEX_WAKE | libc::FUTEX_PRIVATE_FLAG;
    // SAFETY: `word` is valid for the call.
    unsafe { libc::syscall(libc::SYS_futex, word.as_ptr(), operation, 1) };
}
