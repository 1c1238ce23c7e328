//! System calls, one file a subject. Nothing outside this folder knows the platform.

mod control_group;
pub(crate) mod datagrams;
pub mod descriptor;
pub mod foreground;
pub mod fs;
pub mod identity;
pub mod machine;
pub mod names;
pub mod net;
pub(crate) mod poll;
pub mod privilege;
pub mod process;
pub mod readiness;
pub mod sampler;
pub mod signal;
pub mod stream;
pub mod terminal;
pub mod udp;
pub mod usage;

use std::os::fd::{FromRawFd, OwnedFd};
use std::time::Duration;

use crate::errno::{Errno, Result};

/// Turns a system call's -1 into the error it stands for.
pub fn check<T: PartialEq + From<i8>>(result: T) -> Result<T> {
    if result == T::from(-1) { Err(Errno::last()) } else { Ok(result) }
}

/// Like [`check`], repeating a call that a signal interrupted.
pub fn retry<T: PartialEq + From<i8>>(mut call: impl FnMut() -> T) -> Result<T> {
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
pub unsafe fn own(result: i32) -> Result<OwnedFd> {
    // SAFETY: the caller's promise.
    check(result).map(|fd| unsafe { OwnedFd::from_raw_fd(fd) })
}

/// The time since an arbitrary moment, on a clock that never goes back.
pub fn monotonic_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is valid for writing, and the clock always exists.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
