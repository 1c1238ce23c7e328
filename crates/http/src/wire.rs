//! Writes the pieces of a message with one system call. Its other half is
//! `lib/http/outgoing/wire.js`.

use std::cell::RefCell;
use std::io::IoSlice;

use bindings::buffer::{Encoding, Text};
use bindings::{Key, stream};
use engine::{Bytes, Result, binding};

thread_local! {
    /// The pieces of the next write, or what the last one could not send.
    static GATHERED: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// How much of `bytes` left at once. An error counts as nothing: the socket meets it again when it
/// is given the rest.
fn try_write(key: Key, bytes: &[u8]) -> usize {
    stream::get(key).and_then(|stream| stream.try_write(&[IoSlice::new(bytes)]).ok()).unwrap_or(0)
}

/// Returns whether all of `text` left. If not, call `take_unsent` next.
#[binding]
fn send(key: Key, text: Text, encoding: u32) -> Result<bool> {
    Ok(Encoding::try_from(encoding)?.with_bytes(text, |bytes| {
        let unsent = &bytes[try_write(key, bytes)..];
        if !unsent.is_empty() {
            GATHERED.set(unsent.to_vec());
        }
        unsent.is_empty()
    }))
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

/// Like `send`, for what was gathered.
#[binding]
fn send_gathered(key: Key) -> bool {
    GATHERED.with_borrow_mut(|gathered| {
        let written = try_write(key, gathered);
        gathered.drain(..written);
        gathered.is_empty()
    })
}

#[binding]
fn take_unsent() -> Bytes {
    Bytes(GATHERED.take())
}
