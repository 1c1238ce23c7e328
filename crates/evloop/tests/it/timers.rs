use std::time::{Duration, Instant};

use gyre_evloop::{Loop, RunMode, Timer};

use crate::{Later, Log, finish};

#[test]
fn timers_fire_by_deadline_and_then_by_start() {
    let (event_loop, log) = (Loop::new(), Log::default());
    let timers = ["late", "second", "first"].map(|name| Timer::new(&event_loop, log.adder(name)));
    let now = event_loop.now();
    timers[0].start_at(now + 9);
    timers[2].start_at(now + 3);
    timers[1].start_at(now + 3);
    event_loop.run(RunMode::Default);
    assert_eq!(log.take(), ["first", "second", "late"]);
    timers.iter().for_each(Timer::close);
    finish(&event_loop);
}

#[test]
fn a_timer_is_never_a_whole_millisecond_early() {
    let (event_loop, started) = (Loop::new(), Instant::now());
    let timer = Timer::new(&event_loop, || {});
    timer.start(20);
    event_loop.run(RunMode::Default);
    assert!(started.elapsed() > Duration::from_millis(19));
    timer.close();
    finish(&event_loop);
}

#[test]
fn restarting_replaces_the_deadline_and_stopping_removes_it() {
    let (event_loop, log) = (Loop::new(), Log::default());
    let [moved, stopped] =
        ["moved", "stopped"].map(|name| Timer::new(&event_loop, log.adder(name)));
    moved.start(u64::MAX);
    moved.start_at(2);
    assert_eq!(moved.deadline(), Some(event_loop.now().max(2)));
    stopped.start(0);
    stopped.stop();
    assert_eq!(stopped.deadline(), None);
    event_loop.run(RunMode::Default);
    assert_eq!(log.take(), ["moved"]);
    moved.close();
    stopped.close();
    finish(&event_loop);
}

#[test]
fn a_due_timer_that_an_earlier_one_closes_does_not_fire() {
    let event_loop = Loop::new();
    let victim = Timer::new(&event_loop, || unreachable!());
    let target = victim.clone();
    let closer = Timer::new(&event_loop, move || target.close());
    closer.start_at(0);
    victim.start_at(0);
    event_loop.run(RunMode::Default);
    closer.close();
    finish(&event_loop);
}

#[test]
fn a_timer_that_is_always_due_fires_once_a_turn() {
    let (event_loop, log) = (Loop::new(), Log::default());
    let fired = log.adder("fired");
    let timer = Later::with(|this: Later<Timer>| {
        Timer::new(&event_loop, move || {
            fired();
            this.get().start_at(0);
        })
    });
    timer.start(0);
    event_loop.run(RunMode::NoWait);
    event_loop.run(RunMode::NoWait);
    assert_eq!(log.take().len(), 2);
    timer.close();
    finish(&event_loop);
}
