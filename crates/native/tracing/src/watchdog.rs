//! `--trace-blocked`: a thread that notices when one call from the loop takes too long.
//!
//! It gets the stack by interrupting the JavaScript. Native code takes no interrupts, so the calls
//! that may be long leave their stack here before they start.

use std::cell::{Cell, OnceCell};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use engine::{Error, Result, ToJs, binding};
use evloop::sys::monotonic_time;
use gyre_native_inspector::Mailbox;
use runtime::host::{ScopeEvent, enter, is_in_javascript};
use runtime::{at_exit, with_scope};
use serde_json::{Value, json};

use crate::report::report;
use crate::{Function, activity, ask, lock};

/// A hold that goes on is reported again when it is this many times as long.
const BACK_OFF: u32 = 10;
/// How long an interrupt may take before the thread is taken to be in native code.
const PATIENCE: Duration = Duration::from_millis(200);

/// When a hold began, in nanoseconds on the monotonic clock. It also tells holds apart.
type Hold = u64;
const FREE: Hold = 0;

#[derive(Clone, Default)]
struct Sample {
    stack: String,
    request: Option<String>,
}

impl Sample {
    fn context(&self) -> String {
        self.request.as_ref().map(|request| format!(", in {request}")).unwrap_or_default()
    }

    fn facts(&self, milliseconds: u128) -> Value {
        let frames = self.stack.lines().map(|line| line.strip_prefix("    at ").unwrap_or(line));
        let stack = Vec::from_iter(frames);
        json!({ "duration": milliseconds as u64, "request": self.request, "stack": stack })
    }
}

#[derive(Default)]
struct State {
    has_ended: bool,
    /// Whether an interrupt is on its way.
    is_asking: bool,
    /// Left by the native call that is under way.
    call: Option<Sample>,
    /// What was last printed of the present hold.
    reported: Option<Sample>,
}

struct Watchdog {
    thread: u32,
    threshold: Duration,
    /// A hold that has lasted to the threshold ends only under the lock.
    hold: AtomicU64,
    state: Mutex<State>,
    mailbox: Arc<Mailbox>,
}

struct Watched {
    watchdog: Arc<Watchdog>,
    /// Gives the stack and the request.
    sample: Function,
    publish: Function,
}

thread_local! {
    static WATCHED: OnceCell<Watched> = const { OnceCell::new() };
    static PAUSES: Cell<u32> = const { Cell::new(0) };
    /// A slow subscriber must not be told of itself without end.
    static IS_PUBLISHING: Cell<bool> = const { Cell::new(false) };
}

fn with_watched(body: impl FnOnce(&Watched)) {
    WATCHED.with(|watched| watched.get().map(body));
}

fn age(hold: Hold) -> Duration {
    monotonic_time().saturating_sub(Duration::from_nanos(hold))
}

impl Watchdog {
    fn watch(&self) {
        let (mut known, mut due) = (FREE, self.threshold);
        while !lock(&self.state).has_ended {
            let hold = self.hold.load(Relaxed);
            if hold != known {
                (known, due) = (hold, self.threshold);
            }
            let held_for = if hold == FREE { Duration::ZERO } else { age(hold) };
            if held_for < due {
                // No longer than the threshold, since another hold may begin meanwhile.
                thread::park_timeout(self.threshold.min(due - held_for));
            } else {
                self.investigate(hold);
                due = held_for.saturating_mul(BACK_OFF);
            }
        }
    }

    fn investigate(&self, hold: Hold) {
        let mut state = lock(&self.state);
        if let Some(call) = state.call.clone() {
            return self.report(&mut state, hold, call);
        }
        state.is_asking = true;
        drop(state);
        self.mailbox.post(move || with_watched(|watched| watched.answer(hold)));
        let is_unanswered = || self.hold.load(Relaxed) == hold && lock(&self.state).is_asking;
        let deadline = monotonic_time() + PATIENCE;
        while is_unanswered() && monotonic_time() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
        let mut state = lock(&self.state);
        if state.is_asking && self.hold.load(Relaxed) == hold {
            let (ms, advice) = (age(hold).as_millis(), "The stack follows when that returns");
            let message = format!("The loop has been held for {ms} ms in native code. {advice}");
            report(self.thread, "blocked", &message, Sample::default().facts(ms));
            state.reported.get_or_insert_default();
        }
    }

