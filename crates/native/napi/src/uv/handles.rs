//! What all handles have in common, and those that are async, timer, idle, prepare or check.

use std::cell::Cell;

use evloop::process::Process;
use evloop::{Check, Idle, Io, Prepare, RemoteWaker, Timer, Waker};

use super::loops::Owner;
use super::poll::PollCallback;
use crate::abi::Data;
use crate::teardown::Unfinished;

type Callback = extern "C" fn(&'static Handle);

/// `uv_handle_t`. The addon keeps it in place until its close callback.
#[repr(C)]
pub struct Handle {
    data: Cell<Data>,
    owner: Cell<Owner>,
    kind: Cell<u32>,
    is_closing: Cell<bool>,
    callback: Cell<Option<Callback>>,
    /// Null once the handle is closed.
    inner: Cell<*mut Inner>,
    /// A timer's interval.
    repeat: Cell<u64>,
    unused: [Cell<Data>; 6],
}

/// libuv's sizes, by `uv_handle_type` from 1.
const SIZES: [usize; 16] =
    [128, 120, 136, 104, 96, 120, 264, 160, 120, 136, 248, 248, 152, 312, 216, 152];
const _: () = assert!(size_of::<Handle>() == 96);

pub enum Inner {
    Async(Waker, RemoteWaker),
    Timer(Timer),
    Idle(Idle),
    Prepare(Prepare),
    Check(Check),
    Poll(Io, Cell<Option<PollCallback>>),
    Process(Process),
}

/// Applies what all the loop's handles have in common.
macro_rules! on_any {
    ($handle:expr, |$it:ident| $body:expr) => {
        $handle.inner().map(|inner| match inner {
            Inner::Async($it, _) => $body,
            Inner::Timer($it) => $body,
            Inner::Idle($it) => $body,
            Inner::Prepare($it) => $body,
            Inner::Check($it) => $body,
            Inner::Poll($it, _) => $body,
            Inner::Process($it) => $body,
        })
    };
}

impl Handle {
    /// `kind` is the `uv_handle_type`.
    pub fn init(&self, owner: Owner, kind: u32, callback: Option<Callback>, inner: Inner) -> i32 {
        owner.with_handles(|all| all.insert(self));
        self.owner.set(owner);
        self.is_closing.set(false);
        self.kind.set(kind);
        self.callback.set(callback);
        self.inner.set(Box::into_raw(Box::new(inner)));
        self.repeat.set(0);
        0
    }

    pub fn owner(&self) -> Owner {
        self.owner.get()
    }

    pub fn is_closing(&self) -> bool {
        self.is_closing.get()
    }

    pub fn inner(&self) -> Option<&Inner> {
        // SAFETY: `init` boxed it, and it is null once freed.
        unsafe { self.inner.get().as_ref() }
    }

    fn fire(&'static self) {
        if let Some(callback) = self.callback.get() {
            self.owner().call_back(|| callback(self));
        }
    }

    fn timer(&self) -> Option<&Timer> {
        if let Some(Inner::Timer(timer)) = self.inner() { Some(timer) } else { None }
    }
}

fn status(done: Option<()>) -> i32 {
    done.map_or(-libc::EINVAL, |()| 0)
}

#[unsafe(no_mangle)]
extern "C" fn uv_close(handle: &'static Handle, done: Option<Callback>) {
    if handle.is_closing.replace(true) {
        return;
    }
    let unfinished = (!handle.owner().is_private()).then(Unfinished::new);
    let finish = move || {
        handle.owner().with_handles(|all| all.remove(&std::ptr::from_ref(handle)));
        // SAFETY: `init` boxed it, and a handle closes once.
        drop(unsafe { Box::from_raw(handle.inner.replace(std::ptr::null_mut())) });
        handle.callback.set(done);
        handle.fire();
        drop(unfinished);
    };
    on_any!(handle, |it| it.close_then(finish));
}

#[unsafe(no_mangle)]
extern "C" fn uv_is_closing(handle: &Handle) -> i32 {
    handle.is_closing().into()
}

#[unsafe(no_mangle)]
extern "C" fn uv_is_active(handle: &Handle) -> i32 {
    on_any!(handle, |it| it.is_active()).unwrap_or(false).into()
}

#[unsafe(no_mangle)]
extern "C" fn uv_has_ref(handle: &Handle) -> i32 {
    on_any!(handle, |it| it.has_ref()).unwrap_or(false).into()
}

#[unsafe(no_mangle)]
extern "C" fn uv_ref(handle: &Handle) {
    on_any!(handle, |it| it.set_ref(true));
}

#[unsafe(no_mangle)]
extern "C" fn uv_unref(handle: &Handle) {
    on_any!(handle, |it| it.unref());
}

#[unsafe(no_mangle)]
extern "C" fn uv_handle_get_data(handle: &Handle) -> Data {
    handle.data.get()
}

#[unsafe(no_mangle)]
extern "C" fn uv_handle_set_data(handle: &Handle, data: Data) {
    handle.data.set(data);
}

#[unsafe(no_mangle)]
extern "C" fn uv_handle_get_loop(handle: &Handle) -> Owner {
    handle.owner()
}

#[unsafe(no_mangle)]
extern "C" fn uv_handle_get_type(handle: &Handle) -> u32 {
    handle.kind.get()
}

#[unsafe(no_mangle)]
extern "C" fn uv_handle_size(kind: u32) -> usize {
    SIZES.get((kind as usize).wrapping_sub(1)).copied().unwrap_or(usize::MAX)
}

#[unsafe(no_mangle)]
extern "C" fn uv_async_init(
    owner: Owner,
    handle: &'static Handle,
    callback: Option<Callback>,
) -> i32 {
    const UV_ASYNC: u32 = 1;
    let waker = Waker::new(&owner.event_loop(), || handle.fire());
    let remote = waker.remote();
    handle.init(owner, UV_ASYNC, callback, Inner::Async(waker, remote))
}

/// The one call that other threads may make.
#[unsafe(no_mangle)]
extern "C" fn uv_async_send(handle: &Handle) -> i32 {
    if let Some(Inner::Async(_, remote)) = handle.inner() {
        // A copy, because the callback may close the handle before `wake` returns.
        remote.clone().wake();
    }
    0
}

#[unsafe(no_mangle)]
extern "C" fn uv_timer_init(owner: Owner, handle: &'static Handle) -> i32 {
    const UV_TIMER: u32 = 13;
    let timer = Timer::new(&owner.event_loop(), || {
        uv_timer_again(handle);
        handle.fire();
    });
    handle.init(owner, UV_TIMER, None, Inner::Timer(timer))
}

#[unsafe(no_mangle)]
extern "C" fn uv_timer_start(
    handle: &Handle,
    callback: Option<Callback>,
    delay: u64,
    repeat: u64,
) -> i32 {
    status(callback.and(handle.timer()).map(|timer| {
        handle.callback.set(callback);
        handle.repeat.set(repeat);
        timer.start(delay);
    }))
}

#[unsafe(no_mangle)]
extern "C" fn uv_timer_again(handle: &Handle) -> i32 {
    match handle.repeat.get() {
        0 => status(handle.callback.get().map(drop)),
        repeat => uv_timer_start(handle, handle.callback.get(), repeat, repeat),
    }
}

#[unsafe(no_mangle)]
extern "C" fn uv_timer_stop(handle: &Handle) -> i32 {
    status(handle.timer().map(Timer::stop))
}

#[unsafe(no_mangle)]
extern "C" fn uv_timer_set_repeat(handle: &Handle, repeat: u64) {
    handle.repeat.set(repeat);
}

#[unsafe(no_mangle)]
extern "C" fn uv_timer_get_repeat(handle: &Handle) -> u64 {
    handle.repeat.get()
}

#[unsafe(no_mangle)]
extern "C" fn uv_timer_get_due_in(handle: &Handle) -> u64 {
    let deadline = handle.timer().and_then(Timer::deadline).unwrap_or(0);
    deadline.saturating_sub(handle.owner().event_loop().now())
}

macro_rules! phase_handles {
    ($($phase:ident $kind:literal $init:ident $start:ident $stop:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $init(owner: Owner, handle: &'static Handle) -> i32 {
            let hook = $phase::new(&owner.event_loop(), || handle.fire());
            handle.init(owner, $kind, None, Inner::$phase(hook))
        }

        #[unsafe(no_mangle)]
        extern "C" fn $start(handle: &Handle, callback: Option<Callback>) -> i32 {
            let (Some(Inner::$phase(hook)), Some(_)) = (handle.inner(), callback) else {
                return -libc::EINVAL;
            };
            if !hook.is_active() {
                handle.callback.set(callback);
                hook.start();
            }
            0
        }

        #[unsafe(no_mangle)]
        extern "C" fn $stop(handle: &Handle) -> i32 {
            if let Some(Inner::$phase(hook)) = handle.inner() {
                hook.stop();
            }
            0
        }
    )*};
}

phase_handles! {
    Check 2 uv_check_init uv_check_start uv_check_stop
    Idle 6 uv_idle_init uv_idle_start uv_idle_stop
    Prepare 9 uv_prepare_init uv_prepare_start uv_prepare_stop
}
