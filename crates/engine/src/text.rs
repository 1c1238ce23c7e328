//! A JavaScript string, read where V8 keeps it.

use v8::ValueViewData;

use crate::isolate::Locked;
use crate::{inline, with_scope};

/// The code units of a string. Unlike V8's own type, it is `Copy`.
#[derive(Clone, Copy)]
pub enum Units<'a> {
    OneByte(&'a [u8]),
    TwoByte(&'a [u16]),
}

/// A string that is neither copied nor converted, and that a fast call can take.
///
/// Its units move with the collector, so it borrows the scope, as [`NoGc`](crate::NoGc) does.
///
/// ```no_run
/// # use gyre_engine::{Scope, Text};
/// fn read(scope: &mut Scope, string: v8::Local<v8::String>) {
///     Text::new(scope, string).read(|_| ());
///     v8::Object::new(scope);
/// }
/// ```
///
/// ```compile_fail,E0502
/// # use gyre_engine::{Scope, Text};
/// fn read(scope: &mut Scope, string: v8::Local<v8::String>) {
///     Text::new(scope, string).read(|_| _ = v8::Object::new(scope));
/// }
/// ```
#[derive(Clone, Copy)]
pub struct Text<'a>(pub(crate) v8::Local<'a, v8::String>);

impl<'a> Text<'a> {
    #[inline]
    pub fn new(_: &'a mut v8::Isolate, string: v8::Local<'a, v8::String>) -> Self {
        Self(string)
    }

    /// Lends the Latin-1 or UTF-16 code units. It panics if `body` opens a scope or reads other text.
    #[inline]
    pub fn read<R>(self, body: impl FnOnce(Units) -> R) -> R {
        // SAFETY: `body` has no scope to allocate with, and can open none.
        match unsafe { inline::latin1(self.0) } {
            Some(units) => lend(Units::OneByte(units), body),
            None => self.flatten_and_read(body),
        }
    }

    #[inline(never)]
    fn flatten_and_read<R>(self, body: impl FnOnce(Units) -> R) -> R {
        with_scope(|scope| match v8::ValueView::new(scope, self.0).data() {
            ValueViewData::OneByte(units) => lend(Units::OneByte(units), body),
            ValueViewData::TwoByte(units) => lend(Units::TwoByte(units), body),
        })
    }
}

#[inline(always)]
fn lend<R>(units: Units, body: impl FnOnce(Units) -> R) -> R {
    let _locked = Locked::new();
    body(units)
}
