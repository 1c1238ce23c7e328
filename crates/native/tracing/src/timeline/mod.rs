//! `--trace-loop`: one record for all threads, which any thread can write out as a page.

mod file;
mod live;
mod page;
mod record;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use engine::{Error, Result, Scope, binding};
use evloop::Phase;
use evloop::sys::monotonic_time;
use file::PageFile;
use record::{Id, Lane, Record, Resource, Span};
use runtime::at_exit;
use runtime::host::ScopeEvent;
use serde_json::json;

use crate::activity::{self, Period};
use crate::report::{report, say};
use crate::text::printable;
use crate::{lock, watchdog};

/// A phase that called no JavaScript is left out, unless it took this long.
const SHORTEST_QUIET_PHASE: Duration = Duration::from_micros(50);
const LONGEST_PATH: usize = 4096;

struct Timeline {
    file: PageFile,
    title: String,
    origin: Duration,
    record: Record,
    /// For each thread that is recorded, its phase and then the callbacks that are running in it.
    unfinished: BTreeMap<u32, Vec<Span>>,
}

/// V8 is never called under this lock, which a garbage collection takes too.
static TIMELINE: Mutex<Option<Timeline>> = Mutex::new(None);

thread_local! {
    /// This thread's id, while it is recorded.
    static THREAD: Cell<Option<u32>> = const { Cell::new(None) };
    /// A job is started right after its request is made.
    static NEWEST_RESOURCE: Cell<u64> = const { Cell::new(0) };
}

fn edit(change: impl FnOnce(&mut Timeline, u32)) {
    if let Some(thread) = THREAD.get()
        && let Some(timeline) = &mut *lock(&TIMELINE)
    {
        change(timeline, thread);
    }
}

impl Timeline {
    fn new(file: PageFile, title: String) -> Self {
        let (origin, record, unfinished) = (monotonic_time(), Record::default(), BTreeMap::new());
        Self { file, title, origin, record, unfinished }
    }

    fn add(&mut self, lane: Lane, period: Period, resource: Id, label: &str) {
        let label = self.record.text(label);
        self.record.add_span(Span { lane, period, resource, label });
    }

    fn begin(&mut self, lane: Lane, start: Duration, resource: Id, label: &str) {
        let (period, label) = (Period { start, end: start }, self.record.text(label));
        self.running(resource.0).push(Span { lane, period, resource, label });
    }

    fn running(&mut self, thread: u32) -> &mut Vec<Span> {
        self.unfinished.entry(thread).or_default()
    }

    /// Ends all of a thread's spans but the outermost `kept`.
    fn end_all_but(&mut self, kept: usize, thread: u32, end: Duration) {
        while self.running(thread).len() > kept
            && let Some(mut span) = self.running(thread).pop()
        {
            span.period.end = end;
            self.record.add_span(span);
        }
    }

    fn write(&self) -> std::io::Result<()> {
        let until_now =
            |span: &Span| Span { period: Period::since(span.period.start), ..span.clone() };
        let unfinished: Vec<_> = self.unfinished.values().flatten().map(until_now).collect();
        self.file.write(&page::render(&self.title, self.origin, &self.record, &unfinished))
    }

    fn write_and_report(&self) {
        let file = self.file_name();
        match self.write() {
            Ok(()) => {
                let message = format!("The loop's timeline is in {file}");
                report(0, "timeline", &message, json!({ "file": file }));
            }
            Err(error) => {
                say(0, &format!("The timeline is lost: {}", self.describe_failure(&error)))
            }
        }
    }

    fn file_name(&self) -> String {
        printable(&self.file.path.to_string_lossy(), LONGEST_PATH)
    }

    fn describe_failure(&self, error: &std::io::Error) -> String {
        format!("cannot write {}: {error}", self.file_name())
    }
}

pub fn write_page() {
    if let Some(timeline) = &*lock(&TIMELINE) {
        timeline.write_and_report();
    }
}

/// Writes the page for the last time.
fn finish() {
    // An exit waits for the page, and a program that goes on does not.
    static FINISHING: Mutex<()> = Mutex::new(());
    let _alone = lock(&FINISHING);
    let timeline = lock(&TIMELINE).take();
    if let Some(timeline) = timeline {
        timeline.write_and_report();
    }
}

