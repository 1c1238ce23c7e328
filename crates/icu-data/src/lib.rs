//! ICU's data for every locale, with current time zones.
//!
//! V8's library has a cut-down copy under the same name, in an archive member of its own. The
//! linker takes the first definition that it meets and leaves that member out.

// A crate comes before those that it depends on, in the linker's command.
use v8 as _;

#[repr(C, align(16))]
struct Aligned<T>(T);

const SIZE: usize = include!(concat!(env!("OUT_DIR"), "/size.rs"));

/// Its own section keeps it from between the constants that every start reads.
// SAFETY: the name is the one by which ICU 78 looks for its data, and the section is read-only.
#[unsafe(export_name = "icudt78_dat")]
#[unsafe(link_section = ".icu_data")]
#[used]
static DATA: Aligned<[u8; SIZE]> = Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/icudt.dat")));
