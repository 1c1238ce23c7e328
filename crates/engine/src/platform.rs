//! V8's process-wide state: its flags, its threads and the tasks that it posts to an isolate.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Flags that the snapshot, the embedded bytecode and every process share.
pub(crate) const FLAGS: &[&str] = &[
    // Without it, every process would have the snapshot's hash seed.
    "--rehash-snapshot",
    "--js-source-phase-imports",
    // Unrolling can drop a loop's check for interrupts. No timeout or heap limit then stops it.
    "--no-turboshaft-loop-unrolling",
    // Otherwise dead buffers still count when the next limit is set, and the limit keeps climbing.
    "--no-concurrent-array-buffer-sweeping",
    // The first full collection. Most of what a program makes until then is its code, and lives on.
    "--preconfigured-old-space-size=128",
    // `v8.setFlagsFromString` changes them later.
    "--no-freeze-flags-after-init",
];

/// Brings the first full collection forward if the process has less than 2 GB, as far as V8's own 32 MB.
pub fn flag_for_memory(bytes: u64) -> Option<String> {
    let megabytes = ((bytes >> 20) / 16).max(32);
    (megabytes < 128).then(|| format!("--preconfigured-old-space-size={megabytes}"))
}

/// Sets our flags, then the user's. Returns those that V8 does not know.
pub fn set_flags(flags: &[String]) -> Vec<String> {
    crate::dialect::note(flags);
    crate::collector::note(flags);
    let ours = ["gyre"].iter().chain(FLAGS).map(|flag| flag.to_string());
    let mut unknown = v8::V8::set_flags_from_command_line(ours.chain(flags.to_vec()).collect());
    unknown.remove(0);
    unknown
}

/// Starts V8, with this many threads for compiling and collecting. Call [`set_flags`] first.
pub fn initialize(threads: u32) {
    // Unprotected, because workers' threads do not descend from one that holds V8's memory keys.
    let platform = v8::new_custom_platform(threads, false, true, TaskRouter);
    v8::V8::initialize_platform(platform.make_shared());
    v8::V8::initialize();
}

#[derive(Default)]
struct Queue {
    tasks: Vec<(Instant, v8::Task)>,
    wake: Option<Box<dyn Fn() + Send>>,
}

/// By isolate address. V8 posts its first tasks before we learn that address.
static QUEUES: Mutex<BTreeMap<usize, Queue>> = Mutex::new(BTreeMap::new());

fn queues() -> MutexGuard<'static, BTreeMap<usize, Queue>> {
    QUEUES.lock().unwrap_or_else(PoisonError::into_inner)
}

struct TaskRouter;

impl v8::PlatformImpl for TaskRouter {
    fn post_task(&self, isolate: *mut c_void, task: v8::Task) {
        self.post_delayed_task(isolate, task, 0.0);
    }

    fn post_non_nestable_task(&self, isolate: *mut c_void, task: v8::Task) {
        self.post_delayed_task(isolate, task, 0.0);
    }

    fn post_delayed_task(&self, isolate: *mut c_void, task: v8::Task, seconds: f64) {
        let delay = Duration::try_from_secs_f64(seconds.max(0.0)).ok();
        let Some(due) = delay.and_then(|delay| Instant::now().checked_add(delay)) else { return };
        let mut queues = queues();
        let queue = queues.entry(isolate.addr()).or_default();
        queue.tasks.push((due, task));
        if let Some(wake) = &queue.wake {
            wake();
        }
    }

    fn post_non_nestable_delayed_task(&self, isolate: *mut c_void, task: v8::Task, seconds: f64) {
        self.post_delayed_task(isolate, task, seconds);
    }

    /// Idle tasks are switched off.
    fn post_idle_task(&self, _: *mut c_void, _: v8::IdleTask) {}
}

/// The tasks that V8 wants run on one isolate's thread, outside any JavaScript.
#[derive(Clone, Copy)]
pub struct Tasks(usize);

impl Tasks {
    pub fn of(isolate: &v8::Isolate) -> Self {
        // SAFETY: the pointer is only used as a key, and the wrapper is transparent.
        Self(unsafe {
            std::mem::transmute::<v8::UnsafeRawIsolatePtr, usize>(isolate.as_raw_isolate_ptr())
        })
    }

    /// `wake` is called, on any thread, whenever a task is posted.
    pub fn on_post(self, wake: impl Fn() + Send + 'static) {
        queues().entry(self.0).or_default().wake = Some(Box::new(wake));
    }

    pub fn take_due(self) -> Vec<v8::Task> {
        let now = Instant::now();
        let mut queues = queues();
        let tasks = &mut queues.entry(self.0).or_default().tasks;
        tasks.extract_if(.., |(due, _)| *due <= now).map(|(_, task)| task).collect()
    }

    pub fn time_to_next(self) -> Option<Duration> {
        let due = queues().get(&self.0)?.tasks.iter().map(|(due, _)| *due).min()?;
        Some(due.saturating_duration_since(Instant::now()))
    }

    pub(crate) fn discard(self) {
        let queue = queues().remove(&self.0);
        // Outside the lock: a task's destructor may post another.
        drop(queue);
    }
}
