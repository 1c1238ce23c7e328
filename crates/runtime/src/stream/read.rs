//! Handing a stream's bytes to JavaScript.

use std::cell::Cell;
use std::os::fd::{IntoRawFd, OwnedFd};
use std::rc::Rc;

use engine::{FromJs, HeldBytes, NoGc, Scope, ToJs, array_buffer_from, binding, key};
use evloop::{Consumer, Errno, READ_SIZE};

use super::{find, get, status, with_descriptor};
use crate::{Callback, Key, with_scope};

/// Calls the methods of a JavaScript `StreamHandle`.
struct Reader {
    handle: Callback,
    /// The program's own buffer to read into, in place of a new one each time.
    target: Option<v8::Global<v8::Value>>,
}

thread_local! {
    /// A buffer that was made for a full read, which did not come.
    static SPARE: Cell<Option<v8::Global<v8::ArrayBuffer>>> = const { Cell::new(None) };
}

pub(crate) fn release_spare() {
    SPARE.take();
}

type Read<'a> = &'a mut dyn FnMut(&mut [u8]) -> usize;

impl Reader {
    /// `bytes` is an `ArrayBuffer`, or the number of bytes put in the target.
    fn deliver<'s>(&self, scope: &mut Scope<'s, '_>, bytes: impl ToJs<'s>) {
        match bytes.to_js(scope) {
            Ok(bytes) => _ = self.handle.call(scope, key!(scope, "onBytes"), &[bytes]),
            Err(_) => self.on_end(Errno::ENOMEM),
        }
    }

    fn read_into_target(&self, scope: &mut Scope, target: &v8::Global<v8::Value>, read: Read) {
        let target = v8::Local::new(scope, target);
        let count = read(NoGc::new(scope).elements_mut(target).unwrap_or_default());
        if count > 0 {
            self.deliver(scope, count);
        }
    }

    /// A read that fills the new buffer needs no copy.
    fn read_into_new_buffer(&self, scope: &mut Scope, read: Read) -> Option<()> {
        let buffer = match SPARE.take() {
            Some(spare) => v8::Local::new(scope, spare),
            // SAFETY: JavaScript sees the buffer only once a read has filled it.
            None => unsafe { v8::ArrayBuffer::maybe_new_uninitialized(scope, READ_SIZE) }?,
        };
        let count = read(NoGc::new(scope).elements_mut(buffer.into()).ok()?);
        if count == READ_SIZE {
            self.deliver(scope, buffer);
            return Some(());
        }
        SPARE.set(Some(v8::Global::new(scope, buffer)));
        if count > 0 {
            self.on_data(&HeldBytes::from_js(scope, buffer.into()).ok()?[..count]);
        }
        Some(())
    }
}

impl Consumer for Reader {
    fn on_data(&self, bytes: &[u8]) {
        with_scope(|scope| {
            let copy = array_buffer_from(scope, bytes);
            self.deliver(scope, copy);
        });
    }

    fn read_in_place(&self, in_bulk: bool, read: Read) -> bool {
        if let Some(target) = &self.target {
            with_scope(|scope| self.read_into_target(scope, target, read));
            return true;
        }
        in_bulk && with_scope(|scope| self.read_into_new_buffer(scope, read)).is_some()
    }

    fn on_end(&self, reason: Errno) {
        with_scope(|scope| {
            let errno = v8::Integer::new(scope, reason.code()).into();
            self.handle.call(scope, key!(scope, "onEnd"), &[errno]);
        });
    }

    fn on_descriptor(&self, descriptor: OwnedFd) {
        with_scope(|scope| {
            let fd = v8::Integer::new(scope, descriptor.into_raw_fd()).into();
            self.handle.call(scope, key!(scope, "onDescriptor"), &[fd]);
        });
    }
}

/// Makes `handle` the stream's consumer.
#[binding]
fn attach(key: Key, handle: Callback, target: Option<v8::Global<v8::Value>>) {
    if let Some(stream) = get(key) {
        stream.replace_consumer(Some(Rc::new(Reader { handle, target })));
    }
}

#[binding]
fn start_reading(key: Key) -> i32 {
    status(find(key).and_then(|stream| stream.start_reading()))
}

#[binding]
fn stop_reading(key: Key) {
    if let Some(stream) = get(key) {
        stream.stop_reading();
    }
}

#[binding]
fn has_input(key: Key) -> bool {
    get(key).is_none_or(|stream| stream.has_input())
}

#[binding]
fn receive_descriptors(key: Key) -> i32 {
    status(with_descriptor(key, |stream| {
        stream.receive_descriptors();
        Ok(())
    }))
}
