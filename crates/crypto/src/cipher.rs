//! Symmetric ciphers. JavaScript asks once for each, and then passes the native object.

use std::cell::RefCell;
use std::ffi::{CString, c_char, c_int, c_void};
use std::ptr::{null, null_mut};
use std::sync::Arc;

use bindings::Callback;
use bindings::buffer::{Encoding, Text};
use engine::{Bytes, Error, FromJs, Native, Scope, Value, binding};
use foreign_types::{ForeignType, ForeignTypeRef};
use openssl::cipher::{Cipher, CipherRef};
use openssl::cipher_ctx::{CipherCtx, CipherCtxFlags};

use crate::failure::{Failure, Result, check, length_of};
use crate::ffi;
use crate::job::{Input, Started, clear_errors, run_over};

const MAX_TAG: usize = 16;

struct Algorithm {
    cipher: Cipher,
    mode: &'static str,
}

// SAFETY: a fetched cipher never changes, and OpenSSL counts its references atomically.
unsafe impl Send for Algorithm {}
// SAFETY: as above.
unsafe impl Sync for Algorithm {}

type Found = Native<Arc<Algorithm>>;

impl Algorithm {
    fn new(cipher: Cipher) -> Option<Self> {
        const MODE_BITS: u64 = 0xf0007;
        // SAFETY: the cipher is live.
        let mode = match unsafe { ffi::EVP_CIPHER_get_flags(cipher.as_ptr()) } & MODE_BITS {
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
            _ => return None,
        };
        Some(Self { cipher, mode })
    }

    fn is_authenticated(&self) -> bool {
        matches!(self.mode, "gcm" | "ccm" | "ocb")
            || self.cipher.nid().as_raw() == ffi::NID_chacha20_poly1305
    }
}

/// Aliases such as `aes128` are known only to OpenSSL's older table.
fn fetch(name: &CString) -> Option<Algorithm> {
    openssl::init();
    // SAFETY: the name is a C string, and the result is null or static.
    let known = unsafe { ffi::EVP_get_cipherbyname(name.as_ptr()).as_ref() }?;
    // SAFETY: as above.
    let nid = unsafe { CipherRef::from_ptr(std::ptr::from_ref(known).cast_mut()) }.nid();
    // The ciphers that are fused with a MAC work only on TLS records.
    let name = nid.short_name().ok().filter(|name| !name.contains("HMAC"))?;
    Algorithm::new(Cipher::fetch(None, name, None).ok()?)
}

type Info = (&'static str, Option<&'static str>, i32, usize, usize, usize);

/// The cipher, whether it authenticates, and its mode, name, number, block, IV and key size.
#[binding]
fn find_cipher(name: Option<CString>, nid: Option<i32>) -> Option<(Found, bool, Info)> {
    let by_number = || CString::new(openssl::nid::Nid::from_raw(nid?).short_name().ok()?).ok();
    let algorithm = fetch(&name.or_else(by_number)?)?;
    let (cipher, is_authenticated) = (&algorithm.cipher, algorithm.is_authenticated());
    let (nid, sizes) =
        (cipher.nid(), (cipher.block_size(), cipher.iv_length(), cipher.key_length()));
    let info = (algorithm.mode, nid.short_name().ok(), nid.as_raw(), sizes.0, sizes.1, sizes.2);
    Some((Native::new(Arc::new(algorithm)), is_authenticated, info))
}

#[binding]
fn cipher_names() -> Vec<CString> {
    unsafe extern "C" fn add(
        _: *const c_void,
        name: *const c_char,
        _: *const c_char,
        to: *mut c_void,
    ) {
        // SAFETY: OpenSSL passes a C string, and the list below.
        unsafe { (*to.cast::<Vec<CString>>()).push(std::ffi::CStr::from_ptr(name).into()) }
    }
    openssl::init();
    let mut names = Vec::<CString>::new();
    // SAFETY: the list outlives the call that fills it.
    unsafe { ffi::EVP_CIPHER_do_all_sorted(add, (&raw mut names).cast()) };
    names.retain(|name| fetch(name).is_some());
    names
}

