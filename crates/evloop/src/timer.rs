//! One-shot timers with a resolution of a millisecond.

use std::cell::Cell;
use std::collections::BTreeMap;

use crate::event_loop::Loop;
use crate::handle::{Callback, Handle, Kind};
use crate::poller::Ready;

/// Calls back once after each start. Timers with one deadline fire in the order they were started.
pub type Timer = Handle<TimerKind>;

pub struct TimerKind {
    callback: Callback<dyn FnMut()>,
    position: Cell<Position>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    deadline: u64,
    sequence: u64,
}

#[derive(Default)]
pub(crate) struct TimerQueue {
    timers: BTreeMap<Position, Timer>,
    next_sequence: u64,
}

impl TimerQueue {
    pub fn next_deadline(&self) -> Option<u64> {
        self.timers.first_key_value().map(|(position, _)| position.deadline)
    }

    fn first_before(&self, limit: Position) -> Option<Timer> {
        let (position, timer) = self.timers.first_key_value()?;
        (*position < limit).then(|| timer.clone())
    }
}

impl Timer {
    /// Makes a stopped timer.
    pub fn new(event_loop: &Loop, callback: impl FnMut() + 'static) -> Self {
        let callback = Callback::<dyn FnMut()>::new(Box::new(callback));
        Self::register(event_loop, TimerKind { callback, position: Cell::new(Position::NOWHERE) })
    }

    /// Starts or restarts the timer, to fire `delay` milliseconds from now.
    pub fn start(&self, delay: u64) {
        self.start_at(self.event_loop().update_time().saturating_add(delay));
    }

    /// Starts or restarts the timer, to fire once [`Loop::now`] has reached `deadline`.
    pub fn start_at(&self, deadline: u64) {
        if self.is_closing() {
            return;
        }
        self.stop();
        let mut queue = self.event_loop().0.timers.borrow_mut();
        // Never in the past, so that a timer started in the timers phase sorts after all due ones.
        let deadline = deadline.max(self.event_loop().now());
        let position = Position { deadline, sequence: queue.next_sequence };
        queue.next_sequence += 1;
        queue.timers.insert(position, self.clone());
        self.kind().position.set(position);
        self.set_active(true);
    }

    pub fn stop(&self) {
        if self.is_active() {
            TimerKind::halt(self);
        }
    }

    /// When a started timer fires, on the clock of [`Loop::now`].
    pub fn deadline(&self) -> Option<u64> {
        self.is_active().then(|| self.kind().position.get().deadline)
    }
}

impl Kind for TimerKind {
    fn dispatch(timer: &Timer, _: Ready) {
        timer.stop();
        timer.kind().callback.with(|callback| callback());
    }

    fn halt(timer: &Timer) {
        let position = timer.kind().position.replace(Position::NOWHERE);
        timer.event_loop().0.timers.borrow_mut().timers.remove(&position);
        timer.set_active(false);
    }

    fn release(timer: &Timer) {
        timer.kind().callback.clear();
    }
}

impl Position {
    const NOWHERE: Self = Self { deadline: u64::MAX, sequence: u64::MAX };
}

impl Loop {
    pub(crate) fn run_timers(&self) {
        let queue = &self.0.timers;
        if queue.borrow().timers.is_empty() {
            return;
        }
        let limit =
            Position { deadline: self.update_time(), sequence: queue.borrow().next_sequence };
        while !self.is_stopping() {
            let Some(timer) = queue.borrow().first_before(limit) else { return };
            TimerKind::dispatch(&timer, Ready::NONE);
        }
    }
}
