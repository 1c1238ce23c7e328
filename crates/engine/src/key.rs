//! Internalised strings that are made once an isolate.

use std::cell::RefCell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::Scope;

/// A literal as a cached, internalised `Local<String>`: `key!(scope, "code")`.
#[macro_export]
macro_rules! key {
    ($scope:expr, $text:expr) => {{
        static KEY: $crate::CachedString = $crate::CachedString::new($text);
        KEY.get($scope)
    }};
}

thread_local! {
    static STRINGS: RefCell<Vec<Option<v8::Global<v8::String>>>> = const { RefCell::new(Vec::new()) };
}

/// Belongs in a `static`, as [`key!`] puts it.
pub struct CachedString {
    text: &'static str,
    slot: OnceLock<usize>,
}

impl CachedString {
    pub const fn new(text: &'static str) -> Self {
        Self { text, slot: OnceLock::new() }
    }

    pub fn get<'s>(&self, scope: &Scope<'s, '_>) -> v8::Local<'s, v8::String> {
        static SLOTS: AtomicUsize = AtomicUsize::new(0);
        let slot = *self.slot.get_or_init(|| SLOTS.fetch_add(1, Ordering::Relaxed));
        STRINGS.with_borrow_mut(|strings| {
            if strings.len() <= slot {
                strings.resize(slot + 1, None);
            }
            let string = strings[slot]
                .get_or_insert_with(|| v8::Global::new(scope, internalize(scope, self.text)));
            v8::Local::new(scope, &*string)
        })
    }
}

/// For names written in the source, which are far below V8's limit on length.
pub(crate) fn internalize<'s>(scope: &Scope<'s, '_>, name: &str) -> v8::Local<'s, v8::String> {
    v8::String::new_from_utf8(scope, name.as_bytes(), v8::NewStringType::Internalized)
        .expect("a name fits in a string")
}

pub(crate) fn forget_all() {
    STRINGS.take();
}
