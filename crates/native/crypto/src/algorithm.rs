//! Hash functions by name. JavaScript asks once for each, and then passes its number.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ffi::{CString, c_void};

use engine::{Error, Result, binding};
use openssl::hash::MessageDigest;
use openssl::md::Md;
use openssl::nid::Nid;

use crate::configuration::is_configured;
use crate::ffi::{self, Names};

/// The commonest functions are called directly. Setting up OpenSSL's providers takes
/// milliseconds, and a context of theirs costs more than hashing a short input.
pub enum Algorithm {
    Sha1,
    Sha256,
    Sha512,
    Provided(Md),
}

thread_local! {
    static KNOWN: RefCell<Vec<Algorithm>> = const { RefCell::new(Vec::new()) };
}

impl Algorithm {
    fn named(name: &str) -> Option<Self> {
        match name {
            _ if name.contains('\0') => None,
            _ if is_configured() => fetch(name).map(Self::Provided),
            "sha1" => Some(Self::Sha1),
            "sha256" => Some(Self::Sha256),
            "sha512" => Some(Self::Sha512),
            _ => fetch(name).map(Self::Provided),
        }
    }

    pub fn with<R>(id: u32, body: impl FnOnce(&Self) -> Result<R>) -> Result<R> {
        KNOWN.with_borrow(|known| {
            body(known.get(id as usize).ok_or_else(|| Error::expected("a hash function"))?)
        })
    }

    pub fn digest_size(&self) -> usize {
        match self {
            Self::Sha1 => 20,
            Self::Sha256 => 32,
            Self::Sha512 => 64,
            Self::Provided(md) => md.size(),
        }
    }

    pub fn block_size(&self) -> usize {
        match self {
            Self::Sha1 | Self::Sha256 => 64,
            Self::Sha512 => 128,
            Self::Provided(md) => md.block_size(),
        }
    }

    /// Whether the caller chooses the length of the output, as with SHAKE.
    pub fn is_extendable(&self) -> bool {
        const EVP_MD_FLAG_XOF: u64 = 2;
        let Self::Provided(md) = self else { return false };
        // SAFETY: `md` is a live digest.
        unsafe {
            ffi::EVP_MD_get_flags(foreign_types::ForeignType::as_ptr(md)) & EVP_MD_FLAG_XOF != 0
        }
    }
}

/// Names such as `RSA-SHA256` are known only to OpenSSL's older table.
fn fetch(name: &str) -> Option<Md> {
    let alias = MessageDigest::from_name(name).and_then(|md| md.type_().short_name().ok());
    // That one is a step of ML-DSA, and needs a key.
    let is_hash = |md: &Md| md.block_size() > 0 && name != "ml-dsa-mu";
    Md::fetch(None, alias.unwrap_or(name), None).ok().filter(is_hash)
}

/// The function's number, the size of its output, whether that is only a default, and its own name.
#[binding]
fn find_hash(lower_case_name: &str) -> Option<(usize, usize, bool, String)> {
    let algorithm = Algorithm::named(lower_case_name)?;
    let (size, is_extendable) = (algorithm.digest_size(), algorithm.is_extendable());
    let own_name = match &algorithm {
        Algorithm::Provided(md) if md.type_() != Nid::UNDEF => md.type_().short_name().ok()?,
        _ => lower_case_name,
    };
    KNOWN.with_borrow_mut(|known| {
        known.push(algorithm);
        Some((known.len() - 1, size, is_extendable, own_name.to_lowercase()))
    })
}

/// Throws OpenSSL's error for a function that it knows, but no loaded provider has, such as MD4.
#[binding]
fn check_hash_provided(name: CString) -> Result {
    let known = MessageDigest::from_name(&name.to_string_lossy());
    let Some(name) = known.and_then(|md| md.type_().short_name().ok()) else { return Ok(()) };
    crate::job::clear_errors();
    Md::fetch(None, name, None).map(drop).map_err(crate::failure)
}

unsafe extern "C" fn add_provided(md: *const c_void, names: *mut c_void) {
    // SAFETY: OpenSSL passes a live digest, and the list that it was given.
    unsafe { ffi::EVP_MD_names_do_all(md, ffi::add_name, names) };
}

/// Sorted. The older table's names keep their case, and the providers' are in lower case.
#[binding]
fn hash_names() -> Vec<String> {
    openssl::init();
    let (mut older, mut provided) = (Names::new(), Names::new());
    // SAFETY: each list outlives the call that fills it.
    unsafe {
        ffi::EVP_MD_do_all(ffi::add_alias, (&raw mut older).cast());
        ffi::EVP_MD_do_all_provided(std::ptr::null_mut(), add_provided, (&raw mut provided).cast());
    }
    provided.retain(|name| !ffi::is_object_id(name));
    let text = |name: &CString| name.to_string_lossy().into_owned();
    let mut seen = BTreeSet::new();
    let all = older.iter().map(text).chain(provided.iter().map(|name| text(name).to_lowercase()));
    let mut names: Vec<_> =
        all.filter(|name| seen.insert(name.to_lowercase()) && fetch(name).is_some()).collect();
    names.sort_unstable();
    names
}
