//! Handing a stream's bytes to JavaScript.

use std::os::fd::{IntoRawFd, OwnedFd};
use std::rc::Rc;

use engine::{FromJs, Result, Scope, ToJs, Value, array_buffer_from, binding, key};
use evloop::{Consumer, Errno};

use super::{find, get, status, with_descriptor};
use crate::{Callback, Key, with_scope};

/// Calls the methods of a JavaScript `StreamHandle`.
struct Reader {
    handle: Callback,
    /// The program's own buffer to read into, in place of a new one each time.
    target: Option<v8::Global<v8::Value>>,
}

impl Reader {
    /// A new `ArrayBuffer`, or the number of bytes put in the target.
    fn chunk<'s>(&self, scope: &mut Scope<'s, '_>, bytes: &[u8]) -> Result<Value<'s>> {
        let Some(target) = self.target(scope) else {
            return array_buffer_from(scope, bytes).map(Into::into);
        };
        let count = bytes.len().min(target.len());
        target[..count].copy_from_slice(&bytes[..count]);
        count.to_js(scope)
    }

    fn target<'s>(&self, scope: &mut Scope<'s, '_>) -> Option<&'s mut [u8]> {
        let target = v8::Local::new(scope, self.target.as_ref()?);
        FromJs::from_js(scope, target).ok()
    }
}

impl Consumer for Reader {
    fn on_data(&self, bytes: &[u8]) {
        with_scope(|scope| match self.chunk(scope, bytes) {
            Ok(chunk) => _ = self.handle.call(scope, key!(scope, "onBytes"), &[chunk]),
            Err(_) => self.on_end(Errno::ENOMEM),
        });
    }

    fn on_large_data(&self, buffer: &mut Vec<u8>) {
        if self.target.is_some() {
            return self.on_data(buffer);
        }
        let bytes = std::mem::take(buffer).into_boxed_slice();
        let store = v8::ArrayBuffer::new_backing_store_from_boxed_slice(bytes).make_shared();
        with_scope(|scope| {
            let chunk = v8::ArrayBuffer::with_backing_store(scope, &store).into();
            self.handle.call(scope, key!(scope, "onBytes"), &[chunk]);
        });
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

    fn capacity(&self) -> usize {
        if self.target.is_none() {
            return usize::MAX;
        }
        with_scope(|scope| self.target(scope).map_or(0, |target| target.len()))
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
fn receive_descriptors(key: Key) -> i32 {
    status(with_descriptor(key, |stream| {
        stream.receive_descriptors();
        Ok(())
    }))
}
