//! System calls, one file a subject.
//!
//! They go through `rustix` where it has the call. `libc` is left for what only the C library
//! offers, for signals, and for a child that still shares this process's memory.

mod control_group;
pub(crate) mod datagrams;
pub mod descriptor;
pub mod executable;
pub mod foreground;
pub mod fs;
pub mod identity;
pub mod machine;
pub mod memory;
pub mod names;
pub mod net;
pub(crate) mod poll;
pub mod privilege;
pub mod process;
pub mod readiness;
pub mod signal;
pub mod stream;
pub mod terminal;
pub mod udp;
pub mod usage;

use std::os::fd::{BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::time::Duration;

use rustix::time::{ClockId, Timespec, clock_gettime};

use crate::errno::{Errno, Result};

/// Turns a system call's -1 into the error it stands for.
fn check<T: PartialEq + From<i8>>(result: T) -> Result<T> {
    if result == T::from(-1) { Err(Errno::last()) } else { Ok(result) }
}

/// Like [`check`], repeating a call that a signal interrupted.
fn retry<T: PartialEq + From<i8>>(mut call: impl FnMut() -> T) -> Result<T> {
    loop {
        match check(call()) {
            Err(Errno::EINTR) => {}
            result => return result,
        }
    }
}

/// Like [`check`], for a call that returns a new descriptor.
///
/// # Safety
/// `result` is -1 or a descriptor that nothing else owns.
unsafe fn own(result: i32) -> Result<OwnedFd> {
    // SAFETY: the caller's promise.
    check(result).map(|fd| unsafe { OwnedFd::from_raw_fd(fd) })
}

/// The time since an arbitrary moment, on a clock that never goes back.
pub fn monotonic_time() -> Duration {
    let time = clock_gettime(ClockId::Monotonic);
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// A descriptor that is known by its number, as programs know theirs, for the length of one call.
/// The kernel answers `EBADF` if it is not open.
fn borrow<'call>(fd: RawFd) -> BorrowedFd<'call> {
    // SAFETY: it is not -1, and no call here depends on which file a number stands for.
    unsafe { BorrowedFd::borrow_raw(if fd < 0 { RawFd::MAX } else { fd }) }
}

fn from_millis(millis: u64) -> Timespec {
    Timespec { tv_sec: (millis / 1000) as _, tv_nsec: (millis % 1000 * 1_000_000) as _ }
}
