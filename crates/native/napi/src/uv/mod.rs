//! The functions of libuv's interface that addons call, on our own loop. `include/uv.h` lists them.
//!
//! The addon allocates each structure at the size that libuv gives it. Its public fields are where
//! libuv puts them, and our state goes in the private part.

mod children;
mod errors;
mod files;
mod handles;
mod loops;
mod poll;
mod requests;
mod system;
mod threads;

use std::ffi::{CStr, c_char};

/// The release whose interface this follows.
pub const VERSION: &CStr = c"1.52.1";

#[unsafe(no_mangle)]
extern "C" fn uv_version() -> u32 {
    let [major, minor, patch] = crate::headers::version_numbers(&VERSION.to_string_lossy());
    major << 16 | minor << 8 | patch
}

#[unsafe(no_mangle)]
extern "C" fn uv_version_string() -> *const c_char {
    VERSION.as_ptr()
}

fn status(outcome: evloop::Result<()>) -> i32 {
    outcome.map_or_else(evloop::Errno::code, |()| 0)
}
