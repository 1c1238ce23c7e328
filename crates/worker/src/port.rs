//! The ends of channels that this thread holds, and the delivery of their messages to JavaScript.

use std::cell::RefCell;

use bindings::{Callback, Key, Table, event_loop, with_scope};
use engine::{Result, Scope, Value, binding, key};
use evloop::Waker;

use crate::channel::Endpoint;
use crate::message::{Buffers, Message, Ports};

/// A turn delivers the messages that were waiting, or this many, so that timers are not starved.
const SMALLEST_BATCH: usize = 1000;

struct Port {
    endpoint: Endpoint,
    /// Absent until JavaScript has made its object for the port.
    waker: Option<Waker>,
    is_started: bool,
}

thread_local! {
    static PORTS: RefCell<Table<Port>> = const { RefCell::new(Table::new()) };
}

fn with_port<R>(key: Key, action: impl FnOnce(&mut Port) -> R) -> Option<R> {
    PORTS.with_borrow_mut(|ports| ports.get_mut(key).map(action))
}

pub fn with_endpoint<R>(key: Key, action: impl FnOnce(&Endpoint) -> R) -> Option<R> {
    with_port(key, |port| action(&port.endpoint))
}

pub fn insert(endpoint: Endpoint) -> Key {
    PORTS.with_borrow_mut(|ports| ports.insert(Port { endpoint, waker: None, is_started: false }))
}

/// Removes a port from this thread, with its channel still open.
pub fn take(key: Key) -> Option<Endpoint> {
    let port = PORTS.with_borrow_mut(|ports| ports.remove(key))?;
    port.endpoint.notify(None);
    if let Some(waker) = port.waker {
        waker.close();
    }
    Some(port.endpoint)
}

fn deliver(key: Key, handle: &Callback) {
    let status = || with_port(key, |port| (port.endpoint.status(), port.is_started));
    let Some(((waiting, _), _)) = status() else { return };
    for _ in 0..waiting.max(SMALLEST_BATCH) {
        match status() {
            Some(((1.., _), true)) => with_scope(|scope| _ = handle.call(scope, key!(scope, "onMessage"), &[])),
            Some(((0, true), _)) => return with_scope(|scope| _ = handle.call(scope, key!(scope, "close"), &[])),
            _ => return,
        }
    }
    with_port(key, |port| port.waker.as_ref().map(|waker| waker.remote().wake()));
}

#[binding]
fn open_channel() -> (Key, Key) {
    let (first, second) = Endpoint::pair();
    (insert(first), insert(second))
}

#[binding]
fn open_broadcast(name: String) -> Key {
    insert(Endpoint::join(name))
}

/// Names the object whose `onMessage` and `close` are called. The port starts unreferenced.
#[binding]
fn attach_port(key: Key, handle: Callback) {
    with_port(key, |port| {
        let waker = Waker::new(&event_loop(), move || deliver(key, &handle));
        waker.unref();
        port.endpoint.notify(Some(waker.remote()));
        port.waker = Some(waker);
    });
}

#[binding]
fn start_port(key: Key, is_started: bool) {
    with_port(key, |port| {
        port.is_started = is_started;
        port.waker.as_ref().map(|waker| waker.remote().wake())
    });
}

#[binding]
fn ref_port(key: Key, referenced: bool) {
    with_port(key, |port| port.waker.as_ref().map(|waker| waker.set_ref(referenced)));
}

/// Closes the channel, unless the port has moved away. `onClosed` is called in the close phase.
#[binding]
fn close_port(key: Key, handle: Callback) {
    drop(take(key));
    let done = move || with_scope(|scope| _ = handle.call(scope, key!(scope, "onClosed"), &[]));
    Waker::new(&event_loop(), || {}).close_then(done);
}

/// Returns false if the channel was lost, because the message holds its own receiver.
#[binding]
fn post<'s>(scope: &mut Scope<'s, '_>, key: Key, value: Value<'s>, buffers: Buffers<'s>, ports: Ports) -> Result<bool> {
    let message = Message::of(scope, value, buffers, ports)?;
    Ok(with_endpoint(key, |endpoint| endpoint.send(message)).unwrap_or(true))
}

/// The next message's value, or `nothing`.
#[binding]
fn receive<'s>(scope: &mut Scope<'s, '_>, key: Key, nothing: Value<'s>) -> Result<Value<'s>> {
    match with_endpoint(key, Endpoint::receive).flatten() {
        Some(message) => message.into_value(scope),
        None => Ok(nothing),
    }
}
