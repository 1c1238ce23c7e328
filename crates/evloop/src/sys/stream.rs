//! Reading and writing sockets, pipes and terminals without blocking.

use std::cell::Cell;
use std::io::IoSlice;
use std::mem;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, IntoRawFd, OwnedFd, RawFd};

use super::{descriptor, retry};
use crate::errno::{Errno, Result};

/// The most buffers that one system call takes.
pub(crate) const MAX_PARTS: usize = libc::UIO_MAXIOV as usize;
const SEND_FLAGS: i32 = libc::MSG_DONTWAIT | libc::MSG_NOSIGNAL;

/// Room for the control message of 60 descriptors, aligned as a `cmsghdr`.
type ControlBuffer = [usize; 32];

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
        let part = libc::iovec { iov_base: buffer.as_mut_ptr().cast(), iov_len: buffer.len() };
        // SAFETY: `part` describes `buffer`, which is valid for writing.
        self.transfer(|method| unsafe {
            match method {
                Method::Socket => {
                    socket_call(libc::SYS_recvfrom, self.fd, part, libc::MSG_DONTWAIT)
                }
                Method::NoWait => libc::preadv2(self.fd, &part, 1, -1, libc::RWF_NOWAIT),
                Method::Plain => libc::read(self.fd, part.iov_base, part.iov_len),
            }
        })
    }

    /// Reads from a Unix socket, adding to `descriptors` those that came with the bytes.
    pub(crate) fn receive(
        &self,
        buffer: &mut [u8],
        descriptors: &mut Vec<OwnedFd>,
    ) -> Result<usize> {
        let mut part = libc::iovec { iov_base: buffer.as_mut_ptr().cast(), iov_len: buffer.len() };
        let mut control = ControlBuffer::default();
        // SAFETY: `message` points to live buffers of the stated sizes. The kernel writes whole
        // control messages, and the descriptors in them are new and ours.
        unsafe {
            let mut message: libc::msghdr = mem::zeroed();
            (message.msg_iov, message.msg_iovlen) = (&mut part, 1);
            message.msg_control = control.as_mut_ptr().cast();
            message.msg_controllen = size_of_val(&control) as _;
            let flags = libc::MSG_DONTWAIT | libc::MSG_CMSG_CLOEXEC;
            let count = retry(|| libc::recvmsg(self.fd, &mut message, flags))?;
            let mut next = libc::CMSG_FIRSTHDR(&message);
            while let Some(header) = next.as_ref() {
                if (header.cmsg_level, header.cmsg_type) == (libc::SOL_SOCKET, libc::SCM_RIGHTS) {
                    let first = libc::CMSG_DATA(next).cast::<RawFd>();
                    let length = header.cmsg_len - libc::CMSG_LEN(0) as usize;
                    let fds = std::slice::from_raw_parts(first, length / size_of::<RawFd>());
                    descriptors.extend(fds.iter().map(|&fd| OwnedFd::from_raw_fd(fd)));
                }
                next = libc::CMSG_NXTHDR(&message, next);
            }
            Ok(count as usize)
        }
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
        let (first, count) = (parts.as_ptr().cast::<libc::iovec>(), parts.len() as i32);
        // SAFETY: an `IoSlice` is an `iovec`, and all are valid for reading.
        let result = self.transfer(|method| unsafe {
            match (method, parts) {
                (Method::Socket, [_]) if descriptor.is_none() => {
                    socket_call(libc::SYS_sendto, self.fd, *first, SEND_FLAGS)
                }
                (Method::Socket, _) => send_message(self.fd, parts, descriptor),
                (Method::NoWait, _) => libc::pwritev2(self.fd, first, count, -1, libc::RWF_NOWAIT),
                (Method::Plain, [only]) => libc::write(self.fd, only.as_ptr().cast(), only.len()),
                (Method::Plain, _) => libc::writev(self.fd, first, count),
            }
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
        let mut request = libc::pollfd { fd: self.fd, events: libc::POLLOUT, revents: 0 };
        // SAFETY: `request` is valid for the call.
        retry(|| unsafe { libc::poll(&mut request, 1, -1) }).map(drop)
    }

    fn transfer(&self, call: impl Fn(Method) -> isize) -> Result<usize> {
        loop {
            match retry(|| call(self.method.get())) {
                Err(errno) if errno.may_be_refusal() && self.method.get() == Method::NoWait => {
                    descriptor::set_nonblocking(self.fd)?;
                    self.method.set(Method::Plain);
                }
                result => return result.map(|count| count as usize),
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
/// `part` is valid for what the call does with it.
unsafe fn socket_call(number: libc::c_long, fd: RawFd, part: libc::iovec, flags: i32) -> isize {
    // SAFETY: the caller's promise.
    unsafe {
        libc::syscall(number, fd, part.iov_base, part.iov_len, flags, 0usize, 0usize) as isize
    }
}

fn send_message(fd: RawFd, parts: &[IoSlice<'_>], descriptor: Option<BorrowedFd<'_>>) -> isize {
    const LENGTH: u32 = size_of::<RawFd>() as u32;
    let mut control = ControlBuffer::default();
    // SAFETY: an `IoSlice` is an `iovec`, which the kernel only reads. `control` is aligned and has
    // room for one header and one descriptor.
    unsafe {
        let mut message: libc::msghdr = mem::zeroed();
        (message.msg_iov, message.msg_iovlen) =
            (parts.as_ptr().cast_mut().cast(), parts.len() as _);
        if let Some(descriptor) = descriptor {
            message.msg_control = control.as_mut_ptr().cast();
            message.msg_controllen = libc::CMSG_SPACE(LENGTH) as _;
            let header = libc::CMSG_FIRSTHDR(&message);
            ((*header).cmsg_level, (*header).cmsg_type) = (libc::SOL_SOCKET, libc::SCM_RIGHTS);
            (*header).cmsg_len = libc::CMSG_LEN(LENGTH) as _;
            libc::CMSG_DATA(header).cast::<RawFd>().write(descriptor.as_raw_fd());
        }
        libc::sendmsg(fd, &message, SEND_FLAGS)
    }
}
