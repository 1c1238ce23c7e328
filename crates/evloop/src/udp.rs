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
use crate::sys::udp::{self, BATCH, Inbox};

thread_local! {
    /// Shared by all sockets of the thread, and taken out while its datagrams are delivered.
    static INBOX: Cell<Option<Box<Inbox>>> = const { Cell::new(None) };
}

/// Its bytes live in a buffer that the next datagram overwrites.
pub struct Datagram<'a> {
    pub bytes: &'a [u8],
    pub sender: SocketAddr,
}

/// A UDP socket. [`sys::udp`](crate::sys::udp) binds, connects and configures its descriptor.
///
/// Only a connected socket hears of ICMP errors, and it goes on receiving after them.
pub type Udp = Handle<UdpKind>;

type Receiver = dyn FnMut(Result<Datagram<'_>>);

pub struct UdpKind {
    socket: RefCell<Option<OwnedFd>>,
    watch: Watch,
    /// How many datagrams a turn takes: none until receiving starts.
    batch: Cell<usize>,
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
            batch: Cell::new(0),
            receiver: Callback::<Receiver>::new(Box::new(receiver)),
            queue: RefCell::default(),
        };
        Self::register(event_loop, kind)
    }

    /// `EBADF` once the socket is closing.
    pub fn fd(&self) -> Result<RawFd> {
        self.kind().socket.borrow().as_ref().map(AsRawFd::as_raw_fd).ok_or(Errno::EBADF)
    }

    /// Takes a batch a turn, or one datagram if `singly`. That suits a socket which other
    /// processes share: closing it then drops nothing that they could have had.
    pub fn start_receiving(&self, singly: bool) -> Result<()> {
        self.kind().batch.set(if singly { 1 } else { BATCH });
        self.watch()
    }

    /// Sends at once, or queues a copy. `done` runs in the pending phase, in the order of sending.
    pub fn send(&self, bytes: &[u8], to: Option<SocketAddr>, done: Option<Done>) {
        let mut queue = self.kind().queue.borrow_mut();
        if queue.is_empty() {
            match self.try_send(bytes, to) {
                Err(Errno::EAGAIN) => {}
                result => return self.report(done, result),
            }
        }
        queue.push_back(Queued { bytes: bytes.into(), to, done });
        drop(queue);
        self.watch_queue();
    }

    /// The number of datagrams that wait to be sent, and their bytes.
    pub fn queued(&self) -> (usize, usize) {
        let queue = self.kind().queue.borrow();
        (queue.len(), queue.iter().map(|queued| queued.bytes.len()).sum())
    }

    fn try_send(&self, bytes: &[u8], to: Option<SocketAddr>) -> Result<()> {
        udp::send(self.fd()?, bytes, to)
    }

    fn report(&self, done: Option<Done>, result: Result<()>) {
        if let Some(done) = done {
            self.event_loop().defer(move || done(result));
        }
    }

    fn watch(&self) -> Result<()> {
        let kind = self.kind();
        let (receives, sends) = (kind.batch.get() > 0, !kind.queue.borrow().is_empty());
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
        for _ in 0..BATCH {
            let Some(next) = queue.front() else { break };
            match self.try_send(&next.bytes, next.to) {
                Err(Errno::EAGAIN) => break,
                result => self.report(queue.pop_front().and_then(|sent| sent.done), result),
            }
        }
        drop(queue);
        self.watch_queue();
    }

    fn receive(&self, fd: RawFd) {
        let deliver = |event| self.kind().receiver.with(|receiver| receiver(event));
        let mut inbox = INBOX.take().unwrap_or_else(Inbox::new);
        match inbox.receive(fd, self.kind().batch.get()) {
            Ok(datagrams) => datagrams
                .take_while(|_| !self.is_closing())
                .for_each(|(bytes, sender)| deliver(Ok(Datagram { bytes, sender }))),
            Err(Errno::EAGAIN) => {}
            Err(errno) => deliver(Err(errno)),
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
            udp.receive(fd);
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
