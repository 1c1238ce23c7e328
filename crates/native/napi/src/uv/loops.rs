//! `uv_loop_t`: the thread's own loop, or one that the addon makes and runs itself.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::ptr;

use engine::Error;
use evloop::{Loop, RunMode};
use runtime::with_scope;

use super::handles::Handle;
use crate::abi::{Data, Out};
use crate::{env, handle_scopes};

#[repr(C)]
pub struct UvLoop {
    /// The addon's `data`, and libuv's counters.
    public: [Cell<usize>; 8],
    /// Null for the thread's own loop.
    private: Cell<*mut Private>,
}

/// Those that have not finished closing.
type Handles = RefCell<BTreeSet<*const Handle>>;

struct Private {
    event_loop: Loop,
    handles: Handles,
}

thread_local! {
    static OWN: UvLoop = const {
        UvLoop { public: [const { Cell::new(0) }; _], private: Cell::new(ptr::null_mut()) }
    };
    static OWN_HANDLES: Handles = RefCell::default();
}

/// What an addon passes for a loop. Any but a private one means that of the calling thread.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Owner(Option<&'static UvLoop>);

impl Owner {
    fn private(self) -> Option<&'static Private> {
        // SAFETY: `uv_loop_init` boxed it, and it is null once freed.
        unsafe { self.0?.private.get().as_ref() }
    }

    pub fn is_private(self) -> bool {
        self.private().is_some()
    }

    pub fn event_loop(self) -> Loop {
        self.private().map_or_else(runtime::event_loop, |it| it.event_loop.clone())
    }

    pub fn with_handles<R>(self, body: impl FnOnce(&mut BTreeSet<*const Handle>) -> R) -> R {
        match self.private() {
            Some(private) => body(&mut private.handles.borrow_mut()),
            None => OWN_HANDLES.with_borrow_mut(body),
        }
    }

    /// Addons make values in callbacks, and call JavaScript there with no callback scope. But a
    /// private loop may run on any thread, or during a garbage collection.
    pub fn call_back(self, body: impl FnOnce()) {
        if self.is_private() {
            return body();
        }
        with_scope(|scope| {
            handle_scopes::contain(body);
            env::drain(scope);
        });
    }
}

api! {
    basic fn napi_get_uv_event_loop(_, _, result: Out<Owner>) {
        result.set(uv_default_loop())
    }
}

#[unsafe(no_mangle)]
extern "C" fn uv_default_loop() -> Owner {
    // SAFETY: it lasts as long as the thread, and so as long as the loop that it stands for.
    Owner(unsafe { OWN.with(ptr::from_ref).as_ref() })
}

#[unsafe(no_mangle)]
extern "C" fn uv_loop_init(it: &UvLoop) -> i32 {
    it.public[1..].iter().for_each(|counter| counter.set(0));
    let private = Private { event_loop: Loop::new(), handles: Handles::default() };
    it.private.set(Box::into_raw(Box::new(private)));
    0
}

#[unsafe(no_mangle)]
extern "C" fn uv_loop_close(it: &'static UvLoop) -> i32 {
    let is_done = |it: &Private| it.handles.borrow().is_empty() && !it.event_loop.is_alive();
    if !Owner(Some(it)).private().is_some_and(is_done) {
        return -libc::EBUSY;
    }
    // SAFETY: `uv_loop_init` boxed it, and no handle is left to use it.
    unsafe { Box::from_raw(it.private.replace(ptr::null_mut())) }.event_loop.close_all();
    0
}

#[unsafe(no_mangle)]
extern "C" fn uv_run(owner: Owner, mode: u32) -> i32 {
    if !owner.is_private() {
        let message = "An addon called uv_run on the program's loop, which gyre cannot re-enter";
        with_scope(|scope| Error::plain("ERR_NOT_BUILT", message).throw(scope));
        return 0;
    }
    let mode = match mode {
        1 => RunMode::Once,
        2 => RunMode::NoWait,
        _ => RunMode::Default,
    };
    owner.event_loop().run(mode).into()
}

/// Node runs its own loop again at once, so there is nothing to do for ours.
#[unsafe(no_mangle)]
extern "C" fn uv_stop(owner: Owner) {
    if let Some(private) = owner.private() {
        private.event_loop.stop();
    }
}

#[unsafe(no_mangle)]
extern "C" fn uv_loop_alive(owner: Owner) -> i32 {
    owner.event_loop().is_alive().into()
}

#[unsafe(no_mangle)]
extern "C" fn uv_backend_timeout(owner: Owner) -> i32 {
    owner.event_loop().poll_timeout().map_or(-1, |it| it.try_into().unwrap_or(i32::MAX))
}

#[unsafe(no_mangle)]
extern "C" fn uv_now(owner: Owner) -> u64 {
    owner.event_loop().now()
}

#[unsafe(no_mangle)]
extern "C" fn uv_update_time(owner: Owner) {
    owner.event_loop().update_time();
}

/// It visits the handles of addons, and none of the program's.
#[unsafe(no_mangle)]
extern "C" fn uv_walk(owner: Owner, visit: extern "C" fn(*const Handle, Data), data: Data) {
    for handle in owner.with_handles(|all| all.clone()) {
        visit(handle, data);
    }
}
