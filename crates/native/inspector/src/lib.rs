//! `native:inspector`: sessions of the DevTools protocol, and the server that debuggers reach.
//!
//! Other threads reach a runtime through its [`mailbox`]. Its [`agent`] is made for the first
//! session, so until then V8 does not know that there is an inspector.

mod agent;
mod api;
mod mailbox;
mod server;
mod session;
mod targets;
mod unwrapped;
mod workers;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use mailbox::Mailbox;
use v8::inspector::StringView;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// V8 reads a narrow view as Latin-1, so text goes in as UTF-16.
fn with_view<R>(text: &str, body: impl FnOnce(StringView) -> R) -> R {
    body(text.encode_utf16().collect::<Vec<_>>().as_slice().into())
}
