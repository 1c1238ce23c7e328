//! Sending and receiving signals.

use std::cell::RefCell;
use std::collections::BTreeMap;

use engine::{Scope, binding, key, with_scope};
use evloop::Signal;

use super::break_in;
use super::environment::is_elevated;
use crate::{Callback, event_loop};

thread_local! {
    static WATCHERS: RefCell<BTreeMap<i32, Signal>> = const { RefCell::new(BTreeMap::new()) };
}

/// Returns 0 or an errno.
#[binding]
fn watch_signal(number: i32, listener: Callback) -> i32 {
    let notify = move || {
        break_in::note_delivery();
        with_scope(|scope| _ = listener.call(scope, key!(scope, "onSignal"), &[]));
    };
    match Signal::new(&event_loop(), number, notify) {
        Ok(watcher) => {
            watcher.unref();
            unwatch_signal(number);
            WATCHERS.with_borrow_mut(|watchers| watchers.insert(number, watcher));
            0
        }
        Err(errno) => errno.code(),
    }
}

/// Like `watch_signal`, but busy JavaScript is interrupted. For the main thread.
#[binding]
fn watch_signal_urgently(scope: &mut Scope, number: i32, listener: Callback) {
    if watch_signal(number, listener.clone()) == 0 {
        WATCHERS.with_borrow(|watchers| break_in::arm(scope, number, &watchers[&number], listener));
    }
}

/// `SIGURG` asks for traces, until the program listens for it. Its default action is to do nothing.
/// An elevated process does not answer, since a user with fewer rights may signal it.
#[binding]
fn watch_trace_signal(scope: &mut Scope, listener: Callback) {
    if !is_elevated() {
        watch_signal_urgently(scope, libc::SIGURG, listener);
    }
}

#[binding]
fn unwatch_signal(number: i32) {
    if let Some(watcher) = WATCHERS.with_borrow_mut(|watchers| watchers.remove(&number)) {
        watcher.close();
    }
}

/// Returns 0 or an errno.
#[binding]
fn kill(pid: i32, signal: i32) -> i32 {
    evloop::sys::identity::kill(pid, signal).map_or_else(|errno| errno.code(), |()| 0)
}
