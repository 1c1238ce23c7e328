//! Delivering a signal in the middle of JavaScript that does not return to the loop.
//!
//! A handler may not ask V8 for an interrupt, which takes a lock and allocates, so a thread does.

use std::cell::RefCell;
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use engine::{Scope, key, with_scope};
use evloop::Signal;
use evloop::sys::monotonic_time;
use v8::UnsafeRawIsolatePtr;

use crate::Callback;

/// How long the loop has to deliver the signal in the ordinary way.
const GRACE: Duration = Duration::from_millis(50);
/// How long an interrupt may take before the main thread is taken to be in native code.
const PATIENCE: Duration = Duration::from_secs(1);

/// When a signal last reached its listener, in milliseconds on the monotonic clock.
static LAST_DELIVERY: AtomicU64 = AtomicU64::new(0);
static ON_DELAY: OnceLock<fn(i32)> = OnceLock::new();

thread_local! {
    static TARGETS: RefCell<Vec<(Signal, Callback)>> = const { RefCell::new(Vec::new()) };
}

/// Has `notify` called on another thread, with the number of a signal that cannot break in.
pub fn on_delayed_signal(notify: fn(i32)) {
    ON_DELAY.get_or_init(|| notify);
}

pub(super) fn note_delivery() {
    LAST_DELIVERY.store(monotonic_time().as_millis() as u64, SeqCst);
}

/// Waits for a delivery. One just before counts, since the loop may be quicker than this thread.
fn is_delivered_around(moment: Duration) -> bool {
    while Duration::from_millis(LAST_DELIVERY.load(SeqCst)) + PATIENCE < moment {
        if monotonic_time() > moment + PATIENCE {
            return false;
        }
        std::thread::sleep(GRACE);
    }
    true
}

/// Has `listener.onSignal` called in an interrupt, if the loop is slow to tell it of `watcher`.
/// Where no thread can be started, the loop alone tells it.
pub(super) fn arm(scope: &mut Scope, number: i32, watcher: &Signal, listener: Callback) {
    TARGETS.with_borrow_mut(|targets| targets.push((watcher.clone(), listener)));
    let isolate = scope.thread_safe_handle();
    _ = watcher.call_on_thread(move || {
        let arrival = monotonic_time();
        std::thread::sleep(GRACE);
        isolate.request_interrupt(deliver, null_mut());
        if !is_delivered_around(arrival) {
            ON_DELAY.get().inspect(|notify| notify(number));
        }
    });
}

extern "C" fn deliver(_: UnsafeRawIsolatePtr, _: *mut c_void) {
    let pending = |(watcher, _): &&(Signal, Callback)| watcher.take_pending();
    let target = TARGETS.with_borrow(|targets| targets.iter().find(pending).cloned());
    let Some((_, listener)) = target else { return };
    note_delivery();
    with_scope(|scope| {
        v8::tc_scope!(let scope, scope);
        v8::allow_javascript_execution_scope!(let scope, scope);
        let listener = listener.resource(scope);
        let method = listener.get(scope, key!(scope, "onSignal").into());
        let method = method.and_then(|method| method.try_cast::<v8::Function>().ok());
        method.map(|method| method.call(scope, listener.into(), &[]));
    });
}
