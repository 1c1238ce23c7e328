//! What addons on V8's C++ API need besides V8 itself. `include/node.h` is written on these
//! functions and on Node-API, and `include/gyre` carries values between two C++ libraries.

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_void};

use engine::{Scope, Value, key};
use runtime::{event_loop, with_scope};

use crate::abi::{Array, Data, Out, Owned, Val};
use crate::buffers;
use crate::env::{self, Env};
use crate::finalizers::{Finalize, Finalizer};
use crate::load::VERSION;

/// How the symbols of V8's and Node's C++ interfaces start.
const SYMBOLS: [&str; 6] =
    ["_ZN2v8", "_ZNK2v8", "_ZTVN2v8", "_ZN4node", "_ZNK4node", "node_module_register"];

thread_local! {
    /// One serves all such addons, which have none of their own.
    static ENV: Cell<Option<&'static Env>> = const { Cell::new(None) };
}

pub fn is_symbol(name: &[u8]) -> bool {
    SYMBOLS.iter().any(|start| name.starts_with(start.as_bytes()))
}

/// What is compiled with our headers imports this.
#[unsafe(export_name = env!("ABI_SYMBOL"))]
extern "C" fn abi_mark() {}

pub fn prepare_thread(scope: &Scope, host: v8::Local<v8::Object>) {
    if ENV.get().is_none() {
        ENV.set(Some(Env::new(VERSION, c"".into(), v8::Global::new(scope, host))));
    }
}

#[unsafe(no_mangle)]
extern "C" fn gyre_addon_env() -> Option<&'static Env> {
    ENV.get()
}

/// Calls a method of the host. What it throws goes to the addon's caller, or else is uncaught.
#[unsafe(no_mangle)]
unsafe extern "C" fn gyre_addon_call(
    method: *const c_char,
    count: usize,
    arguments: Array<Val>,
) -> Val {
    // SAFETY: the headers pass literals.
    let method = unsafe { CStr::from_ptr(method) }.to_bytes();
    engine::with_open_scope(|scope| {
        let name = v8::String::new_from_one_byte(scope, method, v8::NewStringType::Internalized)?;
        ENV.get()?.call_host(scope, name, arguments.values(count).ok()?).map(Val::new)
    })
    .unwrap_or(Val::NULL)
}

#[unsafe(no_mangle)]
extern "C" fn gyre_addon_has_stopped() -> bool {
    !env::can_run_script()
}

// Unlike Node-API's functions for buffers, the next two work after JavaScript has stopped.

/// Makes an array buffer over the addon's memory.
#[unsafe(no_mangle)]
extern "C" fn gyre_addon_borrow(
    data: Data,
    length: usize,
    finalize: Option<Finalize>,
    hint: Data,
) -> Val {
    let finalizer = Finalizer::new(finalize, data, hint);
    engine::with_open_scope(|scope| {
        buffers::external(ENV.get()?, scope, data, length, finalizer).ok().map(Val::new)
    })
    .unwrap_or(Val::NULL)
}

#[unsafe(no_mangle)]
extern "C" fn gyre_addon_buffer_over(memory: Val, offset: usize, length: usize) -> Val {
    engine::with_open_scope(|scope| {
        let memory = memory.optional()?.cast();
        // Only a termination keeps it from getting its prototype.
        let plain =
            |scope: &Scope| v8::Uint8Array::new(scope, memory, offset, length).map(Val::new);
        engine::buffer_over(scope, memory, offset, length)
            .ok()
            .map(Val::new)
            .or_else(|| plain(scope))
    })
    .unwrap_or(Val::NULL)
}

/// Tells the host from the loop, since destructors call this during a garbage collection.
#[unsafe(no_mangle)]
extern "C" fn gyre_addon_destroy_async(id: f64) {
    let Some(env) = ENV.get() else { return };
    event_loop().defer(move || {
        with_scope(|scope| {
            env.call_host(scope, key!(scope, "destroyById"), &[v8::Number::new(scope, id).into()]);
        });
    });
}

type Share = v8::SharedRef<v8::BackingStore>;

#[unsafe(no_mangle)]
extern "C" fn gyre_addon_share_store(
    buffer: Value,
    store: Out<*const v8::BackingStore>,
) -> Owned<Share> {
    let share = match buffer.try_cast::<v8::SharedArrayBuffer>() {
        Ok(shared) => shared.get_backing_store(),
        Err(_) => buffer.cast::<v8::ArrayBuffer>().get_backing_store(),
    };
    store.offer(&raw const *share);
    Owned::new(share)
}

#[unsafe(no_mangle)]
extern "C" fn gyre_addon_release_store(share: Owned<Share>) {
    drop(share.take());
}

#[unsafe(no_mangle)]
extern "C" fn gyre_addon_buffer_of_store(store: v8::UniqueRef<v8::BackingStore>, result: Out<Val>) {
    let store = store.make_shared();
    result.offer(engine::with_open_scope(|scope| {
        if store.is_shared() {
            Val::new(v8::SharedArrayBuffer::with_backing_store(scope, &store))
        } else {
            Val::new(v8::ArrayBuffer::with_backing_store(scope, &store))
        }
    }));
}

unsafe extern "C" {
    #[link_name = "_Znwm"]
    safe fn operator_new(size: usize) -> *mut c_void;
    #[link_name = "_ZdlPv"]
    fn operator_delete(block: *mut c_void);
}

#[unsafe(no_mangle)]
extern "C" fn gyre_addon_new(size: usize) -> *mut c_void {
    operator_new(size)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn gyre_addon_delete(block: *mut c_void) {
    // SAFETY: the headers pass only what V8 or `gyre_addon_new` has allocated.
    unsafe { operator_delete(block) }
}
