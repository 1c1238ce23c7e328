//! The one interface of everything that carries bytes both ways.

use std::io::IoSlice;
use std::os::fd::OwnedFd;
use std::rc::Rc;

use super::Stream;
use crate::errno::{Errno, Result};

/// Told how an operation ended: `ECANCELED` if the stream was closed first. It is never called
/// from inside the method that it was passed to.
pub type Done = Box<dyn FnOnce(Result<()>)>;

/// Bytes that wait in a stream's queue.
pub type Chunk = Box<dyn AsRef<[u8]>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// Everything has left.
    Flushed,
    /// Some of it waits in the queue.
    Queued,
}

/// Takes what a stream reads. Its methods may call any method of the stream.
pub trait Consumer {
    /// `bytes` is never empty, and lives in a buffer that all streams of the loop share.
    fn on_data(&self, bytes: &[u8]);

    /// Reading has stopped, with [`Errno::EOF`] or an error.
    fn on_end(&self, reason: Errno);

    /// A descriptor that was sent with the next `on_data`'s bytes.
    fn on_descriptor(&self, _descriptor: OwnedFd) {}

    /// Offers to read into the consumer's own memory, in place of an `on_data`. To accept, call
    /// `read` once, which returns how many bytes it filled, and return true. After none, the stream
    /// itself sees to the end or the error. `in_bulk` says that the last read filled its buffer.
    fn read_in_place(&self, _in_bulk: bool, _read: &mut dyn FnMut(&mut [u8]) -> usize) -> bool {
        false
    }
}

/// A stream of bytes: a socket, a pipe, a terminal, or a layer over another stream.
pub trait ByteStream {
    /// Sends further reads to `consumer`, and returns the previous one, to be put back later.
    /// Closing the stream drops its consumer.
    fn replace_consumer(&self, consumer: Option<Rc<dyn Consumer>>) -> Option<Rc<dyn Consumer>>;

    fn start_reading(&self) -> Result<()>;

    fn stop_reading(&self);

    /// Whether bytes, the end or an error wait for the consumer, who is not called. It tells
    /// whether an idle connection is fit to use again, so in doubt the answer is yes.
    fn has_input(&self) -> bool;

    /// Takes bytes that wait, in place of the consumer. `EAGAIN` if none can be had now.
    fn take_input(&self) -> Result<Vec<u8>>;

    /// Writes what can leave at once and says how much that was: nothing while earlier bytes are
    /// queued. The caller must [`enqueue`](Self::enqueue) the rest or give it up.
    fn try_write(&self, parts: &[IoSlice<'_>]) -> Result<usize>;

    /// Queues all but the first `skip` bytes of `chunk`. If a queued write fails, the queue is
    /// dropped and those waiting in [`when_flushed`](Self::when_flushed) get the error.
    fn enqueue(&self, chunk: Chunk, skip: usize) -> Result<()>;

    /// Calls `done` once everything written so far has left.
    fn when_flushed(&self, done: Done);

    /// Ends the writing side once everything written so far has left. Later writes get `EPIPE`.
    fn shutdown(&self, done: Done);

    fn queued_bytes(&self) -> usize;

    fn bytes_read(&self) -> u64;

    /// Bytes accepted for writing, queued ones included.
    fn bytes_written(&self) -> u64;

    /// When bytes last moved either way, on the clock of [`Loop::now`](crate::Loop::now).
    fn last_activity(&self) -> u64;

    /// Chooses whether reading keeps the loop alive.
    fn set_ref(&self, referenced: bool);

    /// Stops all I/O at once and drops what is queued. It is safe to repeat.
    fn close(&self);

    /// The stream on a descriptor that this one is, if it is no layer over another.
    fn as_stream(&self) -> Option<&Stream> {
        None
    }

    /// Writes what can leave at once, and queues a copy of the rest.
    fn write(&self, parts: &[IoSlice<'_>]) -> Result<Flow> {
        let mut skip = self.try_write(parts)?;
        let total: usize = parts.iter().map(|part| part.len()).sum();
        if skip == total {
            return Ok(Flow::Flushed);
        }
        let mut rest = Vec::with_capacity(total - skip);
        for part in parts {
            let sent = skip.min(part.len());
            rest.extend_from_slice(&part[sent..]);
            skip -= sent;
        }
        self.enqueue(Box::new(rest), 0).map(|()| Flow::Queued)
    }
}
