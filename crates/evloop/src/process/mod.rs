//! Child processes.

mod blocking;

use std::cell::{Cell, RefCell};
use std::os::fd::{AsRawFd, OwnedFd, RawFd};

pub use blocking::{Limits, Outcome, run_to_end};

use crate::errno::{Errno, Result};
use crate::event_loop::Loop;
use crate::handle::{Handle, Kind};
use crate::poller::{Ready, Watch};
use crate::sys::process::{self, Child, Command, Exit};

/// What one descriptor of a child is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stdio {
    /// `/dev/null` for a standard descriptor, nothing for a higher one.
    Ignore,
    /// One end of a new pair of sockets.
    Pipe,
    /// A descriptor of this process.
    Share(RawFd),
}

/// The descriptors of a child that is yet to be started.
pub struct Wiring {
    sources: Vec<Option<RawFd>>,
    _child_ends: Vec<OwnedFd>,
}

impl Wiring {
    /// Also returns this process's end of each pipe, by the child's descriptor number.
    pub fn new(slots: &[Stdio]) -> Result<(Self, Vec<Option<OwnedFd>>)> {
        let (mut sources, mut child_ends, mut own_ends) = (Vec::new(), Vec::new(), Vec::new());
        for slot in slots {
            let (source, own_end) = match *slot {
                Stdio::Ignore => (None, None),
                Stdio::Share(fd) if fd < 0 => return Err(Errno::EBADF),
                Stdio::Share(fd) => (Some(fd), None),
                Stdio::Pipe => {
                    let (own_end, child_end) = process::socket_pair()?;
                    let source = child_end.as_raw_fd();
                    child_ends.push(child_end);
                    (Some(source), Some(own_end))
                }
            };
            sources.push(source);
            own_ends.push(own_end);
        }
        Ok((Self { sources, _child_ends: child_ends }, own_ends))
    }
}

/// A running child. The handle closes itself when the child ends, and calls back at the end of
/// the poll, so that what the child wrote last is read first. A child whose handle is closed earlier
/// runs on, and is reaped without a callback.
pub type Process = Handle<ProcessKind>;

type OnExit = Box<dyn FnOnce(Exit)>;

pub struct ProcessKind {
    pid: i32,
    child: RefCell<Option<Child>>,
    watch: Watch,
    on_exit: Cell<Option<OnExit>>,
}

impl Process {
    pub fn spawn(
        event_loop: &Loop,
        command: &Command,
        wiring: Wiring,
        on_exit: impl FnOnce(Exit) + 'static,
    ) -> Result<Self> {
        let child = process::spawn(command, &wiring.sources)?;
        // First, so that the loop can have one of these descriptors if it has run out.
        drop(wiring);
        let fd = child.watch.as_raw_fd();
        let kind = ProcessKind {
            pid: child.pid,
            child: RefCell::new(Some(child)),
            watch: Watch::default(),
            on_exit: Cell::new(Some(Box::new(on_exit))),
        };
        let handle = Self::register(event_loop, kind);
        let poller = &event_loop.0.poller;
        if let Err(errno) = handle.kind().watch.want(poller, fd, handle.slot(), Ready::READABLE) {
            let _ = handle.kill(libc::SIGKILL);
            handle.close();
            return Err(errno);
        }
        handle.set_active(true);
        Ok(handle)
    }

    pub fn pid(&self) -> i32 {
        self.kind().pid
    }

    /// `ESRCH` once the child has been reaped.
    pub fn kill(&self, signal: i32) -> Result<()> {
        self.kind().child.borrow().as_ref().ok_or(Errno::ESRCH)?.kill(signal)
    }

    fn take_child(&self) -> Option<Child> {
        let child = self.kind().child.take()?;
        self.kind().watch.remove(&self.event_loop().0.poller, child.watch.as_raw_fd());
        Some(child)
    }
}

impl Kind for ProcessKind {
    fn dispatch(process: &Process, _: Ready) {
        let this = process.kind();
        let Some(exit) = this.child.borrow().as_ref().and_then(Child::try_reap) else { return };
        process.take_child();
        if let Some(on_exit) = this.on_exit.take() {
            process.close();
            process.event_loop().defer_to_poll(move || on_exit(exit));
        }
    }

    fn halt(process: &Process) {
        if let Some(child) = process.take_child() {
            child.abandon();
        }
    }

    fn release(process: &Process) {
        process.kind().on_exit.take();
    }
}
