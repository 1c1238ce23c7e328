//! Deflate for an input that is all there, by libdeflate, which takes about half of zlib's time.
//!
//! It cannot pause or say what is wrong. `None` leaves the input to zlib, which does both.

use std::cell::Cell;
use std::ptr::NonNull;

use libdeflate_sys as deflate;

use super::{Mode, Settings};

/// libdeflate stores a shorter input as it is.
const SHORTEST_INPUT: usize = 256;

/// More would hold a thread of the pool for too long. The synchronous calls keep to it as well, so
/// that both forms give the same bytes.
const MOST_COMPRESSED: usize = 1024 * 1024;

/// libdeflate's level that packs as tightly as zlib's highest.
const BEST_LEVEL: i32 = 8;

/// Deflate spends at least two bits on a run of 258 bytes.
const HIGHEST_RATIO: usize = 1032;

/// Places in a gzip header, and what they may hold.
const FLAGS_AT: usize = 3;
const HAS_HEADER_CHECKSUM: u8 = 2;
const SYSTEM_AT: usize = 9;
const UNIX: u8 = 3;

struct Compressor {
    state: NonNull<deflate::libdeflate_compressor>,
    level: i32,
}

thread_local! {
    static SPARE: Cell<Option<Compressor>> = const { Cell::new(None) };
}

impl Compressor {
    fn new(level: i32) -> Option<Self> {
        // SAFETY: it gives null for a level that it does not have.
        let state = NonNull::new(unsafe { deflate::libdeflate_alloc_compressor(level) })?;
        Some(Self { state, level })
    }
}

impl Drop for Compressor {
    fn drop(&mut self) {
        // SAFETY: it is ours, and is not used again.
        unsafe { deflate::libdeflate_free_compressor(self.state.as_ptr()) };
    }
}

/// All of `input` converted, if that takes no more than `limit` bytes.
pub fn convert(settings: &Settings, input: &[u8], limit: usize) -> Option<Vec<u8>> {
    if input.len() < SHORTEST_INPUT || !settings.dictionary.is_empty() {
        return None;
    }
    // Only zlib has other windows, memory levels and strategies.
    match (settings.mode, &settings.params[..]) {
        (Mode::Gunzip | Mode::Unzip, [0 | 15, ..]) => gunzip(input, limit),
        (mode, &[15, level @ (-1 | 1..), 8, 0]) if input.len() <= MOST_COMPRESSED => {
            compress(mode, level.min(BEST_LEVEL), input, limit)
        }
        _ => None,
    }
}

/// What the output starts with, for settings that [`convert`] compresses with.
pub fn header(settings: &Settings) -> Option<Vec<u8>> {
    let (&[15, level @ (-1 | 1..), 8, 0], []) = (&settings.params[..], &settings.dictionary[..])
    else {
        return None;
    };
    // Each wrapping has its way to tell of the level (RFC 1952, section 2.3; RFC 1950, section 2.2).
    let (gzip, zlib) = match level {
        1 => (4, 0x01),
        2..=5 => (0, 0x5e),
        -1 | 6 => (0, 0x9c),
        9 => (2, 0xda),
        _ => (0, 0xda),
    };
    Some(match settings.mode {
        Mode::Gzip => vec![0x1f, 0x8b, 8, 0, 0, 0, 0, 0, gzip, UNIX],
        Mode::Deflate => vec![0x78, zlib],
        _ => Vec::new(),
    })
}

fn room_for(size: usize) -> Option<Vec<u8>> {
    let mut room = Vec::new();
    room.try_reserve_exact(size).ok().map(|()| room)
}

fn compress(mode: Mode, level: i32, input: &[u8], limit: usize) -> Option<Vec<u8>> {
    let run = match mode {
        Mode::Gzip => deflate::libdeflate_gzip_compress,
        Mode::Deflate => deflate::libdeflate_zlib_compress,
        Mode::DeflateRaw => deflate::libdeflate_deflate_compress,
        _ => return None,
    };
    // It reads its input twice, and would write out of bounds if the program changed it between.
    let mut copy = room_for(input.len())?;
    copy.extend_from_slice(input);
    let compressor =
        SPARE.take().filter(|spare| spare.level == level).or_else(|| Compressor::new(level))?;
    let state = compressor.state.as_ptr();
    // SAFETY: the state is live.
    let room = unsafe { deflate::libdeflate_gzip_compress_bound(state, copy.len()) }.min(limit);
    let mut output = room_for(room)?;
    // SAFETY: both buffers have these sizes. It gives the count of bytes written, or zero.
    unsafe {
        let size = run(state, copy.as_ptr().cast(), copy.len(), output.as_mut_ptr().cast(), room);
        output.set_len(size);
    }
    SPARE.set(Some(compressor));
    if output.is_empty() {
        return None;
    }
    if mode == Mode::Gzip {
        output[SYSTEM_AT] = UNIX;
    }
    Some(output)
}

/// Of the three wrappings, only gzip tells the size of the output: in its last four bytes, if it
/// is one member with nothing after it.
fn gunzip(input: &[u8], limit: usize) -> Option<Vec<u8>> {
    let size = u32::from_le_bytes(*input.last_chunk()?) as usize;
    // libdeflate would not verify the header's checksum.
    if size > limit.min(input.len() * HIGHEST_RATIO) || input[FLAGS_AT] & HAS_HEADER_CHECKSUM != 0 {
        return None;
    }
    let (mut output, mut read) = (room_for(size)?, 0);
    // SAFETY: the state is ours, and both buffers have these sizes. With nowhere to put the count
    // of bytes written, it succeeds only if it has filled the room.
    unsafe {
        let state = NonNull::new(deflate::libdeflate_alloc_decompressor())?.as_ptr();
        let (from, to) = (input.as_ptr().cast(), output.as_mut_ptr().cast());
        let written = std::ptr::null_mut();
        let decompress = deflate::libdeflate_gzip_decompress_ex;
        let status = decompress(state, from, input.len(), to, size, &mut read, written);
        deflate::libdeflate_free_decompressor(state);
        if status != deflate::libdeflate_result_LIBDEFLATE_SUCCESS || read < input.len() {
            return None;
        }
        output.set_len(size);
    }
    Some(output)
}
