//! One isolate on one loop, from start to exit. Each thread that runs JavaScript has its own.

mod callback_scope;
mod control;
mod exceptions;
mod hooks;
pub mod library;
mod rejections;
pub(crate) mod saving;
mod tasks;
mod trim;
mod wasm_streaming;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

pub use callback_scope::{
    Callback, ScopeEvent, announce, as_javascript, enter, is_in_javascript, observe_callback_scope,
};
pub use control::{Control, TERMINATED, has_stopped, is_worker};
use engine::snapshot::Snapshot as Heap;
use engine::{Engine, Error, Limits, Scope, binding, with_scope};
use evloop::{Loop, RunMode};
pub(crate) use exceptions::describe_place;
pub use hooks::Hook;
pub use trim::set_allocator_trim;

use crate::options::Options;
use crate::performance::Milestone;
use crate::snapshot::Snapshot;

/// Node's exit code for a failure in the runtime's own start-up code.
const BOOTSTRAP_FAILURE: i32 = 10;
/// Three spaces of 2 MB. Most of what a program makes as it loads lives on, so collecting is waste.
const INITIAL_YOUNG_GENERATION: usize = 6 << 20;
/// The profile-guided parser's frames are two to three times as large as Node's. With this, source
/// nests about as deeply as in Node, and recursion over data still overflows near where Node's does.
const MAIN_STACK: usize = 2400 << 10;

thread_local! {
    static LOOP: Loop = Loop::new();
    static OPTIONS: RefCell<Rc<Options>> = RefCell::default();
    static HAS_DRAINED: Cell<bool> = const { Cell::new(false) };
    static AT_EXIT: RefCell<Vec<Box<dyn FnOnce()>>> = const { RefCell::new(Vec::new()) };
}

/// This thread's loop.
#[inline]
pub fn event_loop() -> Loop {
    LOOP.with(Loop::clone)
}

/// The result of a job of the pool, or the error to give its caller if it panicked.
pub fn unless_panicked<T>(outcome: std::thread::Result<T>) -> engine::Result<T> {
    let message = "A native job failed. This is a bug in gyre";
    outcome.map_err(|_| Error::plain("ERR_INTERNAL_ASSERTION", message))
}

/// The command line that this runtime was started with.
pub fn options() -> Rc<Options> {
    OPTIONS.with_borrow(Rc::clone)
}

/// Runs `task` when this runtime ends, however it does. JavaScript can no longer run by then.
pub fn at_exit(task: impl FnOnce() + 'static) {
    AT_EXIT.with_borrow_mut(|tasks| tasks.push(Box::new(task)));
}

/// Whether the program is ending because its loop has run out of work.
pub fn has_drained() -> bool {
    HAS_DRAINED.get()
}

fn run_exit_tasks() {
    while let Some(task) = AT_EXIT.with_borrow_mut(Vec::pop) {
        task();
    }
}

/// The memory that heaps are sized by, as it was when the process started.
pub fn usable_memory() -> u64 {
    static BYTES: LazyLock<u64> = LazyLock::new(|| {
        // The processes of `--cluster` are all under one limit.
        let processes = std::env::var("GYRE_CLUSTER_SIZE").ok().and_then(|it| it.parse().ok());
        evloop::sys::usage::usable_memory(processes.unwrap_or(std::num::NonZero::<u64>::MIN))
    });
    *BYTES
}

/// Runs the program on the main thread, and ends the process.
pub fn run_main(options: Options, snapshot: Option<Snapshot>) -> ! {
    Milestone::V8Start.reach();
    // A supervisor runs none of the program's code, and leaves the snapshot to its processes.
    let heap = snapshot.as_ref().filter(|_| !options.supervises()).map(Snapshot::heap);
    let heap = heap.or(library::snapshot().map(Heap::Library));
    let mut engine = Engine::new(heap, main_limits(&options));
    configure(engine.isolate(), options);
    engine.run(|scope, kept| {
        if let Some(snapshot) = snapshot {
            snapshot.release();
        }
        run(scope, kept);
        // The program's own end calls `exit`, which leaves tearing down to the kernel.
        exit_process(BOOTSTRAP_FAILURE)
    })
}