/// An encryption or decryption in progress.
struct Session {
    context: CipherCtx,
    algorithm: Arc<Algorithm>,
    is_encrypting: bool,
    /// CCM checks its tag in `update`, but programs expect to hear of it from `final`.
    is_forged: bool,
}

fn unauthentic() -> Failure {
    Error::plain("", "Unsupported state or unable to authenticate data").into()
}

fn invalid_tag(size: usize) -> Failure {
    let message = format!("Invalid authentication tag length: {size}");
    Error::type_error("ERR_CRYPTO_INVALID_AUTH_TAG", message).into()
}

impl Session {
    /// `tag_size` matters to the modes that must know it from the start.
    fn new(
        algorithm: Arc<Algorithm>,
        is_encrypting: bool,
        key: &[u8],
        iv: &[u8],
        tag_size: usize,
    ) -> Result<Self> {
        clear_errors();
        let (cipher, mut context) = (&algorithm.cipher, CipherCtx::new()?);
        let init = |context: &CipherCtx, cipher, key, iv| {
            let direction = is_encrypting.into();
            // SAFETY: the key and the IV are null, or have the lengths that the context was told.
            check(unsafe {
                ffi::EVP_CipherInit_ex(context.as_ptr(), cipher, null_mut(), key, iv, direction)
            })
        };
        let invalid_iv =
            || Error::type_error("ERR_CRYPTO_INVALID_IV", "Invalid initialization vector");
        length_of(key).and(length_of(iv))?;
        context.set_flags(CipherCtxFlags::FLAG_WRAP_ALLOW);
        init(&context, cipher.as_ptr().cast_const(), null(), null())?;
        // CCM begins with a length of 7, whatever it declares.
        if iv.len() != cipher.iv_length() || algorithm.mode == "ccm" {
            let may_vary = matches!(algorithm.mode, "gcm" | "ccm" | "ocb") && !iv.is_empty();
            if !may_vary || context.set_iv_length(iv.len()).is_err() {
                return Err(invalid_iv().into());
            }
        }
        if algorithm.is_authenticated() && algorithm.mode != "gcm" {
            if !(1..=MAX_TAG).contains(&tag_size) || context.set_tag_length(tag_size).is_err() {
                return Err(invalid_tag(tag_size));
            }
        }
        if key.len() != cipher.key_length()
            && (key.is_empty() || context.set_key_length(key.len()).is_err())
        {
            return Err(
                Error::range_error("ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length").into()
            );
        }
        init(&context, null(), key.as_ptr(), if iv.is_empty() { null() } else { iv.as_ptr() })?;
        Ok(Self { context, algorithm, is_encrypting, is_forged: false })
    }

