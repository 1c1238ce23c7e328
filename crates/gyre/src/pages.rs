//! Where V8's memory lies. The build script has the linker send
//! `v8::base::PageAllocator::AllocatePages` here.

use std::cell::Cell;
use std::ffi::c_void;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use engine::snapshot::is_restoring;

/// A relative call reaches 2 GB. The rest of that is left for the executable itself.
const REACH: usize = (2048 - 128) << 20;
const HEAP_PAGE: usize = 256 << 10;
const PAGES_IN_A_RUN: usize = 64;
/// A small heap leaves much of each page untouched. A larger one fills them all.
const PAGES_OF_A_SMALL_HEAP: usize = 32;
/// `v8::PageAllocator::kReadWrite`
const READ_WRITE: i32 = 2;

unsafe extern "C" {
    static __ehdr_start: u8;
    static _end: u8;

    #[link_name = "__real__ZN2v84base13PageAllocator13AllocatePagesEPvmmNS_13PageAllocator10PermissionE"]
    fn allocate(this: *mut c_void, hint: usize, size: usize, align: usize, access: i32) -> usize;

    #[link_name = "_ZN2v84base13PageAllocator9FreePagesEPvm"]
    fn free(this: *mut c_void, pages: usize, size: usize) -> bool;
}

// SAFETY: the name is the linker's own for the replacement, and the signature is the original's.
#[unsafe(export_name = "__wrap__ZN2v84base13PageAllocator13AllocatePagesEPvmmNS_13PageAllocator10PermissionE")]
unsafe extern "C" fn place(
    this: *mut c_void,
    hint: usize,
    size: usize,
    align: usize,
    access: i32,
) -> usize {
    // SAFETY: the allocator is V8's own, and a hint never replaces a mapping.
    let map = |hint, size| Some(unsafe { allocate(this, hint, size, align, access) });
    let map = |hint, size| map(hint, size).filter(|address| *address != 0);
    let executable = (&raw const __ehdr_start).addr()..(&raw const _end).addr();
    let chosen = if (size, align, access) == (HEAP_PAGE, HEAP_PAGE, READ_WRITE) {
        next_heap_page(|size| map(hint, size)).inspect(|page| prefault(*page))
    } else if executable.contains(&hint) {
        // V8 maps `align` more than it needs.
        places_near(executable.start, size + align).find_map(|wanted| {
            let address = map(wanted, size)?;
            let is_there = address.abs_diff(wanted) <= align;
            if !is_there {
                // SAFETY: it was mapped just now, with this size.
                unsafe { free(this, address, size) };
            }
            is_there.then_some(address)
        })
    } else {
        None
    };
    let address = chosen.or_else(|| map(hint, size));
    // The page of one large object, such as a bundle's text.
    if let Some(page) = address.filter(|_| size > HEAP_PAGE && align == HEAP_PAGE && is_restoring())
    {
        evloop::sys::memory::prefault(page..page + size);
    }
    address.unwrap_or(0)
}

/// Heap pages are cut from runs at random addresses, and V8 unmaps each by itself. One with an
/// address of its own would take three system calls and three page tables.
fn next_heap_page(map: impl FnOnce(usize) -> Option<usize>) -> Option<usize> {
    static UNUSED: Mutex<Range<usize>> = Mutex::new(0..0);
    let mut unused = UNUSED.lock().unwrap_or_else(PoisonError::into_inner);
    if unused.is_empty() {
        let start = map(PAGES_IN_A_RUN * HEAP_PAGE)?;
        *unused = start..start + PAGES_IN_A_RUN * HEAP_PAGE;
    }
    unused.start += HEAP_PAGE;
    Some(unused.start - HEAP_PAGE)
}

/// One system call takes less time than 64 page faults.
fn prefault(page: usize) {
    thread_local! {
        static TAKEN: Cell<usize> = const { Cell::new(0) };
    }
    if TAKEN.replace(TAKEN.get() + 1) >= PAGES_OF_A_SMALL_HEAP || is_restoring() {
        evloop::sys::memory::prefault(page..page + HEAP_PAGE);
    }
}

/// V8 wants an isolate's compiled code within a short jump of its built-ins, and says so by naming
/// an address inside the executable. Linux ignores a hint that is taken, and V8 would then map its
/// 2 MB of built-ins once more. Above, the nearest places go last, to leave `brk` room.
fn places_near(start: usize, size: usize) -> impl Iterator<Item = usize> {
    let below = (1..=REACH / size).filter_map(move |n| start.checked_sub(n * size));
    below.chain((1..REACH / size).map(move |n| start + REACH - n * size))
}
