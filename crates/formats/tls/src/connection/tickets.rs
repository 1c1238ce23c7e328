//! Session tickets under keys that the server's owner picks one ticket at a time, which lets it
//! change keys and still take the tickets of the old ones.

use std::ffi::c_int;
use std::ptr::null_mut;

use foreign_types::ForeignType;

use super::Connection;
use super::wire::state_of;
use crate::ffi::{self, SSL};

pub type Block = [u8; 16];

/// What a ticket shows in the clear.
#[derive(Default)]
pub struct TicketLabel {
    pub key_name: Block,
    pub iv: Block,
}

pub enum TicketAnswer {
    /// No ticket is issued, or the client's is passed over.
    NoKeys,
    /// Ends the handshake.
    Failure,
    Keys {
        /// For HMAC-SHA256.
        mac_key: Vec<u8>,
        /// For AES-128-CBC.
        cipher_key: Block,
        /// For a ticket that is being issued.
        label: Option<TicketLabel>,
        /// The client gets a new ticket for the one that it has shown.
        renews: bool,
    },
}

/// Takes the label of the client's ticket, or nothing when one is to be issued.
pub(super) type TicketSource = Box<dyn Fn(Option<TicketLabel>) -> TicketAnswer>;

impl Connection {
    /// `source` runs inside [`read`](Self::read). From now on, the context's connections that have
    /// no source have no tickets.
    pub fn use_ticket_keys(&self, source: impl Fn(Option<TicketLabel>) -> TicketAnswer + 'static) {
        self.state.ticket_source.get_or_init(|| Box::new(source));
        // SAFETY: the connection and its context are valid.
        unsafe {
            let context = ffi::SSL_get_SSL_CTX(self.ssl.as_ptr());
            ffi::SSL_CTX_set_tlsext_ticket_key_evp_cb(context, give_keys);
        }
    }
}

unsafe extern "C" fn give_keys(
    ssl: *mut SSL,
    key_name: *mut Block,
    iv: *mut Block,
    cipher: *mut ffi::EVP_CIPHER_CTX,
    mac: *mut ffi::EVP_MAC_CTX,
    issues: c_int,
) -> c_int {
    // SAFETY: the `SSL` belongs to a live `Connection`. OpenSSL gives a block each for the name and
    // the IV, to fill if it issues a ticket and else to read, and it copies the keys.
    unsafe {
        let Some(source) = state_of(ssl).ticket_source.get() else { return 0 };
        let shown = (issues == 0).then(|| TicketLabel { key_name: *key_name, iv: *iv });
        let (mac_key, cipher_key, label, renews) = match source(shown) {
            TicketAnswer::NoKeys => return 0,
            TicketAnswer::Failure => return -1,
            TicketAnswer::Keys { mac_key, cipher_key, label, renews } => {
                (mac_key, cipher_key, label, renews)
            }
        };
        if issues != 0 {
            let Some(label) = label else { return -1 };
            (*key_name, *iv) = (label.key_name, label.iv);
        }
        let digest = c"SHA256".as_ptr().cast_mut();
        let settings = [
            ffi::OSSL_PARAM_construct_utf8_string(c"digest".as_ptr(), digest, 0),
            ffi::OSSL_PARAM_construct_end(),
        ];
        let (aes, key) = (ffi::EVP_aes_128_cbc(), cipher_key.as_ptr());
        let is_ready = ffi::EVP_MAC_init(mac, mac_key.as_ptr(), mac_key.len(), settings.as_ptr())
            > 0
            && ffi::EVP_CipherInit_ex(cipher, aes, null_mut(), key, iv.cast(), issues) > 0;
        if is_ready { 1 + c_int::from(renews) } else { -1 }
    }
}
