//! The one error type of everything that touches the operating system.

use std::{fmt, io};

pub type Result<T, E = Errno> = std::result::Result<T, E>;

/// An operating system error number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Errno(i32);

macro_rules! system_errnos {
    ($($name:ident)*) => { $(pub const $name: Self = Self(libc::$name);)* };
}

impl Errno {
    system_errnos! {
        EACCES EADDRINUSE EAFNOSUPPORT EAGAIN EALREADY EBADF EBUSY ECANCELED ECONNABORTED
        ECONNREFUSED ECONNRESET EEXIST EINPROGRESS EINTR EINVAL EIO EISDIR EMFILE ENAMETOOLONG
        ENFILE ENOBUFS ENOENT ENOMEM ENOSYS ENOTCONN ENOTDIR ENOTSOCK ENOTSUP ENOTTY EPERM EPIPE
        ESRCH ETIMEDOUT
    }

    /// The end of a stream. It is no system error, but Node.js gives it this number.
    pub const EOF: Self = Self(4095);

    /// Takes the number with either sign: `libc::ENOENT` or what [`code`](Self::code) returned.
    pub const fn new(number: i32) -> Self {
        Self(number.wrapping_abs())
    }

    /// The error of this thread's last failed system call.
    pub fn last() -> Self {
        io::Error::last_os_error().into()
    }

    /// As Node.js words it within a sentence, such as "no such file or directory".
    pub fn reason(self) -> String {
        let text = self.to_string().to_lowercase();
        text.split(" (os error").next().unwrap_or_default().to_owned()
    }

    /// Whether a sandbox or an old kernel answers so to a system call that it does not offer.
    pub const fn may_be_refusal(self) -> bool {
        matches!(self, Self::EPERM | Self::ENOSYS | Self::EINVAL | Self::ENOTSUP)
    }

    /// The negative number that JavaScript sees as `error.errno`.
    pub const fn code(self) -> i32 {
        self.0.wrapping_neg()
    }

    /// The positive number, to compare with `libc`'s constants.
    pub const fn raw(self) -> i32 {
        self.0
    }
}

impl From<io::Error> for Errno {
    fn from(error: io::Error) -> Self {
        match (error.raw_os_error(), error.kind()) {
            (Some(number), _) => Self(number),
            (None, io::ErrorKind::InvalidInput) => Self::EINVAL,
            (None, io::ErrorKind::OutOfMemory) => Self::ENOMEM,
            (None, io::ErrorKind::UnexpectedEof) => Self::EOF,
            (None, _) => Self::EIO,
        }
    }
}

impl From<rustix::io::Errno> for Errno {
    fn from(errno: rustix::io::Errno) -> Self {
        Self(errno.raw_os_error())
    }
}

impl From<Errno> for io::Error {
    fn from(errno: Errno) -> Self {
        match errno {
            Errno::EOF => io::ErrorKind::UnexpectedEof.into(),
            _ => Self::from_raw_os_error(errno.0),
        }
    }
}

impl fmt::Display for Errno {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        io::Error::from(*self).fmt(formatter)
    }
}

impl fmt::Debug for Errno {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Errno {}
