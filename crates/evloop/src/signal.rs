//! Signals, delivered to every watcher on every loop of the process.

use std::sync::{Mutex, OnceLock, PoisonError};

use crate::errno::Result;
use crate::event_loop::Loop;
use crate::handle::{Callback, Handle, Kind};
use crate::poller::Ready;
use crate::sys::signal::{TERMINATING, block_all, keep_errno, raise, reset_action, set_handler};
use crate::waker::RemoteWaker;

/// Calls back in the poll phase, once for each time the process gets a signal. It is active until
/// closed. Closing the last watcher of a signal restores the signal's default action.
pub type Signal = Handle<SignalKind>;

pub struct SignalKind {
    number: i32,
    deliveries: RemoteWaker,
    callback: Callback<dyn FnMut()>,
}

/// The signal handler takes this lock too. That cannot deadlock, because whoever holds it has all
/// signals blocked, and it is safe there, because the lock is a bare futex.
static WATCHERS: Mutex<Vec<(i32, RemoteWaker)>> = Mutex::new(Vec::new());

fn edit_watchers<T>(edit: impl FnOnce(&mut Vec<(i32, RemoteWaker)>) -> T) -> T {
    let _blocked = block_all();
    let mut watchers = WATCHERS.lock().unwrap_or_else(PoisonError::into_inner);
    edit(&mut watchers)
}

extern "C" fn on_signal(number: i32) {
    let _errno = keep_errno();
    let watchers = WATCHERS.lock().unwrap_or_else(PoisonError::into_inner);
    let mut watched = false;
    for (_, deliveries) in watchers.iter().filter(|(watched, _)| *watched == number) {
        deliveries.wake();
        watched = true;
    }
    if !watched {
        CLEAN_UP.get().into_iter().for_each(|clean_up| clean_up());
        // It stays blocked until this handler returns, and then takes its default action.
        reset_action(number);
        raise(number);
    }
}

static CLEAN_UP: OnceLock<fn()> = OnceLock::new();

/// Has `clean_up` run in the handler when an unwatched `SIGINT` or `SIGTERM` ends the process.
pub(crate) fn before_fatal_signal(clean_up: fn()) {
    if CLEAN_UP.set(clean_up).is_ok() {
        for number in TERMINATING {
            let _ = set_handler(number, on_signal);
        }
    }
}

impl Signal {
    /// Starts watching. Fails with `EINVAL` for a signal that cannot be caught.
    pub fn new(event_loop: &Loop, number: i32, callback: impl FnMut() + 'static) -> Result<Self> {
        let deliveries = RemoteWaker::new(event_loop);
        edit_watchers(|watchers| {
            set_handler(number, on_signal).map(|()| watchers.push((number, deliveries.clone())))
        })?;
        let callback = Callback::<dyn FnMut()>::new(Box::new(callback));
        let signal = Self::register(event_loop, SignalKind { number, deliveries, callback });
        signal.join(&event_loop.0.remotes);
        signal.set_active(true);
        Ok(signal)
    }
}

impl Kind for SignalKind {
    fn dispatch(signal: &Signal, _: Ready) {
        let SignalKind { deliveries, callback, .. } = signal.kind();
        for _ in 0..deliveries.take_count() {
            if signal.event_loop().is_stopping() {
                deliveries.wake();
            } else if signal.is_active() {
                callback.with(|callback| callback());
            }
        }
    }

    fn halt(signal: &Signal) {
        let SignalKind { number, deliveries, .. } = signal.kind();
        edit_watchers(|watchers| {
            watchers.retain(|(_, other)| !other.is_same(deliveries));
            let cleans_up = CLEAN_UP.get().is_some() && TERMINATING.contains(number);
            if !cleans_up && !watchers.iter().any(|(watched, _)| watched == number) {
                reset_action(*number);
            }
        });
    }

    fn release(signal: &Signal) {
        signal.leave(&signal.event_loop().0.remotes);
        signal.kind().callback.clear();
    }
}
