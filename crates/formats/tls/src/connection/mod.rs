//! One end of a TLS connection.

mod callbacks;
mod details;
mod hello;
mod settings;
mod tickets;
mod wire;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::ffi::{CStr, c_int};
use std::rc::Rc;

pub(crate) use callbacks::install_callbacks;
pub use details::KeyExchange;
use foreign_types::ForeignType;
pub use hello::Hello;
use openssl::error::ErrorStack;
use openssl::ssl::{Ssl, SslSession};
pub use tickets::{TicketAnswer, TicketLabel};

use crate::{Context, Result, ffi};

/// The most plain text that a record holds.
pub const MAX_RECORD: usize = 16 * 1024;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Client,
    Server,
}

/// No more input is taken until every event has been, so its handler sees the connection as it
/// was at that point.
pub enum Event {
    /// The handshake waits for the next `read`, so that the server can be set up for this client.
    Hello(Hello),
    /// The peer is **not** yet known to be trusted: see [`Connection::distrust`].
    Established,
    Renegotiating,
    Session {
        id: Vec<u8>,
        state: Vec<u8>,
    },
    KeyLog(Vec<u8>),
    /// The OCSP response that the server stapled, if it did.
    Status(Option<Vec<u8>>),
}

/// The events that are only made on request.
#[derive(Clone, Copy, Default)]
pub struct Interests {
    pub hello: bool,
    pub sessions: bool,
    pub key_log: bool,
}

pub enum Read {
    /// This many bytes of plain text: one record's, if there was room for [`MAX_RECORD`].
    Text(usize),
    /// The input is used up, or an event waits.
    Blocked,
    /// The peer has said that it will send no more.
    Closed,
}

pub struct PreSharedKey {
    pub key: Vec<u8>,
    /// A server's is not used.
    pub identity: String,
}

/// Takes the server's hint or the client's identity, and the longest key and identity that fit.
type KeySource = Box<dyn Fn(Option<&str>, u32, u32) -> Option<PreSharedKey>>;

/// What OpenSSL's callbacks work on.
struct State {
    /// The context whose identity and trust are in use.
    context: RefCell<Rc<Context>>,
    input: Cell<*const [u8]>,
    output: RefCell<Vec<u8>>,
    events: RefCell<VecDeque<Event>>,
    interests: Cell<Interests>,
    /// OpenSSL is on the stack, below a source of keys, and must not be entered again.
    in_library: Cell<bool>,
    in_handshake: Cell<bool>,
    was_established: Cell<bool>,
    saw_hello: Cell<bool>,
    /// A server's protocols, best first and in wire format. `None` ignores the client's.
    protocols: RefCell<Option<Vec<u8>>>,
    stored_session: Cell<Option<SslSession>>,
    status: Cell<Option<Vec<u8>>>,
    key_source: OnceCell<KeySource>,
    gave_key: Cell<bool>,
    ticket_source: OnceCell<tickets::TicketSource>,
}

pub struct Connection {
    /// Declared first, to be freed before the state that it points to.
    ssl: Ssl,
    state: Rc<State>,
}

impl Connection {
    pub fn new(context: Rc<Context>, role: Role) -> Result<Self> {
        // SAFETY: the context is valid.
        let ssl = unsafe { ffi::SSL_new(context.as_ptr()) };
        if ssl.is_null() {
            return Err(ErrorStack::get().into());
        }
        // SAFETY: it is new, and ours.
        let mut ssl = unsafe { Ssl::from_ptr(ssl) };
        match role {
            Role::Client => ssl.set_connect_state(),
            Role::Server => ssl.set_accept_state(),
        }
        let state = Rc::new(State {
            context: context.into(),
            input: Cell::new(wire::NO_INPUT),
            output: RefCell::default(),
            events: RefCell::default(),
            interests: Cell::default(),
            in_library: Cell::new(false),
            in_handshake: Cell::new(true),
            was_established: Cell::new(false),
            saw_hello: Cell::new(false),
            protocols: RefCell::default(),
            stored_session: Cell::default(),
            status: Cell::default(),
            key_source: OnceCell::new(),
            gave_key: Cell::new(false),
            ticket_source: OnceCell::new(),
        });
        let connection = Self { ssl, state };
        wire::connect(&connection)?;
        connection.request_certificate(false, false);
        Ok(connection)
    }

