//! Running a child to its end, on a loop of its own, while the calling thread does nothing else.

use std::cell::{Cell, RefCell};
use std::io::IoSlice;
use std::rc::Rc;

use super::{Process, Stdio, Wiring};
use crate::errno::{Errno, Result};
use crate::event_loop::{Loop, RunMode};
use crate::stream::{ByteStream, Consumer, Stream};
use crate::sys::process::{Command, Exit};
use crate::sys::stream::Channel;
use crate::timer::Timer;

/// When to stop a child, and with which signal.
pub struct Limits {
    /// In milliseconds.
    pub time: Option<u64>,
    /// In bytes, over all pipes together.
    pub output: usize,
    pub signal: i32,
}

pub struct Outcome {
    pub pid: i32,
    pub exit: Exit,
    /// What came from each pipe but the first descriptor's, by descriptor number.
    pub output: Vec<Option<Vec<u8>>>,
    /// `ETIMEDOUT` or `ENOBUFS` if a limit was passed, or else the first error of a pipe.
    pub error: Option<Errno>,
}

struct Run {
    process: Process,
    pipes: Vec<Option<Stream>>,
    signal: i32,
    room: Cell<usize>,
    output: RefCell<Vec<Option<Vec<u8>>>>,
    passed_limit: Cell<Option<Errno>>,
    pipe_error: Cell<Option<Errno>>,
}

impl Run {
    fn stop(&self, reason: Errno) {
        self.passed_limit.set(self.passed_limit.get().or(Some(reason)));
        if self.process.kill(self.signal) == Err(Errno::EINVAL) {
            let _ = self.process.kill(libc::SIGKILL);
        }
        // The child's own children may hold the pipes open.
        self.pipes.iter().flatten().for_each(Stream::close);
    }

    fn note(&self, result: Result<()>) {
        let error = result.err().filter(|&errno| errno != Errno::EOF);
        self.pipe_error.set(self.pipe_error.get().or(error));
    }

    fn feed(self: &Rc<Self>, pipe: &Stream, input: &[u8]) {
        if !input.is_empty() {
            self.note(pipe.write(&[IoSlice::new(input)]).map(drop));
            let run = self.clone();
            pipe.when_flushed(Box::new(move |result| run.note(result)));
        }
        pipe.shutdown(Box::new(|_| {}));
    }

    fn collect(self: &Rc<Self>, pipe: &Stream, slot: usize) {
        self.output.borrow_mut()[slot] = Some(Vec::new());
        pipe.replace_consumer(Some(Rc::new(Collector { run: self.clone(), slot })));
        self.note(pipe.start_reading());
    }
}

struct Collector {
    run: Rc<Run>,
    slot: usize,
}

impl Consumer for Collector {
    fn on_data(&self, bytes: &[u8]) {
        let run = &self.run;
        run.output.borrow_mut()[self.slot].get_or_insert_default().extend_from_slice(bytes);
        match run.room.get().checked_sub(bytes.len()) {
            Some(room) => run.room.set(room),
            None => run.stop(Errno::ENOBUFS),
        }
    }

    fn on_end(&self, reason: Errno) {
        self.run.note(Err(reason));
    }
}

/// Returns once the child has ended and its pipes are closed. If its first descriptor is a pipe, it
/// reads `input` there.
pub fn run_to_end(
    command: &Command,
    slots: &[Stdio],
    input: &[u8],
    limits: &Limits,
) -> Result<Outcome> {
    let event_loop = Loop::new();
    let outcome = run_on(&event_loop, command, slots, input, limits);
    event_loop.close_all();
    outcome
}

fn run_on(
    event_loop: &Loop,
    command: &Command,
    slots: &[Stdio],
    input: &[u8],
    limits: &Limits,
) -> Result<Outcome> {
    let (wiring, ends) = Wiring::new(slots)?;
    let exit = Rc::new(Cell::new(None));
    let on_exit = exit.clone();
    let open = |end| Stream::new(event_loop, Channel::socket(end));
    let run = Rc::new(Run {
        process: Process::spawn(event_loop, command, wiring, move |how| on_exit.set(Some(how)))?,
        pipes: ends.into_iter().map(|end| end.map(open)).collect(),
        signal: limits.signal,
        room: Cell::new(limits.output),
        output: RefCell::new(vec![None; slots.len()]),
        passed_limit: Cell::new(None),
        pipe_error: Cell::new(None),
    });
    for (slot, pipe) in run.pipes.iter().enumerate() {
        match pipe {
            Some(pipe) if slot == 0 => run.feed(pipe, input),
            Some(pipe) => run.collect(pipe, slot),
            None => {}
        }
    }
    if let Some(time) = limits.time {
        let run = run.clone();
        let timer = Timer::new(event_loop, move || run.stop(Errno::ETIMEDOUT));
        timer.unref();
        timer.start(time);
    }
    event_loop.run(RunMode::Default);
    Ok(Outcome {
        pid: run.process.pid(),
        exit: exit.get().ok_or(Errno::ECANCELED)?,
        output: run.output.take(),
        error: run.passed_limit.get().or(run.pipe_error.get()),
    })
}
