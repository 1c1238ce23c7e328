//! What OpenSSL calls during a handshake. All but the pre-shared key callbacks only queue an event
//! or read what was set beforehand, so that no program code runs inside OpenSSL.
//!
//! Every `SSL` made from a context with these callbacks belongs to a live `Connection`.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::ptr::null_mut;

use foreign_types::{ForeignType, ForeignTypeRef};
use openssl::ssl::{SslContextBuilder, SslRef, SslSessionRef, SslVersion};
use openssl::stack::StackRef;
use openssl::x509::X509;

use super::hello::{Hello, split_protocols};
use super::wire::state_of;
use super::{Event, State};
use crate::ffi::{self, SSL};

pub fn install_callbacks(context: &mut SslContextBuilder) {
    let context = context.as_ptr();
    // SAFETY: the context is valid, and the functions have the signatures that OpenSSL calls.
    unsafe {
        ffi::SSL_CTX_set_info_callback(context, on_progress);
        ffi::SSL_CTX_set_client_hello_cb(context, Some(on_hello), null_mut());
        ffi::SSL_CTX_set_tlsext_servername_callback__fixed_rust(context, Some(accept_name));
        ffi::SSL_CTX_set_alpn_select_cb__fixed_rust(context, Some(choose_protocol), null_mut());
        ffi::SSL_CTX_set_tlsext_status_cb(context, Some(on_status));
        ffi::SSL_CTX_set_cert_verify_callback(context, check_chain, null_mut());
        ffi::SSL_CTX_sess_set_new_cb(context, Some(on_session));
        ffi::SSL_CTX_sess_set_get_cb(context, Some(find_session));
        ffi::SSL_CTX_set_session_ticket_cb(context, None, judge_ticket, null_mut());
        ffi::SSL_CTX_set_keylog_callback(context, Some(on_key));
    }
}

impl State {
    fn report(&self, event: Event) {
        self.events.borrow_mut().push_back(event);
    }
}

unsafe extern "C" fn on_progress(ssl: *const SSL, step: c_int, _: c_int) {
    // SAFETY: see the top of the file.
    let (state, version, has_only_asked) = unsafe {
        let version = SslRef::from_ptr(ssl.cast_mut()).version2();
        (state_of(ssl), version, ffi::SSL_renegotiate_pending(ssl) == 1)
    };
    if state.was_established.get() && version == Some(SslVersion::TLS1_3) {
        return;
    }
    if step & ffi::SSL_CB_HANDSHAKE_START != 0 && !state.in_handshake.replace(true) {
        state.report(Event::Renegotiating);
    }
    // A server's request for a new handshake is reported like a whole one.
    if step & ffi::SSL_CB_HANDSHAKE_DONE != 0 && state.in_handshake.take() && !has_only_asked {
        state.was_established.set(true);
        state.report(Event::Established);
    }
}

unsafe extern "C" fn on_hello(ssl: *mut SSL, _: *mut c_int, _: *mut c_void) -> c_int {
    // SAFETY: see the top of the file.
    let state = unsafe { state_of(ssl) };
    if state.saw_hello.replace(true) || !state.interests.get().hello {
        return ffi::SSL_CLIENT_HELLO_SUCCESS;
    }
    // SAFETY: this is the client hello callback.
    state.report(Event::Hello(unsafe { Hello::of(ssl) }));
    ffi::SSL_CLIENT_HELLO_RETRY
}

/// Only a name that was accepted is kept in the session.
unsafe extern "C" fn accept_name(_: *mut SSL, _: *mut c_int, _: *mut c_void) -> c_int {
    ffi::SSL_TLSEXT_ERR_OK
}

unsafe extern "C" fn choose_protocol(
    ssl: *mut SSL,
    choice: *mut *const u8,
    choice_length: *mut u8,
    offer: *const u8,
    offer_length: c_uint,
    _: *mut c_void,
) -> c_int {
    // SAFETY: see the top of the file. The offer outlives the handshake's use of the choice.
    unsafe {
        let offer = ffi::bytes(offer, offer_length as usize);
        let Some(own) = &*state_of(ssl).protocols.borrow() else {
            return ffi::SSL_TLSEXT_ERR_NOACK;
        };
        let offered = |name| split_protocols(offer).find(|&it| it == name);
        let Some(name) = split_protocols(own).find_map(offered) else {
            return ffi::SSL_TLSEXT_ERR_ALERT_FATAL;
        };
        (*choice, *choice_length) = (name.as_ptr(), name.len() as u8);
    }
    ffi::SSL_TLSEXT_ERR_OK
}

unsafe extern "C" fn on_status(ssl: *mut SSL, _: *mut c_void) -> c_int {
    // SAFETY: see the top of the file.
    let (state, ssl) = unsafe { (state_of(ssl), SslRef::from_ptr_mut(ssl)) };
    if !ssl.is_server() {
        state.report(Event::Status(ssl.ocsp_status().map(<[u8]>::to_vec)));
        return 1;
    }
    match state.status.take().map(|response| ssl.set_ocsp_status(&response)) {
        Some(Ok(())) => ffi::SSL_TLSEXT_ERR_OK,
        _ => ffi::SSL_TLSEXT_ERR_NOACK,
    }
}

