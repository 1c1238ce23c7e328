use std::cell::{Cell, RefCell};
use std::ops::ControlFlow::{Break, Continue};
use std::rc::Rc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Barrier, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;

use gyre_evloop::JobKind::{self, Brief, Change, Plain, Slow};
use gyre_evloop::{Loop, Turn, pool_size};

use crate::{Log, finish};

/// The pool belongs to the process, so tests that tie up its threads take turns.
fn whole_pool() -> MutexGuard<'static, ()> {
    static WHOLE_POOL: Mutex<()> = Mutex::new(());
    WHOLE_POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Work that ends when the sender is dropped.
fn stuck() -> (mpsc::Sender<()>, impl FnOnce() + Send) {
    let (release, released) = mpsc::channel();
    (release, move || _ = released.recv())
}

fn block(event_loop: &Loop, kind: JobKind, count: usize) -> Vec<mpsc::Sender<()>> {
    let start = |(release, work)| {
        event_loop.spawn(kind, work, drop);
        release
    };
    std::iter::repeat_with(stuck).take(count).map(start).collect()
}

#[test]
fn jobs_run_elsewhere_and_call_back_here_with_their_own_results() {
    let here = thread::current().id();
    for kind in [Plain, Brief, Slow, Change] {
        let (event_loop, count) = (Loop::new(), Rc::new(Cell::new(0)));
        for number in 0..1000 {
            let count = count.clone();
            let work = move || (number, thread::current().id());
            event_loop.spawn(kind, work, move |outcome| {
                let (echo, there) = outcome.unwrap();
                assert_eq!(echo, number);
                assert_ne!(there, here);
                count.update(|count| count + 1);
            });
        }
        finish(&event_loop);
        assert_eq!(count.get(), 1000);
    }
}

#[test]
fn four_jobs_can_block_at_once() {
    let _turn = whole_pool();
    let (event_loop, log) = (Loop::new(), Log::default());
    let barrier = Arc::new(Barrier::new(4));
    for _ in 0..4 {
        let (barrier, done) = (barrier.clone(), log.adder("done"));
        event_loop.spawn(Plain, move || barrier.wait(), move |_| done());
    }
    finish(&event_loop);
    assert_eq!(log.take().len(), 4);
}

#[test]
fn slow_jobs_leave_room_for_others() {
    let _turn = whole_pool();
    let event_loop = Loop::new();
    let releases = block(&event_loop, Slow, 8);
    event_loop.spawn(Plain, || (), move |_| drop(releases));
    finish(&event_loop);
}

#[test]
fn a_brief_job_passes_stuck_ones_though_the_loop_never_turns() {
    let _turn = whole_pool();
    let event_loop = Loop::new();
    for round in 0..200 {
        let releases = block(&event_loop, Brief, round % pool_size());
        let (report, reports) = mpsc::channel();
        event_loop.spawn(Brief, move || report.send(round), drop);
        assert_eq!(reports.recv(), Ok(round));
        drop(releases);
        finish(&event_loop);
    }
}

#[test]
fn jobs_in_turns_let_others_in() {
    let _turn = whole_pool();
    let (event_loop, log) = (Loop::new(), Log::default());
    let has_passed = Arc::new(AtomicBool::new(false));
    for _ in 0..2 * pool_size() {
        let (has_passed, done) = (has_passed.clone(), log.adder("done"));
        let step = move || if has_passed.load(SeqCst) { Break(()) } else { Continue(Turn::Short) };
        event_loop.spawn_in_turns(Plain, step, move |_| done());
    }
    event_loop.spawn(Plain, move || has_passed.store(true, SeqCst), drop);
    finish(&event_loop);
    assert_eq!(log.take().len(), 2 * pool_size());
}

#[test]
fn long_jobs_hold_up_neither_short_ones_nor_long_changes() {
    let _turn = whole_pool();
    let (event_loop, releases) = (Loop::new(), Rc::new(RefCell::new(Vec::new())));
    for (release, work) in std::iter::repeat_with(stuck).take(3 * pool_size()) {
        event_loop.spawn_long(Plain, work, drop);
        releases.borrow_mut().push(release);
    }
    // They are released when both callbacks have been called.
    let shared = releases.clone();
    event_loop.spawn(Plain, || (), move |_| drop(shared));
    event_loop.spawn_long(Change, || (), move |_| drop(releases));
    finish(&event_loop);
}

#[test]
fn a_panic_reaches_the_callback_and_costs_no_thread() {
    let (event_loop, log) = (Loop::new(), Log::default());
    for kind in [Plain, Brief, Slow, Change].repeat(pool_size()) {
        let log = log.clone();
        let work = || std::panic::resume_unwind(Box::new("failed"));
        event_loop.spawn(kind, work, move |outcome: thread::Result<()>| {
            log.add(outcome.unwrap_err().downcast::<&str>().unwrap());
        });
    }
    finish(&event_loop);
    assert_eq!(log.take(), ["failed"].repeat(4 * pool_size()));
}

#[test]
fn closing_a_loop_finishes_its_changes_though_the_pool_is_stuck_and_drops_the_rest() {
    let _turn = whole_pool();
    let (other, event_loop) = (Loop::new(), Loop::new());
    let releases = block(&other, Plain, pool_size());
    let (report, reports) = mpsc::channel();
    event_loop.spawn(Plain, move || report.send(()), drop);
    let made = Arc::new(AtomicUsize::new(0));
    for made in vec![made.clone(); 100] {
        event_loop.spawn_long(Change, move || made.fetch_add(1, SeqCst), drop);
    }
    event_loop.close_all();
    assert_eq!(made.load(SeqCst), 100);
    drop(releases);
    assert!(reports.recv().is_err());
    finish(&other);
}
