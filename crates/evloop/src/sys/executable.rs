//! The executable of this process, as the loader has mapped it.

use std::ffi::{c_int, c_void};

use rustix::mm::{Advice, madvise};

pub struct NoteSegment {
    pub bytes: *const [u8],
    pub alignment: u64,
}

/// Without those that a truncated file lacks a page of.
pub fn note_segments() -> Vec<NoteSegment> {
    unsafe extern "C" fn visit(info: *mut libc::dl_phdr_info, _: usize, out: *mut c_void) -> c_int {
        // SAFETY: the loader describes a mapped file, and `out` is the list below.
        let (base, headers, found) = unsafe {
            let libc::dl_phdr_info { dlpi_addr, dlpi_phdr, dlpi_phnum, .. } = *info;
            let headers = std::slice::from_raw_parts(dlpi_phdr, dlpi_phnum.into());
            (dlpi_addr, headers, &mut *out.cast::<Vec<NoteSegment>>())
        };
        found.extend(
            headers.iter().filter(|it| it.p_type == libc::PT_NOTE && it.p_filesz > 0).map(|it| {
                let start = std::ptr::with_exposed_provenance((base + it.p_vaddr) as usize);
                NoteSegment {
                    bytes: std::ptr::slice_from_raw_parts(start, it.p_filesz as usize),
                    alignment: it.p_align,
                }
            }),
        );
        // The executable comes first, and this ends the walk.
        1
    }
    let mut found = Vec::<NoteSegment>::new();
    // SAFETY: the list outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut found).cast()) };
    found.retain(|it| !would_fault(it.bytes.cast::<u8>().wrapping_add(it.bytes.len() - 1)));
    found
}

/// Before Linux 5.14 the answer is no.
fn would_fault(byte: *const u8) -> bool {
    let page = byte.wrapping_sub(byte.addr() % rustix::param::page_size());
    // SAFETY: the advice changes no byte.
    let outcome = unsafe { madvise(page.cast_mut().cast(), 1, Advice::LinuxPopulateRead) };
    outcome == Err(rustix::io::Errno::FAULT)
}
