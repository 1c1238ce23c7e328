//! When the young generation is collected, and how large it gets.
//!
//! V8 doubles a semi-space whenever as much as it holds has survived, so any server reaches the
//! largest in time. That costs 64 MB and the processor's cache, and mostly gains nothing.

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A semi-space grows beyond this only while scavenges take more than their share of the time.
const USUAL_SEMI_SPACE: usize = 8 << 20;
const SCAVENGE_SHARE: f64 = 0.15;

/// `AllocationSpace::NEW_SPACE`
const NEW_SPACE: i32 = 1;
/// `GarbageCollectionReason::kExternalMemoryPressure`
const EXTERNAL_MEMORY_PRESSURE: i32 = 7;

// The public calls for a scavenge need `--expose-gc`.
unsafe extern "C" {
    #[link_name = "_ZN2v88internal7Isolate4heapEv"]
    fn heap_of(isolate: v8::UnsafeRawIsolatePtr) -> *mut c_void;
    #[link_name = "_ZN2v88internal4Heap14CollectGarbageENS0_15AllocationSpaceENS0_23GarbageCollectionReasonENS_15GCCallbackFlagsENS_4base11StrongAliasINS0_24PerformHeapLimitCheckTagEbEENS6_INS0_37PerformIneffectiveMarkCompactCheckTagEbEE"]
    fn collect_garbage(
        heap: *mut c_void,
        space: i32,
        reason: i32,
        callback_flags: i32,
        checks_limit: bool,
        checks_progress: bool,
    );
}

static GROWS_FREELY: AtomicBool = AtomicBool::new(false);

thread_local! {
    static IS_MARKING: Cell<bool> = const { Cell::new(false) };
    static SCAVENGE_START: Cell<Option<Instant>> = const { Cell::new(None) };
    /// When V8 last wanted to grow, and the time in scavenges since.
    static PERIOD_START: Cell<Option<Instant>> = const { Cell::new(None) };
    static SCAVENGING: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

pub(crate) fn install(isolate: &mut v8::Isolate) {
    isolate.add_gc_prologue_callback(before, null_mut(), v8::GCType::kGCTypeAll);
    isolate.add_gc_epilogue_callback(after, null_mut(), v8::GCType::kGCTypeAll);
}

/// Leaves the size to V8 if the user has set one.
pub(crate) fn note(flags: &[String]) {
    if flags.iter().any(|flag| flag.replace('_', "-").contains("semi-space")) {
        GROWS_FREELY.store(true, Relaxed);
    }
}

extern "C" fn before(
    _: v8::UnsafeRawIsolatePtr,
    kind: v8::GCType,
    _: v8::GCCallbackFlags,
    _: *mut c_void,
) {
    if kind == v8::GCType::kGCTypeIncrementalMarking {
        IS_MARKING.set(true);
    } else if kind == v8::GCType::kGCTypeScavenge {
        SCAVENGE_START.set(Some(Instant::now()));
    }
}

extern "C" fn after(
    _: v8::UnsafeRawIsolatePtr,
    kind: v8::GCType,
    _: v8::GCCallbackFlags,
    _: *mut c_void,
) {
    if kind == v8::GCType::kGCTypeMarkSweepCompact {
        IS_MARKING.set(false);
    } else if let Some(start) = SCAVENGE_START.take() {
        SCAVENGING.set(SCAVENGING.get() + start.elapsed());
    }
}

/// Answers V8, which wants this thread's semi-spaces to have `capacity` bytes.
pub fn semi_space_may_grow(capacity: usize) -> bool {
    let (start, scavenging) = (PERIOD_START.replace(Some(Instant::now())), SCAVENGING.take());
    capacity <= USUAL_SEMI_SPACE
        || GROWS_FREELY.load(Relaxed)
        || start.is_some_and(|start| scavenging > start.elapsed().mul_f64(SCAVENGE_SHARE))
}

/// Collects the young generation, and says whether it did. While V8 marks the old one, it would
/// have to finish that in one pause.
pub(crate) fn scavenge(isolate: &mut v8::Isolate) -> bool {
    if IS_MARKING.get() {
        return false;
    }
    // SAFETY: the isolate is entered, and is borrowed for anything that may collect.
    unsafe {
        let heap = heap_of(isolate.as_raw_isolate_ptr());
        collect_garbage(heap, NEW_SPACE, EXTERNAL_MEMORY_PRESSURE, 0, true, true);
    }
    true
}
