//! The loop itself: the order of the phases, and when to sleep or return.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use crate::closing::Closing;
use crate::handle::Entry;
use crate::hook::{CHECK, IDLE, PREPARE};
use crate::metrics::{IdleClock, Metrics};
use crate::observer::{Observer, Phase};
use crate::poller::{Poller, Ready};
use crate::slab::Slab;
use crate::sys;
use crate::timer::TimerQueue;
use crate::work::Jobs;

/// After the poll, pending tasks may lead to further ones this many times over, and no more, so
/// that a chain of them starves nothing.
const PENDING_ROUNDS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunMode {
    /// Turn until nothing keeps the loop alive.
    Default,
    /// One turn, which may sleep.
    Once,
    /// One turn, which does not sleep.
    NoWait,
}

pub(crate) type TaskQueue = RefCell<VecDeque<Box<dyn FnOnce()>>>;
pub(crate) type EntryList = RefCell<Vec<Rc<dyn Entry>>>;

/// An event loop. Clones refer to the same loop; a thread may have several loops.
///
/// A new loop holds no descriptor and starts no thread until something needs one.
#[derive(Clone)]
pub struct Loop(pub(crate) Rc<State>);

#[derive(Default)]
pub(crate) struct State {
    /// Every handle that has not finished closing, by its slot.
    pub handles: RefCell<Slab<Rc<dyn Entry>>>,
    /// Handles that keep the loop alive.
    pub holds: Cell<usize>,
    pub timers: RefCell<TimerQueue>,
    pub hooks: [EntryList; 3],
    /// Handles that other threads and signal handlers can trigger.
    pub remotes: EntryList,
    pub poller: Poller,
    pub jobs: Jobs,
    /// Every stream reads into this.
    pub read_buffer: Cell<Option<Box<[u8]>>>,
    pub observer: Cell<Option<&'static Observer>>,
    pub closing: Closing,
    pending: TaskQueue,
    origin: Duration,
    now: Cell<u64>,
    running: Cell<bool>,
    stopping: Cell<bool>,
    metrics: Cell<Metrics>,
    idle_clock: IdleClock,
}

impl Default for Loop {
    fn default() -> Self {
        Self::new()
    }
}

impl Loop {
    pub fn new() -> Self {
        Self(Rc::new(State { origin: sys::monotonic_time(), ..State::default() }))
    }

    /// Runs the loop, and tells whether it is still alive.
    ///
    /// A turn is pending, idle, prepare, poll, check, close, timers. Each phase runs only what was
    /// due when it began, so no source of work can starve another.
    ///
    /// # Panics
    /// If called from one of this loop's own callbacks.
    pub fn run(&self, mode: RunMode) -> bool {
        assert!(!self.0.running.replace(true), "the loop is already running");
        self.update_time();
        if mode == RunMode::Default && self.is_alive() {
            self.begin(Phase::Timers);
            self.run_timers();
        }
        while self.is_alive() && !self.is_stopping() {
            self.turn(mode != RunMode::NoWait);
            if mode != RunMode::Default {
                break;
            }
        }
        self.begin(Phase::Outside);
        self.0.stopping.set(false);
        self.0.running.set(false);
        self.is_alive()
    }

    /// Makes `run` return as soon as the current callback does; what was due stays due. Outside
    /// `run`, it makes the next `run` return at once.
    pub fn stop(&self) {
        self.0.stopping.set(true);
    }

    /// Whether there is an active referenced handle, an unfinished operation or a closing handle.
    pub fn is_alive(&self) -> bool {
        self.0.holds.get() > 0 || self.0.jobs.in_flight() || self.has_queued_work()
    }

    /// Whether every handle has finished closing and no callback is owed.
    pub fn is_empty(&self) -> bool {
        !self.is_alive() && self.0.handles.borrow().is_empty()
    }

    /// Whole milliseconds since the loop was made, as of the last `update_time`. The loop updates
    /// it after sleeping and before running timers.
    pub fn now(&self) -> u64 {
        self.0.now.get()
    }

    /// Reads the clock, and returns the new [`now`](Self::now).
    pub fn update_time(&self) -> u64 {
        self.set_time(sys::monotonic_time());
        self.now()
    }

    /// Runs `task` in the next pending phase, or right after the poll if that comes first.
    pub fn defer(&self, task: impl FnOnce() + 'static) {
        self.0.pending.borrow_mut().push_back(Box::new(task));
    }

    /// Says that another thread or process has been asked something. Before it next sleeps, the
    /// loop looks out for the answer for some microseconds, if answers have been that quick.
    pub fn expect_reply(&self) {
        self.0.poller.expect_reply();
    }

    pub fn metrics(&self) -> Metrics {
        self.0.metrics.get()
    }

