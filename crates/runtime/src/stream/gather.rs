//! Writes several pieces with one system call. Each piece comes with a quick call of its own, which
//! costs less than reading an array of them.

use std::cell::RefCell;
use std::io::IoSlice;

use engine::{Bytes, Result, binding};

use super::write::outcome;
use super::{find, get};
use crate::Key;
use crate::buffer::{Encoding, Text};

thread_local! {
    /// The pieces of the next write, or what the last one could not send.
    static GATHERED: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// A body shorter than this is cheaper to copy than to pass to the kernel as a part of its own.
const COPY_LIMIT: usize = 2048;

/// How much of `parts` left at once. An error counts as nothing: the socket meets it again when it
/// is given the rest.
fn try_write<const N: usize>(key: Key, parts: [&[u8]; N]) -> usize {
    let stream = get(key);
    stream.and_then(|stream| stream.try_write(&parts.map(IoSlice::new)).ok()).unwrap_or(0)
}

/// Sends a body between two pieces of Latin-1, and returns whether all of it left. If not, call
/// `take_unsent` next.
#[binding]
fn send_framed_text(
    key: Key,
    before: Text,
    body: Text,
    encoding: u32,
    after: Text,
) -> Result<bool> {
    let encoding = Encoding::try_from(encoding)?;
    let split = gather_frame(before, after);
    Ok(encoding.with_bytes(body, |body| send_inside_gathered(key, split, body)))
}

#[binding]
fn send_framed_bytes(key: Key, before: Text, body: &[u8], after: Text) -> bool {
    send_inside_gathered(key, gather_frame(before, after), body)
}

/// Returns where the body goes.
fn gather_frame(before: Text, after: Text) -> usize {
    start_gathering();
    Encoding::Latin1.with_bytes(before, gather_bytes);
    let split = GATHERED.with_borrow(Vec::len);
    Encoding::Latin1.with_bytes(after, gather_bytes);
    split
}

fn send_inside_gathered(key: Key, split: usize, body: &[u8]) -> bool {
    GATHERED.with_borrow_mut(|gathered| {
        let insert_body = |gathered: &mut Vec<u8>| {
            let end = gathered.len();
            gathered.resize(end + body.len(), 0);
            gathered.copy_within(split..end, split + body.len());
            gathered[split..][..body.len()].copy_from_slice(body);
        };
        let written = if body.len() < COPY_LIMIT {
            insert_body(gathered);
            try_write(key, [gathered])
        } else {
            let written = try_write(key, [&gathered[..split], body, &gathered[split..]]);
            if written == gathered.len() + body.len() {
                return true;
            }
            insert_body(gathered);
            written
        };
        gathered.drain(..written);
        gathered.is_empty()
    })
}

/// Drops whatever an exception left behind, which was meant for another connection.
#[binding]
fn start_gathering() {
    GATHERED.with_borrow_mut(Vec::clear);
}

#[binding]
fn gather_text(text: Text, encoding: u32) -> Result<()> {
    Encoding::try_from(encoding)?.with_bytes(text, gather_bytes);
    Ok(())
}

#[binding]
fn gather_bytes(bytes: &[u8]) {
    GATHERED.with_borrow_mut(|gathered| gathered.extend_from_slice(bytes));
}

/// Like `send_framed_text`, for what was gathered.
#[binding]
fn send_gathered(key: Key) -> bool {
    GATHERED.with_borrow_mut(|gathered| {
        let written = try_write(key, [gathered]);
        gathered.drain(..written);
        gathered.is_empty()
    })
}

/// Writes what was gathered, and queues what does not leave at once.
#[binding]
fn write_gathered(key: Key) -> i32 {
    GATHERED.with_borrow(|gathered| {
        outcome(find(key).and_then(|stream| stream.write(&[IoSlice::new(gathered)])))
    })
}

#[binding]
fn take_unsent() -> Bytes {
    Bytes(GATHERED.take())
}
