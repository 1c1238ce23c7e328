//! TLS on OpenSSL. A [`Connection`] takes the peer's bytes and gives plain text, bytes to send and
//! events. It does no I/O.

mod cipher_list;
mod connection;
mod context;
mod ffi;
pub mod pem;
mod roots;

pub use connection::{
    Connection, Event, Hello, Interests, KeyExchange, MAX_RECORD, PreSharedKey, Read, Role,
    TicketAnswer, TicketLabel,
};
pub use context::{Context, TICKET_KEYS_LENGTH};
use openssl::error::ErrorStack;
pub use roots::{Roots, bundled_roots};

pub type Result<T = ()> = std::result::Result<T, Error>;

#[derive(Debug)]
pub enum Error {
    Library(ErrorStack),
    /// What OpenSSL does not explain, or explains badly. The code is Node's, and may be empty.
    Refused {
        code: &'static str,
        message: &'static str,
    },
}

impl Error {
    fn failed(message: &'static str) -> Self {
        Self::Refused { code: "ERR_CRYPTO_OPERATION_FAILED", message }
    }
}

impl From<ErrorStack> for Error {
    fn from(stack: ErrorStack) -> Self {
        Self::Library(stack)
    }
}

/// The `openssl` crate panics on a string that C cannot hold.
fn without_nul(text: &str) -> Result<&str> {
    const MESSAGE: &str = "TLS options must be strings without null bytes";
    match text.contains('\0') {
        true => Err(Error::Refused { code: "ERR_INVALID_ARG_VALUE", message: MESSAGE }),
        false => Ok(text),
    }
}