    /// The time that this loop has slept, which any thread can read.
    pub fn idle_clock(&self) -> &IdleClock {
        &self.0.idle_clock
    }

    /// Closes every handle and drops every callback without calling it, leaving the loop empty.
    /// It waits for the changes that it has asked of the thread pool, and discards all results.
    ///
    /// # Panics
    /// If called from one of this loop's own callbacks.
    pub fn close_all(&self) {
        assert!(!self.0.running.get(), "the loop is running");
        // Dropping a callback may close handles or queue more work.
        while !self.is_empty() {
            let entries: Vec<_> = self.0.handles.borrow().values().cloned().collect();
            entries.iter().for_each(|entry| entry.clone().close());
            entries.into_iter().for_each(|entry| entry.finish());
            self.0.pending.take();
            self.0.closing.clear();
            self.0.jobs.abandon();
        }
    }

    pub(crate) fn is_stopping(&self) -> bool {
        self.0.stopping.get()
    }

    pub(crate) fn entry(&self, slot: u32) -> Option<Rc<dyn Entry>> {
        self.0.handles.borrow().get(slot).cloned()
    }

    pub(crate) fn run_tasks(&self, queue: &TaskQueue) {
        let due = queue.borrow().len();
        for _ in 0..due {
            if self.is_stopping() {
                return;
            }
            let Some(task) = queue.borrow_mut().pop_front() else { return };
            task();
        }
    }

    fn turn(&self, may_sleep: bool) {
        let had_pending = !self.0.pending.borrow().is_empty();
        self.begin(Phase::Pending);
        self.run_tasks(&self.0.pending);
        self.begin(Phase::Prepare);
        self.run_entries(&self.0.hooks[IDLE]);
        self.run_entries(&self.0.hooks[PREPARE]);
        self.poll(may_sleep && !had_pending);
        // What the poll's callbacks finished at once, such as a shutdown, is told before the checks.
        for _ in 0..PENDING_ROUNDS {
            self.run_tasks(&self.0.pending);
        }
        self.begin(Phase::Check);
        self.run_entries(&self.0.hooks[CHECK]);
        self.begin(Phase::Close);
        self.run_closing();
        self.begin(Phase::Timers);
        self.run_timers();
    }

    /// Entries leave a list only in the close phase, so indexes hold while callbacks run.
    fn run_entries(&self, list: &EntryList) {
        let due = list.borrow().len();
        for index in 0..due {
            if self.is_stopping() {
                return;
            }
            let entry = list.borrow()[index].clone();
            entry.dispatch(Ready::NONE);
        }
    }

    fn poll(&self, may_sleep: bool) {
        if self.is_stopping() {
            return;
        }
        let poller = &self.0.poller;
        let timeout = if may_sleep { self.poll_timeout() } else { Some(0) };
        let events = if timeout == Some(0) {
            poller.wait(timeout, || {})
        } else {
            self.begin(Phase::Sleep);
            self.0.idle_clock.fall_asleep(sys::monotonic_time());
            let events = poller.wait(timeout, || self.0.jobs.spread());
            let woke_at = sys::monotonic_time();
            self.0.idle_clock.wake(woke_at);
            self.set_time(woke_at);
            events
        };
        self.begin(Phase::Poll);
        self.0.metrics.set(self.metrics().after_poll(events.len(), timeout == Some(0)));

        // Slots are reused only after the close phase, so an event never reaches a newer handle.
        // Those that a stop skips are reported again, since polling is level-triggered.
        for event in events.iter().take_while(|_| !self.is_stopping()) {
            let (token, ready) = crate::sys::poll::meaning_of(event);
            if let Some(entry) = self.entry(token) {
                entry.dispatch(ready);
            }
        }
        poller.recycle(events);

        if poller.doorbell().take_ring() {
            self.0.jobs.collect();
            self.run_entries(&self.0.remotes);
            if self.is_stopping() {
                poller.doorbell().ring();
            }
        }
        self.run_completions();
    }

    /// Milliseconds that the poll may sleep; `None` is until something happens.
    pub fn poll_timeout(&self) -> Option<u64> {
        let idling = self.0.hooks[IDLE].borrow().iter().any(|hook| hook.is_active());
        if idling || self.has_queued_work() || !self.is_alive() {
            return Some(0);
        }
        let deadline = self.0.timers.borrow().next_deadline()?;
        Some(deadline.saturating_sub(self.update_time()))
    }

    fn has_queued_work(&self) -> bool {
        !self.0.pending.borrow().is_empty()
            || !self.0.closing.is_empty()
            || self.0.jobs.has_completions()
    }

    fn set_time(&self, time: Duration) {
        self.0.now.set((time - self.0.origin).as_millis() as u64);
    }
}
