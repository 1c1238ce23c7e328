//! Where the bytes of a buffer are.
//!
//! A typed array of up to 64 bytes starts out on the JavaScript heap, where any allocation may move
//! it. Any other buffer stays put, until JavaScript detaches or shrinks it.

use std::ptr::NonNull;

use crate::{Error, Result, Value, inline};

/// The size of the largest typed array that V8 keeps on its heap.
pub(crate) const LARGEST_ON_HEAP: usize = 64;

/// The memory that a view or a buffer covers now. Empty once it is detached or out of bounds.
#[derive(Clone, Copy)]
pub struct Memory {
    /// Valid until the next allocation if it is on the heap, and else until JavaScript runs.
    pub bytes: NonNull<[u8]>,
    pub(crate) is_on_heap: bool,
}

impl Memory {
    #[inline]
    pub fn of(value: Value) -> Result<Self> {
        let (data, length) = if let Ok(array) = value.try_cast::<v8::TypedArray>() {
            if let Some(bytes) = inline::bytes_on_heap(array) {
                return Ok(Self { bytes, is_on_heap: true });
            }
            off_heap(&array)
        } else if let Ok(buffer) = value.try_cast::<v8::ArrayBuffer>() {
            (buffer.data().map(NonNull::cast), buffer.byte_length())
        } else if let Ok(view) = value.try_cast::<v8::DataView>() {
            off_heap(&view)
        } else if let Ok(buffer) = value.try_cast::<v8::SharedArrayBuffer>() {
            (buffer.get_backing_store().data().map(NonNull::cast), buffer.byte_length())
        } else {
            return Err(Error::expected("a buffer"));
        };
        let bytes = match data {
            Some(data) => NonNull::slice_from_raw_parts(data, length),
            None => NonNull::slice_from_raw_parts(NonNull::<u64>::dangling().cast(), 0),
        };
        Ok(Self { bytes, is_on_heap: false })
    }
}

#[inline]
fn off_heap(view: &v8::ArrayBufferView) -> (Option<NonNull<u8>>, usize) {
    // SAFETY: only an array on the heap needs room for a copy.
    let (data, length) = unsafe { view.get_contents_raw_parts(&mut []) };
    (NonNull::new(data), length)
}

/// A number that a buffer can hold.
///
/// # Safety
/// Any bits are a value of the type, and it is aligned to 8 bytes at most.
pub unsafe trait Element: Copy {}

macro_rules! elements {
    ($($type:ty),*) => {$(
        // SAFETY: it is a plain number.
        unsafe impl Element for $type {}
    )*};
}
elements!(u8, u16, i32, u32, i64, u64, f64);

/// The whole elements that `bytes` has room for.
#[inline]
pub(crate) fn elements_of<T: Element>(bytes: NonNull<[u8]>) -> Result<NonNull<[T]>> {
    let start = bytes.cast::<T>();
    if !start.is_aligned() {
        return Err(Error::expected("an aligned buffer"));
    }
    Ok(NonNull::slice_from_raw_parts(start, bytes.len() / size_of::<T>()))
}
