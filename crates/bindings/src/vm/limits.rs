//! What may stop a script from outside: a time limit, and `SIGINT`.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use engine::modules::with_time_limit;
use engine::{Error, Result, Scope};
use evloop::{Loop, RemoteWaker, RunMode, Signal, Waker};

pub struct Limits {
    /// In milliseconds.
    pub timeout: Option<u32>,
    pub breaks_on_sigint: bool,
}

impl Limits {
    pub fn run<'s, T>(
        self,
        scope: &mut Scope<'s, '_>,
        body: impl FnOnce(&mut Scope<'s, '_>) -> Result<T>,
    ) -> Result<T> {
        let in_time = |scope: &mut Scope<'s, '_>| {
            let Some(ms) = self.timeout else { return body(scope) };
            with_time_limit(scope, Duration::from_millis(ms.into()), body)?.ok_or_else(|| {
                let message = format!("Script execution timed out after {ms}ms");
                Error::plain("ERR_SCRIPT_EXECUTION_TIMEOUT", message)
            })
        };
        if self.breaks_on_sigint { until_sigint(scope, in_time) } else { in_time(scope) }
    }
}

fn until_sigint<'s, T>(
    scope: &mut Scope<'s, '_>,
    body: impl FnOnce(&mut Scope<'s, '_>) -> Result<T>,
) -> Result<T> {
    let isolate = scope.thread_safe_handle();
    let (ready, started) = mpsc::channel();
    let watcher = thread::Builder::new().name("sigint".into());
    let watcher = watcher.spawn(move || watch_for_sigint(isolate, &ready));
    let watcher = watcher.map_err(|error| Error::plain("", error.to_string()))?;
    let finished = started.recv().map_err(|_| Error::plain("", "Cannot watch for SIGINT"))?;
    let outcome = body(scope);
    finished.wake();
    if !watcher.join().unwrap_or(false) {
        return outcome;
    }
    scope.cancel_terminate_execution();
    let message = "Script execution was interrupted by `SIGINT`";
    Err(Error::plain("ERR_SCRIPT_EXECUTION_INTERRUPTED", message))
}

/// Watches until the waker that it sends is woken. Tells whether it stopped the isolate.
fn watch_for_sigint(isolate: v8::IsolateHandle, ready: &mpsc::Sender<RemoteWaker>) -> bool {
    let (event_loop, interrupted) = (Loop::new(), Rc::new(Cell::new(false)));
    let (stopper, flag) = (event_loop.clone(), Rc::clone(&interrupted));
    let interrupt = move || flag.set(isolate.terminate_execution());
    let Ok(signal) = Signal::new(&event_loop, libc::SIGINT, interrupt) else { return false };
    let finished = Waker::new(&event_loop, move || stopper.stop());
    if ready.send(finished.remote()).is_ok() {
        event_loop.run(RunMode::Default);
    }
    signal.close();
    finished.close();
    event_loop.run(RunMode::Default);
    interrupted.get()
}
