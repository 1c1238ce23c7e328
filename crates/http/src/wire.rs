//! Writes the pieces of a message with one system call. Its other half is
//! `lib/http/outgoing/wire.js`.

use std::cell::RefCell;
use std::io::IoSlice;

use bindings::buffer::{Encoding, Text};
use bindings::{Key, stream};
use engine::{Bytes, Result, binding};

thread_local! {
    /// What the next `send` starts with, or what the last one could not write.
    static GATHERED: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[binding]
fn gather_text(text: Text, encoding: u32) -> Result<()> {
    let encoding = Encoding::try_from(encoding)?;
    encoding.with_bytes(text, gather_bytes);
    Ok(())
}

#[binding]
fn gather_bytes(bytes: &[u8]) {
    GATHERED.with_borrow_mut(|gathered| gathered.extend_from_slice(bytes));
}

/// Writes what was gathered, then `text`. Unless it returns true, call `take_unsent` next.
///
/// An error counts as nothing written: the socket meets it again with the unsent bytes.
#[binding]
fn send(key: Key, text: Text, encoding: u32) -> Result<bool> {
    let write = |bytes: &[u8]| {
        let stream = stream::get(key);
        stream.and_then(|stream| stream.try_write(&[IoSlice::new(bytes)]).ok()).unwrap_or(0)
    };
    Ok(Encoding::try_from(encoding)?.with_bytes(text, |bytes| {
        GATHERED.with_borrow_mut(|gathered| {
            if gathered.is_empty() {
                gathered.extend_from_slice(&bytes[write(bytes)..]);
            } else {
                gathered.extend_from_slice(bytes);
                let written = write(gathered);
                gathered.drain(..written);
            }
            gathered.is_empty()
        })
    }))
}

#[binding]
fn take_unsent() -> Bytes {
    Bytes(GATHERED.take())
}
