//! What an inherited descriptor is, and its flags.

use std::mem::MaybeUninit;
use std::os::fd::{OwnedFd, RawFd};

use super::{check, net, own, terminal};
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
    Ok(match status(fd)?.st_mode & libc::S_IFMT {
        libc::S_IFCHR if terminal::is_terminal(fd) => Class::Terminal,
        libc::S_IFREG | libc::S_IFCHR | libc::S_IFBLK => Class::File,
        libc::S_IFIFO => Class::Pipe,
        libc::S_IFSOCK => {
            let option = |name| net::option(fd, libc::SOL_SOCKET, name);
            match (option(libc::SO_DOMAIN)?, option(libc::SO_TYPE)?) {
                (libc::AF_INET | libc::AF_INET6, libc::SOCK_STREAM) => Class::Tcp,
                (libc::AF_INET | libc::AF_INET6, libc::SOCK_DGRAM) => Class::Udp,
                (libc::AF_UNIX, libc::SOCK_STREAM) => Class::UnixStream,
                _ => Class::Unknown,
            }
        }
        _ => Class::Unknown,
    })
}

fn status(fd: RawFd) -> Result<libc::stat> {
    let mut status = MaybeUninit::uninit();
    // SAFETY: the call fills in `status` when it succeeds.
    unsafe { check(libc::fstat(fd, status.as_mut_ptr())).map(|_| status.assume_init()) }
}

/// Sets `O_NONBLOCK`. On a standard descriptor, [`terminal::restore`] undoes it.
pub fn set_nonblocking(fd: RawFd) -> Result<()> {
    let flags = flags(fd)?;
    if flags & libc::O_NONBLOCK == 0 {
        terminal::note_nonblocking(fd);
        set_flags(fd, flags | libc::O_NONBLOCK)?;
    }
    Ok(())
}

pub(super) fn flags(fd: RawFd) -> Result<i32> {
    // SAFETY: the call takes no pointer.
    check(unsafe { libc::fcntl(fd, libc::F_GETFL) })
}

pub(super) fn set_flags(fd: RawFd, flags: i32) -> Result<()> {
    // SAFETY: the call takes no pointer.
    check(unsafe { libc::fcntl(fd, libc::F_SETFL, flags) }).map(drop)
}

/// Becomes the owner of a descriptor that a program named by its number. For a standard
/// descriptor, which must stay open, the result is a duplicate.
pub fn take(fd: RawFd) -> Result<OwnedFd> {
    if fd <= libc::STDERR_FILENO {
        return duplicate(fd);
    }
    flags(fd)?;
    // SAFETY: the descriptor is open, and the program has handed it over.
    unsafe { own(fd) }
}

pub fn duplicate(fd: RawFd) -> Result<OwnedFd> {
    // SAFETY: the call takes no pointer and returns a new descriptor.
    unsafe { own(libc::fcntl(fd, libc::F_DUPFD_CLOEXEC, libc::STDERR_FILENO + 1)) }
}