    fn report(&self, state: &mut State, hold: Hold, sample: Sample) {
        if self.hold.load(Relaxed) == hold {
            let (ms, context, stack) = (age(hold).as_millis(), sample.context(), &sample.stack);
            let message = format!("The loop has been held for {ms} ms{context}\n{stack}");
            report(self.thread, "blocked", &message, sample.facts(ms));
            state.reported = Some(sample);
        }
    }

    fn begin_hold(&self) {
        self.hold.store(monotonic_time().as_nanos() as Hold, Relaxed);
    }

    /// Returns the length and the sample of a hold that was too long.
    fn end_hold(&self) -> Option<(Duration, Sample)> {
        let hold = self.hold.load(Relaxed);
        let mut state = lock(&self.state);
        self.hold.store(FREE, Relaxed);
        let length = Some(age(hold)).filter(|age| hold != FREE && *age >= self.threshold)?;
        let sample = state.reported.take().unwrap_or_default();
        let (ms, context) = (length.as_millis(), sample.context());
        let note = if sample.stack.is_empty() { ", and was free before a stack came" } else { "" };
        let message = format!("The loop was held for {ms} ms{context}{note}");
        report(self.thread, "unblocked", &message, sample.facts(ms));
        Some((length, sample))
    }
}

impl Watched {
    /// Runs in the interrupt.
    fn answer(&self, hold: Hold) {
        let Self { watchdog, sample, .. } = self;
        if watchdog.hold.load(Relaxed) != hold {
            return;
        }
        let answer: Option<Vec<Option<String>>> = ask(sample, ());
        let mut state = lock(&watchdog.state);
        state.is_asking = false;
        if let Some([Some(stack), request]) = answer.and_then(|it| <[_; 2]>::try_from(it).ok()) {
            watchdog.report(&mut state, hold, Sample { stack, request });
        }
    }

    fn release(&self) {
        let Some((length, Sample { stack, request })) = self.watchdog.end_hold() else { return };
        if IS_PUBLISHING.replace(true) {
            return;
        }
        with_scope(|scope| {
            if let Ok(report) = (length.as_secs_f64() * 1e3, stack, request).to_js(scope) {
                enter(scope, v8::Local::new(scope, &self.publish), &[report]);
            }
        });
        IS_PUBLISHING.set(false);
    }
}

pub fn on_scope_event(event: ScopeEvent) {
    with_watched(|watched| match event {
        ScopeEvent::Entered if PAUSES.get() == 0 => watched.watchdog.begin_hold(),
        ScopeEvent::Entered => {}
        ScopeEvent::Left => watched.release(),
        ScopeEvent::Paused => {
            PAUSES.set(PAUSES.get() + 1);
            watched.watchdog.end_hold();
        }
        ScopeEvent::Resumed => {
            PAUSES.set(PAUSES.get().saturating_sub(1));
            if PAUSES.get() == 0 && is_in_javascript() {
                watched.watchdog.begin_hold();
            }
        }
    });
}

/// Watches this thread, starting with the call that is under way.
#[binding]
fn watch_for_holds(
    _scope: &mut engine::Scope,
    thread: u32,
    milliseconds: u64,
    sample: Function,
    publish: Function,
) -> Result {
    let watchdog = Arc::new(Watchdog {
        thread,
        threshold: Duration::from_millis(milliseconds),
        hold: AtomicU64::new(FREE),
        state: Mutex::default(),
        mailbox: Mailbox::current(),
    });
    let (for_thread, for_exit) = (watchdog.clone(), watchdog.clone());
    let builder = thread::Builder::new().name("gyre-watchdog".into());
    let watcher = builder.spawn(move || for_thread.watch());
    let watcher = watcher.map_err(|error| Error::plain("", error.to_string()))?;
    at_exit(move || {
        for_exit.end_hold();
        // What follows the end is no part of the program.
        PAUSES.set(PAUSES.get() + 1);
        lock(&for_exit.state).has_ended = true;
        watcher.thread().unpark();
    });
    watchdog.begin_hold();
    WATCHED.with(|watched| _ = watched.set(Watched { watchdog, sample, publish }));
    activity::follow_door();
    Ok(())
}

/// With a stack, a native call that may be long begins. Without one, it has returned.
#[binding]
fn note_call(stack: Option<String>, request: Option<String>) {
    let call = stack.map(|stack| Sample { stack, request });
    with_watched(|watched| lock(&watched.watchdog.state).call = call);
}
