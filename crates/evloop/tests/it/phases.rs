use std::cell::Cell;
use std::rc::Rc;

use gyre_evloop::{Check, Idle, JobKind, Loop, Prepare, RunMode, Timer, Waker};

use crate::{Later, Log, finish};

const FAR_AWAY: u64 = 3_600_000;

#[test]
fn an_empty_loop_returns_at_once_in_every_mode() {
    let event_loop = Loop::new();
    for mode in [RunMode::Default, RunMode::Once, RunMode::NoWait] {
        assert!(!event_loop.run(mode));
    }
    assert_eq!(event_loop.metrics().turns, 0);
    finish(&event_loop);
}

#[test]
fn a_turn_runs_the_phases_in_order() {
    let (event_loop, log) = (Loop::new(), Log::default());
    let timer = Timer::new(&event_loop, log.adder("timers"));
    Timer::new(&event_loop, || {}).close_then(log.adder("close"));
    let check = Check::new(&event_loop, log.adder("check"));
    event_loop.defer_to_poll(log.adder("poll"));
    let prepare = Prepare::new(&event_loop, log.adder("prepare"));
    let idle = Idle::new(&event_loop, log.adder("idle"));
    event_loop.defer(log.adder("pending"));
    timer.start(0);
    check.start();
    prepare.start();
    idle.start();

    assert!(event_loop.run(RunMode::Once));
    assert_eq!(log.take(), ["pending", "idle", "prepare", "poll", "check", "close", "timers"]);
    timer.close();
    check.close();
    prepare.close();
    idle.close();
    finish(&event_loop);
    assert!(log.take().is_empty());
}

#[test]
fn due_timers_run_on_entry() {
    let (event_loop, log) = (Loop::new(), Log::default());
    event_loop.defer(log.adder("pending"));
    let timer = Timer::new(&event_loop, log.adder("timer"));
    timer.start(0);
    event_loop.run(RunMode::Default);
    assert_eq!(log.take(), ["timer", "pending"]);
    timer.close();
    finish(&event_loop);
}

#[test]
fn once_sleeps_until_a_timer_and_no_wait_does_not() {
    let (event_loop, log) = (Loop::new(), Log::default());
    let timer = Timer::new(&event_loop, log.adder("timer"));
    timer.start(FAR_AWAY);
    assert!(event_loop.run(RunMode::NoWait));
    assert!(log.take().is_empty());

    timer.start(5);
    // A signal meant for another test may end a sleep early.
    while event_loop.run(RunMode::Once) {}
    assert_eq!(log.take(), ["timer"]);
    assert!(event_loop.metrics().turns < 10);
    timer.close();
    finish(&event_loop);
}

#[test]
fn the_poll_does_not_sleep_while_work_is_queued() {
    let event_loop = Loop::new();
    let timer = Timer::new(&event_loop, || unreachable!());
    timer.start(FAR_AWAY);

    event_loop.defer(|| {});
    event_loop.run(RunMode::Once);
    event_loop.defer_to_poll(|| {});
    event_loop.run(RunMode::Once);
    let idle = Idle::new(&event_loop, || {});
    idle.unref();
    idle.start();
    event_loop.run(RunMode::Once);
    idle.close();
    event_loop.run(RunMode::Once);

    assert!(event_loop.idle_clock().elapsed().is_zero());
    timer.close();
    finish(&event_loop);
}

#[test]
fn deferred_work_runs_once_before_the_poll_and_a_few_times_after() {
    fn requeue(event_loop: Loop, runs: Rc<Cell<u32>>) {
        event_loop.clone().defer(move || {
            runs.set(runs.get() + 1);
            if runs.get() < 6 {
                requeue(event_loop, runs);
            }
        });
    }
    let (event_loop, runs) = (Loop::new(), Rc::new(Cell::new(0)));
    requeue(event_loop.clone(), runs.clone());
    event_loop.run(RunMode::NoWait);
    assert_eq!(runs.get(), 5);
    finish(&event_loop);
    assert_eq!(runs.get(), 6);
}

