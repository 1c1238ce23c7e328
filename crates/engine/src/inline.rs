//! Reads values and calls in place, as V8's own headers do. The `v8` crate calls into C++ for each.
//!
//! The layouts are those of `v8-internal.h`, `v8-function-callback.h`, `objects/string.h`,
//! `objects/map.h` and `objects/js-array-buffer.h`, on a 64-bit machine without pointer compression.
//! The build compares them with a live heap.

mod check;

use std::marker::PhantomData;
use std::mem::transmute;
use std::ptr::NonNull;

pub use check::check_layouts;

use crate::{Scope, Value};

const HEAP_OBJECT_TAG: usize = 1;
const SMALL_INTEGER_SHIFT: u32 = 32;
const INSTANCE_TYPE_OFFSET: usize = 12;
const FIRST_NON_STRING_TYPE: u16 = 0x80;
const LAST_SPECIAL_OBJECT_TYPE: u16 = 0x410;

const MAP_BITS_OFFSET: usize = 16;
const OWN_COUNT_MASK: u32 = 0x3ff << 10;
const IS_DICTIONARY: u32 = 1 << 21;

const STRING_FORM_MASK: u16 = 0xf;
const SEQUENTIAL_ONE_BYTE: u16 = 0x8;
const STRING_SHAPE_MASK: u16 = 0x7;
const CONCATENATED: u16 = 0x1;
const SLICED: u16 = 0x3;
const FORWARDED: u16 = 0x5;
const STRING_LENGTH_OFFSET: usize = 12;
const STRING_HEADER_SIZE: usize = 16;

const BYTE_LENGTH_OFFSET: usize = 56;
const EXTERNAL_POINTER_OFFSET: usize = 72;
const BASE_POINTER_OFFSET: usize = 80;

/// A handle points to a word, which is a small integer or the tagged address of an object.
#[inline(always)]
fn word(value: Value) -> usize {
    // SAFETY: the handle is live.
    unsafe { *std::ptr::from_ref(&*value).cast() }
}

/// `None` also for a whole number that V8 happens to hold as a float.
#[inline(always)]
pub fn small_integer(value: Value) -> Option<i32> {
    let word = word(value);
    (word & HEAP_OBJECT_TAG == 0).then_some((word >> SMALL_INTEGER_SHIFT) as i32)
}

#[inline(always)]
pub fn number(value: Value) -> Option<f64> {
    match small_integer(value) {
        Some(integer) => Some(integer.into()),
        None => value.try_cast::<v8::Number>().ok().map(|number| number.value()),
    }
}

/// An object on the heap, until the next allocation there.
struct Object {
    address: usize,
    map: usize,
    kind: u16,
}

#[inline(always)]
fn object(value: Value) -> Option<Object> {
    // SAFETY: the word of a handle is a tagged address, unless it is a small integer.
    small_integer(value).is_none().then(|| unsafe { object_at(word(value)) })
}

/// # Safety
/// `word` is the tagged address of a live object.
#[inline(always)]
unsafe fn object_at(word: usize) -> Object {
    let address = word - HEAP_OBJECT_TAG;
    // SAFETY: an object starts with the tagged address of its map, which holds its type.
    unsafe {
        let map = *(address as *const usize) - HEAP_OBJECT_TAG;
        Object { address, map, kind: *((map + INSTANCE_TYPE_OFFSET) as *const u16) }
    }
}

/// How many own properties an object has that are not indices, hidden and private ones included.
/// `None` if its map does not list them, as with a proxy or an object that has become a dictionary.
#[inline(always)]
pub fn named_property_count(value: Value) -> Option<u32> {
    let object = object(value).filter(|object| object.kind > LAST_SPECIAL_OBJECT_TYPE)?;
    // SAFETY: every map has this field.
    let bits = unsafe { *((object.map + MAP_BITS_OFFSET) as *const u32) };
    (bits & IS_DICTIONARY == 0)
        .then_some((bits & OWN_COUNT_MASK) >> OWN_COUNT_MASK.trailing_zeros())
}

