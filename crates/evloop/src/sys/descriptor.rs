//! What an inherited descriptor is, and its flags.

use std::os::fd::{AsRawFd, OwnedFd, RawFd};

use rustix::fs::{FileType, OFlags, fcntl_getfl, fcntl_setfl, fstat};
use rustix::io::fcntl_dupfd_cloexec;
use rustix::net::sockopt::{socket_domain, socket_type};
use rustix::net::{AddressFamily as Family, SocketType};

use super::{borrow, own, terminal};
use crate::errno::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A regular file, or a device other than a terminal. It cannot be polled.
    File,
    Terminal,
    Pipe,
    Tcp,
    Udp,
    UnixStream,
    Unknown,
}

impl Class {
    pub fn is_socket(self) -> bool {
        matches!(self, Self::Tcp | Self::Udp | Self::UnixStream)
    }
}

pub fn classify(fd: RawFd) -> Result<Class> {
    Ok(match FileType::from_raw_mode(fstat(borrow(fd))?.st_mode) {
        FileType::CharacterDevice if terminal::is_terminal(fd) => Class::Terminal,
        FileType::RegularFile | FileType::CharacterDevice | FileType::BlockDevice => Class::File,
        FileType::Fifo => Class::Pipe,
        FileType::Socket => match (socket_domain(borrow(fd))?, socket_type(borrow(fd))?) {
            (Family::INET | Family::INET6, SocketType::STREAM) => Class::Tcp,
            (Family::INET | Family::INET6, SocketType::DGRAM) => Class::Udp,
            (Family::UNIX, SocketType::STREAM) => Class::UnixStream,
            _ => Class::Unknown,
        },
        _ => Class::Unknown,
    })
}

/// Sets `O_NONBLOCK`. On a standard descriptor, [`terminal::restore`] undoes it.
pub fn set_nonblocking(fd: RawFd) -> Result<()> {
    let flags = fcntl_getfl(borrow(fd))?;
    if !flags.contains(OFlags::NONBLOCK) {
        terminal::note_nonblocking(fd);
        fcntl_setfl(borrow(fd), flags | OFlags::NONBLOCK)?;
    }
    Ok(())
}

pub(super) fn set_blocking(fd: RawFd) -> Result<()> {
    Ok(fcntl_setfl(borrow(fd), fcntl_getfl(borrow(fd))? - OFlags::NONBLOCK)?)
}

/// Becomes the owner of a descriptor that a program named by its number. For a standard
/// descriptor, which must stay open, the result is a duplicate.
pub fn take(fd: RawFd) -> Result<OwnedFd> {
    if fd <= libc::STDERR_FILENO {
        return duplicate(fd);
    }
    fcntl_getfl(borrow(fd))?;
    // SAFETY: the descriptor is open, and the program has handed it over.
    unsafe { own(fd) }
}

/// Moves a new descriptor that has filled the place of a closed standard one. There it would get
/// the program's output, and never be closed.
pub(super) fn above_standard(fd: OwnedFd) -> Result<OwnedFd> {
    if fd.as_raw_fd() > libc::STDERR_FILENO { Ok(fd) } else { duplicate(fd.as_raw_fd()) }
}

pub fn duplicate(fd: RawFd) -> Result<OwnedFd> {
    Ok(fcntl_dupfd_cloexec(borrow(fd), libc::STDERR_FILENO + 1)?)
}
