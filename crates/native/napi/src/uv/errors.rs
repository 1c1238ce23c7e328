//! The names and messages of error numbers, for any thread.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char};
use std::sync::{Mutex, PoisonError};

use crate::abi::Array;

/// `build/errors.rs` writes it.
const ERRORS: &[(i32, &CStr, &CStr)] = include!(concat!(env!("OUT_DIR"), "/errors.rs"));

/// The name and the message.
fn describe(number: i32) -> (&'static CStr, &'static CStr) {
    static UNKNOWN: Mutex<BTreeMap<i32, &CStr>> = Mutex::new(BTreeMap::new());
    if let Some(&(_, name, message)) = ERRORS.iter().find(|it| it.0 == number) {
        return (name, message);
    }
    let mut unknown = UNKNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let text = *unknown.entry(number).or_insert_with(|| {
        let text = CString::new(format!("Unknown system error {number}")).unwrap_or_default();
        Box::leak(text.into_boxed_c_str())
    });
    (text, text)
}

/// Writes as much of `text` as fits, and a zero.
fn clip(text: &CStr, room: Array<u8>, capacity: usize) -> Array<u8> {
    if let Some(room) = room.room(capacity).filter(|room| !room.is_empty()) {
        let length = text.count_bytes().min(capacity - 1);
        room[..length].copy_from_slice(&text.to_bytes()[..length]);
        room[length] = 0;
    }
    room
}

#[unsafe(no_mangle)]
extern "C" fn uv_err_name(number: i32) -> *const c_char {
    describe(number).0.as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn uv_strerror(number: i32) -> *const c_char {
    describe(number).1.as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn uv_err_name_r(number: i32, room: Array<u8>, capacity: usize) -> Array<u8> {
    clip(describe(number).0, room, capacity)
}

#[unsafe(no_mangle)]
extern "C" fn uv_strerror_r(number: i32, room: Array<u8>, capacity: usize) -> Array<u8> {
    clip(describe(number).1, room, capacity)
}

#[unsafe(no_mangle)]
extern "C" fn uv_translate_sys_error(number: i32) -> i32 {
    evloop::Errno::new(number).code()
}
