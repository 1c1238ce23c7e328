//! Keeps the read of a whole file behind the writes to that file that were asked for before it.
//!
//! In Node such a read takes three trips to the pool, so programs find that it comes second. Here
//! it takes one, and another thread could finish it while the writer waits for a processor.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::os::fd::RawFd;
use std::sync::{Arc, OnceLock};

use evloop::sys::fs::{self, Target};

/// A write that is further ahead than this has had its start.
const MOST_REMEMBERED: usize = 8;

pub(super) struct Write {
    fd: RawFd,
    ended: OnceLock<()>,
}

thread_local! {
    static RECENT: RefCell<VecDeque<Arc<Write>>> = const { RefCell::new(VecDeque::new()) };
}

/// Reads of the file wait until this is dropped.
pub(super) struct WriteGuard(Arc<Write>);

impl WriteGuard {
    pub fn new(fd: RawFd) -> Self {
        let write = Arc::new(Write { fd, ended: OnceLock::new() });
        RECENT.with_borrow_mut(|recent| {
            if recent.len() == MOST_REMEMBERED {
                recent.pop_front();
            }
            recent.push_back(write.clone());
        });
        Self(write)
    }
}

impl Drop for WriteGuard {
    fn drop(&mut self) {
        _ = self.0.ended.set(());
    }
}

impl Write {
    fn is_under_way(&self) -> bool {
        self.ended.get().is_none()
    }

    /// For a pool thread. The write was ahead in the queue, so another thread has it.
    pub fn wait_if_to(&self, file: &Target) {
        if self.is_under_way()
            && let Some(written) = regular_file(&Target::Descriptor(self.fd))
            && regular_file(file) == Some(written)
        {
            self.ended.wait();
        }
    }
}

/// A write to a pipe may itself be waiting for the read.
fn regular_file(target: &Target) -> Option<(u64, u64)> {
    let stat = fs::stat(target).ok()?;
    (stat.mode & libc::S_IFMT == libc::S_IFREG).then_some((stat.dev, stat.ino))
}

pub(super) fn under_way() -> Vec<Arc<Write>> {
    RECENT.with_borrow_mut(|recent| {
        recent.retain(|write| write.is_under_way());
        recent.iter().cloned().collect()
    })
}
