//! `uv_process_t`. A child may share descriptors, but has no pipes, which would be streams.

use std::cell::Cell;
use std::ffi::{CStr, CString, c_char};

use evloop::process::{Process, Stdio, Wiring};
use evloop::sys::identity;
use evloop::sys::process::{Command, Exit};
use evloop::{Errno, Result, Timer};

use super::handles::{Handle, Inner};
use super::loops::Owner;
use super::status;
use crate::abi::Array;

type OnExit = Option<extern "C" fn(&'static Child, status: i64, signal: i32)>;

/// The start of `uv_process_t`.
#[repr(C)]
struct Child {
    handle: Handle,
    on_exit: Cell<OnExit>,
    pid: Cell<i32>,
}

/// `uv_process_options_t`.
#[repr(C)]
struct Options {
    on_exit: OnExit,
    file: *const c_char,
    args: *const *const c_char,
    env: *const *const c_char,
    cwd: *const c_char,
    flags: u32,
    slot_count: u32,
    slots: Array<Slot>,
    uid: u32,
    gid: u32,
}

/// `uv_stdio_container_t`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Slot {
    flags: u32,
    padding: u32,
    fd: i32,
    rest: u32,
}

const SETS_UID: u32 = 1;
const SETS_GID: u32 = 2;
const IS_DETACHED: u32 = 8;

/// # Safety
/// `text` is null or ends with a zero.
unsafe fn copy(text: *const c_char) -> Option<CString> {
    // SAFETY: the caller's promise.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.into())
}

/// # Safety
/// `list` is null, or holds such texts up to a null one.
unsafe fn copy_all(list: *const *const c_char) -> Vec<CString> {
    // SAFETY: the caller's promise.
    (0..).map_while(|at| unsafe { copy(*list.as_ref().map(|_| list.add(at))?) }).collect()
}

impl Options {
    fn command(&self) -> Option<Command> {
        let has = |flag| self.flags & flag != 0;
        // SAFETY: the addon vouches for its texts, and the C library for the environment.
        unsafe {
            let env = if self.env.is_null() { libc::environ.cast_const().cast() } else { self.env };
            Some(Command {
                file: copy(self.file)?,
                args: copy_all(self.args),
                env: copy_all(env),
                cwd: copy(self.cwd),
                uid: has(SETS_UID).then_some(self.uid),
                gid: has(SETS_GID).then_some(self.gid),
                detached: has(IS_DETACHED),
            })
        }
    }

    fn wiring(&self) -> Result<Wiring> {
        let slots = self.slots.read(self.slot_count as usize).or(Err(Errno::EINVAL))?;
        let meaning = |slot: &Slot| match slot.flags & 7 {
            0 => Ok(Stdio::Ignore),
            2 => Ok(Stdio::Share(slot.fd)),
            _ => Err(Errno::ENOTSUP),
        };
        let mut slots = slots.iter().map(meaning).collect::<Result<Vec<_>>>()?;
        slots.resize(slots.len().max(3), Stdio::Ignore);
        Ok(Wiring::new(&slots)?.0)
    }
}

#[unsafe(no_mangle)]
extern "C" fn uv_spawn(owner: Owner, child: &'static Child, options: &Options) -> i32 {
    const UV_PROCESS: u32 = 10;
    let on_exit = move |exit| {
        let (status, signal) = match exit {
            Exit::Code(code) => (code.into(), 0),
            Exit::Signal(signal) => (0, signal),
        };
        if let Some(callback) = child.on_exit.get().filter(|_| !child.handle.is_closing()) {
            owner.call_back(|| callback(child, status, signal));
        }
    };
    let event_loop = owner.event_loop();
    let started = options
        .command()
        .ok_or(Errno::EINVAL)
        .and_then(|command| Process::spawn(&event_loop, &command, options.wiring()?, on_exit));
    child.on_exit.set(options.on_exit);
    child.pid.set(started.as_ref().map_or(0, Process::pid));
    // The addon closes the handle after a failure too, so it needs something to close.
    let stand_in = |_| Inner::Timer(Timer::new(&event_loop, || {}));
    child.handle.init(
        owner,
        UV_PROCESS,
        None,
        started.clone().map_or_else(stand_in, Inner::Process),
    );
    status(started.map(drop))
}

#[unsafe(no_mangle)]
extern "C" fn uv_process_kill(handle: &Handle, signal: i32) -> i32 {
    let Some(Inner::Process(process)) = handle.inner() else { return Errno::ESRCH.code() };
    status(process.kill(signal))
}

#[unsafe(no_mangle)]
extern "C" fn uv_kill(pid: i32, signal: i32) -> i32 {
    status(identity::kill(pid, signal))
}
