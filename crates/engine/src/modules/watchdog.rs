//! A limit on how long JavaScript may run.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::{Error, Result, Scope};

/// Runs `body`, and stops the JavaScript inside it once `limit` has passed, which gives `None`.
/// Limits nest: an outer one that expires passes through the inner ones as [`Error::Thrown`].
pub fn with_time_limit<'s, T>(
    scope: &mut Scope<'s, '_>,
    limit: Duration,
    body: impl FnOnce(&mut Scope<'s, '_>) -> Result<T>,
) -> Result<Option<T>> {
    let isolate = scope.thread_safe_handle();
    let (running, finished) = mpsc::channel::<()>();
    let watch = move || {
        finished.recv_timeout(limit) == Err(RecvTimeoutError::Timeout)
            && isolate.terminate_execution()
    };
    let watchdog = thread::Builder::new().name("watchdog".into()).spawn(watch);
    let watchdog = watchdog.map_err(|error| Error::plain("", error.to_string()))?;
    let outcome = body(scope);
    drop(running);
    if watchdog.join().unwrap_or(false) {
        scope.cancel_terminate_execution();
        return Ok(None);
    }
    outcome.map(Some)
}
