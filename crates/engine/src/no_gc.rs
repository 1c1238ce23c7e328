//! Reading and writing buffers where V8 keeps them.

use std::marker::PhantomData;

use crate::isolate::Locked;
use crate::memory::{Element, Memory, elements_of};
use crate::{Result, Value};

/// Proof that nothing allocates on the JavaScript heap and no JavaScript runs, so that no buffer
/// moves or shrinks. It borrows the scope, and [`with_scope`](crate::with_scope) panics meanwhile.
///
/// ```no_run
/// # use gyre_engine::{NoGc, Result, Scope, Value};
/// fn size(scope: &mut Scope, buffer: Value) -> Result<usize> {
///     let size = NoGc::new(scope).bytes(buffer)?.len();
///     v8::Object::new(scope);
///     Ok(size)
/// }
/// ```
///
/// Nothing allocates while a slice is in use:
///
/// ```compile_fail,E0502
/// # use gyre_engine::{NoGc, Result, Scope, Value};
/// fn size(scope: &mut Scope, buffer: Value) -> Result<usize> {
///     let no_gc = NoGc::new(scope);
///     let bytes = no_gc.bytes(buffer)?;
///     v8::Object::new(scope);
///     Ok(bytes.len())
/// }
/// ```
///
/// And no slice outlives the proof:
///
/// ```compile_fail,E0716
/// # use gyre_engine::{NoGc, Result, Scope, Value};
/// fn size(scope: &mut Scope, buffer: Value) -> Result<usize> {
///     let bytes = NoGc::new(scope).bytes(buffer)?;
///     Ok(bytes.len())
/// }
/// ```
pub struct NoGc<'scope> {
    _locked: Locked,
    scope: PhantomData<&'scope mut v8::Isolate>,
}

impl<'scope> NoGc<'scope> {
    #[inline]
    pub fn new(_: &'scope mut v8::Isolate) -> Self {
        Self { _locked: Locked::new(), scope: PhantomData }
    }

    #[inline]
    pub fn bytes(&self, buffer: Value) -> Result<&[u8]> {
        // SAFETY: no memory moves or is freed while `self` is borrowed.
        Ok(unsafe { Memory::of(buffer)?.bytes.as_ref() })
    }

    #[inline]
    pub fn elements_mut<T: Element>(&mut self, buffer: Value) -> Result<&mut [T]> {
        // SAFETY: as for `bytes`, and `self` lends no other slice meanwhile.
        Ok(unsafe { elements_of(Memory::of(buffer)?.bytes)?.as_mut() })
    }
}