    /// Appends to `out`.
    fn update(&mut self, input: &[u8], out: &mut Vec<u8>) -> Result {
        // A block that was held back, or what key wrapping adds.
        const MAX_GROWTH: usize = 64;
        let room = input.len() + MAX_GROWTH;
        if c_int::try_from(room).is_err() {
            return Err(Error::plain("", "Trying to add data in unsupported state").into());
        }
        out.try_reserve_exact(room).map_err(|_| Error::out_of_memory())?;
        let (context, length, mut written) = (self.context.as_ptr(), input.len() as c_int, 0);
        // SAFETY: `out` has room, of which OpenSSL fills `written` bytes.
        unsafe {
            let end = out.as_mut_ptr().add(out.len());
            match check(ffi::EVP_CipherUpdate(context, end, &mut written, input.as_ptr(), length)) {
                Ok(()) => out.set_len(out.len() + written as usize),
                Err(_) if self.algorithm.mode == "ccm" && !self.is_encrypting => {
                    self.is_forged = true
                }
                Err(failure) => return Err(failure),
            }
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut Vec<u8>) -> Result {
        let is_verifying = self.algorithm.is_authenticated() && !self.is_encrypting;
        if is_verifying && self.algorithm.mode == "ccm" {
            return if self.is_forged { Err(unauthentic()) } else { Ok(()) };
        }
        clear_errors();
        match self.context.cipher_final_vec(out) {
            Ok(_) => Ok(()),
            Err(_) if is_verifying => Err(unauthentic()),
            Err(stack) => Err(stack.into()),
        }
    }

    fn add_associated(&mut self, data: &[u8], message_size: Option<i32>) -> Result {
        length_of(data)?;
        if let Some(size) = message_size {
            self.context.set_data_len(size.max(0) as usize)?;
        }
        self.context.cipher_update(data, None)?;
        Ok(())
    }
}

type Handle = Native<RefCell<Session>>;

#[binding]
fn begin_cipher(
    algorithm: Found,
    is_encrypting: bool,
    key: &[u8],
    iv: &[u8],
    tag_size: usize,
) -> Result<Handle> {
    const TYPICAL_SIZE: usize = 1024;
    let session = Session::new(Arc::clone(&algorithm), is_encrypting, key, iv, tag_size)?;
    Ok(Native::with_size(RefCell::new(session), TYPICAL_SIZE))
}

/// `input` is bytes, or a string in `encoding`.
#[binding]
fn update_cipher<'s>(
    scope: &mut Scope<'s, '_>,
    session: Handle,
    input: Value<'s>,
    encoding: Encoding,
) -> Result<Bytes> {
    let mut out = Vec::new();
    let mut update = |bytes: &[u8]| session.borrow_mut().update(bytes, &mut out);
    match input.try_cast::<v8::String>() {
        Ok(text) => encoding.with_bytes(Text::new(scope, text), update),
        Err(_) => update(FromJs::from_js(scope, input)?),
    }?;
    Ok(Bytes(out))
}

/// `None` if nothing was left.
#[binding]
fn finish_cipher(session: Handle) -> Result<Option<Bytes>> {
    let mut out = Vec::new();
    session.borrow_mut().finish(&mut out)?;
    Ok((!out.is_empty()).then_some(Bytes(out)))
}

#[binding]
fn set_cipher_padding(session: Handle, is_on: bool) {
    session.borrow_mut().context.set_padding(is_on);
}

#[binding]
fn add_associated_data(session: Handle, data: &[u8], message_size: Option<i32>) -> bool {
    session.borrow_mut().add_associated(data, message_size).is_ok()
}

#[binding]
fn read_cipher_tag(session: Handle, tag: &mut [u8]) -> Result {
    length_of(tag)?;
    Ok(session.borrow().context.tag(tag)?)
}

#[binding]
fn set_cipher_tag(session: Handle, tag: Input) -> Result {
    session.borrow_mut().context.set_tag(&tag).map_err(|_| invalid_tag(tag.len()))
}

/// A whole message at once. Any tag follows the ciphertext.
#[binding]
#[expect(clippy::too_many_arguments, reason = "they come from JavaScript one by one")]
fn run_cipher<'s>(
    scope: &mut Scope<'s, '_>,
    algorithm: Found,
    is_encrypting: bool,
    key: Input,
    iv: Input,
    input: Input,
    tag_size: usize,
    associated: Option<Input>,
    request: Option<Callback>,
) -> Started<'s> {
    let algorithm = Arc::clone(&algorithm);
    let size = input.len() + associated.as_ref().map_or(0, |data| data.len());
    run_over(scope, request, size, move || {
        let mut session = Session::new(algorithm, is_encrypting, &key, &iv, tag_size)?;
        let (mut message, mut out) = (&input[..], Vec::new());
        if tag_size > 0 && !is_encrypting {
            let tag;
            (message, tag) =
                input.split_at(input.len().checked_sub(tag_size).ok_or_else(unauthentic)?);
            session.context.set_tag(tag)?;
        }
        if let Some(data) = associated {
            session.add_associated(&data, None)?;
        }
        session.update(message, &mut out)?;
        session.finish(&mut out)?;
        if tag_size > 0 && is_encrypting {
            let mut tag = vec![0; tag_size.min(MAX_TAG)];
            session.context.tag(&mut tag)?;
            out.extend(tag);
        }
        Ok(Bytes(out))
    })
}
