//! The memory behind array buffers.

use std::ffi::c_void;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// For the whole process, because a buffer may outlive its isolate or move to another.
static ALLOCATED: AtomicUsize = AtomicUsize::new(0);

/// The bytes that V8 has allocated for array buffers and not yet freed.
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

fn counted(memory: *mut c_void, length: usize) -> *mut c_void {
    if !memory.is_null() {
        ALLOCATED.fetch_add(length, Relaxed);
    }
    memory
}

extern "C" fn allocate(_: &(), length: usize) -> *mut c_void {
    // SAFETY: any length is allowed.
    counted(unsafe { libc::calloc(length, 1) }, length)
}

extern "C" fn allocate_uninitialized(_: &(), length: usize) -> *mut c_void {
    // SAFETY: any length is allowed.
    counted(unsafe { libc::malloc(length) }, length)
}

unsafe extern "C" fn free(_: &(), memory: *mut c_void, length: usize) {
    ALLOCATED.fetch_sub(length, Relaxed);
    // SAFETY: V8 passes what one of the functions above returned, once.
    unsafe { libc::free(memory) };
}

extern "C" fn drop(_: *const ()) {}
