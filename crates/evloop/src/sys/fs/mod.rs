//! File system calls. All may block, except those in [`cached`].

pub mod cached;
mod contents;
mod copy;
mod entries;
pub mod inotify;
mod listing;
mod mapped;
mod metadata;
mod overlay;
mod replace;
mod transfer;

pub use contents::*;
pub use copy::*;
pub use entries::*;
pub use listing::*;
pub use mapped::*;
pub use metadata::*;
pub use replace::*;
pub use transfer::*;

use std::ffi::CString;
use std::io;
use std::os::fd::RawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::borrow;
use crate::Errno;

/// A failed call, under the name that Node gives it, and the paths that it was made on.
#[derive(Debug)]
pub struct Failure {
    pub errno: Errno,
    pub call: &'static str,
    pub path: Option<PathBuf>,
    pub dest: Option<PathBuf>,
}

pub type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    fn is(&self, errno: i32) -> bool {
        self.errno.raw() == errno
    }

    /// Whether the path names nothing.
    pub fn is_missing(&self) -> bool {
        self.is(libc::ENOENT) || self.is(libc::ENOTDIR)
    }
}

/// What a call works on.
#[derive(Debug)]
pub enum Target {
    Path(PathBuf),
    /// A path whose last part is not followed if it is a symbolic link.
    Link(PathBuf),
    Descriptor(RawFd),
}

impl Target {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) | Self::Link(path) => Some(path),
            Self::Descriptor(_) => None,
        }
    }

    /// Names a failure after the variant of the call that suits this target.
    fn blame<T>(&self, result: io::Result<T>, [plain, link, fd]: [&'static str; 3]) -> Result<T> {
        match self {
            Self::Path(path) => result.on(plain, path),
            Self::Link(path) => result.on(link, path),
            Self::Descriptor(_) => result.during(fd),
        }
    }
}

/// Turns an I/O error into a [`Failure`].
trait Blame<T>: Sized {
    fn during(self, call: &'static str) -> Result<T>;

    fn on(self, call: &'static str, path: &Path) -> Result<T> {
        self.during(call).map_err(|failure| Failure { path: Some(path.into()), ..failure })
    }

    fn between(self, call: &'static str, path: &Path, dest: &Path) -> Result<T> {
        self.on(call, path).map_err(|failure| Failure { dest: Some(dest.into()), ..failure })
    }
}

impl<T> Blame<T> for io::Result<T> {
    fn during(self, call: &'static str) -> Result<T> {
        self.map_err(|error| Failure { errno: error.into(), call, path: None, dest: None })
    }
}

fn fail<T>(errno: i32) -> io::Result<T> {
    Err(io::Error::from_raw_os_error(errno))
}

fn c_path(path: &Path) -> io::Result<CString> {
    CString::new(path.as_os_str().as_bytes()).or_else(|_| fail(libc::EINVAL))
}

/// Repeats a call that a signal interrupted. The error is the standard library's, as all here are.
fn retry<T>(call: impl FnMut() -> rustix::io::Result<T>) -> io::Result<T> {
    Ok(rustix::io::retry_on_intr(call)?)
}