pub fn phase_changed(next: Phase, now: Duration, ran_javascript: bool) {
    let name = match next {
        Phase::Pending => "pending",
        Phase::Prepare => "prepare",
        Phase::Sleep => "idle",
        Phase::Poll => "poll",
        Phase::Check => "check",
        Phase::Close => "close",
        Phase::Timers => "timers",
        Phase::Outside => "exit",
    };
    edit(|timeline, thread| {
        let is_trivial = |phase: &Span| now - phase.period.start < SHORTEST_QUIET_PHASE;
        timeline.running(thread).pop_if(|phase| !ran_javascript && is_trivial(phase));
        timeline.end_all_but(0, thread, now);
        timeline.begin(Lane::Phase, now, (thread, 0), name);
    });
}

pub fn javascript_returned() {
    NEWEST_RESOURCE.set(0);
    edit(|timeline, thread| timeline.end_all_but(1, thread, monotonic_time()));
}

pub fn collected(is_major: bool, period: Period) {
    let name = if is_major { "major GC" } else { "minor GC" };
    edit(|timeline, thread| timeline.add(Lane::Collection, period, (thread, 0), name));
}

pub fn job_owner() -> Option<Id> {
    Some((THREAD.get()?, NEWEST_RESOURCE.get()))
}

pub fn job_ran(owner: Id, module: &str, queued: Duration, period: Period) {
    if let Some(timeline) = &mut *lock(&TIMELINE) {
        timeline.add(Lane::Job { waited: period.start - queued }, period, owner, module);
    }
}

/// Records this thread. The first thread to ask names the file, which is tried at once.
#[binding]
fn record_timeline(scope: &mut Scope, thread: u32, file: PathBuf, title: String) -> Result {
    let mut shared = lock(&TIMELINE);
    if shared.is_none() {
        let timeline = Timeline::new(PageFile::named_by_user(file), title);
        let failure = |error| format!("--trace-loop {}", timeline.describe_failure(&error));
        timeline.write().map_err(|error| Error::plain("", failure(error)))?;
        *shared = Some(timeline);
    }
    drop(shared);
    join(scope, thread, "start-up");
    Ok(())
}

/// Records this thread from now on, which is in that phase.
fn join(scope: &mut Scope, thread: u32, phase: &str) {
    let has_joined = THREAD.replace(Some(thread)).is_some();
    edit(|timeline, _| timeline.begin(Lane::Phase, monotonic_time(), (thread, 0), phase));
    if has_joined {
        return;
    }
    at_exit(move || {
        // Writing the page is no hold of the program's.
        watchdog::on_scope_event(ScopeEvent::Paused);
        let mut is_for_main_thread = false;
        edit(|timeline, _| {
            timeline.end_all_but(0, thread, monotonic_time());
            timeline.unfinished.remove(&thread);
            is_for_main_thread = timeline.unfinished.contains_key(&0);
        });
        THREAD.set(None);
        if thread == 0 {
            finish();
        } else if !is_for_main_thread {
            write_page();
        }
    });
    activity::follow_all(scope);
}

#[binding]
fn note_resource(id: u64, trigger: u64, kind: &str, name: &str, place: &str, request: &str) {
    // A promise is often made between a request and its job.
    if kind != "PROMISE" {
        NEWEST_RESOURCE.set(id);
    }
    edit(|Timeline { record, .. }, thread| {
        let [kind, name, place, request] = [kind, name, place, request].map(|it| record.text(it));
        let (created, rank) = (monotonic_time(), record.resource_count);
        let resource = Resource { trigger, created, kind, name, place, request, rank };
        record.add_resource((thread, id), resource);
    });
}

#[binding]
fn begin_callback(id: u64, request: &str) {
    edit(|timeline, thread| {
        let depth = timeline.running(thread).len().saturating_sub(1);
        timeline.begin(Lane::Callback { depth }, monotonic_time(), (thread, id), request);
    });
}

/// Says which request the innermost callback has taken up.
#[binding]
fn label_callback(request: &str) {
    edit(|timeline, thread| {
        let label = timeline.record.text(request);
        if let [_phase, .., callback] = &mut timeline.running(thread)[..] {
            callback.label = label;
        }
    });
}

#[binding]
fn end_callback(id: u64) {
    edit(|timeline, thread| {
        let is_it = |span: &Span| span.resource.1 == id;
        if let Some(place @ 1..) = timeline.running(thread).iter().rposition(is_it) {
            timeline.end_all_but(place, thread, monotonic_time());
        }
    });
}
