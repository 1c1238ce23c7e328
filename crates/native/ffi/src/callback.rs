//! Calls from C to JavaScript.

use std::cell::Cell;
use std::ffi::c_void;
use std::rc::Rc;
use std::thread::{self, ThreadId};

use engine::{Error, Result, Scope, binding, with_scope};
use libffi::{low, raw};
use runtime::Key;

use crate::types::{CType, Signature, Word, to_address, to_pointer};
use crate::{invalid_value, library};

pub struct Callback {
    closure: *mut raw::ffi_closure,
    signature: Signature,
    thread: ThreadId,
    function: v8::Weak<v8::Function>,
    /// Keeps the function alive, unless the program has unreferenced it.
    reference: Cell<Option<v8::Global<v8::Function>>>,
}

impl Drop for Callback {
    fn drop(&mut self) {
        // SAFETY: it is libffi's, and the program has promised that C calls it no more.
        unsafe { low::closure_free(self.closure) };
    }
}

impl Callback {
    /// Zero if the function has been collected, or the thread is stopping.
    ///
    /// # Safety
    ///
    /// `places` has the address of a value for each parameter.
    unsafe fn answer(&self, scope: &mut Scope, places: *const *const u8) -> Word {
        let Some(function) = self.function.to_local(scope) else { return 0 };
        let values: Vec<_> = (self.signature.parameters.iter().enumerate())
            // SAFETY: the caller's promise.
            .map(|(index, kind)| unsafe { kind.read(scope, *places.add(index)) })
            .collect();
        v8::tc_scope!(let scope, scope);
        match function.call(scope, v8::undefined(scope).into(), &values) {
            Some(value) if value.is_promise() => abort("Callbacks cannot return promises"),
            Some(value) => (self.signature.result.encode(value))
                .unwrap_or_else(|| abort("Callback returned invalid value for declared FFI type")),
            None if scope.has_terminated() || runtime::host::has_stopped() => 0,
            None => abort("Callbacks cannot throw an exception"),
        }
    }
}

/// C cannot be told of a failure, and would go on with a result that nobody gave.
fn abort(reason: &str) -> ! {
    eprintln!("{reason}");
    evloop::sys::terminal::restore();
    std::process::abort()
}

unsafe extern "C" fn on_call(
    _: *mut raw::ffi_cif,
    result: *mut c_void,
    places: *mut *mut c_void,
    callback: *mut c_void,
) {
    let callback = callback.cast_const().cast::<Callback>();
    // SAFETY: a callback outlives its closure, and this field never changes.
    if unsafe { (*callback).thread } != thread::current().id() {
        abort("Callbacks can only be invoked on the system thread they were created on");
    }
    // SAFETY: it is from `Rc::as_ptr`. The further count lets the function unregister itself.
    let callback = unsafe {
        Rc::increment_strong_count(callback);
        Rc::from_raw(callback)
    };
    let word = if runtime::host::has_stopped() {
        0
    } else {
        // SAFETY: libffi has gathered the arguments by this signature.
        with_scope(|scope| unsafe { callback.answer(scope, places.cast()) })
    };
    if callback.signature.result != CType::Void {
        // SAFETY: libffi has room for a word, and wants narrow integers widened to one.
        unsafe { result.cast::<Word>().write_unaligned(word) };
    }
}

/// Returns the address for C to call.
#[binding]
fn register_callback<'s>(
    scope: &mut Scope<'s, '_>,
    library: Key,
    function: v8::Local<'s, v8::Function>,
    result: CType,
    parameters: Vec<CType>,
) -> Result<v8::Local<'s, v8::BigInt>> {
    let (library, signature) = (library::find(library)?, Signature::new(result, parameters)?);
    let refusal =
        || Error::plain("ERR_RX_MEMORY_NOT_SUPPORTED", "Executable memory is not available");
    let (closure, code) = low::try_closure_alloc().ok_or_else(refusal)?;
    let callback = Rc::new(Callback {
        closure,
        signature,
        thread: thread::current().id(),
        function: v8::Weak::new(scope, function),
        reference: Cell::new(Some(v8::Global::new(scope, function))),
    });
    let interface = callback.signature.interface.as_raw_ptr();
    let data = Rc::as_ptr(&callback).cast_mut().cast();
    // SAFETY: the interface and the data stay in place until the closure is freed.
    let status =
        unsafe { raw::ffi_prep_closure_loc(closure, interface, Some(on_call), data, code.0) };
    if status != raw::ffi_status_FFI_OK {
        return Err(refusal());
    }
    library.callbacks.borrow_mut().insert(code.0, callback);
    Ok(to_address(scope, code.0))
}

fn not_found() -> Error {
    invalid_value("Callback not found")
}

#[binding]
fn unregister_callback(library: Key, address: v8::Local<v8::BigInt>) -> Result {
    let removed = library::find(library)?.callbacks.borrow_mut().remove(&to_pointer(address));
    removed.map(drop).ok_or_else(not_found)
}

#[binding]
fn ref_callback(
    scope: &mut Scope,
    library: Key,
    address: v8::Local<v8::BigInt>,
    referenced: bool,
) -> Result {
    let callback = library::find(library)?.callbacks.borrow().get(&to_pointer(address)).cloned();
    let callback = callback.ok_or_else(not_found)?;
    let function = callback.function.to_global(scope).ok_or_else(not_found)?;
    callback.reference.set(referenced.then_some(function));
    Ok(())
}
