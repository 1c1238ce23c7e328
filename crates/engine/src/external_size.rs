//! Memory outside the heap, which the garbage collector has to know of to run in time.

use std::cell::Cell;
use std::marker::PhantomData;

use crate::allocator::budget;
use crate::{isolate, with_open_scope};

/// V8 aborts on a change that it finds unreasonable.
const LARGEST_SIZE: usize = 16 << 30;

thread_local! {
    static TOTAL: Cell<usize> = const { Cell::new(0) };
    /// The total that V8 knows of. It lags while the heap is borrowed, since news may start a collection.
    static REPORTED: Cell<usize> = const { Cell::new(0) };
}

/// The sizes of this thread's native values that are not collected yet.
pub fn allocated_for_natives() -> usize {
    TOTAL.get()
}

/// Bytes that count towards the next collection until this is dropped. A native value that grows
/// or shrinks has one as a field.
#[derive(Default)]
pub struct ExternalSize {
    bytes: Cell<usize>,
    one_thread: PhantomData<*const ()>,
}

impl ExternalSize {
    /// Growth may run the collector. Shrinking may be done by the collector.
    pub fn set(&self, bytes: usize) {
        let bytes = bytes.min(LARGEST_SIZE);
        let change = bytes as isize - self.bytes.replace(bytes) as isize;
        TOTAL.set(TOTAL.get().wrapping_add_signed(change));
        if TOTAL.get() != REPORTED.get() && isolate::is_running() {
            let news = TOTAL.get() as i64 - REPORTED.replace(TOTAL.get()) as i64;
            budget::spend(news.max(0) as usize);
            with_open_scope(|it| it.adjust_amount_of_external_allocated_memory(news));
        }
    }

    pub fn add(&self, bytes: usize) {
        self.set(self.bytes.get().saturating_add(bytes));
    }
}

impl Drop for ExternalSize {
    fn drop(&mut self) {
        self.set(0);
    }
}
