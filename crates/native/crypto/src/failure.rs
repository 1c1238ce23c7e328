//! OpenSSL's errors as JavaScript errors.

use std::ffi::c_int;

use engine::{Error, Exception, Scope, ToJs, Value, key};
use openssl::error::{Error as LibraryError, ErrorStack};

pub type Result<T = ()> = std::result::Result<T, Failure>;

/// Lets `?` take OpenSSL's errors and the engine's alike.
#[derive(Debug)]
pub enum Failure {
    Library(ErrorStack),
    Other(Error),
}

impl From<ErrorStack> for Failure {
    fn from(stack: ErrorStack) -> Self {
        Self::Library(stack)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

/// An error with `library`, `reason`, `code` and `opensslErrorStack`.
pub fn failure(stack: ErrorStack) -> Error {
    Failure::Library(stack).into()
}

/// For a C function that returns a positive number on success.
pub fn check(status: c_int) -> Result {
    if status > 0 { Ok(()) } else { Err(ErrorStack::get().into()) }
}

/// For a C function that returns null on failure.
pub fn non_null<T>(pointer: *mut T) -> Result<*mut T> {
    check((!pointer.is_null()).into()).map(|()| pointer)
}

/// OpenSSL takes many lengths as an `int`, and its Rust wrappers panic past that.
pub fn length_of(bytes: &[u8]) -> Result<c_int> {
    let too_big = |_| Error::range_error("ERR_OUT_OF_RANGE", "data is too big").into();
    bytes.len().try_into().map_err(too_big)
}

/// OpenSSL 4 has renamed the alerts that SSL 3 had, and programs test for the words of Node.
fn reason_of(error: &LibraryError) -> Option<String> {
    let reason = error.reason()?;
    let prefix = if reason.starts_with("tls alert ") { "ssl/" } else { "" };
    Some(format!("{prefix}{reason}"))
}

fn describe(error: &LibraryError) -> String {
    let (library, reason) = (error.library().unwrap_or(""), reason_of(error).unwrap_or_default());
    format!("error:{:08X}:{library}::{reason}", error.code())
}

/// By OpenSSL's library number, from 2.
const LIBRARIES: &str = "SYS BN RSA DH EVP BUF OBJ PEM DSA X509 - ASN1 CONF CRYPTO EC - - - SSL \
    - - - - - - - - - - - BIO PKCS7 X509V3 PKCS12 RAND DSO ENGINE OCSP UI COMP ECDSA ECDH \
    OSSL_STORE FIPS CMS TS HMAC - CT ASYNC KDF SM2";

fn code_of(error: &LibraryError) -> Option<String> {
    let reason = reason_of(error)?.to_uppercase().replace(' ', "_");
    let index = usize::try_from(error.library_code() - 2).ok();
    Some(match index.and_then(|index| LIBRARIES.split(' ').nth(index)) {
        Some("SSL") => format!("ERR_SSL_{reason}"),
        Some("-") | None => format!("ERR_OSSL_{reason}"),
        Some(library) => format!("ERR_OSSL_{library}_{reason}"),
    })
}

impl Exception for Failure {
    fn to_value<'s>(&self, scope: &mut Scope<'s, '_>) -> Option<Value<'s>> {
        let errors = match self {
            Self::Library(stack) => stack.errors(),
            Self::Other(error) => return error.to_value(scope),
        };
        // The oldest entry is the cause.
        let Some((cause, later)) = errors.split_first() else {
            return Error::plain("ERR_CRYPTO_OPERATION_FAILED", "Operation failed").to_value(scope);
        };
        let value = Error::plain("", describe(cause)).to_value(scope)?;
        let object = value.try_cast::<v8::Object>().ok()?;
        let stack: Vec<_> = later.iter().rev().map(describe).collect();
        let details = [
            (key!(scope, "opensslErrorStack"), (!stack.is_empty()).then_some(stack).to_js(scope)),
            (key!(scope, "library"), cause.library().to_js(scope)),
            (key!(scope, "reason"), reason_of(cause).to_js(scope)),
            (key!(scope, "code"), code_of(cause).to_js(scope)),
        ];
        for (name, detail) in details {
            let detail = detail.ok()?;
            if !detail.is_undefined() {
                object.create_data_property(scope, name.into(), detail)?;
            }
        }
        Some(value)
    }
}
