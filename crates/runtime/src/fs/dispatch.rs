//! Where an operation runs: at once, on the pool, or from the kernel's caches without the pool.

use std::cell::Cell;
use std::ops::ControlFlow::{self, Break, Continue};
use std::os::fd::RawFd;

use engine::Result;
use evloop::sys::fs::cached::{Attempt, Miss};
use evloop::sys::fs::{self, Target};
use evloop::{ExitGuard, JobKind, Turn};

use super::outcome::Outcome;
use super::recent_writes::WriteGuard;
use super::{leftovers, to_error};
use crate::host::is_worker;
use crate::{Callback, event_loop, unless_panicked};

pub(super) type Reply = Result<Outcome>;
/// What a step gives: the outcome, unless another step is needed.
pub(super) type Progress = fs::Result<Option<Outcome>>;

/// Writing this many bytes takes milliseconds.
pub(super) const LONG_WRITE: usize = 4 << 20;
/// Descriptors share this many counters; sharing one costs only a trip to the pool.
const DESCRIPTOR_COUNTERS: usize = 61;
/// The most lookups that skip the caches after a run of misses.
const LONGEST_PAUSE: u32 = 64;
/// The most results that wait to be settled. The rest of a burst goes to the pool, so that it
/// holds up the loop for a bounded time.
const LARGEST_BURST: u32 = 128;
/// With this many look-ups under way, a pool thread's one system call for each of the rest beats
/// the three that asking the caches takes, and runs beside the callbacks.
const SMALLEST_CROWD: u32 = 8;

/// What an operation on the pool does to the ones after it. Node promises no order between
/// requests, but programs count on one that starts later not finishing far earlier.
#[derive(Clone, Copy)]
pub(super) enum Effect {
    None,
    /// None either, and the work is brief.
    LooksUp,
    Changes,
    Reads(RawFd),
    Writes(RawFd),
    /// Completes what was written before, by flushing or closing.
    Settles(RawFd),
}

impl Effect {
    pub fn reading(target: &Target) -> Self {
        if let Target::Descriptor(fd) = target { Self::Reads(*fd) } else { Self::None }
    }

    pub fn writing(target: &Target) -> Self {
        if let Target::Descriptor(fd) = target { Self::Writes(*fd) } else { Self::Changes }
    }

    fn job_kind(self) -> JobKind {
        match self {
            Self::None | Self::Reads(_) => JobKind::Plain,
            Self::LooksUp => JobKind::Brief,
            Self::Changes | Self::Writes(_) | Self::Settles(_) => JobKind::Change,
        }
    }

    /// For work on the calling thread: the main thread's exit must not cut a worker's change short.
    #[inline]
    pub fn guard(self) -> Option<ExitGuard> {
        (self.job_kind() == JobKind::Change && is_worker()).then(ExitGuard::acquire)
    }
}

struct Traffic {
    changes: Cell<i32>,
    look_ups: Cell<u32>,
    descriptors: [Cell<i32>; DESCRIPTOR_COUNTERS],
    /// Lookups still to skip the caches, and how many will after the next miss.
    paused: Cell<u32>,
    next_pause: Cell<u32>,
    unsettled: Cell<u32>,
    delivering: Cell<bool>,
}

thread_local! {
    static TRAFFIC: Traffic = const {
        Traffic {
            changes: Cell::new(0),
            look_ups: Cell::new(0),
            descriptors: [const { Cell::new(0) }; DESCRIPTOR_COUNTERS],
            paused: Cell::new(0),
            next_pause: Cell::new(0),
            unsettled: Cell::new(0),
            delivering: Cell::new(false),
        }
    };
}

impl Traffic {
    fn on(&self, fd: RawFd) -> &Cell<i32> {
        &self.descriptors[fd as usize % DESCRIPTOR_COUNTERS]
    }

    fn count(&self, effect: Effect, step: i32) {
        if let Effect::LooksUp = effect {
            self.look_ups.update(|count| count.wrapping_add_signed(step));
        }
        if let Effect::Changes | Effect::Writes(_) = effect {
            self.changes.update(|count| count + step);
        }
        if let Effect::Reads(fd) | Effect::Writes(fd) | Effect::Settles(fd) = effect {
            self.on(fd).update(|count| count + step);
        }
    }

    /// Misses come in runs, as on a cold or a network file system, and each costs system calls.
    fn attempt(&self, lookup: impl FnOnce() -> Attempt<Outcome>) -> Attempt<Outcome> {
        let crowd = if evloop::has_other_processors() { SMALLEST_CROWD } else { LARGEST_BURST };
        let is_crowded = self.unsettled.get() + self.look_ups.get() >= crowd;
        if is_serial() || self.changes.get() > 0 || is_crowded {
            return Err(Miss::Uncached);
        }
        if self.paused.get() > 0 {
            self.paused.update(|left| left - 1);
            return Err(Miss::Uncached);
        }
        let attempt = lookup();
        let pause = if attempt.is_ok() { 0 } else { self.next_pause.get() };
        self.paused.set(pause);
        self.next_pause.set(if attempt.is_ok() { 0 } else { (2 * pause + 1).min(LONGEST_PAUSE) });
        attempt
    }
}

/// A pool of one thread runs requests in order, so none may pass another.
pub(super) fn is_serial() -> bool {
    evloop::pool_size() == 1
}

