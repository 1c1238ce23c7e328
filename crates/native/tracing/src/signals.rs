//! Holds a signal back while the tracers have their say, and then lets it take effect.
//!
//! The main thread does that, in an interrupt if it is busy. If it is in native code, the thread
//! that was to fetch it does what needs no JavaScript.

use std::cell::{Cell, OnceCell};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Mutex, OnceLock};
use std::thread::{self, Thread};
use std::time::Duration;

use engine::{Error, Result, Scope, binding};
use evloop::sys::monotonic_time;
use gyre_native_inspector::Mailbox;
use runtime::at_exit;
use serde_json::{Value, json};

use crate::report::report;
use crate::{Function, ask, event_log, lock, timeline};

/// `SIGURG` has no effect of its own, so it asks a live process for its traces.
const SIGNALS: [(i32, &str); 6] = [
    (libc::SIGHUP, "SIGHUP"),
    (libc::SIGINT, "SIGINT"),
    (libc::SIGQUIT, "SIGQUIT"),
    (libc::SIGTERM, "SIGTERM"),
    (libc::SIGURG, "SIGURG"),
    (libc::SIGUSR2, "SIGUSR2"),
];
/// How long the main thread is waited for.
const PATIENCE: Duration = Duration::from_secs(1);
/// When a signal has been held this long, as by a stalled disk, the next is not held at all.
const LONGEST_DELAY: Duration = Duration::from_secs(5);

/// How many of each signal are held.
static HELD: [AtomicU32; SIGNALS.len()] = [const { AtomicU32::new(0) }; _];
/// In milliseconds on the monotonic clock, or zero.
static HELD_SINCE: AtomicU64 = AtomicU64::new(0);
/// How often `settle` has begun.
static ROUNDS: AtomicU64 = AtomicU64::new(0);
static RELAY_THREAD: OnceLock<Thread> = OnceLock::new();
static LISTS_HOLDERS: OnceLock<()> = OnceLock::new();
static SETTLING: Mutex<()> = Mutex::new(());

thread_local! {
    /// Says what keeps the process alive. Only the main thread has it.
    static LISTER: OnceCell<Function> = const { OnceCell::new() };
    static IS_SETTLING: Cell<bool> = const { Cell::new(false) };
}

/// Runs in the signal handler: it takes no lock and allocates nothing.
fn hold(number: i32) -> bool {
    let Some(index) = SIGNALS.iter().position(|(held, _)| *held == number) else { return false };
    let now = monotonic_time().as_millis() as u64;
    let since = HELD_SINCE.compare_exchange(0, now, SeqCst, SeqCst).err().unwrap_or(now);
    if Duration::from_millis(now.saturating_sub(since)) > LONGEST_DELAY {
        return false;
    }
    HELD[index].fetch_add(1, SeqCst);
    RELAY_THREAD.get().inspect(|relay| relay.unpark());
    true
}

fn are_held() -> bool {
    HELD.iter().any(|count| count.load(SeqCst) > 0)
}

fn fetch_main_thread(main: &Mailbox) -> ! {
    loop {
        while !are_held() {
            thread::park();
        }
        // A round that is under way must not count against the main thread.
        drop(lock(&SETTLING));
        let round = ROUNDS.load(SeqCst);
        let is_unanswered = || ROUNDS.load(SeqCst) == round && are_held();
        main.post(settle);
        let deadline = monotonic_time() + PATIENCE;
        while is_unanswered() && monotonic_time() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
        if is_unanswered() {
            settle();
        }
    }
}

fn settle() {
    if IS_SETTLING.replace(true) {
        return;
    }
    let _alone = lock(&SETTLING);
    ROUNDS.fetch_add(1, SeqCst);
    for (&(number, name), held) in SIGNALS.iter().zip(&HELD) {
        let count = held.swap(0, SeqCst);
        if count > 0 {
            list_holders(name);
            timeline::write_page();
            event_log::flush();
            (0..count).for_each(|_| evloop::deliver_signal(number));
        }
    }
    HELD_SINCE.store(0, SeqCst);
    IS_SETTLING.set(false);
}

fn list_holders(signal: &str) {
    if LISTS_HOLDERS.get().is_some() {
        let answer: Option<Vec<String>> = LISTER.with(|lister| ask(lister.get()?, ()));
        let excuse = "the main thread is in native code, and cannot list what keeps it alive";
        let (text, holders) = match answer.as_deref() {
            Some([text, holders]) => (text.as_str(), serde_json::from_str::<Value>(holders).ok()),
            _ => (excuse, None),
        };
        let facts = json!({ "signal": signal, "holders": holders });
        report(0, "alive", &format!("{signal}: {text}"), facts);
    }
}

/// For the main thread. `lister` returns the list of `--trace-alive`, as text and as JSON.
#[binding]
fn hold_signals(_scope: &mut Scope, lister: Option<Function>) -> Result {
    if let Some(lister) = lister {
        LISTER.with(|cell| _ = cell.set(lister));
        LISTS_HOLDERS.get_or_init(|| ());
    }
    let main = Mailbox::current();
    let builder = thread::Builder::new().name("gyre-signals".into());
    let relay = builder.spawn(move || fetch_main_thread(&main));
    let relay = relay.map_err(|error| Error::plain("", error.to_string()))?;
    RELAY_THREAD.get_or_init(|| relay.thread().clone());
    // The program must not outrun a signal that would have ended it.
    at_exit(settle);
    evloop::divert_signals(&SIGNALS.map(|(number, _)| number), hold);
    Ok(())
}

/// Lets the signals that are held take effect now.
#[binding]
fn settle_signals(_scope: &mut Scope) {
    settle();
}
