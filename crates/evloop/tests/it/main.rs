//! The loop, used as a program would use it. Each test ends by checking that its loop is empty.

mod files;
mod listener;
mod phases;
mod pool;
mod readiness;
mod stream;
mod threads;
mod timers;
mod udp;

use std::cell::RefCell;
use std::rc::Rc;

use gyre_evloop::{Loop, RunMode};

/// What happened, in order.
#[derive(Clone, Default)]
struct Log(Rc<RefCell<Vec<String>>>);

impl Log {
    fn add(&self, entry: impl ToString) {
        self.0.borrow_mut().push(entry.to_string());
    }

    /// A callback that adds `entry` each time.
    fn adder(&self, entry: &'static str) -> impl Fn() + 'static {
        let log = self.clone();
        move || log.add(entry)
    }

    fn take(&self) -> Vec<String> {
        self.0.take()
    }
}

/// Lets a handle's callback reach the handle.
struct Later<T>(Rc<RefCell<Option<T>>>);

impl<T: Clone> Later<T> {
    fn with(make: impl FnOnce(Self) -> T) -> T {
        let cell = Rc::new(RefCell::new(None));
        let value = make(Self(cell.clone()));
        cell.replace(Some(value.clone()));
        value
    }

    fn get(&self) -> T {
        self.0.borrow().clone().unwrap()
    }
}

#[track_caller]
fn finish(event_loop: &Loop) {
    assert!(!event_loop.run(RunMode::Default));
    assert!(event_loop.is_empty(), "a handle was left open");
}
