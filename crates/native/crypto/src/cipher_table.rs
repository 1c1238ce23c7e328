//! Ciphers by name. JavaScript asks once for each, and then passes the native object.

use std::ffi::{CString, c_void};
use std::ptr::null_mut;
use std::sync::Arc;

use engine::{Native, binding};
use foreign_types::{ForeignType, ForeignTypeRef};
use openssl::cipher::{Cipher, CipherRef};
use openssl::nid::Nid;

use crate::ffi::{self, Names};

pub struct Algorithm {
    pub cipher: Cipher,
    pub mode: &'static str,
    pub is_authenticated: bool,
}

// SAFETY: a fetched cipher never changes, and OpenSSL counts its references atomically.
unsafe impl Send for Algorithm {}
// SAFETY: as above.
unsafe impl Sync for Algorithm {}

pub type Found = Native<Arc<Algorithm>>;

impl Algorithm {
    fn new(cipher: Cipher) -> Option<Self> {
        const MODE_BITS: u64 = 0xf0007;
        const AEAD_FLAG: u64 = 0x200000;
        // SAFETY: the cipher is live.
        let flags = unsafe { ffi::EVP_CIPHER_get_flags(cipher.as_ptr()) };
        let mode = match flags & MODE_BITS {
            0 => "stream",
            1 => "ecb",
            2 => "cbc",
            3 => "cfb",
            4 => "ofb",
            5 => "ctr",
            6 => "gcm",
            7 => "ccm",
            0x10001 => "xts",
            0x10002 => "wrap",
            0x10003 => "ocb",
            0x10004 => "siv",
            0x10005 => "gcm-siv",
            _ => return None,
        };
        let is_authenticated = flags & AEAD_FLAG != 0;
        // CBC fused with a MAC works only on TLS records, and the null cipher hides nothing.
        let is_usable = !(is_authenticated && mode == "cbc") && cipher.key_length() > 0;
        is_usable.then_some(Self { cipher, mode, is_authenticated })
    }

    /// Whether it takes the whole message in one update.
    pub fn is_single_pass(&self) -> bool {
        matches!(self.mode, "ccm" | "siv" | "gcm-siv")
    }

    fn name(&self) -> Option<String> {
        match self.cipher.nid() {
            // SAFETY: the cipher is live and owns the name.
            Nid::UNDEF => unsafe {
                ffi::string_from(ffi::EVP_CIPHER_get0_name(self.cipher.as_ptr()))
            },
            nid => nid.short_name().ok().map(str::to_owned),
        }
    }
}

/// Aliases such as `aes128` are known only to OpenSSL's older table.
fn name_in_older_table(name: &CString) -> Option<&'static str> {
    openssl::init();
    // SAFETY: the name is a C string, and the result is null or static.
    let alias = unsafe {
        let known = ffi::EVP_get_cipherbyname(name.as_ptr());
        (!known.is_null()).then(|| CipherRef::from_ptr(known.cast_mut()).nid())
    };
    alias?.short_name().ok()
}

/// Throws OpenSSL's error for a cipher that it knows, but no loaded provider has, such as RC4.
#[binding]
fn check_cipher_provided(name: CString) -> engine::Result {
    let Some(name) = name_in_older_table(&name) else { return Ok(()) };
    crate::job::clear_errors();
    Cipher::fetch(None, name, None).map(drop).map_err(crate::failure)
}

fn fetch(name: &CString) -> Option<Algorithm> {
    let name = name_in_older_table(name).or(name.to_str().ok())?;
    Algorithm::new(Cipher::fetch(None, name, None).ok().filter(|_| !name.contains("HMAC"))?)
}

type Info = (&'static str, Option<String>, i32, usize, usize, usize);

/// The cipher, whether it authenticates, and its mode, name, number, block, IV and key size.
#[binding]
fn find_cipher(name: Option<CString>, nid: Option<i32>) -> Option<(Found, bool, Info)> {
    let by_number = || CString::new(Nid::from_raw(nid?).short_name().ok()?).ok();
    let algorithm = fetch(&name.or_else(by_number)?)?;
    let Algorithm { ref cipher, mode, is_authenticated } = algorithm;
    let (block, iv, key) = (cipher.block_size(), cipher.iv_length(), cipher.key_length());
    let info = (mode, algorithm.name(), cipher.nid().as_raw(), block, iv, key);
    Some((Native::new(Arc::new(algorithm)), is_authenticated, info))
}

unsafe extern "C" fn add_provided(cipher: *const c_void, names: *mut c_void) {
    // SAFETY: OpenSSL passes a live cipher, and the list that it was given.
    unsafe { ffi::EVP_CIPHER_names_do_all(cipher, ffi::add_name, names) };
}

/// In any case and order, with repeats.
#[binding]
fn cipher_names() -> Vec<CString> {
    openssl::init();
    let mut names = Names::new();
    // SAFETY: the list outlives the calls that fill it.
    unsafe {
        ffi::EVP_CIPHER_do_all(ffi::add_alias, (&raw mut names).cast());
        ffi::EVP_CIPHER_do_all_provided(null_mut(), add_provided, (&raw mut names).cast());
    }
    names.retain(|name| !ffi::is_object_id(name) && fetch(name).is_some());
    names
}