#[inline(always)]
pub fn string(value: Value<'_>) -> Option<v8::Local<'_, v8::String>> {
    let Object { kind, .. } = object(value)?;
    // SAFETY: the type is one of those of strings.
    (kind < FIRST_NON_STRING_TYPE).then(|| unsafe { v8::Local::cast_unchecked(value) })
}

/// The characters of a Latin-1 string, if they lie in one piece on the heap, as those of most do.
///
/// # Safety
/// They move with the string, so nothing may allocate on the JavaScript heap while they are in use.
#[inline(always)]
pub unsafe fn latin1(string: v8::Local<'_, v8::String>) -> Option<&[u8]> {
    let string = object(string.into())?;
    let start = if string.kind & STRING_FORM_MASK == SEQUENTIAL_ONE_BYTE {
        string.address + STRING_HEADER_SIZE
    } else {
        borrowed_latin1(&string)?
    };
    // SAFETY: that many characters start there.
    Some(unsafe { std::slice::from_raw_parts(start as *const u8, length_of(&string)) })
}

#[inline(always)]
fn length_of(string: &Object) -> usize {
    // SAFETY: every string has this field.
    unsafe { *((string.address + STRING_LENGTH_OFFSET) as *const u32) as usize }
}

/// Where the characters start, of a string that refers to one other for all of them: a slice, a
/// concatenation that has been flattened, or a string that has been used as a property's name.
#[inline(never)]
fn borrowed_latin1(string: &Object) -> Option<usize> {
    let shape = string.kind & STRING_SHAPE_MASK;
    if !matches!(shape, CONCATENATED | SLICED | FORWARDED) {
        let is_latin1 = string.kind & STRING_FORM_MASK == SEQUENTIAL_ONE_BYTE;
        return is_latin1.then_some(string.address + STRING_HEADER_SIZE);
    }
    let fields = (string.address + STRING_HEADER_SIZE) as *const usize;
    // SAFETY: each of these has another string as its first field.
    let lender = unsafe { object_at(*fields) };
    let skipped = match shape {
        CONCATENATED if length_of(&lender) < length_of(string) => return None,
        // SAFETY: the second field of a slice is its offset, a small integer.
        SLICED => (unsafe { *fields.add(1) }) >> SMALL_INTEGER_SHIFT,
        _ => 0,
    };
    Some(borrowed_latin1(&lender)? + skipped)
}

#[inline(always)]
fn array_field(array: v8::Local<v8::TypedArray>, offset: usize) -> usize {
    // SAFETY: every typed array has the fields that are named above.
    unsafe { *((word(array.into()) - HEAP_OBJECT_TAG + offset) as *const usize) }
}

/// The bytes of a typed array that is on the heap, until the next allocation there.
#[inline(always)]
pub(crate) fn bytes_on_heap(array: v8::Local<v8::TypedArray>) -> Option<NonNull<[u8]>> {
    // The base is the object that holds the bytes, or zero. The other pointer is relative to it.
    let base = NonNull::new(array_field(array, BASE_POINTER_OFFSET) as *mut u8)?;
    // SAFETY: the sum is inside that object.
    let start = unsafe { base.add(array_field(array, EXTERNAL_POINTER_OFFSET)) };
    Some(NonNull::slice_from_raw_parts(start, array_field(array, BYTE_LENGTH_OFFSET)))
}

/// A call from JavaScript, as the words of its stack frame. Only V8 makes one, so it is valid for
/// the length of the call.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Call<'s>(*mut usize, PhantomData<Value<'s>>);

impl<'s> Call<'s> {
    const COUNT: usize = 0;
    const RESULT: usize = 6;
    const RECEIVER: usize = 9;

    /// `function` in the form that V8 takes.
    pub const fn callback(function: extern "C" fn(Call)) -> v8::FunctionCallback {
        // SAFETY: a `Call` is a transparent wrapper of the pointer that V8 passes.
        unsafe { transmute::<extern "C" fn(Call), v8::FunctionCallback>(function) }
    }

    /// With the lifetime of a scope that was opened during the call.
    #[inline(always)]
    pub(crate) fn within<'t>(self, _: &Scope<'t, '_>) -> Call<'t> {
        Call(self.0, PhantomData)
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        // SAFETY: see the type.
        unsafe { *self.0.add(Self::COUNT) as u32 as usize }
    }

    #[inline(always)]
    pub fn receiver(self) -> Value<'s> {
        // SAFETY: the collector updates the frame, so the address of a word there is a handle.
        unsafe { transmute::<*mut usize, Value>(self.0.add(Self::RECEIVER)) }
    }

    /// Undefined past the last one.
    #[inline(always)]
    pub fn argument(self, index: usize) -> Value<'s> {
        if index >= self.count() {
            return self.details().get(-1);
        }
        // SAFETY: as for the receiver, which the arguments follow.
        unsafe { transmute::<*mut usize, Value>(self.0.add(Self::RECEIVER + 1 + index)) }
    }

    #[inline(always)]
    pub fn set_result(self, value: Value) {
        // SAFETY: see the type.
        unsafe { *self.0.add(Self::RESULT) = word(value) };
    }

    #[inline(always)]
    pub fn set_integer_result(self, integer: i32) {
        // SAFETY: see the type.
        unsafe { *self.0.add(Self::RESULT) = (integer as usize) << SMALL_INTEGER_SHIFT };
    }

    /// The crate's view of the call, which also has its data and its `new.target`.
    #[inline(always)]
    pub fn details(self) -> v8::FunctionCallbackArguments<'s> {
        // SAFETY: see the type.
        v8::FunctionCallbackArguments::from_function_callback_info(unsafe { &*self.0.cast() })
    }
}
