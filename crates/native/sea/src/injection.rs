//! How a blob gets into an executable, and how a process finds its own.

use std::hint::black_box;

use evloop::sys::executable::{NoteSegment, note_segments};
use runtime::seal::{Refusal, is_this_build};

const NOTE: &str = "NODE_SEA_BLOB";

/// Whoever injects a blob makes the last byte a `1`. Tools refuse a file that has this text twice.
static FUSE: [u8; 48] = *b"NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2:0";

/// The text and its state, in a way that keeps the compiler from knowing or copying either.
fn fuse() -> (&'static [u8], bool) {
    let [text @ .., state] = black_box(&FUSE);
    (text, *state == b'1')
}

pub fn inject(executable: &mut Vec<u8>, name: &str, blob: &[u8]) -> Result<(), String> {
    if !elf_note::is_elf(executable) {
        return Err(format!(
            "Executable must be a supported format: ELF, PE, or Mach-O. gyre is ELF, and {name} is not"
        ));
    }
    let (text, _) = fuse();
    let state = memchr::memmem::find(executable, text).map(|start| start + text.len());
    let state = state.filter(|_| is_this_build(executable)).and_then(|at| executable.get_mut(at));
    *state.ok_or(format!("{name} is not a copy of this build of gyre"))? = b'1';
    elf_note::add(executable, NOTE, blob)
        .map_err(|error| format!("Cannot add {NOTE} to {name}: {error}"))
}

/// `None` in gyre itself. Call it once.
pub fn own_blob() -> Option<Result<&'static [u8], Refusal>> {
    let (_, is_blown) = fuse();
    is_blown.then(|| {
        // SAFETY: no asset has been handed out yet, so nothing writes there.
        let find = |it: NoteSegment| elf_note::find(unsafe { &*it.bytes }, it.alignment, NOTE);
        note_segments().into_iter().find_map(find).ok_or(Refusal::Damaged)
    })
}
