//! The memory behind array buffers.

pub(crate) mod budget;

use std::alloc::{self, Layout};
use std::ffi::c_void;
use std::ptr::{null_mut, slice_from_raw_parts_mut};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// For the whole process, because a buffer may outlive its isolate or move to another.
static ALLOCATED: AtomicUsize = AtomicUsize::new(0);

/// The bytes of the array buffers that are not yet freed.
pub fn allocated_for_buffers() -> usize {
    ALLOCATED.load(Relaxed)
}

pub(crate) fn counting() -> v8::UniqueRef<v8::Allocator> {
    static METHODS: v8::RustAllocatorVtable<()> = v8::RustAllocatorVtable {
        allocate,
        allocate_uninitialized,
        free,
        drop,
        max_allocation_size: None,
    };
    // SAFETY: the methods never look at the handle.
    unsafe { v8::new_rust_allocator(&(), &METHODS) }
}

/// Aligned for any element, and never empty, which Rust's allocator does not allow.
fn layout_of(length: usize) -> Option<Layout> {
    Layout::from_size_align(length.max(1), align_of::<f64>()).ok()
}

/// Makes a buffer's memory of `bytes`, without a copy. It counts like any other buffer's.
pub(crate) fn adopt(bytes: Vec<u8>) -> v8::UniqueRef<v8::BackingStore> {
    unsafe extern "C" fn release(memory: *mut c_void, length: usize, _: *mut c_void) {
        ALLOCATED.fetch_sub(length, Relaxed);
        // SAFETY: V8 passes the parts of the box below, once.
        _ = unsafe { Box::from_raw(slice_from_raw_parts_mut(memory.cast::<u8>(), length)) };
    }
    // Spare capacity would be memory that the garbage collector does not know of.
    let memory = Box::into_raw(bytes.into_boxed_slice());
    count(memory.len());
    // SAFETY: the store owns the memory from now on.
    unsafe {
        v8::ArrayBuffer::new_backing_store_from_ptr(
            memory.cast(),
            memory.len(),
            release,
            null_mut(),
        )
    }
}

fn count(length: usize) {
    ALLOCATED.fetch_add(length, Relaxed);
    budget::spend(length);
}

fn allocate_with(length: usize, method: unsafe fn(Layout) -> *mut u8) -> *mut c_void {
    if budget::take_refusal() {
        return null_mut();
    }
    // SAFETY: the layout is not empty.
    let memory = layout_of(length).map_or(null_mut(), |it| unsafe { method(it) });
    if !memory.is_null() {
        count(length);
    }
    memory.cast()
}

extern "C" fn allocate(_: &(), length: usize) -> *mut c_void {
    allocate_with(length, alloc::alloc_zeroed)
}

extern "C" fn allocate_uninitialized(_: &(), length: usize) -> *mut c_void {
    allocate_with(length, alloc::alloc)
}

unsafe extern "C" fn free(_: &(), memory: *mut c_void, length: usize) {
    let Some(layout) = layout_of(length).filter(|_| !memory.is_null()) else { return };
    ALLOCATED.fetch_sub(length, Relaxed);
    // SAFETY: V8 passes what one of the functions above returned, once, with its length.
    unsafe { alloc::dealloc(memory.cast(), layout) };
}

extern "C" fn drop(_: *const ()) {}
