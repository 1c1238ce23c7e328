//! Writing JavaScript's strings and buffers to a stream.
//!
//! A write returns 0 if everything has left, 1 if some of it is queued, or a negative errno.

use std::io::IoSlice;
use std::ops::Range;
use std::time::Duration;

use engine::{FromJs, HeldBytes, NoGc, Result, Scope, Value, binding};
use evloop::{ByteStream, Done, Errno, Flow};
use smallvec::SmallVec;

use super::{find, get, report, status, with_descriptor};
use crate::buffer::{Encoding, Text};
use crate::{Callback, Key, event_loop};

/// A buffer shorter than this is cheaper to copy than to pass to the kernel as a part of its own.
const COPY_LIMIT: usize = 1024;

pub(super) fn outcome(result: evloop::Result<Flow>) -> i32 {
    result.map_or_else(Errno::code, |flow| i32::from(flow == Flow::Queued))
}

/// Queues all but the first `skip` bytes of a buffer, without copying them.
fn hold<'s>(
    scope: &mut Scope<'s, '_>,
    stream: &dyn ByteStream,
    buffer: Value<'s>,
    skip: usize,
) -> evloop::Result<()> {
    let held = HeldBytes::from_js(scope, buffer).map_err(|_| Errno::EINVAL)?;
    stream.enqueue(Box::new(held), skip)
}

/// Returns the number of bytes that have left, or an errno. The rest goes to `enqueue`.
#[binding]
fn try_write(key: Key, bytes: &[u8]) -> f64 {
    let sent = find(key).and_then(|stream| stream.try_write(&[IoSlice::new(bytes)]));
    sent.map_or_else(|errno| errno.code().into(), |sent| sent as f64)
}

#[binding]
fn enqueue(key: Key, bytes: HeldBytes, skip: usize) -> i32 {
    outcome(
        find(key).and_then(|stream| stream.enqueue(Box::new(bytes), skip)).map(|()| Flow::Queued),
    )
}

#[binding]
fn write_text(key: Key, text: Text, encoding: u32) -> Result<i32> {
    let encoding = Encoding::try_from(encoding)?;
    let write = |bytes: &[u8]| find(key)?.write(&[IoSlice::new(bytes)]);
    Ok(outcome(encoding.with_bytes(text, write)))
}

/// The chunks of one write. Strings and short buffers are gathered in `copies`.
#[derive(Default)]
struct Gather<'s> {
    copies: Vec<u8>,
    parts: SmallVec<[Part<'s>; 8]>,
}

enum Part<'s> {
    Copied(Range<usize>),
    /// A buffer and its size.
    Borrowed(Value<'s>, usize),
}

impl Part<'_> {
    fn size(&self) -> usize {
        match self {
            Self::Copied(range) => range.len(),
            Self::Borrowed(_, size) => *size,
        }
    }
}

impl<'s> Gather<'s> {
    fn push(&mut self, scope: &mut Scope<'s, '_>, chunk: Value<'s>, encoding: Encoding) -> Result {
        let start = self.copies.len();
        if let Ok(string) = chunk.try_cast::<v8::String>() {
            encoding.encode(scope, string, &mut self.copies);
        } else {
            let no_gc = NoGc::new(scope);
            let bytes = no_gc.bytes(chunk)?;
            if bytes.len() >= COPY_LIMIT {
                self.parts.push(Part::Borrowed(chunk, bytes.len()));
                return Ok(());
            }
            self.copies.extend_from_slice(bytes);
        }
        match self.parts.last_mut() {
            Some(Part::Copied(range)) => range.end = self.copies.len(),
            _ => self.parts.push(Part::Copied(start..self.copies.len())),
        }
        Ok(())
    }

