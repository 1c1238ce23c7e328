//! Asks about one descriptor, between the loop's own polls.

use std::os::fd::RawFd;

/// Whether a read would return at once: with bytes, the end or an error.
pub fn has_input(fd: RawFd) -> bool {
    let mut request = libc::pollfd { fd, events: libc::POLLIN, revents: 0 };
    // SAFETY: `request` is valid for the call.
    unsafe { libc::poll(&mut request, 1, 0) > 0 }
}
