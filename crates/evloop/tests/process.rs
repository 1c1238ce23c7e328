use std::cell::Cell;
use std::ffi::CString;
use std::path::Path;
use std::rc::Rc;

use gyre_evloop::process::{Limits, Outcome, Process, Stdio, Wiring, run_to_end};
use gyre_evloop::sys::process::{Command, Exit};
use gyre_evloop::{Errno, Loop, RunMode};

const PIPES: [Stdio; 3] = [Stdio::Pipe; 3];
const NO_LIMITS: Limits = Limits { time: None, output: usize::MAX, signal: libc::SIGTERM };

fn command(words: &[&str]) -> Command {
    let args: Vec<_> = words.iter().map(|word| CString::new(*word).unwrap()).collect();
    Command { file: args[0].clone(), args, ..Command::default() }
}

fn text(outcome: &Outcome, slot: usize) -> &str {
    str::from_utf8(outcome.output[slot].as_ref().unwrap()).unwrap()
}

fn start(event_loop: &Loop, words: &[&str]) -> (Process, Rc<Cell<Option<Exit>>>) {
    let (wiring, _) = Wiring::new(&[Stdio::Ignore; 3]).unwrap();
    let exit = Rc::new(Cell::new(None));
    let seen = exit.clone();
    let on_exit = move |how| seen.set(Some(how));
    (Process::spawn(event_loop, &command(words), wiring, on_exit).unwrap(), exit)
}

#[test]
fn reports_the_exit_code_and_frees_the_handle() {
    let event_loop = Loop::new();
    let (process, exit) = start(&event_loop, &["sh", "-c", "exit 7"]);
    event_loop.run(RunMode::Default);
    assert_eq!(exit.get(), Some(Exit::Code(7)));
    assert_eq!(process.kill(0), Err(Errno::ESRCH));
    assert!(event_loop.is_empty());
}

#[test]
fn reports_the_signal() {
    let event_loop = Loop::new();
    let (process, exit) = start(&event_loop, &["sleep", "60"]);
    process.kill(libc::SIGTERM).unwrap();
    event_loop.run(RunMode::Default);
    assert_eq!(exit.get(), Some(Exit::Signal(libc::SIGTERM)));
}

#[test]
fn a_closed_handle_leaves_no_zombie() {
    let event_loop = Loop::new();
    let (process, exit) = start(&event_loop, &["sleep", "0.02"]);
    process.close();
    event_loop.run(RunMode::Default);
    let entry = format!("/proc/{}", process.pid());
    let gone = (0..1000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        !Path::new(&entry).exists()
    });
    assert!(gone && exit.get().is_none() && event_loop.is_empty());
}

#[test]
fn says_why_a_program_cannot_run() {
    let error = |command| run_to_end(&command, &PIPES, b"", &NO_LIMITS).err();
    assert_eq!(error(command(&["no-such-program"])), Some(Errno::ENOENT));
    assert_eq!(error(command(&["/etc/passwd"])), Some(Errno::EACCES));
    let lost = Command { cwd: Some(c"/no/such/folder".into()), ..command(&["true"]) };
    assert_eq!(error(lost), Some(Errno::ENOENT));
    let elsewhere = Command { env: vec![c"PATH=/no/such/folder".into()], ..command(&["true"]) };
    assert_eq!(error(elsewhere), Some(Errno::ENOENT));
}

#[test]
fn passes_more_than_a_pipe_holds_both_ways() {
    let input = vec![b'x'; 3 << 20];
    let outcome = run_to_end(&command(&["cat"]), &PIPES, &input, &NO_LIMITS).unwrap();
    assert_eq!((outcome.exit, outcome.error), (Exit::Code(0), None));
    assert!(outcome.output[1] == Some(input));
}

#[test]
fn the_child_has_only_the_descriptors_asked_for() {
    let slots = [Stdio::Ignore, Stdio::Pipe, Stdio::Pipe, Stdio::Ignore, Stdio::Pipe];
    let script = command(&["sh", "-c", "echo four >&4; ls /proc/$$/fd; :"]);
    let outcome = run_to_end(&script, &slots, b"", &NO_LIMITS).unwrap();
    let open: Vec<u32> = text(&outcome, 1).lines().map(|fd| fd.parse().unwrap()).collect();
    assert_eq!(open.iter().filter(|&&fd| fd < 5).collect::<Vec<_>>(), [&0, &1, &2, &4]);
    assert_eq!(text(&outcome, 4), "four\n");
}

#[test]
fn the_child_starts_with_default_signals() {
    // Rust's runtime ignores SIGPIPE, and the spawning thread has all signals blocked.
    let status = command(&["grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status"]);
    let outcome = run_to_end(&status, &PIPES, b"", &NO_LIMITS).unwrap();
    let masks: Vec<_> = text(&outcome, 1).lines().map(|line| &line[line.len() - 7..]).collect();
    assert_eq!(masks, ["0000000"; 2]);
}

#[test]
fn stops_at_a_limit() {
    let slow = Limits { time: Some(10), ..NO_LIMITS };
    let outcome = run_to_end(&command(&["sleep", "60"]), &PIPES, b"", &slow).unwrap();
    assert_eq!(outcome.error, Some(Errno::ETIMEDOUT));
    assert_eq!(outcome.exit, Exit::Signal(libc::SIGTERM));

    let terse = Limits { output: 100, ..NO_LIMITS };
    let outcome = run_to_end(&command(&["yes"]), &PIPES, b"", &terse).unwrap();
    assert_eq!(outcome.error, Some(Errno::ENOBUFS));
}
