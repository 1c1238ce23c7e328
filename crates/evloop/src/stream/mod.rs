//! The byte stream of a descriptor: a TCP or Unix socket, a pipe or a terminal.

mod flush;
mod interface;
mod queue;
mod read;
mod write;

use std::cell::{Cell, RefCell};
use std::io::IoSlice;
use std::os::fd::RawFd;
use std::rc::Rc;

pub use flush::flush_streams;
pub use interface::{ByteStream, Chunk, Consumer, Done, Flow};
pub use read::READ_SIZE;

use self::queue::{Queue, Step};
use crate::errno::{Errno, Result};
use crate::event_loop::Loop;
use crate::handle::{Handle, Kind};
use crate::poller::{Ready, Watch};
use crate::sys::net::{self, Address};
use crate::sys::readiness;
use crate::sys::stream::Channel;

/// A [`ByteStream`] on a descriptor. It is active while reading; a connect or a queued write keeps
/// the loop alive even if the stream is unreferenced. An idle one owns no buffer.
pub type Stream = Handle<StreamKind>;

pub struct StreamKind {
    channel: Channel,
    watch: Watch,
    blocking: Cell<bool>,
    shut_down: Cell<bool>,
    /// The last read filled its buffer.
    in_bulk: Cell<bool>,
    receives_descriptors: Cell<bool>,
    consumer: RefCell<Option<Rc<dyn Consumer>>>,
    /// Present only while the stream waits to become writable.
    queue: RefCell<Option<Box<Queue>>>,
    bytes_read: Cell<u64>,
    bytes_written: Cell<u64>,
    last_activity: Cell<u64>,
}

impl Stream {
    pub fn new(event_loop: &Loop, channel: Channel) -> Self {
        let kind = StreamKind {
            channel,
            watch: Watch::default(),
            blocking: Cell::new(false),
            shut_down: Cell::new(false),
            in_bulk: Cell::new(false),
            receives_descriptors: Cell::new(false),
            consumer: RefCell::new(None),
            queue: RefCell::new(None),
            bytes_read: Cell::new(0),
            bytes_written: Cell::new(0),
            last_activity: Cell::new(event_loop.now()),
        };
        Self::register(event_loop, kind)
    }

    /// Starts connecting a non-blocking socket. Reads and writes may be asked for at once, and
    /// wait. `done` is called only if this succeeds.
    pub fn connect(
        &self,
        address: &Address,
        done: impl FnOnce(Result<()>) + 'static,
    ) -> Result<()> {
        if self.with_queue(|queue| queue.connecting.is_some()) {
            return Err(Errno::EALREADY);
        }
        net::connect(self.fd()?, address)?;
        self.ensure_queue()?;
        self.with_queue(|queue| queue.connecting = Some(Box::new(done)));
        Ok(())
    }

    /// `EBADF` once the stream is closing.
    pub fn fd(&self) -> Result<RawFd> {
        if self.is_closing() { Err(Errno::EBADF) } else { Ok(self.kind().channel.fd()) }
    }

    /// Hands the descriptors that arrive on a Unix socket to the consumer.
    pub fn receive_descriptors(&self) {
        self.kind().receives_descriptors.set(true);
    }

    fn has_queue(&self) -> bool {
        self.kind().queue.borrow().is_some()
    }

    fn with_queue<T: Default>(&self, use_queue: impl FnOnce(&mut Queue) -> T) -> T {
        self.kind().queue.borrow_mut().as_deref_mut().map(use_queue).unwrap_or_default()
    }

    fn ensure_queue(&self) -> Result<()> {
        if !self.has_queue() {
            self.want(self.is_active(), true)?;
            self.kind().queue.replace(Some(Box::default()));
            self.set_busy(true);
        }
        Ok(())
    }

    fn take_queue(&self) -> Option<Box<Queue>> {
        // Wanting less cannot fail on an open stream, and a closing one wants nothing.
        let _ = self.want(self.is_active(), false);
        self.set_busy(false);
        self.kind().queue.take()
    }

