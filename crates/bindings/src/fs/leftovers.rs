//! Closes the files that a worker leaves open.

use std::cell::RefCell;
use std::collections::HashMap;
use std::os::fd::RawFd;
use std::sync::{Arc, Mutex, PoisonError};

use engine::binding;
use evloop::sys::fs::{self, cached::identity};

use crate::at_exit;
use crate::runtime::is_worker;

/// Dropping it closes the files. Each of the worker's jobs on the pool shares it, or a late write
/// could reach another file under the same number.
#[derive(Default)]
pub(super) struct Leftovers(Mutex<HashMap<RawFd, Identity>>);

type Identity = Option<(u64, u64)>;

thread_local! {
    static LEFTOVERS: RefCell<Option<Arc<Leftovers>>> = const { RefCell::new(None) };
}

impl Drop for Leftovers {
    fn drop(&mut self) {
        for (fd, opened) in self.0.get_mut().unwrap_or_else(PoisonError::into_inner).drain() {
            // Another thread, or a socket made from it, may have closed the descriptor already.
            if identity(fd) == opened {
                _ = fs::close(fd);
            }
        }
    }
}

pub(super) fn share() -> Option<Arc<Leftovers>> {
    LEFTOVERS.with_borrow(Clone::clone)
}

/// Returns whether the descriptor was to be closed before this call. The main thread needs none.
#[binding]
fn close_at_exit(fd: i32, wanted: bool) -> bool {
    is_worker()
        && LEFTOVERS.with_borrow_mut(|leftovers| {
            let leftovers = leftovers.get_or_insert_with(|| {
                at_exit(|| drop(LEFTOVERS.take()));
                Arc::default()
            });
            let mut files = leftovers.0.lock().unwrap_or_else(PoisonError::into_inner);
            if wanted { files.insert(fd, identity(fd)) } else { files.remove(&fd) }.is_some()
        })
}
