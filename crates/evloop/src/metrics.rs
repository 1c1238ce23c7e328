//! How busy a loop is.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::sys;

#[derive(Clone, Copy, Debug, Default)]
pub struct Metrics {
    pub turns: u64,
    /// Readiness events delivered.
    pub events: u64,
    /// Those of them that a poll found without being allowed to sleep.
    pub events_waiting: u64,
}

impl Metrics {
    pub(crate) fn after_poll(self, events: usize, without_sleep: bool) -> Self {
        let events = events as u64;
        Self {
            turns: self.turns + 1,
            events: self.events + events,
            events_waiting: self.events_waiting + if without_sleep { events } else { 0 },
        }
    }
}

/// Adds up the time that a loop sleeps in its poll phase.
#[derive(Clone, Default)]
pub struct IdleClock(Arc<Mutex<Sleep>>);

#[derive(Default)]
struct Sleep {
    total: Duration,
    since: Option<Duration>,
}

impl IdleClock {
    /// The total so far, including a sleep in progress.
    pub fn elapsed(&self) -> Duration {
        let sleep = self.lock();
        sleep.total + sleep.since.map_or(Duration::ZERO, |since| sys::monotonic_time() - since)
    }

    pub(crate) fn fall_asleep(&self, now: Duration) {
        self.lock().since = Some(now);
    }

    pub(crate) fn wake(&self, now: Duration) {
        let mut sleep = self.lock();
        if let Some(since) = sleep.since.take() {
            sleep.total += now - since;
        }
    }

    fn lock(&self) -> MutexGuard<'_, Sleep> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