pub fn main_limits(options: &Options) -> Limits {
    let initial_young_generation = Some(INITIAL_YOUNG_GENERATION);
    let (memory, stack) = (usable_memory(), main_stack(options));
    Limits { memory, initial_young_generation, stack, ..Limits::default() }
}

/// `None` leaves it to `--stack-size`, if that is given or the system's limit has no room to spare.
fn main_stack(options: &Options) -> Option<usize> {
    let is_given =
        options.v8_flags.iter().any(|flag| flag.replace('_', "-").starts_with("--stack-size"));
    (!is_given && evloop::sys::usage::stack_limit() >= 2 * MAIN_STACK as u64).then_some(MAIN_STACK)
}

/// Runs a worker's program on this thread, and frees all that it held. `control` has the outcome.
pub fn run_worker(options: Options, limits: Limits, control: &Arc<Control>) {
    let mut engine = Engine::new(library::snapshot().map(Heap::Library), limits);
    control.attach(engine.isolate());
    configure(engine.isolate(), options);
    engine.run(|scope, kept| {
        run(scope, kept);
        control.stop(BOOTSTRAP_FAILURE);
        run_exit_tasks();
        crate::stream::close_all();
        event_loop().close_all();
    });
}

/// Runs a program until it ends.
fn run<'s>(scope: &mut Scope<'s, '_>, kept: Option<v8::Local<'s, v8::Function>>) {
    let tasks = tasks::Runner::start(scope);
    if start(scope, kept).is_some() && run_until_drained(scope, &tasks) {
        Milestone::LoopExit.reach();
        HAS_DRAINED.set(true);
        Hook::Exit.enter(scope, &[]);
    }
}

/// Runs the loop until not even `beforeExit` gives it work. False if the runtime was stopped.
fn run_until_drained(scope: &Scope, tasks: &tasks::Runner) -> bool {
    Milestone::LoopStart.reach();
    while run_loop(scope, tasks) {
        with_scope(|scope| _ = Hook::BeforeExit.enter(scope, &[]));
        if !event_loop().is_alive() {
            return true;
        }
    }
    false
}

/// Runs the loop and V8's tasks until neither has work. False if the runtime was stopped.
fn run_loop(scope: &Scope, tasks: &tasks::Runner) -> bool {
    while !has_stopped() {
        event_loop().run(RunMode::Default);
        if !has_stopped() && !tasks.await_background_work(scope) {
            return true;
        }
    }
    false
}

/// Takes up the options, and sets the callbacks by which V8 asks things of its host.
fn configure(isolate: &mut v8::Isolate, options: Options) {
    crate::permission::start(&options);
    OPTIONS.set(Rc::new(options));
    exceptions::install(isolate);
    rejections::install(isolate);
    trim::install(isolate);
    wasm_streaming::install(isolate);
    Milestone::Environment.reach();
}

/// Returns `connect` of `startup/start.js`, unless the library is broken.
fn start<'s>(
    scope: &mut Scope<'s, '_>,
    kept: Option<v8::Local<'s, v8::Function>>,
) -> Option<v8::Local<'s, v8::Function>> {
    let connect = kept.or_else(|| library::boot(scope).ok())?;
    let receiver = v8::undefined(scope).into();
    let list = connect.call(scope, receiver, &[])?;
    hooks::connect(scope, list)?;
    Milestone::BootstrapComplete.reach();
    if is_worker() {
        // To its own program, a worker's loop has been running all along.
        Milestone::LoopStart.reach();
    }
    Hook::Start.enter(scope, &[]);
    Some(connect)
}

/// Puts things in order before the process ends or is replaced.
pub(crate) fn leave_process() {
    run_exit_tasks();
    evloop::sys::terminal::restore();
}

pub fn exit_process(code: i32) -> ! {
    leave_process();
    evloop::finish_all_changes(control::stop_all);
    evloop::sys::identity::exit_now(code)
}

/// Ends the process, or the worker. In a worker it returns, and V8 stops at the next call or loop.
#[binding]
fn exit(code: i32) {
    if !control::stop_current(code) {
        exit_process(code)
    }
}

#[binding]
fn in_worker() -> bool {
    is_worker()
}
