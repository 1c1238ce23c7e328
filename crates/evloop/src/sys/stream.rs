//! Reading and writing sockets, pipes and terminals without blocking.

use std::cell::Cell;
use std::io::{IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, IntoRawFd, OwnedFd, RawFd};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{self, ReadWriteFlags, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};

use super::{borrow, descriptor};
use crate::errno::{Errno, Result};

/// The most buffers that one system call takes.
pub(crate) const MAX_PARTS: usize = libc::UIO_MAXIOV as usize;
const SEND_FLAGS: SendFlags = SendFlags::DONTWAIT.union(SendFlags::NOSIGNAL);
/// As the position of a read or a write: the descriptor's own.
const CURRENT: u64 = u64::MAX;
/// The most descriptors that one message may bring.
const MAX_DESCRIPTORS: usize = 60;

/// How a descriptor is kept from blocking. `O_NONBLOCK` is the last choice: every process that
/// shares the descriptor would see it, and most are not ready for `EAGAIN`.
#[derive(Clone, Copy, PartialEq)]
enum Method {
    /// A flag on each `send` and `recv`.
    Socket,
    /// `RWF_NOWAIT` on each call, until the kernel says that it cannot.
    NoWait,
    /// Whatever the descriptor's own flags say.
    Plain,
}

/// A descriptor to read and write bytes on.
pub struct Channel {
    fd: RawFd,
    method: Cell<Method>,
    owned: Cell<bool>,
}

impl Channel {
    pub fn socket(socket: OwnedFd) -> Self {
        Self::new(socket.into_raw_fd(), Method::Socket, true)
    }

    /// Takes over a socket, pipe or terminal. The three standard descriptors are only borrowed:
    /// closing one would let the next file opened take its number.
    pub fn adopt(fd: RawFd, class: descriptor::Class) -> Self {
        let method = if class.is_socket() { Method::Socket } else { Method::NoWait };
        Self::new(fd, method, fd > libc::STDERR_FILENO)
    }

    /// Like [`adopt`](Self::adopt), for a descriptor that is to be used as it is: one that may
    /// block, or is known not to.
    pub fn adopt_as_is(fd: RawFd) -> Self {
        Self::new(fd, Method::Plain, fd > libc::STDERR_FILENO)
    }

    /// Like [`adopt_as_is`](Self::adopt_as_is), but the descriptor is never closed.
    pub fn borrow(fd: RawFd) -> Self {
        Self::new(fd, Method::Plain, false)
    }

    fn new(fd: RawFd, method: Method, owned: bool) -> Self {
        Self { fd, method: Cell::new(method), owned: Cell::new(owned) }
    }

    pub fn fd(&self) -> RawFd {
        self.fd
    }

    pub(crate) fn close(&self) {
        if self.owned.replace(false) {
            // SAFETY: the channel owned the descriptor, and no longer does. A program may have
            // closed it by its number, for which an `OwnedFd` would abort a development build.
            unsafe { libc::close(self.fd) };
        }
    }

    pub(crate) fn read(&self, buffer: &mut [u8]) -> Result<usize> {
        let fd = borrow(self.fd);
        self.transfer(|method| match method {
            Method::Socket => {
                let (start, flags) = (buffer.as_mut_ptr(), RecvFlags::DONTWAIT.bits());
                // SAFETY: the buffer is valid for writing.
                unsafe { socket_call(libc::SYS_recvfrom, self.fd, start, buffer.len(), flags) }
            }
            Method::NoWait => {
                io::preadv2(fd, &mut [IoSliceMut::new(buffer)], CURRENT, ReadWriteFlags::NOWAIT)
            }
            Method::Plain => io::read(fd, &mut *buffer),
        })
    }

