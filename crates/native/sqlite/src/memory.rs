//! Gives SQLite the allocator of the rest of the program, which is quicker than the C library's.

use std::alloc::{self, Layout};
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::sync::Once;

use libsqlite3_sys as ffi;

/// A block's size is kept before it, which also aligns it as SQLite needs.
type Header = u64;

/// Comes before any other use of SQLite.
pub fn configure() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let methods = ffi::sqlite3_mem_methods {
            xMalloc: Some(allocate),
            xFree: Some(free),
            xRealloc: Some(resize),
            xSize: Some(size_of_block),
            xRoundup: Some(round_up),
            xInit: Some(start),
            xShutdown: Some(stop),
            pAppData: null_mut(),
        };
        // SAFETY: the option takes this structure, and copies it.
        unsafe { ffi::sqlite3_config(ffi::SQLITE_CONFIG_MALLOC, &raw const methods) };
    });
}

/// SQLite asks only for sizes that are positive, and well below `c_int::MAX`.
fn layout(size: c_int) -> Layout {
    let words = (size as usize).div_ceil(size_of::<Header>());
    Layout::array::<Header>(1 + words).expect("the size is positive")
}

/// # Safety
/// `memory` is null, or has the layout for `size`.
unsafe fn label(memory: *mut u8, size: c_int) -> *mut c_void {
    let header = memory.cast::<Header>();
    if header.is_null() {
        return null_mut();
    }
    // SAFETY: the caller's promise.
    unsafe {
        header.write(size as Header);
        header.add(1).cast()
    }
}

unsafe extern "C" fn allocate(size: c_int) -> *mut c_void {
    // SAFETY: the layout is not empty.
    unsafe { label(alloc::alloc(layout(size)), size) }
}

unsafe extern "C" fn size_of_block(block: *mut c_void) -> c_int {
    // SAFETY: SQLite passes a live block, as it does to the next two.
    unsafe { block.cast::<Header>().sub(1).read() as c_int }
}

unsafe extern "C" fn free(block: *mut c_void) {
    // SAFETY: the header is where the memory starts, and tells its layout.
    unsafe { alloc::dealloc(block.cast::<Header>().sub(1).cast(), layout(size_of_block(block))) }
}

unsafe extern "C" fn resize(block: *mut c_void, size: c_int) -> *mut c_void {
    // SAFETY: as in `free`.
    unsafe {
        let (memory, old) = (block.cast::<Header>().sub(1).cast(), layout(size_of_block(block)));
        label(alloc::realloc(memory, old, layout(size).size()), size)
    }
}

extern "C" fn round_up(size: c_int) -> c_int {
    (layout(size).size() - size_of::<Header>()) as c_int
}

extern "C" fn start(_: *mut c_void) -> c_int {
    ffi::SQLITE_OK
}

extern "C" fn stop(_: *mut c_void) {}
