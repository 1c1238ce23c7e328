//! The functions of `lib/startup/start.js` that the runtime calls.

use engine::{FromJs, Root, Scope, Value};

/// `connect` returns each function at its hook's number.
#[derive(Clone, Copy)]
pub enum Hook {
    Start,
    Dispatch,
    DispatchNested,
    Drain,
    Uncaught,
    FormatStack,
    FileError,
    BeforeExit,
    Exit,
    Save,
    StreamWasm,
}

engine::constants!(Hook {
    START = Hook::Start,
    DISPATCH = Hook::Dispatch,
    DISPATCH_NESTED = Hook::DispatchNested,
    DRAIN = Hook::Drain,
    UNCAUGHT = Hook::Uncaught,
    FORMAT_STACK = Hook::FormatStack,
    FILE_ERROR = Hook::FileError,
    BEFORE_EXIT = Hook::BeforeExit,
    EXIT = Hook::Exit,
    SAVE = Hook::Save,
    STREAM_WASM = Hook::StreamWasm,
});

static HOOKS: [Root<v8::Function>; Hook::StreamWasm as usize + 1] = [const { Root::new() }; _];

pub(super) fn connect<'s>(scope: &mut Scope<'s, '_>, list: Value<'s>) -> Option<()> {
    let functions = Vec::from_js(scope, list).ok()?;
    HOOKS.iter().zip(functions).for_each(|(hook, function)| hook.set(scope, function));
    Some(())
}

impl Hook {
    /// `None` until the library has loaded.
    #[inline]
    pub(super) fn get<'s>(self, scope: &Scope<'s, '_>) -> Option<v8::Local<'s, v8::Function>> {
        HOOKS[self as usize].get(scope)
    }

    /// A plain call, which leaves an exception to the caller.
    #[inline]
    pub fn call<'s>(self, scope: &Scope<'s, '_>, arguments: &[Value]) -> Option<Value<'s>> {
        self.get(scope)?.call(scope, v8::undefined(scope).into(), arguments)
    }

    /// A call from the loop. See [`super::enter`].
    #[inline]
    pub fn enter<'s>(self, scope: &Scope<'s, '_>, arguments: &[Value]) -> Option<Value<'s>> {
        super::enter(scope, self.get(scope)?, arguments)
    }
}
