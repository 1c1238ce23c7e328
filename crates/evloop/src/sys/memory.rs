//! The process's address space.

use std::ops::Range;

use rustix::mm::{Advice, MapFlags, MprotectFlags, ProtFlags};
use rustix::mm::{madvise, mmap_anonymous, mprotect, munmap};
use rustix::thread::{disable_transparent_huge_pages, transparent_huge_pages_are_disabled};

/// Whether the system would grant one more mapping of this size.
pub fn has_room_for(size: usize) -> bool {
    let access = ProtFlags::READ | ProtFlags::WRITE;
    // SAFETY: the mapping is new, and nothing touches it.
    unsafe {
        mmap_anonymous(std::ptr::null_mut(), size, access, MapFlags::PRIVATE)
            .and_then(|start| munmap(start, size))
            .is_ok()
    }
}

/// Takes the whole pages in `range` out of the resident set.
///
/// # Safety
/// They are mapped from a file and unchanged, so a later read finds the same bytes.
pub unsafe fn release_pages(range: Range<*const u8>) {
    let page = rustix::param::page_size();
    let start = range.start.map_addr(|address| address.next_multiple_of(page));
    let length = range.end.addr().saturating_sub(start.addr()) / page * page;
    // SAFETY: the caller's promise.
    _ = unsafe { madvise(start.cast_mut().cast(), length, Advice::LinuxDontNeed) };
}

/// Makes the pages that `bytes` touches writable. A file behind them does not change.
///
/// # Safety
/// They are mapped privately, and hold no code.
pub unsafe fn allow_writes(bytes: *const [u8]) -> crate::Result<()> {
    let lead = bytes.addr() % rustix::param::page_size();
    let start = bytes.cast::<u8>().wrapping_sub(lead).cast_mut().cast();
    let access = MprotectFlags::READ | MprotectFlags::WRITE;
    // SAFETY: the caller's promise.
    Ok(unsafe { mprotect(start, lead + bytes.len(), access) }?)
}

/// Makes the pages at these addresses resident. Before Linux 5.14, they fault in when they are touched.
pub fn prefault(addresses: Range<usize>) {
    let start = std::ptr::without_provenance_mut(addresses.start);
    // SAFETY: the advice changes no byte.
    _ = unsafe { madvise(start, addresses.len(), Advice::LinuxPopulateWrite) };
}

/// Runs `work`, and undoes a ban on huge pages that it sets, which children would inherit.
pub fn keeping_huge_page_setting(work: impl FnOnce()) {
    let were_allowed = transparent_huge_pages_are_disabled() == Ok(false);
    work();
    if were_allowed {
        _ = disable_transparent_huge_pages(false);
    }
}

/// Returns the C library's free pages to the system. V8's compilers leave megabytes there.
pub fn trim_c_heap() {
    // SAFETY: the call takes no pointer.
    unsafe { libc::malloc_trim(0) };
}
