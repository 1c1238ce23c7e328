//! The ends of channels that this thread holds, and the delivery of their messages to JavaScript.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use engine::modules::context::Context;
use engine::{Result, Scope, Value, binding, key};
use evloop::Waker;
use runtime::{Callback, Key, Table, event_loop, with_scope};

use crate::channel::{Endpoint, Switchboard};
use crate::message::{Buffers, Files, Message, Ports};

/// A turn delivers the messages that were waiting, or this many, so that timers are not starved.
const SMALLEST_BATCH: usize = 1000;

struct Port {
    endpoint: Endpoint,
    serial: u64,
    /// Absent until JavaScript has made its object for the port.
    handle: Option<Rc<Callback>>,
    is_started: bool,
    is_referenced: bool,
    /// It sends no more, and gets no other turn. Its peer hears of that in the close phase.
    is_closing: bool,
}

/// What the ports of a thread share.
struct Exchange {
    waker: Waker,
    switchboard: Arc<Switchboard>,
    referenced_ports: Cell<usize>,
}

thread_local! {
    static PORTS: RefCell<Table<Port>> = const { RefCell::new(Table::new()) };
    static EXCHANGE: Exchange = {
        let waker = Waker::new(&event_loop(), deliver_all);
        waker.unref();
        let switchboard = Arc::new(Switchboard::new(waker.remote()));
        Exchange { waker, switchboard, referenced_ports: Cell::new(0) }
    };
}

fn switchboard() -> Arc<Switchboard> {
    EXCHANGE.with(|exchange| exchange.switchboard.clone())
}

fn with_port<R>(key: Key, action: impl FnOnce(&mut Port) -> R) -> Option<R> {
    PORTS.with_borrow_mut(|ports| ports.get_mut(key).map(action))
}

pub fn with_endpoint<R>(key: Key, action: impl FnOnce(&Endpoint) -> R) -> Option<R> {
    with_port(key, |port| action(&port.endpoint))
}

pub fn insert(endpoint: Endpoint) -> Key {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let serial = COUNT.fetch_add(1, Relaxed);
    let port = Port {
        endpoint,
        serial,
        handle: None,
        is_started: false,
        is_referenced: false,
        is_closing: false,
    };
    PORTS.with_borrow_mut(|ports| ports.insert(port))
}

/// Removes a port from this thread, with its channel still open. One that is closing is dropped.
pub fn take(key: Key) -> Option<Endpoint> {
    ref_port(key, false);
    PORTS
        .with_borrow_mut(|ports| ports.remove(key))
        .filter(|port| !port.is_closing)
        .map(|port| port.endpoint)
}

/// Older ports go first.
fn deliver_all() {
    let mut ready = switchboard().take_ready();
    ready.sort_by_key(|key| with_port(*key, |port| port.serial));
    ready.into_iter().for_each(deliver);
}

/// A listener that closes the port does not end the turn.
fn deliver(key: Key) {
    let handle = with_port(key, |port| port.handle.clone().filter(|_| !port.is_closing));
    let Some(handle) = handle.flatten() else { return };
    let status =
        || with_port(key, |port| (port.endpoint.status(|| (switchboard(), key)), port.is_started));
    for _ in 0..unread_count(key).max(SMALLEST_BATCH) {
        match status() {
            Some(((1.., _), true)) => {
                with_scope(|scope| _ = handle.call(scope, key!(scope, "onMessage"), &[]))
            }
            Some(((0, true), _)) => {
                return with_scope(|scope| _ = handle.call(scope, key!(scope, "close"), &[]));
            }
            _ => return,
        }
    }
    switchboard().ring(key);
}

fn unread_count(key: Key) -> usize {
    with_endpoint(key, Endpoint::unread_count).unwrap_or(0)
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

/// Names the object whose `onMessage` and `close` are called.
#[binding]
fn attach_port(key: Key, handle: Callback) {
    with_port(key, |port| port.handle = Some(Rc::new(handle)));
    watch_port(key);
}

/// Has the port's news delivered in a later turn: what is there now, or else the next.
#[binding]
fn watch_port(key: Key) {
    let status = with_endpoint(key, |endpoint| endpoint.status(|| (switchboard(), key)));
    if status.is_some_and(|status| status != (0, false)) {
        switchboard().ring(key);
    }
}

#[binding]
fn start_port(key: Key, is_started: bool) {
    with_port(key, |port| port.is_started = is_started);
    watch_port(key);
}

#[binding]
fn ref_port(key: Key, referenced: bool) {
    if with_port(key, |port| std::mem::replace(&mut port.is_referenced, referenced))
        == Some(!referenced)
    {
        EXCHANGE.with(|Exchange { waker, referenced_ports, .. }| {
            referenced_ports.update(|count| if referenced { count + 1 } else { count - 1 });
            waker.set_ref(referenced_ports.get() > 0);
        });
    }
}

/// Closes the channel, unless the port has moved away. `onClosed` is called in the close phase.
#[binding]
fn close_port(key: Key, handle: Callback) {
    with_port(key, |port| port.is_closing = true);
    ref_port(key, false);
    event_loop().defer_to_close(move || {
        drop(take(key));
        with_scope(|scope| _ = handle.call(scope, key!(scope, "onClosed"), &[]));
    });
}

/// Returns false if the channel was lost, because the message holds its own receiver.
#[binding]
fn post<'s>(
    scope: &mut Scope<'s, '_>,
    key: Key,
    value: Value<'s>,
    buffers: Buffers<'s>,
    ports: Ports,
    files: Files,
) -> Result<bool> {
    let message = Message::of(scope, value, buffers, ports, files)?;
    event_loop().expect_reply();
    let send = |port: &mut Port| port.is_closing || port.endpoint.send(message);
    Ok(with_port(key, send).unwrap_or(true))
}

#[binding]
fn count_waiting(key: Key) -> usize {
    unread_count(key)
}

/// The next message's value, or `nothing`.
#[binding]
fn receive<'s>(scope: &mut Scope<'s, '_>, key: Key, nothing: Value<'s>) -> Result<Value<'s>> {
    match with_endpoint(key, Endpoint::receive).flatten() {
        Some(message) => message.into_value(scope),
        None => Ok(nothing),
    }
}

/// Like `receive`, with the value's objects made in `context`.
#[binding]
fn receive_in<'s>(
    scope: &mut Scope<'s, '_>,
    context: Context<'s>,
    key: Key,
    nothing: Value<'s>,
) -> Result<Value<'s>> {
    context.enter(scope, |scope| receive(scope, key, nothing))
}