    fn drop_empty_queue(&self) {
        if self.with_queue(|queue| queue.is_empty()) {
            self.take_queue();
        }
    }

    fn want(&self, read: bool, write: bool) -> Result<()> {
        let poller = &self.event_loop().0.poller;
        self.kind().watch.want(poller, self.fd()?, self.slot(), Ready::new(read, write))
    }

    fn count(&self, counter: &Cell<u64>, bytes: usize) {
        counter.set(counter.get() + bytes as u64);
        self.kind().last_activity.set(self.event_loop().now());
    }

    fn finish_connecting(&self, done: Done) {
        match net::take_error(self.kind().channel.fd()) {
            Ok(()) => {
                // First, so that a read started by `done` does not register for writing again.
                self.drop_empty_queue();
                done(Ok(()));
            }
            Err(errno) => {
                self.stop_reading();
                let rest = self.take_queue();
                done(Err(errno));
                fail(rest, Errno::ECANCELED);
            }
        }
    }
}

fn fail(queue: Option<Box<Queue>>, errno: Errno) {
    queue.into_iter().flat_map(|queue| queue.into_callbacks()).for_each(|done| done(Err(errno)));
}

impl Kind for StreamKind {
    fn dispatch(stream: &Stream, ready: Ready) {
        let this = stream.kind();
        let poller = &stream.event_loop().0.poller;
        let ready = this.watch.filter(poller, this.channel.fd(), stream.slot(), ready);
        if ready.is_writable()
            && let Some(done) = stream.with_queue(|queue| queue.connecting.take())
        {
            stream.finish_connecting(done);
        } else if ready.is_readable() {
            stream.read();
        }
        if ready.is_writable() && !stream.event_loop().is_stopping() {
            stream.drain();
        }
    }

    fn halt(stream: &Stream) {
        let this = stream.kind();
        this.watch.remove(&stream.event_loop().0.poller, this.channel.fd());
        this.channel.close();
        if let queue @ Some(_) = stream.take_queue() {
            stream.event_loop().defer_to_close(move || fail(queue, Errno::ECANCELED));
        }
    }

    fn release(stream: &Stream) {
        stream.kind().consumer.take();
    }
}

impl ByteStream for Stream {
    fn replace_consumer(&self, consumer: Option<Rc<dyn Consumer>>) -> Option<Rc<dyn Consumer>> {
        if self.is_closing() { None } else { self.kind().consumer.replace(consumer) }
    }

    fn start_reading(&self) -> Result<()> {
        self.want(true, self.has_queue())?;
        self.set_active(true);
        Ok(())
    }

    fn stop_reading(&self) {
        let _ = self.want(false, self.has_queue());
        self.set_active(false);
    }

    fn has_input(&self) -> bool {
        self.fd().map_or(true, readiness::has_input)
    }

    fn take_input(&self) -> Result<Vec<u8>> {
        self.read_owned()
    }

    fn try_write(&self, parts: &[IoSlice<'_>]) -> Result<usize> {
        self.send_unqueued(parts, None)
    }

    fn enqueue(&self, chunk: Chunk, skip: usize) -> Result<()> {
        self.push(chunk, skip, None)
    }

    fn when_flushed(&self, done: Done) {
        self.schedule(Step::Notify(done));
    }

    fn shutdown(&self, done: Done) {
        self.kind().shut_down.set(true);
        self.schedule(Step::Shutdown(done));
    }

    fn queued_bytes(&self) -> usize {
        self.with_queue(|queue| queue.bytes())
    }

    fn bytes_read(&self) -> u64 {
        self.kind().bytes_read.get()
    }

    fn bytes_written(&self) -> u64 {
        self.kind().bytes_written.get()
    }

    fn last_activity(&self) -> u64 {
        self.kind().last_activity.get()
    }

    fn set_ref(&self, referenced: bool) {
        Handle::set_ref(self, referenced);
    }

    fn close(&self) {
        Handle::close(self);
    }

    fn as_stream(&self) -> Option<&Stream> {
        Some(self)
    }
}
