//! Making a TLS stream, setting it up, and telling its JavaScript `TlsHandle` what happens.

use std::rc::{Rc, Weak};

use engine::{Bytes, Error, FromJs, Native, Result, Scope, ToJs, Value, binding, key};
use runtime::{Callback, Key, with_scope};
use tls::{Connection, Event, Hello, Interests, PreSharedKey, Role, TicketAnswer, TicketLabel};

use crate::context::Shared;
use crate::failure;
use crate::stream::{Observer, TlsStream};

/// The table of streams owns the stream, so closing it frees it at once.
pub type Link = Native<Weak<TlsStream>>;

/// Runs `body` unless the stream has been closed.
pub fn with<T: Default>(link: &Link, body: impl FnOnce(&Connection) -> T) -> T {
    link.upgrade().map(|stream| body(stream.connection())).unwrap_or_default()
}

fn change(link: &Link, body: impl FnOnce(&Connection) -> tls::Result) -> Result {
    with(link, |connection| body(connection).err()).map(failure).map_or(Ok(()), Err)
}

struct Handle(Callback);

impl Handle {
    fn announce(&self, scope: &mut Scope, event: Event) -> Result {
        let (method, arguments) = match event {
            Event::Established => (key!(scope, "onEstablished"), Vec::new()),
            Event::Renegotiating => (key!(scope, "onRenegotiating"), Vec::new()),
            Event::Hello(hello) => (key!(scope, "onHello"), vec![describe(scope, hello)?]),
            Event::KeyLog(line) => (key!(scope, "onKeyLog"), vec![Bytes(line).to_js(scope)?]),
            Event::Status(it) => (key!(scope, "onStatus"), vec![it.map(Bytes).to_js(scope)?]),
            Event::Session { id, state } => (
                key!(scope, "onSession"),
                vec![Bytes(id).to_js(scope)?, Bytes(state).to_js(scope)?],
            ),
        };
        self.0.call(scope, method, &arguments);
        Ok(())
    }
}

fn describe<'s>(scope: &mut Scope<'s, '_>, hello: Hello) -> Result<Value<'s>> {
    engine::object!(scope, {
        "servername": hello.server_name,
        "protocols": hello.protocols,
        "sessionId": hello.session_id.map(Bytes),
        "wantsStatus": hello.wants_status,
    })
    .to_js(scope)
}

impl Observer for Handle {
    fn on_event(&self, event: Event) {
        with_scope(|scope| _ = self.announce(scope, event));
    }

    fn on_failure(&self, error: tls::Error) {
        with_scope(|scope| {
            if let Some(error) = failure(error).to_value(scope) {
                self.0.call(scope, key!(scope, "onFailure"), &[error]);
            }
        });
    }
}

/// Returns the key of the stream of plain text, and the link that the other functions take.
#[binding]
fn create_stream(context: Shared, is_server: bool, handle: Callback) -> Result<(Key, Link)> {
    let role = if is_server { Role::Server } else { Role::Client };
    let connection = Connection::new(Rc::clone(&context), role).map_err(failure)?;
    let stream = TlsStream::new(connection, Rc::new(Handle(handle)));
    let link = Native::new(Rc::downgrade(&stream));
    Ok((runtime::stream::insert(stream), link))
}

/// Takes over the reading of `transport`. `head` has been read from it already.
#[binding]
fn attach_transport(link: Link, transport: Key, head: Option<&[u8]>) {
    if let Some((stream, transport)) = link.upgrade().zip(runtime::stream::get(transport)) {
        stream.attach(transport, head.unwrap_or_default());
    }
}

/// Starts a client's handshake, or goes on with one that waits for `onHello` or `onSession`.
#[binding]
fn proceed(link: Link) {
    if let Some(stream) = link.upgrade() {
        stream.proceed();
    }
}

/// Stops the handshake, and all output, until `proceed`.
#[binding]
fn hold(link: Link) {
    if let Some(stream) = link.upgrade() {
        stream.hold();
    }
}

#[binding]
fn renegotiate(link: Link) -> Result {
    change(&link, Connection::renegotiate)
}

#[binding]
fn set_interests(link: Link, hello: bool, sessions: bool, key_log: bool) {
    with(&link, |connection| connection.set_interests(Interests { hello, sessions, key_log }));
}

