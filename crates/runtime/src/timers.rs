//! The loop's side of timers and immediates. `lib/core/timers/` keeps the queues.

use std::cell::OnceCell;

use engine::{Root, Scope, binding, with_scope};
use evloop::{Check, Idle, Timer};

use crate::event_loop;
use crate::host::{enter, has_stopped};

static RUN_TIMERS: Root<v8::Function> = Root::new();
static RUN_IMMEDIATES: Root<v8::Function> = Root::new();

thread_local! {
    static TIMER: OnceCell<Timer> = const { OnceCell::new() };
    /// The check hook runs immediates; the idle hook keeps the loop from sleeping or ending.
    static IMMEDIATES: OnceCell<(Check, Idle)> = const { OnceCell::new() };
}

/// A loop callback that calls `run` until it returns: after a throw, it goes on where it stopped.
fn to_completion(run: &'static Root<v8::Function>) -> impl FnMut() {
    move || {
        with_scope(|scope| {
            let Some(run) = run.get(scope) else { return };
            let mut is_resuming = false;
            while enter(scope, run, &[v8::Boolean::new(scope, is_resuming).into()]).is_none()
                && !has_stopped()
            {
                is_resuming = true;
            }
        })
    }
}

#[binding]
fn connect_timers(scope: &mut Scope, run: v8::Local<v8::Function>) {
    RUN_TIMERS.set(scope, run);
    let create = || Timer::new(&event_loop(), to_completion(&RUN_TIMERS));
    TIMER.with(|timer| timer.get_or_init(create).unref());
}

#[binding]
fn connect_immediates(scope: &mut Scope, run: v8::Local<v8::Function>) {
    RUN_IMMEDIATES.set(scope, run);
    let check = Check::new(&event_loop(), to_completion(&RUN_IMMEDIATES));
    check.unref();
    IMMEDIATES.with(|hooks| _ = hooks.set((check, Idle::new(&event_loop(), || {}))));
}

/// Whole milliseconds on the loop's clock.
#[binding]
fn now() -> u64 {
    event_loop().update_time()
}

#[binding]
fn wake_at(deadline: u64) {
    TIMER.with(|timer| timer.get().map(|timer| timer.start_at(deadline)));
}

#[binding]
fn ref_timers(referenced: bool) {
    TIMER.with(|timer| timer.get().map(|timer| timer.set_ref(referenced)));
}

#[binding]
fn want_immediates(any: bool, referenced: bool) {
    IMMEDIATES.with(|hooks| {
        let Some((check, idle)) = hooks.get() else { return };
        if any {
            check.start()
        } else {
            check.stop()
        }
        if referenced { idle.start() } else { idle.stop() }
    });
}
