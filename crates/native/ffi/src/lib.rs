//! `native:ffi`: shared libraries, calls to their functions and back, and raw memory.
//!
//! The program vouches for each address and signature, as the docs of `node:ffi` require. That is
//! what the `unsafe` blocks here rest on, and why each way in asks the permission model first.

mod callback;
mod function;
mod library;
mod memory;
mod types;

use std::ffi::{CStr, CString, c_char};

use engine::{Error, Result, binding};
use runtime::permission::{Access, check};

#[binding]
fn check_permission() -> Result {
    Ok(check(Access::Ffi, "")?)
}

unsafe extern "C" {
    /// The crate does not declare it.
    safe fn ffi_get_version() -> *const c_char;
}

#[binding]
fn libffi_version() -> CString {
    // SAFETY: it is a constant with a terminator.
    unsafe { CStr::from_ptr(ffi_get_version()) }.into()
}

fn invalid_value(message: impl Into<String>) -> Error {
    Error::type_error("ERR_INVALID_ARG_VALUE", message.into())
}
