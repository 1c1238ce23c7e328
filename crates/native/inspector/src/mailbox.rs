//! Running a task on a runtime's thread, whether that is idle, busy in JavaScript or paused.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::ffi::c_void;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use evloop::{RemoteWaker, Waker};
use runtime::host::{Hook, ScopeEvent, announce, has_stopped};
use runtime::{at_exit, event_loop, with_scope};

use crate::lock;

/// How often a waiting worker looks whether it has been terminated.
const PATIENCE: Duration = Duration::from_millis(100);

type Task = Box<dyn FnOnce() + Send>;

pub struct Mailbox {
    /// `None` once the runtime has ended.
    tasks: Mutex<Option<VecDeque<Task>>>,
    arrival: Condvar,
    waker: RemoteWaker,
    isolate: v8::IsolateHandle,
}

thread_local! {
    static CURRENT: RefCell<Option<Arc<Mailbox>>> = const { RefCell::new(None) };
    /// Keeps an interrupt from starting a task in the middle of the one before.
    static IS_BUSY: Cell<bool> = const { Cell::new(false) };
    static IS_HELD: Cell<bool> = const { Cell::new(false) };
}

impl Mailbox {
    pub fn current() -> Arc<Self> {
        CURRENT.with_borrow_mut(|current| current.get_or_insert_with(Self::open).clone())
    }

    fn open() -> Arc<Self> {
        let waker = Waker::new(&event_loop(), || {
            crate::agent::bury_sessions();
            run_tasks();
            with_scope(|scope| _ = Hook::Drain.enter(scope, &[]));
        });
        waker.unref();
        at_exit(|| {
            let undelivered = lock(&Self::current().tasks).take();
            drop(undelivered);
        });
        Arc::new(Self {
            tasks: Mutex::new(Some(VecDeque::new())),
            arrival: Condvar::new(),
            waker: waker.remote(),
            isolate: with_scope(|scope| scope.thread_safe_handle()),
        })
    }

    /// Tasks run in order. Those for a runtime that has ended are dropped.
    pub fn post(&self, task: impl FnOnce() + Send + 'static) {
        match &mut *lock(&self.tasks) {
            Some(tasks) => tasks.push_back(Box::new(task)),
            None => return,
        }
        self.arrival.notify_one();
        self.isolate.request_interrupt(on_interrupt, std::ptr::null_mut());
        self.wake_loop();
    }

    pub fn wake_loop(&self) {
        self.waker.wake();
    }

    fn take(&self, patience: Duration) -> Option<Task> {
        let is_empty =
            |tasks: &mut Option<VecDeque<_>>| tasks.as_ref().is_some_and(VecDeque::is_empty);
        let (mut tasks, _) =
            self.arrival.wait_timeout_while(lock(&self.tasks), patience, is_empty).ok()?;
        tasks.as_mut()?.pop_front()
    }
}

extern "C" fn on_interrupt(_: v8::UnsafeRawIsolatePtr, _: *mut c_void) {
    if !has_stopped() {
        with_scope(|scope| {
            v8::allow_javascript_execution_scope!(let _allowed, scope);
            run_tasks();
        });
        keep_terminating();
    }
}

/// JavaScript that the inspector ran may have used up a worker's termination.
pub fn keep_terminating() {
    if has_stopped() {
        Mailbox::current().isolate.terminate_execution();
    }
}

/// No task runs until the next [`serve_while`], so none can end that wait before it has begun.
pub fn hold_tasks() {
    IS_HELD.set(true);
}

fn run_tasks() {
    if IS_HELD.get() || IS_BUSY.replace(true) {
        return;
    }
    while let Some(task) = Mailbox::current().take(Duration::ZERO) {
        task();
    }
    IS_BUSY.set(false);
}

/// Blocks the thread, and runs nothing but its tasks, for as long as `condition` holds.
pub fn serve_while(condition: impl Fn() -> bool) {
    let mailbox = Mailbox::current();
    let was_busy = IS_BUSY.replace(true);
    IS_HELD.set(false);
    announce(ScopeEvent::Paused);
    while condition() {
        if let Some(task) = mailbox.take(PATIENCE) {
            task();
        }
    }
    announce(ScopeEvent::Resumed);
    IS_BUSY.set(was_busy);
    // The interrupts of the tasks that are left may have been spent meanwhile.
    mailbox.isolate.request_interrupt(on_interrupt, std::ptr::null_mut());
}
