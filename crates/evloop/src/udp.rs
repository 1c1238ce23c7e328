//! UDP sockets.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::net::SocketAddr;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};

use crate::errno::{Errno, Result};
use crate::event_loop::Loop;
use crate::handle::{Callback, Handle, Kind};
use crate::poller::{Ready, Watch};
use crate::stream::Done;
use crate::sys::datagrams;

/// The most datagrams that a socket sends or receives in a turn, so that a flood starves nothing.
const MOST_PER_TURN: usize = 32;

thread_local! {
    /// Shared by all sockets of the thread, and taken out while its datagrams are delivered.
    static INBOX: Cell<Option<Box<[u8]>>> = const { Cell::new(None) };
}

/// Its bytes live in a buffer that the next datagram overwrites.
pub struct Datagram<'a> {
    pub bytes: &'a [u8],
    pub sender: SocketAddr,
}

/// A UDP socket. [`sys::udp`](crate::sys::udp) binds, connects and configures its descriptor.
///
/// Only a connected socket hears of ICMP errors, and it goes on receiving after them.
///
/// A datagram leaves the kernel only when the receiver is ready for it, so a socket that is closed
/// or handed on meanwhile takes nothing from the processes that share it.
pub type Udp = Handle<UdpKind>;

type Receiver = dyn FnMut(Result<Datagram<'_>>);

pub struct UdpKind {
    socket: RefCell<Option<OwnedFd>>,
    watch: Watch,
    is_receiving: Cell<bool>,
    receiver: Callback<Receiver>,
    queue: RefCell<VecDeque<Queued>>,
}

struct Queued {
    bytes: Box<[u8]>,
    to: Option<SocketAddr>,
    done: Option<Done>,
}

impl Udp {
    /// Takes a non-blocking socket.
    pub fn new(
        event_loop: &Loop,
        socket: OwnedFd,
        receiver: impl FnMut(Result<Datagram<'_>>) + 'static,
    ) -> Self {
        let kind = UdpKind {
            socket: RefCell::new(Some(socket)),
            watch: Watch::default(),
            is_receiving: Cell::new(false),
            receiver: Callback::<Receiver>::new(Box::new(receiver)),
            queue: RefCell::default(),
        };
        Self::register(event_loop, kind)
    }

    /// `EBADF` once the socket is closing.
    pub fn fd(&self) -> Result<RawFd> {
        self.kind().socket.borrow().as_ref().map(AsRawFd::as_raw_fd).ok_or(Errno::EBADF)
    }

    pub fn start_receiving(&self) -> Result<()> {
        self.kind().is_receiving.set(true);
        self.watch()
    }

    /// Sends at once, or queues a copy. `done` runs in the pending phase, in the order of sending.
    pub fn send(&self, bytes: &[u8], to: Option<SocketAddr>, done: Option<Done>) {
        if self.kind().queue.borrow().is_empty() {
            match self.try_send(bytes, to) {
                Err(Errno::EAGAIN) => {}
                result => return self.report(done, result),
            }
        }
        self.enqueue(bytes, to, done);
    }

    /// Like `send`, without the try at once.
    pub fn enqueue(&self, bytes: &[u8], to: Option<SocketAddr>, done: Option<Done>) {
        self.kind().queue.borrow_mut().push_back(Queued { bytes: bytes.into(), to, done });
        self.watch_queue();
    }

    /// The number of datagrams that wait to be sent, and their bytes.
    pub fn queued(&self) -> (usize, usize) {
        let queue = self.kind().queue.borrow();
        (queue.len(), queue.iter().map(|queued| queued.bytes.len()).sum())
    }

    fn try_send(&self, bytes: &[u8], to: Option<SocketAddr>) -> Result<()> {
        datagrams::send(self.fd()?, bytes, to)
    }

    fn report(&self, done: Option<Done>, result: Result<()>) {
        if let Some(done) = done {
            self.event_loop().defer(move || done(result));
        }
    }

    fn watch(&self) -> Result<()> {
        let kind = self.kind();
        let (receives, sends) = (kind.is_receiving.get(), !kind.queue.borrow().is_empty());
        let wanted = Ready::new(receives, sends);
        kind.watch.want(&self.event_loop().0.poller, self.fd()?, self.slot(), wanted)?;
        self.set_active(receives);
        self.set_busy(sends);
        Ok(())
    }

    fn watch_queue(&self) {
        if let Err(errno) = self.watch() {
            self.fail_queue(errno);
        }
    }

    fn fail_queue(&self, errno: Errno) {
        for queued in self.kind().queue.take() {
            self.report(queued.done, Err(errno));
        }
        self.set_busy(false);
    }

    fn flush(&self) {
        let mut queue = self.kind().queue.borrow_mut();
        for _ in 0..MOST_PER_TURN {
            let result = match queue.front().map(|next| self.try_send(&next.bytes, next.to)) {
                None | Some(Err(Errno::EAGAIN)) => break,
                Some(result) => result,
            };
            self.report(queue.pop_front().and_then(|sent| sent.done), result);
        }
        drop(queue);
        self.watch_queue();
    }

    fn receive(&self) {
        let mut inbox = INBOX.take().unwrap_or_else(|| vec![0; datagrams::LARGEST].into());
        for _ in 0..MOST_PER_TURN {
            let Ok(fd) = self.fd() else { break };
            let event = match datagrams::receive(fd, &mut inbox) {
                Err(Errno::EAGAIN) => break,
                received => received.map(|(bytes, sender)| Datagram { bytes, sender }),
            };
            let has_failed = event.is_err();
            self.kind().receiver.with(|receiver| receiver(event));
            if has_failed || self.event_loop().is_stopping() {
                break;
            }
        }
        INBOX.set(Some(inbox));
    }
}

impl Kind for UdpKind {
    fn dispatch(udp: &Udp, ready: Ready) {
        let Ok(fd) = udp.fd() else { return };
        let ready = udp.kind().watch.filter(&udp.event_loop().0.poller, fd, udp.slot(), ready);
        if ready.is_writable() {
            udp.flush();
        }
        if ready.is_readable() {
            udp.receive();
        }
    }

    fn halt(udp: &Udp) {
        if let Some(socket) = udp.kind().socket.take() {
            udp.kind().watch.remove(&udp.event_loop().0.poller, socket.as_raw_fd());
        }
        udp.fail_queue(Errno::ECANCELED);
    }

    fn release(udp: &Udp) {
        udp.kind().receiver.clear();
    }
}
