//! `uv_poll_t`: the readiness of an addon's own descriptor.

use std::cell::Cell;

use evloop::{Errno, Io, Ready};

use super::handles::{Handle, Inner};
use super::loops::Owner;
use super::status;
use crate::abi::Out;

pub type PollCallback = extern "C" fn(&'static Handle, status: i32, events: i32);

/// The bits of `uv_poll_event`.
const EVENTS: [(i32, Ready); 4] =
    [(1, Ready::READABLE), (2, Ready::WRITABLE), (4, Ready::DISCONNECTED), (8, Ready::URGENT)];

fn on_ready(handle: &'static Handle, ready: Ready) {
    let Some(Inner::Poll(io, callback)) = handle.inner() else { return };
    let Some(callback) = callback.get() else { return };
    let (status, events) = if ready.contains(Ready::FAILED) {
        io.withdraw();
        (Errno::EBADF.code(), 0)
    } else {
        (0, EVENTS.iter().filter(|(_, it)| ready.contains(*it)).map(|(bit, _)| bit).sum())
    };
    handle.owner().call_back(|| callback(handle, status, events));
}

#[unsafe(no_mangle)]
extern "C" fn uv_poll_init(owner: Owner, handle: &'static Handle, fd: i32) -> i32 {
    const UV_POLL: u32 = 8;
    if fd < 0 {
        return Errno::EBADF.code();
    }
    let io = Io::new(&owner.event_loop(), fd, move |ready| on_ready(handle, ready));
    // A descriptor that cannot be watched is refused now.
    let trial =
        io.start(Ready::READABLE).and_then(|()| evloop::sys::descriptor::set_nonblocking(fd));
    io.withdraw();
    if let Err(errno) = trial {
        io.close();
        return errno.code();
    }
    handle.init(owner, UV_POLL, None, Inner::Poll(io, Cell::new(None)))
}

#[unsafe(no_mangle)]
extern "C" fn uv_poll_init_socket(owner: Owner, handle: &'static Handle, socket: i32) -> i32 {
    uv_poll_init(owner, handle, socket)
}

#[unsafe(no_mangle)]
extern "C" fn uv_poll_start(handle: &Handle, events: i32, callback: Option<PollCallback>) -> i32 {
    let Some(Inner::Poll(io, slot)) = handle.inner() else { return Errno::EINVAL.code() };
    if events == 0 {
        // The addon may close the descriptor next.
        io.withdraw();
        return 0;
    }
    slot.set(callback);
    let wanted =
        EVENTS.iter().fold(Ready::FAILED, |all, (bit, it)| all | it.when(events & bit != 0));
    status(io.start(wanted))
}

#[unsafe(no_mangle)]
extern "C" fn uv_poll_stop(handle: &Handle) -> i32 {
    uv_poll_start(handle, 0, None)
}

#[unsafe(no_mangle)]
extern "C" fn uv_fileno(handle: &Handle, fd: Out<i32>) -> i32 {
    status(match handle.inner() {
        Some(Inner::Poll(io, _)) if io.is_closing() => Err(Errno::EBADF),
        Some(Inner::Poll(io, _)) => fd.set(io.fd()).or(Err(Errno::EINVAL)),
        _ => Err(Errno::EINVAL),
    })
}