    /// Reads from a Unix socket, adding to `descriptors` those that came with the bytes. Those
    /// that the process has no room for are left out.
    pub(crate) fn receive(
        &self,
        buffer: &mut [u8],
        descriptors: &mut Vec<OwnedFd>,
    ) -> Result<usize> {
        let mut room = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
        let mut control = RecvAncillaryBuffer::new(&mut room);
        let (mut parts, flags) =
            ([IoSliceMut::new(buffer)], RecvFlags::DONTWAIT | RecvFlags::CMSG_CLOEXEC);
        let received = retry_on_intr(|| recvmsg(borrow(self.fd), &mut parts, &mut control, flags))?;
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(rights) = message {
                descriptors.extend(rights.filter_map(|it| descriptor::above_standard(it).ok()));
            }
        }
        Ok(received.bytes)
    }

    /// Writes what fits, which may be nothing. `descriptor` leaves with the first byte.
    pub fn write(
        &self,
        parts: &[IoSlice<'_>],
        descriptor: Option<BorrowedFd<'_>>,
    ) -> Result<usize> {
        if descriptor.is_some() && self.method.get() != Method::Socket {
            return Err(Errno::ENOTSOCK);
        }
        let parts = &parts[..parts.len().min(MAX_PARTS)];
        let fd = borrow(self.fd);
        let result = self.transfer(|method| match (method, parts) {
            (Method::Socket, [only]) if descriptor.is_none() => {
                let (start, flags) = (only.as_ptr().cast_mut(), SEND_FLAGS.bits());
                // SAFETY: the bytes are valid for reading.
                unsafe { socket_call(libc::SYS_sendto, self.fd, start, only.len(), flags) }
            }
            (Method::Socket, _) => send_message(fd, parts, descriptor.as_slice()),
            (Method::NoWait, _) => io::pwritev2(fd, parts, CURRENT, ReadWriteFlags::NOWAIT),
            (Method::Plain, [only]) => io::write(fd, only),
            (Method::Plain, _) => io::writev(fd, parts),
        });
        if result == Err(Errno::EAGAIN) { Ok(0) } else { result }
    }

    /// Holds the thread until everything is written, and returns its length.
    pub fn write_all(&self, parts: &[IoSlice<'_>]) -> Result<usize> {
        let total = parts.iter().map(|part| part.len()).sum();
        let mut sent = self.write(parts, None)?;
        if sent < total {
            let mut parts = parts.to_vec();
            let mut rest = &mut parts[..];
            while {
                IoSlice::advance_slices(&mut rest, sent);
                !rest.is_empty()
            } {
                self.wait_writable()?;
                sent = self.write(rest, None)?;
            }
        }
        Ok(total)
    }

    pub(crate) fn wait_writable(&self) -> Result<()> {
        let mut request = [PollFd::from_borrowed_fd(borrow(self.fd), PollFlags::OUT)];
        Ok(retry_on_intr(|| poll(&mut request, None)).map(drop)?)
    }

    fn transfer(&self, mut call: impl FnMut(Method) -> io::Result<usize>) -> Result<usize> {
        loop {
            match retry_on_intr(|| call(self.method.get())).map_err(Errno::from) {
                Err(errno) if errno.may_be_refusal() && self.method.get() == Method::NoWait => {
                    descriptor::set_nonblocking(self.fd)?;
                    self.method.set(Method::Plain);
                }
                result => return result,
            }
        }
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        self.close();
    }
}

/// `recvfrom` or `sendto` with no address. The C library's wrappers spend two atomic operations a
/// call on thread cancellation, which nothing here uses.
///
/// # Safety
/// `length` bytes from `start` are valid for what the call does with them.
unsafe fn socket_call(
    number: libc::c_long,
    fd: RawFd,
    start: *mut u8,
    length: usize,
    flags: u32,
) -> io::Result<usize> {
    // SAFETY: the caller's promise.
    let count = unsafe { libc::syscall(number, fd, start, length, flags, 0usize, 0usize) };
    count.try_into().map_err(|_| io::Errno::from_raw_os_error(Errno::last().raw()))
}

fn send_message(fd: BorrowedFd, parts: &[IoSlice], rights: &[BorrowedFd]) -> io::Result<usize> {
    let mut room = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut control = SendAncillaryBuffer::new(&mut room);
    if !rights.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(rights));
    }
    sendmsg(fd, parts, &mut control, SEND_FLAGS)
}
