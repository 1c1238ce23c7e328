//! Memory by its address.

use std::ffi::{CStr, c_void};

use engine::{Error, Result, Scope, ToJs, Value, binding};

use crate::types::{CType, to_address, to_pointer};
use crate::{check_permission, invalid_value};

/// The bytes of a buffer or a view, which stay in place while this is held.
pub struct Storage {
    store: v8::SharedRef<v8::BackingStore>,
    offset: usize,
    pub is_detached: bool,
}

impl Storage {
    pub fn of(scope: &Scope, value: Value) -> Option<Self> {
        if let Ok(shared) = value.try_cast::<v8::SharedArrayBuffer>() {
            return Some(Self { store: shared.get_backing_store(), offset: 0, is_detached: false });
        }
        let (buffer, offset) = match value.try_cast::<v8::ArrayBufferView>() {
            // Asking for its buffer moves a small array off the heap.
            Ok(view) => (view.buffer(scope)?, view.byte_offset()),
            Err(_) => (value.try_cast::<v8::ArrayBuffer>().ok()?, 0),
        };
        Some(Self { store: buffer.get_backing_store(), offset, is_detached: buffer.was_detached() })
    }

    pub fn start(&self) -> *mut c_void {
        self.store
            .data()
            .map_or(std::ptr::null_mut(), |it| it.as_ptr().wrapping_byte_add(self.offset))
    }
}

#[binding]
fn address_of<'s>(
    scope: &mut Scope<'s, '_>,
    source: Value<'s>,
) -> Result<v8::Local<'s, v8::BigInt>> {
    check_permission()?;
    let storage = Storage::of(scope, source).ok_or_else(|| {
        let kinds = "a Buffer, ArrayBuffer, SharedArrayBuffer, or ArrayBufferView";
        Error::type_error("ERR_INVALID_ARG_TYPE", format!("The first argument must be {kinds}"))
    })?;
    if storage.is_detached {
        return Err(invalid_value(if source.is_array_buffer() {
            "ArrayBuffer is detached"
        } else {
            "ArrayBufferView is backed by a detached ArrayBuffer"
        }));
    }
    Ok(to_address(scope, storage.start()))
}

#[binding]
fn read_value<'s>(
    scope: &mut Scope<'s, '_>,
    kind: CType,
    address: v8::Local<'s, v8::BigInt>,
) -> Result<Value<'s>> {
    check_permission()?;
    // SAFETY: the program vouches for the address.
    Ok(unsafe { kind.read(scope, to_pointer::<u8>(address)) })
}

#[binding]
fn write_value(kind: CType, address: v8::Local<v8::BigInt>, value: Value) -> Result {
    check_permission()?;
    let word = kind.encode(value).ok_or_else(|| {
        let is_wide = matches!(kind, CType::Int64 | CType::Uint64);
        let is_numeric = value.is_number() || value.is_big_int();
        let wanted =
            if is_wide && !is_numeric { "a bigint or a number" } else { kind.description() };
        invalid_value(format!("Value must be {wanted}"))
    })?;
    // SAFETY: the program vouches for the address, and no type is larger than a word.
    unsafe { to_pointer::<u8>(address).copy_from(word.to_le_bytes().as_ptr(), kind.size()) };
    Ok(())
}

/// Null for the null pointer.
#[binding]
fn read_string<'s>(
    scope: &mut Scope<'s, '_>,
    address: v8::Local<'s, v8::BigInt>,
) -> Result<Value<'s>> {
    check_permission()?;
    let start = to_pointer::<std::ffi::c_char>(address);
    if start.is_null() {
        return Ok(v8::null(scope).into());
    }
    // SAFETY: the program vouches for the address.
    unsafe { CStr::from_ptr(start) }.to_string_lossy().to_js(scope)
}

/// An `ArrayBuffer` over memory that it does not own.
#[binding]
fn view_memory<'s>(
    scope: &mut Scope<'s, '_>,
    address: v8::Local<'s, v8::BigInt>,
    length: usize,
) -> Result<v8::Local<'s, v8::ArrayBuffer>> {
    extern "C" fn leave(_: *mut c_void, _: usize, _: *mut c_void) {}
    check_permission()?;
    if length > v8::TypedArray::MAX_BYTE_LENGTH {
        return Err(Error::range_error("ERR_OUT_OF_RANGE", "The length is too large"));
    }
    if length == 0 {
        return Ok(v8::ArrayBuffer::new(scope, 0));
    }
    let (start, unused) = (to_pointer(address), std::ptr::null_mut());
    // SAFETY: the program vouches for the memory, for as long as it uses the buffer.
    let store =
        unsafe { v8::ArrayBuffer::new_backing_store_from_ptr(start, length, leave, unused) };
    Ok(v8::ArrayBuffer::with_backing_store(scope, &store.make_shared()))
}
