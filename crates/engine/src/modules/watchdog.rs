//! A limit on how long JavaScript may run.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::{Error, Result};

/// Runs `body`. If `limit` passes first, another thread calls `on_expiry` before this returns.
pub fn with_time_limit<T>(
    limit: Duration,
    on_expiry: impl FnOnce() + Send + 'static,
    body: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let (running, finished) = mpsc::channel::<()>();
    let watch = move || {
        if finished.recv_timeout(limit) == Err(RecvTimeoutError::Timeout) {
            on_expiry();
        }
    };
    let watchdog = thread::Builder::new().name("watchdog".into()).spawn(watch);
    let watchdog = watchdog.map_err(|error| Error::plain("", error.to_string()))?;
    let outcome = body();
    drop(running);
    _ = watchdog.join();
    outcome
}
