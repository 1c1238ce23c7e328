//! Rust values that belong to the garbage collector.

use std::any::Any;
use std::ops::Deref;
use std::rc::Rc;

use v8::cppgc::{GarbageCollected, Visitor, make_garbage_collected};

use crate::{Error, ExternalSize, FromJs, Result, Root, Scope, ToJs, Value, registry, snapshot};

const TAG: u16 = 1;

static TEMPLATE: Root<v8::ObjectTemplate> = Root::new();

/// A Rust value inside an opaque JavaScript object, dropped once that object is collected.
///
/// It is shared, like an `Rc`: put what changes in a `RefCell`.
pub struct Native<T> {
    value: Rc<T>,
    size: usize,
}

impl<T> Native<T> {
    pub fn new(value: T) -> Self {
        Self::with_size(value, 0)
    }

    /// `size` is the memory that the value holds, so that the collector runs in time. If that
    /// changes, the value holds an [`ExternalSize`] instead.
    pub fn with_size(value: T, size: usize) -> Self {
        Self { value: Rc::new(value), size }
    }
}

impl<T> Clone for Native<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), size: 0 }
    }
}

impl<T> Deref for Native<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

struct Wrapped {
    value: Rc<dyn Any>,
    _size: ExternalSize,
}

// SAFETY: it holds no traced reference, so there is nothing to visit.
unsafe impl GarbageCollected for Wrapped {
    fn trace(&self, _: &mut Visitor) {}

    fn get_name(&self) -> &'static std::ffi::CStr {
        c"Native"
    }
}

impl<'s, T: 'static> ToJs<'s> for Native<T> {
    fn to_js(self, scope: &mut Scope<'s, '_>) -> Result<Value<'s>> {
        let template = TEMPLATE.get_or_make(scope, || {
            v8::FunctionTemplate::new_raw(scope, registry::do_nothing()).instance_template(scope)
        });
        let object = template.new_instance(scope).ok_or(Error::Thrown)?;
        snapshot::note_native(scope, object, std::any::type_name::<T>());
        let size = ExternalSize::default();
        size.set(self.size);
        let heap = scope.get_cpp_heap().expect("every isolate has a C++ heap");
        // SAFETY: the new pointer stays on the stack until the object holds it.
        unsafe {
            let wrapped = make_garbage_collected(heap, Wrapped { value: self.value, _size: size });
            v8::Object::wrap::<TAG, Wrapped>(scope, object, &wrapped);
        }
        Ok(object.into())
    }
}

impl<'s, T: 'static> FromJs<'s> for Native<T> {
    const MAKES_HANDLES: bool = false;

    fn from_js(scope: &mut Scope<'s, '_>, value: Value<'s>) -> Result<Self> {
        let object = value.try_cast::<v8::Object>().ok().filter(|object| object.is_api_wrapper());
        // SAFETY: only `Wrapped` is ever wrapped, and the handle keeps it alive.
        let value = object.and_then(|object| unsafe {
            Some(v8::Object::unwrap::<TAG, Wrapped>(scope, object)?.as_ref().value.clone())
        });
        let value = value.and_then(|value| value.downcast().ok());
        Ok(Self { value: value.ok_or_else(|| Error::expected("a native object"))?, size: 0 })
    }
}
