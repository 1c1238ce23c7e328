//! Readiness of any descriptor.

use std::os::fd::RawFd;

use crate::errno::{Errno, Result};
use crate::event_loop::Loop;
use crate::handle::{Callback, Handle, Kind};
use crate::poller::{Ready, Watch};

/// Calls back in every poll phase in which a descriptor is ready (level-triggered).
///
/// An error or a hang-up counts as both readable and writable; the next system call reports it.
/// The handle does not own the descriptor: close the handle first, then the descriptor.
pub type Io = Handle<IoKind>;

pub struct IoKind {
    fd: RawFd,
    watch: Watch,
    callback: Callback<dyn FnMut(Ready)>,
}

impl Io {
    /// Makes a stopped watcher.
    pub fn new(event_loop: &Loop, fd: RawFd, callback: impl FnMut(Ready) + 'static) -> Self {
        let callback = Callback::<dyn FnMut(Ready)>::new(Box::new(callback));
        Self::register(event_loop, IoKind { fd, watch: Watch::default(), callback })
    }

    pub fn fd(&self) -> RawFd {
        self.kind().fd
    }

    /// Replaces the conditions watched for. A regular file cannot be watched (`EPERM`), nor can
    /// one descriptor be watched twice by a loop (`EEXIST`).
    pub fn start(&self, wanted: Ready) -> Result<()> {
        if self.is_closing() {
            return Err(Errno::EBADF);
        }
        self.kind().watch.want(&self.event_loop().0.poller, self.fd(), self.slot(), wanted)?;
        self.set_active(wanted != Ready::NONE);
        Ok(())
    }

    pub fn stop(&self) {
        // Wanting less fails only on a closing handle, which is stopped already.
        let _ = self.start(Ready::NONE);
    }

    /// Stops, and tells the kernel at once, so that the descriptor may be closed before the handle.
    pub fn withdraw(&self) {
        IoKind::halt(self);
        self.set_active(false);
    }
}

impl Kind for IoKind {
    fn dispatch(io: &Io, ready: Ready) {
        let ready = io.kind().watch.filter(&io.event_loop().0.poller, io.fd(), io.slot(), ready);
        if ready != Ready::NONE {
            io.kind().callback.with(|callback| callback(ready));
        }
    }

    fn halt(io: &Io) {
        io.kind().watch.remove(&io.event_loop().0.poller, io.fd());
    }

    fn release(io: &Io) {
        io.kind().callback.clear();
    }
}
