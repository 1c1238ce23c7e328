//! Joins a burst of small writes into one system call, without letting any of them wait long.

use std::io::IoSlice;
use std::os::fd::RawFd;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::{self, Thread};
use std::time::Duration;

use super::{ByteStream, Stream};
use crate::sys::stream::Channel;

/// How long bytes wait at most, if their thread is held up before it releases them.
const PATIENCE: Duration = Duration::from_millis(1);
const LARGEST: usize = 16 * 1024;

/// Bytes on their way to one socket. Release them before anything else is done with that socket.
///
/// The loop's thread may block or spin at any point of a burst, so another thread sends what has
/// waited too long.
#[derive(Default)]
pub struct Batch {
    held: Arc<Mutex<Held>>,
    target: Option<Stream>,
    courier: Option<Thread>,
}

#[derive(Default)]
struct Held {
    bytes: Vec<u8>,
    socket: RawFd,
    /// Whether anything was added since the courier last looked.
    is_busy: bool,
    is_courier_awake: bool,
}

fn lock(held: &Mutex<Held>) -> MutexGuard<'_, Held> {
    held.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Batch {
    /// Returns false if it did not take the bytes. The batch has then been released.
    pub fn add(&mut self, stream: &Stream, bytes: &[u8]) -> bool {
        if self.target.as_ref().is_some_and(|target| target.fd() != stream.fd()) {
            self.release();
        }
        let is_taken = stream.queued_bytes() == 0 && self.hold(stream, bytes).is_some();
        if !is_taken {
            self.release();
        }
        is_taken
    }

    fn hold(&mut self, stream: &Stream, bytes: &[u8]) -> Option<()> {
        if self.courier.is_none() {
            let held = Arc::downgrade(&self.held);
            let builder = thread::Builder::new().name("gyre-courier".into()).stack_size(64 * 1024);
            self.courier = Some(builder.spawn(move || deliver(&held)).ok()?.thread().clone());
        }
        let mut held = lock(&self.held);
        if held.bytes.len() + bytes.len() > LARGEST {
            return None;
        }
        held.socket = stream.fd().ok()?;
        held.bytes.extend_from_slice(bytes);
        held.is_busy = true;
        self.target.get_or_insert_with(|| stream.clone());
        if !std::mem::replace(&mut held.is_courier_awake, true) {
            self.courier.as_ref()?.unpark();
        }
        Some(())
    }

    /// Writes what is held. If the peer has gone, the next read or write tells.
    pub fn release(&mut self) {
        let Some(target) = self.target.take() else { return };
        let mut held = lock(&self.held);
        if !held.bytes.is_empty() {
            _ = target.write(&[IoSlice::new(&held.bytes)]);
            held.bytes.clear();
        }
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        self.held = Arc::default();
        self.courier.iter().for_each(Thread::unpark);
    }
}

/// Stays awake while bursts keep coming, as waking it costs what a write does.
fn deliver(held: &Weak<Mutex<Held>>) {
    loop {
        thread::sleep(PATIENCE);
        let Some(shared) = held.upgrade() else { return };
        let mut held = lock(&shared);
        if !held.bytes.is_empty() {
            let sent =
                Channel::borrow_socket(held.socket).write(&[IoSlice::new(&held.bytes)], None);
            let done = sent.unwrap_or(held.bytes.len());
            held.bytes.drain(..done);
        }
        held.is_courier_awake = std::mem::take(&mut held.is_busy) || !held.bytes.is_empty();
        if !held.is_courier_awake {
            drop(held);
            drop(shared);
            thread::park();
        }
    }
}
