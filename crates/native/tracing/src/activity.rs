//! Hears what this thread does, and passes it to whichever tracers are on.

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::null_mut;
use std::time::Duration;

use engine::Scope;
use evloop::sys::monotonic_time;
use evloop::{JobReport, Observer, Phase};
use runtime::event_loop;
use runtime::host::{ScopeEvent, observe_callback_scope};
use v8::GCType;

use crate::{event_log, timeline, watchdog};

/// A stretch of the monotonic clock.
#[derive(Clone, Copy)]
pub struct Period {
    pub start: Duration,
    pub end: Duration,
}

impl Period {
    pub fn since(start: Duration) -> Self {
        Self { start, end: monotonic_time() }
    }

    pub fn length(self) -> Duration {
        self.end.saturating_sub(self.start)
    }
}

thread_local! {
    static FOLLOWS_LOOP: Cell<bool> = const { Cell::new(false) };
    /// The present phase, and whether it has called JavaScript.
    static PHASE: Cell<(Phase, bool)> = const { Cell::new((Phase::Outside, true)) };
    static PHASE_START: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static CALL_START: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static COLLECTION_START: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

pub fn follow_door() {
    observe_callback_scope(on_scope_event);
}

/// Follows the callback scope, the phases, the pool's jobs and the collector.
pub fn follow_all(scope: &mut Scope) {
    if FOLLOWS_LOOP.replace(true) {
        return;
    }
    PHASE_START.set(monotonic_time());
    CALL_START.set(monotonic_time());
    follow_door();
    event_loop().observe(&Observer { phase: on_phase, job: on_job });
    let pauses =
        GCType::kGCTypeScavenge | GCType::kGCTypeMinorMarkSweep | GCType::kGCTypeMarkSweepCompact;
    scope.add_gc_prologue_callback(before_collection, null_mut(), pauses);
    scope.add_gc_epilogue_callback(after_collection, null_mut(), pauses);
}

fn on_scope_event(event: ScopeEvent) {
    if FOLLOWS_LOOP.get() && event == ScopeEvent::Entered {
        PHASE.set((PHASE.get().0, true));
        CALL_START.set(monotonic_time());
    } else if FOLLOWS_LOOP.get() && event == ScopeEvent::Left {
        timeline::javascript_returned();
        event_log::javascript_ran(Period::since(CALL_START.get()));
    }
    watchdog::on_scope_event(event);
}

fn on_phase(next: Phase) {
    let period = Period::since(PHASE_START.get());
    PHASE_START.set(period.end);
    let (phase, ran_javascript) = PHASE.replace((next, false));
    timeline::phase_changed(next, period.end, ran_javascript);
    // The loop's own deferred callbacks need not call any.
    if ran_javascript || phase == Phase::Pending {
        event_log::phase_ran(phase, period);
    }
}

/// `work` is the name of a Rust type, which starts with the module that made the job.
fn on_job(work: &'static str) -> JobReport {
    let modules = ["crypto", "zlib", "dns", "napi", "sqlite", "fs"];
    let is_in = |module: &&str| work.split(['_', ':']).take(4).any(|word| word == *module);
    let module = modules.into_iter().find(is_in).unwrap_or("other");
    let (queued, owner) = (monotonic_time(), timeline::job_owner());
    let job = event_log::job_queued(module);
    Box::new(move |start| {
        let period = Period::since(start);
        owner.inspect(|&owner| timeline::job_ran(owner, module, queued, period));
        event_log::job_ran(job, module, period);
    })
}

extern "C" fn before_collection(
    _: v8::UnsafeRawIsolatePtr,
    _: GCType,
    _: v8::GCCallbackFlags,
    _: *mut c_void,
) {
    COLLECTION_START.set(monotonic_time());
}

extern "C" fn after_collection(
    _: v8::UnsafeRawIsolatePtr,
    kind: GCType,
    _: v8::GCCallbackFlags,
    _: *mut c_void,
) {
    let period = Period::since(COLLECTION_START.get());
    let is_major = kind == GCType::kGCTypeMarkSweepCompact;
    timeline::collected(is_major, period);
    event_log::collected(is_major, period);
}
