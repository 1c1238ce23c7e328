//! `native:http`: the HTTP/1 parser for JavaScript, and the short way from a stream to it.

mod parser;
mod tap;

use engine::binding;

/// The loop's clock, brought up to date: a handler may have held the loop for long.
#[binding]
fn now() -> f64 {
    runtime::event_loop().update_time() as f64
}

/// XORs `bytes` with the four bytes of `key`, repeated.
#[binding]
fn mask(bytes: &mut [u8], key: u32) {
    let (words, tail) = bytes.as_chunks_mut();
    for word in words {
        *word = (u32::from_le_bytes(*word) ^ key).to_le_bytes();
    }
    for (byte, key) in tail.iter_mut().zip(key.to_le_bytes()) {
        *byte ^= key;
    }
}
