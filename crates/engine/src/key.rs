//! Internalised strings that are made once an isolate.

use crate::{Root, Scope};

/// A literal as a cached, internalised `Local<String>`: `key!(scope, "code")`.
#[macro_export]
macro_rules! key {
    ($scope:expr, $text:expr) => {{
        static KEY: $crate::CachedString = $crate::CachedString::new($text);
        KEY.get($scope)
    }};
}

/// Belongs in a `static`, as [`key!`] puts it.
pub struct CachedString {
    text: &'static str,
    string: Root<v8::String>,
}

impl CachedString {
    pub const fn new(text: &'static str) -> Self {
        Self { text, string: Root::new() }
    }

    pub fn get<'s>(&self, scope: &Scope<'s, '_>) -> v8::Local<'s, v8::String> {
        self.string.get_or_make(scope, || internalize(scope, self.text))
    }
}

/// For names written in the source, which are far below V8's limit on length.
pub(crate) fn internalize<'s>(scope: &Scope<'s, '_>, name: &str) -> v8::Local<'s, v8::String> {
    v8::String::new_from_utf8(scope, name.as_bytes(), v8::NewStringType::Internalized)
        .expect("a name fits in a string")
}
