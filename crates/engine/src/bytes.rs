//! Binary data, in both directions.

use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use crate::{Error, FromJs, Memory, NoGc, Result, Root, Scope, ToJs, Value};

static BUFFER_PROTOTYPE: Root<v8::Object> = Root::new();

/// Bytes that stay valid while a request is in flight, on any thread, whatever the program does.
pub struct HeldBytes {
    memory: NonNull<[u8]>,
    owner: Owner,
}

enum Owner {
    Store(#[expect(dead_code, reason = "held, not read")] v8::SharedRef<v8::BackingStore>),
    /// A resizable buffer loses its pages when it shrinks, so it is copied.
    Copy(#[expect(dead_code, reason = "held, not read")] Vec<u8>),
}

// SAFETY: a backing store's count is atomic, and V8 frees stores on any thread.
unsafe impl Send for HeldBytes {}

impl HeldBytes {
    /// Whether writes miss the program's buffer, so that the caller has to copy them back.
    pub fn is_copy(&self) -> bool {
        matches!(self.owner, Owner::Copy(_))
    }
}

impl<'s> FromJs<'s> for HeldBytes {
    fn from_js(_: &mut Scope<'s, '_>, value: Value<'s>) -> Result<Self> {
        // First, since asking for its store moves a small array off the heap.
        let store = if let Ok(view) = value.try_cast::<v8::ArrayBufferView>() {
            view.get_backing_store()
        } else {
            value.try_cast::<v8::ArrayBuffer>().ok().map(|buffer| buffer.get_backing_store())
        };
        let memory = Memory::of(value)?.bytes;
        match store {
            Some(store) if store.is_shared() || !store.is_resizable_by_user_javascript() => {
                Ok(Self { memory, owner: Owner::Store(store) })
            }
            _ => {
                // SAFETY: it was found just now.
                let mut copy = unsafe { memory.as_ref() }.to_vec();
                Ok(Self { memory: copy.as_mut_slice().into(), owner: Owner::Copy(copy) })
            }
        }
    }
}

impl Deref for HeldBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: `owner` keeps the memory alive and at its size.
        unsafe { self.memory.as_ref() }
    }
}

impl DerefMut for HeldBytes {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: as for `deref`.
        unsafe { self.memory.as_mut() }
    }
}

impl AsRef<[u8]> for HeldBytes {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

/// Becomes a `Buffer` without a copy. As an argument, it is a copy of any buffer.
pub struct Bytes(pub Vec<u8>);

impl Bytes {
    pub fn into_array_buffer<'s>(self, scope: &Scope<'s, '_>) -> v8::Local<'s, v8::ArrayBuffer> {
        v8::ArrayBuffer::with_backing_store(scope, &crate::allocator::adopt(self.0).make_shared())
    }
}

impl<'s> FromJs<'s> for Bytes {
    fn from_js(scope: &mut Scope<'s, '_>, value: Value<'s>) -> Result<Self> {
        Ok(Self(NoGc::new(scope).bytes(value)?.to_vec()))
    }
}

impl<'s> ToJs<'s> for Bytes {
    fn to_js(self, scope: &mut Scope<'s, '_>) -> Result<Value<'s>> {
        let length = self.0.len();
        let buffer = self.into_array_buffer(scope);
        buffer_over(scope, buffer, 0, length)
    }
}

/// A new `Buffer` that holds a copy of `bytes`.
pub fn buffer_from<'s>(scope: &mut Scope<'s, '_>, bytes: &[u8]) -> Result<Value<'s>> {
    let buffer = array_buffer_from(scope, bytes)?;
    buffer_over(scope, buffer, 0, bytes.len())
}

/// A new `ArrayBuffer` that holds a copy of `bytes`. JavaScript makes a `Buffer` over it faster than
/// V8's API can.
pub fn array_buffer_from<'s>(
    scope: &mut Scope<'s, '_>,
    bytes: &[u8],
) -> Result<v8::Local<'s, v8::ArrayBuffer>> {
    // SAFETY: every byte is written below, before JavaScript can see it.
    let buffer = unsafe { v8::ArrayBuffer::maybe_new_uninitialized(scope, bytes.len()) }
        .ok_or_else(Error::out_of_memory)?;
    if let Some(data) = buffer.data() {
        // SAFETY: the new buffer has this length and cannot overlap `bytes`.
        unsafe { data.cast::<u8>().as_ptr().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    }
    Ok(buffer)
}

/// A `Buffer` over a part of an `ArrayBuffer`.
pub fn buffer_over<'s>(
    scope: &mut Scope<'s, '_>,
    buffer: v8::Local<'s, v8::ArrayBuffer>,
    offset: usize,
    length: usize,
) -> Result<Value<'s>> {
    let view = v8::Uint8Array::new(scope, buffer, offset, length).ok_or(Error::Thrown)?;
    if let Some(prototype) = BUFFER_PROTOTYPE.get(scope) {
        view.set_prototype(scope, prototype.into()).ok_or(Error::Thrown)?;
    }
    Ok(view.into())
}

/// Sets the prototype of the buffers that Rust makes on this thread.
pub fn set_buffer_prototype(scope: &Scope, prototype: v8::Local<v8::Object>) {
    BUFFER_PROTOTYPE.set(scope, prototype);
}
