//! The kernel's notices of changes to files.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::os::fd::{AsRawFd, FromRawFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::{Blame, Result, c_path, retry};

/// Names one watched file or directory. Two paths to the same one share it.
pub type Watch = i32;

const CHANGES: u32 = libc::IN_ATTRIB
    | libc::IN_MODIFY
    | libc::IN_CREATE
    | libc::IN_DELETE
    | libc::IN_DELETE_SELF
    | libc::IN_MOVE
    | libc::IN_MOVE_SELF;

pub struct Event {
    /// `None` if the kernel's queue was full, and events of any watch may be lost.
    pub watch: Option<Watch>,
    pub mask: u32,
    /// The entry of a watched directory; empty for the watched file or directory itself.
    pub name: PathBuf,
}

pub struct Inotify(File);

impl Inotify {
    pub fn new() -> Result<Self> {
        // SAFETY: the call takes no memory.
        let fd = retry(|| unsafe { libc::inotify_init1(libc::IN_NONBLOCK | libc::IN_CLOEXEC) });
        // SAFETY: the descriptor is new, so nothing else owns it.
        Ok(Self(unsafe { File::from_raw_fd(fd.during("watch")?) }))
    }

    pub fn add(&self, path: &Path) -> Result<Watch> {
        let name = c_path(path).on("watch", path)?;
        // SAFETY: the path ends in a null byte.
        retry(|| unsafe { libc::inotify_add_watch(self.as_raw_fd(), name.as_ptr(), CHANGES) })
            .on("watch", path)
    }

    /// Does nothing if the watch has ended with its file.
    pub fn remove(&self, watch: Watch) {
        // SAFETY: the call takes no memory.
        unsafe { libc::inotify_rm_watch(self.as_raw_fd(), watch) };
    }

    /// Takes a bounded batch of the waiting events.
    pub fn read(&self) -> Vec<Event> {
        let mut bytes = [0; 16 * 1024];
        let count = (&self.0).read(&mut bytes).unwrap_or(0);
        let mut rest = &bytes[..count];
        let mut events = Vec::new();
        while let Some((head, tail)) = rest.split_first_chunk::<16>() {
            let [watch, mask, _cookie, length] =
                std::array::from_fn(|field| u32::from_ne_bytes(head.as_chunks().0[field]));
            let padded;
            (padded, rest) = tail.split_at(length as usize);
            let name = padded.split(|&byte| byte == 0).next().unwrap_or_default();
            let watch = (mask & libc::IN_Q_OVERFLOW == 0).then_some(watch as Watch);
            events.push(Event { watch, mask, name: OsStr::from_bytes(name).into() });
        }
        events
    }
}

impl AsRawFd for Inotify {
    fn as_raw_fd(&self) -> RawFd {
        self.0.as_raw_fd()
    }
}