unsafe extern "C" fn check_chain(check: *mut ffi::X509_STORE_CTX, _: *mut c_void) -> c_int {
    // SAFETY: OpenSSL has given the check its `SSL`, and all that the peer sent as untrusted.
    unsafe {
        let ssl = ffi::X509_STORE_CTX_get_ex_data(check, ffi::SSL_get_ex_data_X509_STORE_CTX_idx());
        let context = state_of(ssl.cast()).context.borrow();
        let sent = ffi::X509_STORE_CTX_get0_untrusted(check);
        if !sent.is_null() {
            // A root that could not be admitted shows as a missing issuer.
            StackRef::<X509>::from_ptr(sent).iter().for_each(|it| _ = context.admit_roots_of(it));
        }
        ffi::X509_verify_cert(check).max(0)
    }
}

/// Lets the handshake finish whatever is wrong with the chain. The fault is recorded.
pub extern "C" fn judge_later(_: c_int, _: *mut ffi::X509_STORE_CTX) -> c_int {
    1
}

unsafe extern "C" fn on_session(ssl: *mut SSL, session: *mut ffi::SSL_SESSION) -> c_int {
    // SAFETY: see the top of the file.
    let (state, session) = unsafe { (state_of(ssl), SslSessionRef::from_ptr(session)) };
    if state.interests.get().sessions
        && let Ok(der) = session.to_der()
    {
        state.report(Event::Session { id: session.id().to_vec(), state: der });
    }
    0
}

unsafe extern "C" fn find_session(
    ssl: *mut SSL,
    _: *const u8,
    _: c_int,
    must_copy: *mut c_int,
) -> *mut ffi::SSL_SESSION {
    // SAFETY: see the top of the file. OpenSSL takes over our reference.
    unsafe {
        *must_copy = 0;
        let session = state_of(ssl).stored_session.take();
        session.map_or(null_mut(), |session| std::mem::ManuallyDrop::new(session).as_ptr())
    }
}

/// A ticket that works is not replaced, as in Node: its session ends when the first would have.
/// Only a source of ticket keys can ask for a new one.
unsafe extern "C" fn judge_ticket(
    ssl: *mut SSL,
    _: *mut ffi::SSL_SESSION,
    _: *const u8,
    _: usize,
    status: c_int,
    _: *mut c_void,
) -> c_int {
    // SAFETY: see the top of the file.
    let has_source = unsafe { state_of(ssl) }.ticket_source.get().is_some();
    match status {
        ffi::SSL_TICKET_SUCCESS_RENEW if has_source => ffi::SSL_TICKET_RETURN_USE_RENEW,
        ffi::SSL_TICKET_SUCCESS | ffi::SSL_TICKET_SUCCESS_RENEW => ffi::SSL_TICKET_RETURN_USE,
        _ => ffi::SSL_TICKET_RETURN_IGNORE_RENEW,
    }
}

unsafe extern "C" fn on_key(ssl: *const SSL, line: *const c_char) {
    // SAFETY: see the top of the file. The line is a C string.
    let (state, line) = unsafe { (state_of(ssl), CStr::from_ptr(line)) };
    if state.interests.get().key_log {
        state.report(Event::KeyLog([line.to_bytes(), b"\n"].concat()));
    }
}

pub unsafe extern "C" fn give_server_key(
    ssl: *mut SSL,
    identity: *const c_char,
    key: *mut u8,
    key_room: c_uint,
) -> c_uint {
    // SAFETY: the same contract, with no identity to give.
    unsafe { give_key(ssl, identity, null_mut(), 0, key, key_room) }
}

/// Returns the length of the key, or zero for none.
pub unsafe extern "C" fn give_key(
    ssl: *mut SSL,
    clue: *const c_char,
    identity: *mut c_char,
    identity_room: c_uint,
    key: *mut u8,
    key_room: c_uint,
) -> c_uint {
    // SAFETY: see the top of the file. The clue is a C string or null. Lengths are checked against
    // the room, and the identity's is zeroed and has a byte to spare.
    unsafe {
        let state = state_of(ssl);
        let clue = (!clue.is_null()).then(|| CStr::from_ptr(clue).to_str());
        let (Some(source), Ok(clue)) = (state.key_source.get(), clue.transpose()) else { return 0 };
        let Some(answer) = source(clue, key_room, identity_room) else { return 0 };
        if answer.key.len() > key_room as usize || answer.identity.len() > identity_room as usize {
            return 0;
        }
        if !identity.is_null() {
            identity.copy_from(answer.identity.as_ptr().cast(), answer.identity.len());
        }
        key.copy_from(answer.key.as_ptr(), answer.key.len());
        state.gave_key.set(true);
        answer.key.len() as c_uint
    }
}
