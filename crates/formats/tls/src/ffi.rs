//! `openssl-sys`, and the parts of OpenSSL that it leaves out.

use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};

use foreign_types::ForeignTypeRef;
use openssl::error::ErrorStack;
pub use openssl_sys::*;

pub const SSL_CB_HANDSHAKE_START: c_int = 0x10;
pub const SSL_CB_HANDSHAKE_DONE: c_int = 0x20;
pub const SSL_CTRL_SET_MAX_SEND_FRAGMENT: c_int = 52;
pub const SSL_CTRL_SET_TLSEXT_TICKET_KEYS: c_int = 59;
pub const SSL_CTRL_CHAIN: c_int = 88;
pub const SSL_CTRL_GET_NEGOTIATED_GROUP: c_int = 134;
pub const SSL_OP_ALLOW_CLIENT_RENEGOTIATION: u64 = 1 << 8;

pub const SSL_TICKET_SUCCESS: c_int = 5;
pub const SSL_TICKET_SUCCESS_RENEW: c_int = 6;
pub const SSL_TICKET_RETURN_IGNORE_RENEW: c_int = 2;
pub const SSL_TICKET_RETURN_USE: c_int = 3;
pub const SSL_TICKET_RETURN_USE_RENEW: c_int = 4;

pub type TicketJudge =
    unsafe extern "C" fn(*mut SSL, *mut SSL_SESSION, *const u8, usize, c_int, *mut c_void) -> c_int;
pub type TicketKeys = unsafe extern "C" fn(
    *mut SSL,
    *mut [u8; 16],
    *mut [u8; 16],
    *mut EVP_CIPHER_CTX,
    *mut EVP_MAC_CTX,
    c_int,
) -> c_int;
pub type PskClient =
    unsafe extern "C" fn(*mut SSL, *const c_char, *mut c_char, c_uint, *mut u8, c_uint) -> c_uint;
pub type PskServer = unsafe extern "C" fn(*mut SSL, *const c_char, *mut u8, c_uint) -> c_uint;

unsafe extern "C" {
    pub fn ERR_peek_error() -> c_ulong;
    pub fn PEM_read_bio_X509_AUX(
        bio: *mut BIO,
        out: *mut *mut X509,
        ask_passphrase: pem_password_cb,
        passphrase: *mut c_void,
    ) -> *mut X509;
    pub fn X509_STORE_add_crl(store: *mut X509_STORE, list: *mut X509_CRL) -> c_int;
    pub fn SSL_CIPHER_get_auth_nid(cipher: *const SSL_CIPHER) -> c_int;
    pub fn SSL_CTX_get_ciphers(context: *const SSL_CTX) -> *mut stack_st_SSL_CIPHER;
    pub fn SSL_CTX_set_timeout(context: *mut SSL_CTX, seconds: c_long) -> c_long;
    pub fn SSL_CTX_set_info_callback(
        context: *mut SSL_CTX,
        callback: unsafe extern "C" fn(*const SSL, c_int, c_int),
    );
    pub fn SSL_CTX_set_cert_verify_callback(
        context: *mut SSL_CTX,
        callback: unsafe extern "C" fn(*mut X509_STORE_CTX, *mut c_void) -> c_int,
        argument: *mut c_void,
    );
    pub fn SSL_CTX_set_session_ticket_cb(
        context: *mut SSL_CTX,
        on_issue: Option<unsafe extern "C" fn(*mut SSL, *mut c_void) -> c_int>,
        on_return: TicketJudge,
        argument: *mut c_void,
    ) -> c_int;
    pub fn SSL_CTX_set_tlsext_ticket_key_evp_cb(
        context: *mut SSL_CTX,
        callback: TicketKeys,
    ) -> c_int;
    pub fn OSSL_PARAM_construct_utf8_string(
        key: *const c_char,
        text: *mut c_char,
        size: usize,
    ) -> OSSL_PARAM;
    pub fn X509_STORE_CTX_get0_untrusted(check: *const X509_STORE_CTX) -> *mut stack_st_X509;
    pub fn SSL_SESSION_get0_ticket(
        session: *const SSL_SESSION,
        ticket: *mut *const u8,
        length: *mut usize,
    );
    pub fn SSL_certs_clear(ssl: *mut SSL);
    pub fn SSL_get_shared_sigalgs(
        ssl: *mut SSL,
        index: c_int,
        signature: *mut c_int,
        hash: *mut c_int,
        both: *mut c_int,
        raw_signature: *mut u8,
        raw_hash: *mut u8,
    ) -> c_int;
    pub fn SSL_group_to_name(ssl: *mut SSL, group: c_int) -> *const c_char;
    pub fn SSL_renegotiate(ssl: *mut SSL) -> c_int;
    pub fn SSL_has_pending(ssl: *const SSL) -> c_int;
    pub fn SSL_rstate_string(ssl: *const SSL) -> *const c_char;
    pub fn SSL_renegotiate_pending(ssl: *const SSL) -> c_int;
    pub fn SSL_set_psk_client_callback(ssl: *mut SSL, callback: PskClient);
    pub fn SSL_set_psk_server_callback(ssl: *mut SSL, callback: PskServer);
    pub fn SSL_set_session_id_context(ssl: *mut SSL, id: *const u8, length: c_uint) -> c_int;
    pub fn SSL_use_psk_identity_hint(ssl: *mut SSL, hint: *const c_char) -> c_int;
}

/// Most of OpenSSL returns a positive number for success.
pub fn check(status: impl Into<i64>) -> Result<(), ErrorStack> {
    if status.into() > 0 { Ok(()) } else { Err(ErrorStack::get()) }
}

/// A control that takes its own reference to `object` when its number argument is 1.
pub fn shared<T: ForeignTypeRef>(object: &T) -> (c_long, *mut c_void) {
    (1, object.as_ptr().cast())
}

/// # Safety
///
/// Unless `length` is zero, `start` must point to that many bytes that stay unchanged for `'a`.
pub unsafe fn bytes<'a>(start: *const u8, length: usize) -> &'a [u8] {
    // SAFETY: the caller's promise.
    if length == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, length) } }
}
