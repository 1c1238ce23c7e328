//! Reading and writing a whole file.

use std::io::{self, IoSlice};
use std::os::fd::{AsRawFd, IntoRawFd, RawFd};

use super::metadata::stat_descriptor;
use super::transfer::write_some;
use super::{Blame, Result, Target, close, fail, open, retry};

/// The most bytes that are read at once, as in Node.
pub const LARGEST_FILE: u64 = i32::MAX as u64;

/// The first read of a file that does not tell its size.
const FIRST_GUESS: usize = 16 * 1024;

pub enum Contents {
    Bytes(Vec<u8>),
    /// The size, or as much of it as was seen, is over [`LARGEST_FILE`].
    TooLarge(u64),
}

/// Reads a file to its end; a descriptor, from its position.
pub fn read_file(target: &Target, flags: i32) -> Result<Contents> {
    match target {
        Target::Descriptor(fd) => read_to_end(*fd),
        Target::Path(path) | Target::Link(path) => {
            read_to_end(open(path, flags, 0o666)?.as_raw_fd())
        }
    }
}

fn read_to_end(fd: RawFd) -> Result<Contents> {
    let stat = stat_descriptor(fd).during("fstat")?;
    let size = if stat.is_file() { stat.size } else { 0 };
    if size > LARGEST_FILE {
        return Ok(Contents::TooLarge(size));
    }
    let mut bytes = Vec::new();
    loop {
        if bytes.len() == bytes.capacity() {
            let more = if size > 0 { size as usize } else { bytes.len().max(FIRST_GUESS) };
            bytes.try_reserve_exact(more).or_else(|_| fail(libc::ENOMEM)).during("read")?;
        }
        let count = read_more(fd, &mut bytes).during("read")?;
        let length = bytes.len() as u64;
        if length > LARGEST_FILE {
            return Ok(Contents::TooLarge(length));
        }
        if count == 0 || length == size {
            bytes.shrink_to_fit();
            return Ok(Contents::Bytes(bytes));
        }
    }
}

/// Reads into the vector's spare room, which saves filling that with zeros first.
fn read_more(fd: RawFd, bytes: &mut Vec<u8>) -> io::Result<usize> {
    let room = bytes.spare_capacity_mut();
    // SAFETY: the kernel writes no more than the room's length.
    let count = retry(|| unsafe { libc::read(fd, room.as_mut_ptr().cast(), room.len()) })? as usize;
    // SAFETY: the kernel has filled `count` more bytes.
    unsafe { bytes.set_len(bytes.len() + count) };
    Ok(count)
}

/// Writes all the bytes or fails. `flags` and `mode` apply only if the target is a path.
pub fn write_file(target: &Target, bytes: &[u8], flags: i32, mode: u32) -> Result<()> {
    match target {
        Target::Descriptor(fd) => write_all(*fd, bytes),
        Target::Path(path) | Target::Link(path) => {
            let file = open(path, flags, mode)?;
            write_all(file.as_raw_fd(), bytes)?;
            close(file.into_raw_fd())
        }
    }
}

fn write_all(fd: RawFd, mut bytes: &[u8]) -> Result<()> {
    while !bytes.is_empty() {
        match write_some(fd, &[IoSlice::new(bytes)], None)? {
            0 => return fail(libc::EIO).during("write"),
            count => bytes = &bytes[count..],
        }
    }
    Ok(())
}
