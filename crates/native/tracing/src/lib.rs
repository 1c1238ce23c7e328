//! `native:tracing`: `--trace-blocked`, `--trace-alive`, `--trace-loop` and trace events.
//!
//! Nothing here runs until `lib/tools/tracing/` asks. [`activity`] then hears the loop, the
//! callback scope and the collector, and tells the [`watchdog`], the [`timeline`] and the
//! [`event_log`]. Native code takes no interrupt, so while a tracer is on, calls that can block
//! note their stack first.

mod activity;
mod callers;
mod collection;
mod deadline;
mod event_log;
mod report;
mod signals;
mod text;
mod timeline;
mod watchdog;

use std::sync::{Mutex, MutexGuard, PoisonError};

use engine::{FromJs, ToJs, with_scope};

type Function = v8::Global<v8::Function>;

/// Applies the options that concern the whole process.
pub fn configure(options: &runtime::options::Options) {
    report::choose_json(options.value("--trace-format") == Some("json"));
    runtime::process::on_delayed_signal(|number| {
        if number == libc::SIGURG {
            let message =
                "SIGURG: the main thread is in native code. Tracing starts when that returns";
            report::say(0, message);
        }
    });
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Calls a function of the library in the middle of the program, which must not see it fail.
fn ask<T: for<'s> FromJs<'s>>(function: &Function, argument: impl for<'s> ToJs<'s>) -> Option<T> {
    with_scope(|scope| {
        v8::tc_scope!(let scope, scope);
        let arguments = [argument.to_js(scope).ok()?];
        let receiver = v8::undefined(scope).into();
        let answer = v8::Local::new(scope, function).call(scope, receiver, &arguments);
        if scope.has_terminated() {
            scope.rethrow();
        }
        T::from_js(scope, answer?).ok()
    })
}