    fn bytes<'a>(&'a self, no_gc: &'a NoGc, part: &Part<'s>) -> &'a [u8] {
        match part {
            Part::Copied(range) => &self.copies[range.clone()],
            Part::Borrowed(buffer, _) => no_gc.bytes(*buffer).unwrap_or_default(),
        }
    }

    fn try_write(&self, no_gc: &NoGc, stream: &dyn ByteStream) -> evloop::Result<usize> {
        let slices: SmallVec<[_; 8]> =
            self.parts.iter().map(|part| IoSlice::new(self.bytes(no_gc, part))).collect();
        stream.try_write(&slices)
    }

    fn write(&self, scope: &mut Scope<'s, '_>, stream: &dyn ByteStream) -> evloop::Result<Flow> {
        let mut sent = self.try_write(&NoGc::new(scope), stream)?;
        let mut flow = Flow::Flushed;
        for part in &self.parts {
            if sent < part.size() {
                match part {
                    Part::Copied(range) => {
                        stream.enqueue(Box::new(self.copies[range.clone()][sent..].to_vec()), 0)?;
                    }
                    Part::Borrowed(buffer, _) => hold(scope, stream, *buffer, sent)?,
                }
                flow = Flow::Queued;
            }
            sent = sent.saturating_sub(part.size());
        }
        Ok(flow)
    }
}

/// `chunks` has each chunk followed by its encoding.
#[binding]
fn write_many<'s>(scope: &mut Scope<'s, '_>, key: Key, chunks: Vec<Value<'s>>) -> Result<i32> {
    let mut gather = Gather::default();
    for &[chunk, encoding] in chunks.as_chunks().0 {
        let encoding = Encoding::from_js(scope, encoding)?;
        gather.push(scope, chunk, encoding)?;
    }
    Ok(outcome(find(key).and_then(|stream| gather.write(scope, &*stream))))
}

#[binding]
fn write_with_descriptor<'s>(
    scope: &mut Scope<'s, '_>,
    key: Key,
    data: Value<'s>,
    encoding: Encoding,
    fd: i32,
) -> Result<i32> {
    let mut gather = Gather::default();
    gather.push(scope, data, encoding)?;
    let no_gc = NoGc::new(scope);
    let bytes = gather.bytes(&no_gc, &gather.parts[0]);
    Ok(outcome(with_descriptor(key, |stream| {
        stream.write_with_descriptor(bytes, evloop::sys::descriptor::duplicate(fd)?)
    })))
}

/// Starts `operation`, which settles `request` with zero or an errno.
fn request_of(key: Key, request: Callback, operation: fn(&dyn ByteStream, Done)) {
    match get(key) {
        Some(stream) => operation(&*stream, Box::new(|result| report(request, result))),
        None => event_loop().defer(|| report(request, Err(Errno::EBADF))),
    }
}

#[binding]
fn when_flushed(key: Key, request: Callback) {
    request_of(key, request, |stream, done| stream.when_flushed(done));
}

#[binding]
fn shutdown(key: Key, request: Callback) {
    request_of(key, request, |stream, done| stream.shutdown(done));
}

/// See [`evloop::flush_streams`]. Returns the bytes of the streams that it gave up on just now.
#[binding]
fn flush(outputs: Vec<Key>, channels: Vec<Key>, milliseconds: f64) -> usize {
    let open = |keys: Vec<Key>| -> Vec<_> {
        keys.into_iter().filter_map(|key| get(key)?.as_stream().cloned()).collect()
    };
    let (outputs, channels) = (open(outputs), open(channels));
    let all: Vec<_> = outputs.iter().chain(&channels).collect();
    let hopeful: Vec<_> = all.iter().filter(|stream| !stream.is_stalled()).collect();
    let patience = Duration::try_from_secs_f64(milliseconds / 1e3).unwrap_or(Duration::MAX);
    evloop::flush_streams(&all, &all[outputs.len()..], patience);
    hopeful.iter().filter(|stream| stream.is_stalled()).map(|stream| stream.queued_bytes()).sum()
}

/// Says that a message is going to another process, which may answer at once.
#[binding]
fn expect_reply() {
    event_loop().expect_reply();
}

#[binding]
fn set_blocking(key: Key, blocking: bool) -> i32 {
    status(with_descriptor(key, |stream| stream.set_blocking(blocking)))
}
