//! One isolate on one loop, from start to exit. Each thread that runs JavaScript has its own.

mod door;
mod exceptions;
mod hooks;
pub mod library;
mod rejections;
mod tasks;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub use door::{Callback, enter};
use engine::{Engine, Limits, Scope, binding, with_scope};
use evloop::{Loop, RunMode};
pub(crate) use exceptions::describe_place;
pub use hooks::Hook;

use crate::options::Options;
use crate::performance::Milestone;

/// Node's exit code for a failure in the runtime's own start-up code.
const BOOTSTRAP_FAILURE: i32 = 10;

thread_local! {
    static LOOP: Loop = Loop::new();
    static OPTIONS: RefCell<Rc<Options>> = RefCell::default();
    static AT_EXIT: RefCell<Vec<Box<dyn FnOnce()>>> = const { RefCell::new(Vec::new()) };
    static EXIT_CODE: Cell<Option<i32>> = const { Cell::new(None) };
}

/// This thread's loop.
#[inline]
pub fn event_loop() -> Loop {
    LOOP.with(Loop::clone)
}

/// The command line that this runtime was started with.
pub fn options() -> Rc<Options> {
    OPTIONS.with_borrow(Rc::clone)
}

/// Runs `task` when this runtime ends, however it does. JavaScript can no longer run by then.
pub fn at_exit(task: impl FnOnce() + 'static) {
    AT_EXIT.with_borrow_mut(|tasks| tasks.push(Box::new(task)));
}

fn run_exit_tasks() {
    while let Some(task) = AT_EXIT.with_borrow_mut(Vec::pop) {
        task();
    }
}

/// Runs the program on the main thread, and ends the process.
pub fn run_main(options: Options) -> ! {
    Milestone::V8Start.reach();
    let limits = Limits { memory: evloop::sys::usage::usable_memory(), ..Limits::default() };
    let mut engine = Engine::new(library::snapshot(), limits);
    // Tearing down is left to the kernel, which is faster.
    run(&mut engine, options, |code| exit_process(code))
}

/// Runs a program until its loop is empty, then calls `finish` with the exit code.
pub(crate) fn run<R>(engine: &mut Engine, options: Options, finish: impl FnOnce(i32) -> R) -> R {
    OPTIONS.set(Rc::new(options));
    configure(engine.isolate());
    Milestone::Environment.reach();
    engine.run(|scope, kept| {
        let tasks = tasks::Runner::start(scope);
        let started = start(scope, kept);
        Milestone::LoopStart.reach();
        while started && !has_stopped() {
            event_loop().run(RunMode::Default);
            if has_stopped() || tasks.await_background_work(scope) {
                continue;
            }
            with_scope(|scope| _ = Hook::BeforeExit.enter(scope, &[]));
            if !event_loop().is_alive() {
                Milestone::LoopExit.reach();
                Hook::Exit.enter(scope, &[]);
                break;
            }
        }
        finish(EXIT_CODE.get().unwrap_or(BOOTSTRAP_FAILURE))
    })
}

/// Sets the callbacks by which V8 asks things of its host.
fn configure(isolate: &mut v8::Isolate) {
    exceptions::install(isolate);
    rejections::install(isolate);
}

fn start<'s>(scope: &mut Scope<'s, '_>, kept: Option<v8::Local<'s, v8::Function>>) -> bool {
    let Some(connect) = kept.or_else(|| library::boot(scope).ok()) else { return false };
    let receiver = v8::undefined(scope).into();
    if connect.call(scope, receiver, &[]).and_then(|it| hooks::connect(scope, it)).is_none() {
        return false;
    }
    Milestone::BootstrapComplete.reach();
    Hook::Start.enter(scope, &[]);
    true
}

/// Whether the runtime was told to end. No more JavaScript runs after that.
pub(crate) fn has_stopped() -> bool {
    EXIT_CODE.get().is_some()
}

/// Puts things in order before the process ends or is replaced.
pub(crate) fn leave_process() {
    run_exit_tasks();
    evloop::sys::terminal::restore();
}

pub(crate) fn exit_process(code: i32) -> ! {
    leave_process();
    evloop::sys::identity::exit_now(code)
}

/// Ends the program without returning to it.
#[binding]
fn exit(code: i32) {
    exit_process(code)
}