/// Whether a request on a descriptor may be tried without the pool.
pub(super) fn may_skip_pool(fd: RawFd) -> bool {
    !is_serial() && TRAFFIC.with(|it| it.on(fd).get() == 0 && it.unsettled.get() < LARGEST_BURST)
}

/// Whether a read may be. A change under way might be to the same file, by another way.
pub(super) fn may_read_at_once(fd: RawFd) -> bool {
    may_skip_pool(fd) && TRAFFIC.with(|traffic| traffic.changes.get() == 0)
}

pub(super) fn now(result: fs::Result<impl Into<Outcome>>) -> Reply {
    result.map(Into::into).map_err(to_error)
}

/// Works at once if there is no request, else on the pool.
pub(super) fn perform<T: Into<Outcome>>(
    request: Option<Callback>,
    effect: Effect,
    work: impl FnOnce() -> fs::Result<T> + Send + 'static,
) -> Reply {
    perform_maybe_long(request, effect, || false, work)
}

/// Like [`perform`], for work that cannot be divided. The pool asks `is_long` first.
pub(super) fn perform_maybe_long<T: Into<Outcome>>(
    request: Option<Callback>,
    effect: Effect,
    is_long: impl FnOnce() -> bool + Send + 'static,
    work: impl FnOnce() -> fs::Result<T> + Send + 'static,
) -> Reply {
    let Some(request) = request else {
        let _guard = effect.guard();
        return now(work());
    };
    let (mut is_long, mut work) = (Some(is_long), Some(work));
    send(request, effect, move || {
        if is_long.take().is_some_and(|is_long| is_long()) {
            return Continue(Turn::Long);
        }
        Break((work.take().expect("no step follows the last")().map(Into::into), ()))
    })
}

/// Like [`perform`] for work that changes nothing. `step` is called until it has the outcome, and
/// other jobs run in between.
pub(super) fn perform_in_steps(
    request: Option<Callback>,
    effect: Effect,
    mut step: impl FnMut() -> Progress + Send + 'static,
) -> Reply {
    let Some(request) = request else { return to_end(step) };
    send(request, effect, move || in_turns(step()).map_break(|result| (result, ())))
}

/// Like [`perform_in_steps`], but a request is first tried from the caches.
pub(super) fn look_up<A: Send + 'static>(
    request: Option<Callback>,
    argument: A,
    cached: impl FnOnce(&A) -> Attempt<Outcome>,
    mut step: impl FnMut(&A) -> Progress + Send + 'static,
) -> Reply {
    let Some(request) = request else { return to_end(|| step(&argument)) };
    let mut miss = match TRAFFIC.with(|traffic| traffic.attempt(|| cached(&argument))) {
        Ok(result) => return settle_soon(request, result),
        Err(miss) => miss,
    };
    let mut argument = Some(argument);
    send(request, Effect::LooksUp, move || {
        std::mem::replace(&mut miss, Miss::Uncached).learn();
        let progress = step(argument.as_ref().expect("no step follows the last"));
        in_turns(progress).map_break(|result| (result, argument.take()))
    })
}

fn to_end(mut step: impl FnMut() -> Progress) -> Reply {
    loop {
        if let Some(result) = step().transpose() {
            return now(result);
        }
    }
}

fn in_turns(progress: Progress) -> ControlFlow<fs::Result<Outcome>, Turn> {
    progress.transpose().map_or(Continue(Turn::Short), Break)
}

/// The last step gives a result, and what is cheaper to drop on the thread that made it.
fn send<A: Send + 'static>(
    request: Callback,
    effect: Effect,
    mut step: impl FnMut() -> ControlFlow<(fs::Result<Outcome>, A), Turn> + Send + 'static,
) -> Reply {
    TRAFFIC.with(|traffic| traffic.count(effect, 1));
    let leftovers = leftovers::share();
    let mut write = if let Effect::Writes(fd) = effect { Some(WriteGuard::new(fd)) } else { None };
    let step = move || {
        let _keep_open = &leftovers;
        // Only for the first turn: no read waits for a large write.
        let _write = write.take();
        step()
    };
    event_loop().spawn_in_turns(effect.job_kind(), step, move |outcome| {
        TRAFFIC.with(|traffic| traffic.count(effect, -1));
        deliver(request, unless_panicked(outcome).and_then(|(result, _)| now(result)));
    });
    Ok(Outcome::Nothing)
}

/// Settles a request whose result is there already, in a poll phase as the pool would. A check
/// phase comes between: programs expect an immediate set now to run before the callback.
pub(super) fn settle_soon(request: Callback, result: fs::Result<Outcome>) -> Reply {
    TRAFFIC.with(|traffic| traffic.unsettled.update(|count| count + 1));
    let settle = move || {
        TRAFFIC.with(|traffic| traffic.unsettled.update(|count| count - 1));
        deliver(request, now(result));
    };
    if TRAFFIC.with(|traffic| traffic.delivering.get()) {
        event_loop().defer_to_poll(settle);
    } else {
        event_loop().defer_to_poll(|| event_loop().defer_to_poll(settle));
    }
    Ok(Outcome::Nothing)
}

fn deliver(request: Callback, reply: Reply) {
    TRAFFIC.with(|traffic| {
        let outer = traffic.delivering.replace(true);
        request.complete(reply);
        traffic.delivering.set(outer);
    });
}