#[binding]
fn request_certificate(link: Link, ask: bool, insist: bool) {
    with(&link, |connection| connection.request_certificate(ask, insist));
}

#[binding]
fn set_server_name(link: Link, name: &str) -> Result {
    change(&link, |connection| connection.set_server_name(name))
}

#[binding]
fn set_protocols(link: Link, list: &[u8]) -> Result {
    change(&link, |connection| connection.set_protocols(list))
}

#[binding]
fn set_session(link: Link, der: &[u8]) -> Result {
    change(&link, |connection| connection.set_session(der))
}

#[binding]
fn request_status(link: Link) -> Result {
    change(&link, Connection::request_status)
}

#[binding]
fn set_status(link: Link, response: &[u8]) {
    with(&link, |connection| connection.set_status(response));
}

#[binding]
fn set_max_record(link: Link, length: i32) -> bool {
    with(&link, |connection| connection.set_max_record(length))
}

#[binding]
fn adopt_context(link: Link, context: Shared) -> Result {
    change(&link, |connection| connection.adopt(Rc::clone(&context)))
}

#[binding]
fn adopt_identities(link: Link, context: Shared) -> Result {
    change(&link, |connection| connection.adopt_identities(&context))
}

#[binding]
fn confine_sessions_to(link: Link, name: &str) -> Result {
    change(&link, |connection| connection.confine_sessions_to(name))
}

#[binding]
fn set_identity_hint(link: Link, hint: &str) -> bool {
    with(&link, |connection| connection.set_identity_hint(hint))
}

/// Has `handle.onKeyWanted(clue, maxKey, maxIdentity)` asked, which returns `[key, identity]`.
#[binding]
fn use_pre_shared_keys(link: Link, handle: Callback) {
    with(&link, |connection| {
        connection.use_pre_shared_keys(move |clue, max_key, max_identity| {
            with_scope(|scope| ask_for_key(scope, &handle, clue, [max_key, max_identity]).ok())
        });
    });
}

fn ask_for_key(
    scope: &mut Scope,
    handle: &Callback,
    clue: Option<&str>,
    [max_key, max_identity]: [u32; 2],
) -> Result<PreSharedKey> {
    let arguments = [clue.to_js(scope)?, max_key.to_js(scope)?, max_identity.to_js(scope)?];
    let answer = handle.call(scope, key!(scope, "onKeyWanted"), &arguments).ok_or(Error::Thrown)?;
    let [key, identity] = Vec::<Value>::from_js(scope, answer)?[..] else {
        return Err(Error::expected("a key and an identity"));
    };
    let identity = String::from_js(scope, identity)?;
    Ok(PreSharedKey { key: Bytes::from_js(scope, key)?.0, identity })
}

/// Has `handle.onTicketKeysWanted(keyName, iv)` asked. It returns `[status, macKey, cipherKey]`, and
/// for a new ticket also its key name and IV. The status is OpenSSL's.
#[binding]
fn use_ticket_keys(link: Link, handle: Callback) {
    with(&link, |connection| {
        connection.use_ticket_keys(move |shown| {
            with_scope(|scope| ask_for_ticket_keys(scope, &handle, shown))
                .unwrap_or(TicketAnswer::Failure)
        });
    });
}

fn ask_for_ticket_keys(
    scope: &mut Scope,
    handle: &Callback,
    shown: Option<TicketLabel>,
) -> Option<TicketAnswer> {
    let blocks = shown.iter().flat_map(|label| [label.key_name, label.iv]);
    let arguments: Option<Vec<_>> = blocks.map(|it| Bytes(it.into()).to_js(scope).ok()).collect();
    let answer = handle.call(scope, key!(scope, "onTicketKeysWanted"), &arguments?)?;
    let answer = Vec::<Value>::from_js(scope, answer).ok()?;
    let renews = match i32::from_js(scope, *answer.first()?).ok()? {
        ..0 => return None,
        0 => return Some(TicketAnswer::NoKeys),
        status => status == 2,
    };
    let mac_key = Bytes::from_js(scope, *answer.get(1)?).ok()?.0;
    let mut block = |at: usize| Bytes::from_js(scope, *answer.get(at)?).ok()?.0.try_into().ok();
    let label = block(3).zip(block(4)).map(|(key_name, iv)| TicketLabel { key_name, iv });
    Some(TicketAnswer::Keys { mac_key, cipher_key: block(2)?, label, renews })
}
