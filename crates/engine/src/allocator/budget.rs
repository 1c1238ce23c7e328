//! Collects garbage before dead buffers and native values pile up.
//!
//! V8 scavenges for their sake only at 64 MB. For older ones it starts marking, but finishes only
//! in a task or as the heap itself grows. A program that makes large buffers and little else runs
//! ahead of that by hundreds of megabytes.

use std::cell::Cell;
use std::ffi::c_void;

use crate::{collector, isolate, with_open_scope};

/// The budget is checked each time that buffers of this size in all have been made.
const CHECK_INTERVAL: usize = 2 << 20;
/// Buffers that die young are freed while their memory is still in the processor's cache.
const YOUNG_BUDGETS: [usize; 2] = [8 << 20, 32 << 20];
const SMALLEST_BUDGET: usize = 48 << 20;
/// A collection takes time in proportion to the heap, so a larger heap has them less often.
const BUDGET_PER_HEAP_BYTE: usize = 4;

thread_local! {
    static UNCHECKED: Cell<usize> = const { Cell::new(0) };
    static YOUNG_BUDGET: Cell<usize> = const { Cell::new(YOUNG_BUDGETS[0]) };
    /// The least memory outside the heap that a check has seen since the last scavenge here.
    static YOUNG_LOW_MARK: Cell<usize> = const { Cell::new(0) };
    /// The same, since the last full collection here.
    static LOW_MARK: Cell<usize> = const { Cell::new(0) };
    static REFUSES: Cell<bool> = const { Cell::new(false) };
}

#[inline]
pub(crate) fn spend(bytes: usize) {
    UNCHECKED.set(UNCHECKED.get() + bytes);
    if UNCHECKED.get() >= CHECK_INTERVAL && isolate::is_running() {
        UNCHECKED.set(0);
        // The caller may be anywhere inside V8, and an interrupt comes where collecting is safe.
        with_open_scope(|it| {
            it.thread_safe_handle().request_interrupt(check, std::ptr::null_mut())
        });
    }
}

/// Whether the allocation that is under way has to fail.
#[inline]
pub(super) fn take_refusal() -> bool {
    REFUSES.take()
}

extern "C" fn check(_: v8::UnsafeRawIsolatePtr, _: *mut c_void) {
    if isolate::is_running() {
        with_open_scope(|scope| {
            scavenge_if_over(scope);
            collect_if_over(scope);
        });
    }
}

fn external_memory(isolate: &mut v8::Isolate) -> usize {
    isolate.adjust_amount_of_external_allocated_memory(0) as usize
}

fn scavenge_if_over(isolate: &mut v8::Isolate) {
    let external = external_memory(isolate);
    let live = YOUNG_LOW_MARK.get().min(external);
    YOUNG_LOW_MARK.set(live);
    let (growth, budget) = (external - live, YOUNG_BUDGET.get());
    if growth < budget || !collector::scavenge(isolate) {
        return;
    }
    let left = external_memory(isolate);
    YOUNG_LOW_MARK.set(left);
    // What survives twice is promoted, so buffers that are still in use need more time to die.
    let survived = left.saturating_sub(live) > growth / 4;
    let next = if survived { budget * 2 } else { budget - budget / 8 };
    YOUNG_BUDGET.set(next.clamp(YOUNG_BUDGETS[0], YOUNG_BUDGETS[1]));
}

fn collect_if_over(isolate: &mut v8::Isolate) {
    let external = external_memory(isolate);
    let live = LOW_MARK.get().min(external);
    LOW_MARK.set(live);
    let growth = external - live;
    if growth < SMALLEST_BUDGET.max(live / 2)
        || growth < BUDGET_PER_HEAP_BYTE * isolate.get_heap_statistics().used_heap_size()
    {
        return;
    }
    // V8 answers a failed allocation with an ordinary collection. The calls that ask for one
    // outright also throw away compiled code and shrink the heap.
    REFUSES.set(true);
    v8::ArrayBuffer::new_backing_store_with_mode(
        isolate,
        1,
        v8::BackingStoreOnFailureMode::ReturnNull,
    );
    REFUSES.set(false);
    LOW_MARK.set(external_memory(isolate));
}
