//! Finishing the changes that were asked for, when a loop or the process ends.

use std::sync::PoisonError;

use super::{CHANGE_ENDED, LANES, Pool, lock, run_turn, spread};
use crate::work::{Job, JobKind, Owner};

/// Waits until the changes that `is_awaited` picks are made. If other work fills the pool, which
/// may be for ever, this thread makes them.
pub(crate) fn finish_changes(is_awaited: impl Fn(Option<Owner>) -> bool) {
    let is_due = |job: &Job| job.kind == JobKind::Change && is_awaited(Some(job.owner()));
    let mut pool = lock();
    pool.finishers += 1;
    loop {
        let is_under_way = |pool: &mut Pool| pool.changing.iter().any(|owner| is_awaited(*owner));
        pool = CHANGE_ENDED.wait_while(pool, is_under_way).unwrap_or_else(PoisonError::into_inner);
        let due = LANES.into_iter().find_map(|lane| {
            let queue = &mut pool.lanes[lane].queue;
            Some((lane, queue.remove(queue.iter().position(is_due)?)?))
        });
        let Some((lane, job)) = due else { break };
        drop(run_turn(pool, lane, job));
        spread();
        pool = lock();
    }
    pool.finishers -= 1;
}

/// Before the process ends: lets no further change begin, and waits for those that have been asked
/// for on any thread. `before_waiting` is called only if there are some.
pub fn finish_all_changes(before_waiting: impl FnOnce()) {
    let mut pool = lock();
    pool.is_closed = true;
    let mut queued = pool.lanes.iter().flat_map(|lane| &lane.queue);
    if !pool.changing.is_empty() || queued.any(|job| job.kind == JobKind::Change) {
        drop(pool);
        before_waiting();
        finish_changes(|_| true);
    }
}

/// Keeps [`finish_all_changes`] waiting while a thread outside the pool makes a change.
pub struct ExitGuard(());

impl ExitGuard {
    /// Never returns if the process is ending.
    pub fn acquire() -> Self {
        let open = CHANGE_ENDED.wait_while(lock(), |pool| pool.is_closed);
        open.unwrap_or_else(PoisonError::into_inner).changing.push(None);
        Self(())
    }
}

impl Drop for ExitGuard {
    fn drop(&mut self) {
        lock().end_change(None);
    }
}