#[test]
fn stop_cuts_the_turn_short_and_loses_nothing() {
    let (event_loop, log) = (Loop::new(), Log::default());
    let stopper = event_loop.clone();
    event_loop.defer(move || stopper.stop());
    event_loop.defer(log.adder("pending"));
    event_loop.defer_to_poll(log.adder("poll"));
    assert!(event_loop.run(RunMode::Default));
    assert!(log.take().is_empty());

    event_loop.stop();
    assert!(event_loop.run(RunMode::Default));
    assert!(log.take().is_empty());
    finish(&event_loop);
    assert_eq!(log.take(), ["pending", "poll"]);
}

#[test]
fn only_active_referenced_handles_keep_the_loop_alive() {
    let event_loop = Loop::new();
    let timer = Timer::new(&event_loop, || unreachable!());
    assert!(!event_loop.is_alive());
    timer.start(FAR_AWAY);
    assert!(event_loop.is_alive());
    timer.unref();
    timer.unref();
    assert!(!event_loop.run(RunMode::Default));
    timer.set_ref(true);
    assert!(event_loop.is_alive());
    timer.close();
    timer.set_ref(true);
    finish(&event_loop);
}

#[test]
fn a_handle_may_close_itself_twice_and_cannot_restart() {
    let (event_loop, log) = (Loop::new(), Log::default());
    let seen = log.clone();
    Later::with(|this: Later<Idle>| {
        Idle::new(&event_loop, move || {
            this.get().close_then(seen.adder("closed"));
            this.get().close_then(seen.adder("closed again"));
            this.get().start();
            seen.add(this.get().is_active());
        })
    })
    .start();
    finish(&event_loop);
    assert_eq!(log.take(), ["false", "closed again", "closed"]);
}

#[test]
fn handles_closed_in_one_turn_call_back_last_first() {
    let (event_loop, log) = (Loop::new(), Log::default());
    for name in ["first", "second", "third"] {
        Timer::new(&event_loop, || {}).close_then(log.adder(name));
    }
    finish(&event_loop);
    assert_eq!(log.take(), ["third", "second", "first"]);
}

#[test]
fn what_the_poll_defers_and_what_that_defers_comes_before_the_checks() {
    let (event_loop, log) = (Loop::new(), Log::default());
    let check = Check::new(&event_loop, log.adder("check"));
    check.start();
    let (first, second, task) = (event_loop.clone(), event_loop.clone(), log.adder("deferred"));
    event_loop.defer_to_poll(move || first.defer(move || second.defer(task)));
    event_loop.run(RunMode::Once);
    assert_eq!(log.take(), ["deferred", "check"]);
    check.close();
    finish(&event_loop);
}

#[test]
fn closing_frees_the_callback() {
    let (event_loop, captured) = (Loop::new(), Rc::new(()));
    let held = captured.clone();
    let timer = Timer::new(&event_loop, move || drop(held.clone()));
    timer.close();
    assert_eq!(Rc::strong_count(&captured), 2);
    finish(&event_loop);
    assert_eq!(Rc::strong_count(&captured), 1);
}

#[test]
fn close_all_drops_every_callback_uncalled() {
    let (event_loop, log) = (Loop::new(), Log::default());
    Timer::new(&event_loop, log.adder("timer")).start(0);
    Waker::new(&event_loop, log.adder("waker")).remote().wake();
    Check::new(&event_loop, || {}).close_then(log.adder("closed"));
    event_loop.defer(log.adder("pending"));
    let done = log.adder("job");
    event_loop.spawn(JobKind::Plain, || (), move |_| done());
    event_loop.close_all();
    assert_eq!(Rc::strong_count(&log.0), 1);
    finish(&event_loop);
    assert!(log.take().is_empty());
}

#[test]
fn a_callback_may_run_another_loop() {
    let (outer, log) = (Loop::new(), Log::default());
    let seen = log.clone();
    outer.defer(move || {
        let inner = Loop::new();
        let done = seen.adder("inner");
        inner.spawn(JobKind::Plain, || (), move |_| done());
        finish(&inner);
    });
    outer.defer(log.adder("outer"));
    finish(&outer);
    assert_eq!(log.take(), ["inner", "outer"]);
}
