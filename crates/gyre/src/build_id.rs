//! The linker's hash of the executable. Stripping it, or adding an application to it, keeps that.

unsafe extern "C" {
    /// `build/link.rs` defines both.
    static gyre_build_id_start: u8;
    static gyre_build_id_end: u8;
}

/// With the head of its note.
pub fn get() -> &'static [u8] {
    let (start, end) = (&raw const gyre_build_id_start, &raw const gyre_build_id_end);
    // SAFETY: the section is mapped from the executable, and read-only.
    unsafe { std::slice::from_raw_parts(start, end.addr() - start.addr()) }
}
