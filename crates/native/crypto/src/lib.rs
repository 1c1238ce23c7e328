//! `native:crypto`. OpenSSL sets its providers up on the first call that needs them.

mod algorithm;
mod asymmetric;
mod cipher;
mod cipher_table;
mod configuration;
mod curve;
mod der;
mod derive;
mod digest;
mod edwards;
mod failure;
mod ffi;
mod hash;
mod job;
mod key;
mod key_format;
mod mac;
mod names;
mod numbers;
mod params;
mod primes;
mod random;
mod search;
mod secure_heap;
mod x509;
mod x509_parts;

use engine::binding;

pub use configuration::configure_library;
pub use failure::{Failure, failure};
pub use secure_heap::set_up_secure_heap;

/// Such as `3.5.4`. Asking does not initialise the library.
#[binding]
fn openssl_version() -> &'static str {
    openssl::version::version().split(' ').nth(1).unwrap_or_default()
}

#[binding]
fn openssl_version_number() -> i64 {
    openssl::version::number()
}

/// Takes a time that depends on the lengths alone.
#[binding]
fn timing_safe_equal(left: &[u8], right: &[u8]) -> bool {
    left.len() == right.len() && openssl::memcmp::eq(left, right)
}