    /// Takes from the front of `input` until a record's text is in `text`. It also drives the
    /// handshake, and starts a client's.
    pub fn read(&self, input: &mut &[u8], text: &mut [u8]) -> Result<Read> {
        if self.state.in_library.get() {
            return Ok(Read::Blocked);
        }
        self.state.input.set(*input);
        let room = text.len().min(MAX_RECORD) as c_int;
        // SAFETY: `text` has that much room, and `input` outlives the call.
        let outcome =
            self.enter(|ssl| unsafe { ffi::SSL_read(ssl, text.as_mut_ptr().cast(), room) });
        let left = self.state.input.replace(wire::NO_INPUT).len();
        *input = &input[input.len() - left..];
        outcome
    }

    /// Like [`read`](Self::read), but events that wait do not stop it. They keep their order.
    pub fn read_ahead(&self, input: &mut &[u8], text: &mut [u8]) -> Result<Read> {
        let mut events = self.state.events.take();
        let outcome = self.read(input, text);
        events.extend(self.state.events.take());
        self.state.events.replace(events);
        outcome
    }

    /// Whether the start of a record has been taken, and its end has not.
    pub fn has_partial_record(&self) -> bool {
        // SAFETY: the connection is valid, and the state's name is a static string.
        unsafe {
            let ssl = self.ssl.as_ptr();
            ffi::SSL_has_pending(ssl) == 1 || CStr::from_ptr(ffi::SSL_rstate_string(ssl)) == c"RB"
        }
    }

    /// Encrypts all of `text`, or nothing while a handshake is under way.
    pub fn write(&self, text: &[u8]) -> Result<bool> {
        const RECORD_OVERHEAD: usize = 96;
        if self.state.in_library.get() || self.state.in_handshake.get() {
            return Ok(false);
        }
        let overhead = text.len().div_ceil(MAX_RECORD) * RECORD_OVERHEAD;
        self.state.output.borrow_mut().reserve(text.len() + overhead);
        let mut written = 0;
        // SAFETY: `text` is valid for its length.
        let outcome = self.enter(|ssl| unsafe {
            ffi::SSL_write_ex(ssl, text.as_ptr().cast(), text.len(), &mut written)
        })?;
        Ok(matches!(outcome, Read::Text(_)))
    }

    /// Tells the peer that nothing more will be written. Reading goes on.
    pub fn close(&self) {
        if !self.state.in_library.get() {
            // SAFETY: the connection is valid. A failure leaves nothing to be done.
            let _ = self.enter(|ssl| unsafe { ffi::SSL_shutdown(ssl) }.max(1));
        }
    }

    /// Asks for a new handshake, which the next `read` starts.
    pub fn renegotiate(&self) -> Result {
        // SAFETY: the connection is valid, and this only sets flags.
        Ok(ffi::check(unsafe { ffi::SSL_renegotiate(self.ssl.as_ptr()) })?)
    }

    /// The bytes to send to the peer.
    pub fn take_output(&self) -> Vec<u8> {
        self.state.output.take()
    }

    pub fn next_event(&self) -> Option<Event> {
        let mut events = self.state.events.borrow_mut();
        let event = events.pop_front();
        if event.is_some() && events.is_empty() {
            events.shrink_to_fit();
        }
        event
    }

    pub fn has_events(&self) -> bool {
        !self.state.events.borrow().is_empty()
    }

    pub fn is_in_handshake(&self) -> bool {
        self.state.in_handshake.get()
    }

    fn enter(&self, operation: impl FnOnce(*mut ffi::SSL) -> c_int) -> Result<Read> {
        let ssl = self.ssl.as_ptr();
        // SAFETY: these touch only this thread's error queue, where another's leftovers would be
        // taken for a failure of this connection.
        unsafe {
            if ffi::ERR_peek_error() != 0 {
                ffi::ERR_clear_error();
            }
        }
        self.state.in_library.set(true);
        let status = operation(ssl);
        self.state.in_library.set(false);
        if status > 0 {
            return Ok(Read::Text(status as usize));
        }
        // SAFETY: the connection is valid.
        match unsafe { ffi::SSL_get_error(ssl, status) } {
            ffi::SSL_ERROR_WANT_READ | ffi::SSL_ERROR_WANT_CLIENT_HELLO_CB => Ok(Read::Blocked),
            ffi::SSL_ERROR_ZERO_RETURN => Ok(Read::Closed),
            _ => Err(protocol_errors().into()),
        }
    }
}

/// The error queue from its first entry about TLS. Those before it say which primitive noticed.
fn protocol_errors() -> ErrorStack {
    const ERR_LIB_SSL: c_int = 20;
    let stack = ErrorStack::get();
    let first = stack.errors().iter().position(|error| error.library_code() == ERR_LIB_SSL);
    stack.errors()[first.unwrap_or(0)..].iter().for_each(|error| error.put());
    ErrorStack::get()
}
