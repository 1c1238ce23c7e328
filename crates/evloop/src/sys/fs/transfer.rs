//! Descriptors, and moving bytes through them. A position of `None` is the file's own.

use std::fs::File;
use std::io::{self, IoSlice, IoSliceMut};
use std::os::fd::{FromRawFd, RawFd};
use std::path::Path;

use super::{Blame, Result, Target, c_path, retry, with_file};

/// The most buffers that one vectored call takes.
const MOST_BUFFERS: usize = libc::UIO_MAXIOV as usize;

pub fn open(path: &Path, flags: i32, mode: u32) -> Result<File> {
    open_raw(path, flags, mode).on("open", path)
}

pub(super) fn open_raw(path: &Path, flags: i32, mode: u32) -> io::Result<File> {
    let path = c_path(path)?;
    // SAFETY: the path ends in a null byte.
    let fd = retry(|| unsafe { libc::open(path.as_ptr(), flags | libc::O_CLOEXEC, mode) })?;
    // SAFETY: the descriptor is new, so nothing else owns it.
    Ok(unsafe { File::from_raw_fd(fd) })
}

/// Closes a descriptor that no Rust value owns, and reports a write error that surfaces only now.
pub fn close(fd: RawFd) -> Result<()> {
    // SAFETY: the call takes no memory.
    if unsafe { libc::close(fd) } == 0 {
        return Ok(());
    }
    match io::Error::last_os_error() {
        // Linux has closed the descriptor all the same.
        error if error.kind() == io::ErrorKind::Interrupted => Ok(()),
        error => Err(error).during("close"),
    }
}

pub fn sync(fd: RawFd, data_only: bool) -> Result<()> {
    if data_only {
        with_file(fd, File::sync_data).during("fdatasync")
    } else {
        with_file(fd, File::sync_all).during("fsync")
    }
}

pub fn truncate(target: &Target, length: u64) -> Result<()> {
    match target {
        Target::Descriptor(fd) => with_file(*fd, |file| file.set_len(length)),
        Target::Path(path) | Target::Link(path) => open(path, libc::O_RDWR, 0)?.set_len(length),
    }
    .during("ftruncate")
}

pub fn read(fd: RawFd, into: &mut [u8], position: Option<i64>) -> Result<usize> {
    let (start, length) = (into.as_mut_ptr().cast(), into.len());
    // SAFETY: the kernel writes no more than `length` bytes from `start`.
    let count = retry(|| unsafe {
        match position {
            Some(position) => libc::pread(fd, start, length, position),
            None => libc::read(fd, start, length),
        }
    });
    count.map(isize::cast_unsigned).during("read")
}

pub fn read_vectored(fd: RawFd, into: &mut [IoSliceMut], position: Option<i64>) -> Result<usize> {
    let (list, length) = (into.as_ptr().cast(), into.len().min(MOST_BUFFERS) as i32);
    // SAFETY: an `IoSliceMut` is laid out as an `iovec`, and each is writable.
    let count = retry(|| unsafe {
        match position {
            Some(position) => libc::preadv(fd, list, length, position),
            None => libc::readv(fd, list, length),
        }
    });
    count.map(isize::cast_unsigned).during("read")
}

/// One call, which may write less than all.
pub(super) fn write_some(fd: RawFd, parts: &[IoSlice], position: Option<i64>) -> Result<usize> {
    let (list, length) = (parts.as_ptr().cast(), parts.len().min(MOST_BUFFERS) as i32);
    // SAFETY: an `IoSlice` is laid out as an `iovec`, and each is readable.
    let count = retry(|| unsafe {
        match (parts, position) {
            ([only], None) => libc::write(fd, only.as_ptr().cast(), only.len()),
            ([only], Some(at)) => libc::pwrite(fd, only.as_ptr().cast(), only.len(), at),
            (_, None) => libc::writev(fd, list, length),
            (_, Some(at)) => libc::pwritev(fd, list, length, at),
        }
    });
    count.map(isize::cast_unsigned).during("write")
}

/// Writes as much as the file takes. An error after some progress is left for the next call.
pub fn write(fd: RawFd, mut parts: &mut [IoSlice], position: Option<i64>) -> Result<usize> {
    let mut total = 0;
    while !parts.is_empty() {
        let count = match write_some(fd, parts, position.map(|at| at.saturating_add(total as i64)))
        {
            Ok(count) => count,
            Err(failure) if total == 0 => return Err(failure),
            Err(_) => break,
        };
        total += count;
        let before = parts.len();
        IoSlice::advance_slices(&mut parts, count);
        if count == 0 && parts.len() == before {
            break;
        }
    }
    Ok(total)
}
