//! `native:stream`: byte streams, by key.
//!
//! A call that can fail returns a negative errno. The key of a closed stream gives `EBADF`.

mod gather;
pub(crate) mod read;
mod unclaimed;
mod write;

use std::cell::RefCell;
use std::os::fd::RawFd;
use std::rc::Rc;
pub use unclaimed::offer;

use engine::{Result, Scope, ToJs, Value, binding, key};
use evloop::sys::descriptor::{self, Class};
use evloop::sys::stream::Channel;
use evloop::{ByteStream, Errno, Stream};

use crate::{Callback, Key, Table, event_loop, with_scope};

thread_local! {
    static STREAMS: RefCell<Table<Rc<dyn ByteStream>>> = const { RefCell::new(Table::new()) };
}

/// The stream behind a JavaScript handle's `key`, until the handle is closed.
#[inline]
pub fn get(key: Key) -> Option<Rc<dyn ByteStream>> {
    STREAMS.with_borrow(|streams| streams.get(key).cloned())
}

/// Gives JavaScript a stream, to attach a handle to.
pub fn insert(stream: Rc<dyn ByteStream>) -> Key {
    STREAMS.with_borrow_mut(|streams| streams.insert(stream))
}

/// Ends a worker's streams. One that wraps another is no handle of the loop's, and holds its
/// consumer, which may hold it in turn.
pub(crate) fn close_all() {
    STREAMS.take().values().for_each(|stream| stream.close());
}

/// Like [`insert`], for a descriptor.
pub fn insert_channel(channel: Channel) -> Key {
    insert(Rc::new(Stream::new(&event_loop(), channel)))
}

/// Runs `body` on a stream that has a descriptor of its own.
pub fn with_descriptor<T>(
    key: Key,
    body: impl FnOnce(&Stream) -> evloop::Result<T>,
) -> evloop::Result<T> {
    body(find(key)?.as_stream().ok_or(Errno::ENOTSUP)?)
}

#[inline]
fn find(key: Key) -> evloop::Result<Rc<dyn ByteStream>> {
    get(key).ok_or(Errno::EBADF)
}

/// Zero, or the negative errno.
pub fn status(result: evloop::Result<()>) -> i32 {
    result.map_or_else(Errno::code, |()| 0)
}

/// Becomes its value, or the negative errno.
pub struct OrErrno<T>(pub evloop::Result<T>);

impl<'s, T: ToJs<'s>> ToJs<'s> for OrErrno<T> {
    fn to_js(self, scope: &mut Scope<'s, '_>) -> Result<Value<'s>> {
        match self.0 {
            Ok(value) => value.to_js(scope),
            Err(errno) => errno.code().to_js(scope),
        }
    }
}

/// Settles a `Request` with the [`status`] of `result`.
pub fn report(request: Callback, result: evloop::Result<()>) {
    request.complete_with(|scope| status(result).to_js(scope));
}

/// Calls a handle's `onClose` in the close phase.
pub fn report_closed(handle: Callback) {
    event_loop().defer_to_close(move || {
        with_scope(|scope| _ = handle.call(scope, key!(scope, "onClose"), &[]));
    });
}

/// What a descriptor is, by Node's names.
#[binding]
fn classify(fd: i32) -> &'static str {
    match descriptor::classify(fd) {
        Ok(Class::File) => "FILE",
        Ok(Class::Terminal) => "TTY",
        Ok(Class::Pipe | Class::UnixStream) => "PIPE",
        Ok(Class::Tcp) => "TCP",
        Ok(Class::Udp) => "UDP",
        Ok(Class::Unknown) | Err(_) => "UNKNOWN",
    }
}

#[binding]
fn open(fd: i32) -> OrErrno<Key> {
    unclaimed::claim(fd);
    OrErrno(descriptor::classify(fd).map(|class| insert_channel(Channel::adopt(fd, class))))
}

#[binding]
fn close(key: Key, handle: Option<Callback>) {
    if let Some(stream) = STREAMS.with_borrow_mut(|streams| streams.remove(key)) {
        stream.close();
    }
    handle.into_iter().for_each(report_closed);
}

#[binding]
fn set_ref(key: Key, referenced: bool) {
    if let Some(stream) = get(key) {
        stream.set_ref(referenced);
    }
}

#[binding]
fn descriptor(key: Key) -> i32 {
    with_descriptor::<RawFd>(key, Stream::fd).unwrap_or_else(Errno::code)
}

#[binding]
fn bytes_read(key: Key) -> u64 {
    get(key).map_or(0, |stream| stream.bytes_read())
}

#[binding]
fn bytes_written(key: Key) -> u64 {
    get(key).map_or(0, |stream| stream.bytes_written())
}

#[binding]
fn queued_bytes(key: Key) -> usize {
    get(key).map_or(0, |stream| stream.queued_bytes())
}

/// Milliseconds since bytes last moved.
#[binding]
fn idle_time(key: Key) -> f64 {
    get(key).map_or(f64::INFINITY, |stream| (event_loop().now() - stream.last_activity()) as f64)
}
