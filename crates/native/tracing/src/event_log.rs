//! Trace events, in the JSON format that Perfetto and `chrome://tracing` read.

use std::cell::Cell;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use engine::{Scope, binding};
use evloop::Phase;
use evloop::sys::identity::thread_id;
use evloop::sys::monotonic_time;
use runtime::at_exit;
use runtime::host::is_worker;
use serde_json::json;

use crate::activity::{self, Period};
use crate::report::say;
use crate::{collection, lock};

const EVENTS_PER_FILE: u32 = 1 << 19;
const METADATA: &str = "__metadata";
const POOL_QUEUE: &str = "node,node.threadpoolwork,node.threadpoolwork.async";
const POOL_WORK: &str = "node,node.threadpoolwork,node.threadpoolwork.sync";
const ENVIRONMENT: &str = "node,node.environment";
const ENDING: &str = "]}";

#[derive(Default)]
pub struct Event<'a> {
    phase: &'a str,
    /// Its categories, joined by commas. One that is enabled is enough.
    pub group: &'a str,
    name: &'a str,
    /// Now, if there is none.
    period: Option<Period>,
    id: Option<u64>,
    /// A JSON object.
    arguments: Option<&'a str>,
    /// This thread, if there is none.
    thread: Option<i32>,
}

/// As JSON.
impl fmt::Display for Event<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { phase, group, name, .. } = self;
        let (pid, tid) = (std::process::id(), self.thread.unwrap_or_else(thread_id));
        let start = self.period.map_or_else(monotonic_time, |period| period.start).as_micros();
        let length = self.period.map(Period::length).unwrap_or_default().as_micros();
        write!(out, r#"{{"pid":{pid},"tid":{tid},"ts":{start},"dur":{length},"#)?;
        write!(out, r#""ph":"{phase}","cat":"{group}","name":{},"#, json!(name))?;
        if let Some(id) = self.id {
            write!(out, r#""id":"{id:#x}","#)?;
        }
        write!(out, r#""args":{}}}"#, self.arguments.unwrap_or("{}"))
    }
}

pub fn is_enabled(group: &str, categories: &[String]) -> bool {
    group.split(',').any(|category| categories.iter().any(|enabled| enabled == category))
}

struct Log {
    /// The file's name, with `${rotation}` for its number.
    pattern: String,
    categories: Vec<String>,
    rotation: u32,
    file: Option<BufWriter<File>>,
    events_in_file: u32,
}

/// V8 is never called under this lock, which a garbage collection takes too.
static LOG: Mutex<Option<Log>> = Mutex::new(None);
static IS_OPEN: AtomicBool = AtomicBool::new(false);
static LAST_JOB: AtomicU64 = AtomicU64::new(0);

thread_local! {
    static EXIT_START: Cell<Option<Duration>> = const { Cell::new(None) };
}

impl Log {
    fn file_name(&self) -> String {
        self.pattern.replace("${rotation}", &self.rotation.to_string())
    }

    fn append(&mut self, event: &Event) -> io::Result<()> {
        if self.events_in_file == EVENTS_PER_FILE {
            self.flush()?;
            (self.file, self.events_in_file) = (None, 0);
            self.rotation += 1;
        }
        let (file, lead) = match &mut self.file {
            Some(file) => (file, ","),
            None => {
                let file = BufWriter::new(File::create(self.file_name())?);
                (self.file.insert(file), r#"{"traceEvents":["#)
            }
        };
        self.events_in_file += 1;
        writeln!(file, "{lead}{event}")
    }

    /// Leaves the file whole. The next event overwrites its ending.
    fn flush(&mut self) -> io::Result<()> {
        let Some(file) = &mut self.file else { return Ok(()) };
        file.write_all(ENDING.as_bytes())?;
        file.seek(SeekFrom::Current(-(ENDING.len() as i64))).map(drop)
    }
}

/// A failure is reported once, and ends the log.
fn with_log(step: impl FnOnce(&mut Log) -> io::Result<()>) {
    if !IS_OPEN.load(Relaxed) {
        return;
    }
    let mut shared = lock(&LOG);
    let Some(log) = &mut *shared else { return };
    if let Err(error) = step(log) {
        say(0, &format!("Could not write trace file {}: {error}", log.file_name()));
        *shared = None;
    }
}

fn record(event: Event) {
    collection::offer(&event);
    with_log(|log| {
        let is_wanted = event.group == METADATA || is_enabled(event.group, &log.categories);
        if is_wanted { log.append(&event) } else { Ok(()) }
    });
}

fn record_period(group: &str, name: &str, period: Period) {
    record(Event { phase: "X", group, name, period: Some(period), ..Event::default() });
}

pub fn flush() {
    with_log(Log::flush);
}

pub fn javascript_ran(period: Period) {
    record_period("v8", "V8.Execute", period);
}

pub fn collected(is_major: bool, period: Period) {
    record_period("v8", if is_major { "V8.GCCompactor" } else { "V8.GCScavenger" }, period);
}

pub fn phase_ran(phase: Phase, period: Period) {
    let name = match phase {
        Phase::Pending => "RunAndClearNativeImmediates",
        Phase::Timers => "RunTimers",
        Phase::Check => "CheckImmediate",
        _ => return,
    };
    record_period(ENVIRONMENT, name, period);
}

/// Returns the job's id.
pub fn job_queued(name: &str) -> u64 {
    let id = LAST_JOB.fetch_add(1, Relaxed) + 1;
    record(Event { phase: "b", group: POOL_QUEUE, name, id: Some(id), ..Event::default() });
    id
}

pub fn job_ran(id: u64, name: &str, Period { start, end }: Period) {
    for (phase, moment) in [("B", start), ("E", end)] {
        let period = Some(Period { start: moment, end: moment });
        record(Event { phase, group: POOL_WORK, name, period, ..Event::default() });
    }
    record(Event { phase: "e", group: POOL_QUEUE, name, id: Some(id), ..Event::default() });
}

/// Names the threads that run no JavaScript, as far as the kernel still knows them.
fn name_background_threads() {
    for task in fs::read_dir("/proc/self/task").into_iter().flatten().flatten() {
        let arguments = Some(match fs::read_to_string(task.path().join("comm")) {
            Ok(name) if name.starts_with("V8") => r#"{"name":"PlatformWorkerThread"}"#,
            Ok(name) if name.starts_with("gyre-pool") => r#"{"name":"ThreadPoolWorker"}"#,
            _ => continue,
        });
        let thread = task.file_name().to_string_lossy().parse().ok();
        let (phase, group, name) = ("M", METADATA, "thread_name");
        record(Event { phase, group, name, arguments, thread, ..Event::default() });
    }
}

/// Has this thread write to the log. The first thread to ask names the file.
#[binding]
fn join_event_log(scope: &mut Scope, pattern: String) {
    if !IS_OPEN.swap(true, Relaxed) {
        let categories = Vec::new();
        *lock(&LOG) = Some(Log { pattern, categories, rotation: 1, file: None, events_in_file: 0 });
    }
    let start = monotonic_time();
    at_exit(move || {
        if let Some(exit_start) = EXIT_START.get() {
            record_period(ENVIRONMENT, "AtExit", Period::since(exit_start));
        }
        record_period(ENVIRONMENT, "Environment", Period::since(start));
        if is_worker() {
            return flush();
        }
        name_background_threads();
        // Other threads go on until the process is gone, and must not overwrite the ending.
        with_log(|log| {
            log.categories.clear();
            IS_OPEN.store(false, Relaxed);
            log.flush()
        });
    });
    activity::follow_all(scope);
}

/// Says that the runtime's tasks for the exit come next.
#[binding]
fn note_exit() {
    EXIT_START.set(Some(monotonic_time()));
}

#[binding]
fn set_categories(categories: Vec<String>) {
    with_log(|log| {
        log.categories = categories;
        Ok(())
    });
}

/// `arguments` is a JSON object. `age` is how many milliseconds ago the event was.
#[binding]
fn log_event(
    phase: &str,
    group: &str,
    name: &str,
    id: Option<u64>,
    arguments: Option<String>,
    age: f64,
) {
    let start =
        monotonic_time().saturating_sub(Duration::try_from_secs_f64(age / 1e3).unwrap_or_default());
    let (period, arguments) = (Some(Period { start, end: start }), arguments.as_deref());
    record(Event { phase, group, name, period, id, arguments, thread: None });
}
