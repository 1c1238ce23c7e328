//! `native:crypto`. OpenSSL sets itself up on the first call that needs it.

mod algorithm;
mod digest;
mod hash;
mod random;

use engine::{Error, binding};
use openssl::error::ErrorStack;

/// Such as `3.5.4`. Asking does not initialise the library.
#[binding]
fn openssl_version() -> &'static str {
    openssl::version::version().split(' ').nth(1).unwrap_or_default()
}

/// Takes a time that depends on the lengths alone.
#[binding]
fn timing_safe_equal(left: &[u8], right: &[u8]) -> bool {
    left.len() == right.len() && openssl::memcmp::eq(left, right)
}

fn failure(stack: ErrorStack) -> Error {
    Error::plain("ERR_CRYPTO_OPERATION_FAILED", stack.to_string())
}
