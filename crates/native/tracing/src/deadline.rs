//! `--process-timeout`: a thread that ends the process when its time is up.

use std::cell::OnceCell;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;
use std::time::Duration;

use engine::{Error, Result, Scope, binding};
use gyre_native_inspector::Mailbox;
use runtime::host::is_in_javascript;
use runtime::process::write_error;

use crate::{Function, ask};

/// That of `timeout(1)`.
const TIMED_OUT: i32 = 124;
/// How long the main thread is waited for.
const PATIENCE: Duration = Duration::from_secs(2);

engine::constants!(Deadline { EXIT_CODE = TIMED_OUT });

static HAS_RESPONDED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static ON_EXPIRY: OnceCell<Function> = const { OnceCell::new() };
}

fn expire() {
    HAS_RESPONDED.store(true, SeqCst);
    ON_EXPIRY.with(|function| ask::<bool>(function.get()?, is_in_javascript()));
    evloop::sys::identity::exit_now(TIMED_OUT)
}

/// After that many milliseconds, prints `notice` and calls `on_expiry(isInJavaScript)`, which exits.
#[binding]
fn set_deadline(_scope: &mut Scope, delay: f64, notice: String, on_expiry: Function) -> Result {
    ON_EXPIRY.with(|cell| _ = cell.set(on_expiry));
    let delay = Duration::try_from_secs_f64(delay.max(0.0) / 1e3).unwrap_or(Duration::MAX);
    let main = Mailbox::current();
    let wait = move || {
        thread::sleep(delay);
        write_error(&notice);
        main.post(expire);
        thread::sleep(PATIENCE);
        if !HAS_RESPONDED.load(SeqCst) {
            write_error(&format!(
                "The main thread did not respond within {}ms. It is likely blocked in native code, \
                 such as child_process.execSync() or an addon.\n",
                PATIENCE.as_millis()
            ));
            evloop::sys::terminal::restore();
            evloop::sys::identity::exit_now(TIMED_OUT);
        }
    };
    let spawned = thread::Builder::new().name("gyre-deadline".into()).spawn(wait);
    spawned.map(drop).map_err(|error| Error::plain("", error.to_string()))
}
