//! Values that Rust keeps for as long as the thread's isolate lives.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use v8::{Data, Global, Local};

use crate::Scope;

thread_local! {
    static ROOTS: RefCell<Vec<Option<Global<Data>>>> = const { RefCell::new(Vec::new()) };
}

/// Belongs in a `static`, and has a value of its own on each thread.
///
/// V8 makes no snapshot while a `Global` exists. Roots are all released before one is made, and
/// are empty in the process that starts from it.
pub struct Root<T> {
    slot: OnceLock<usize>,
    kind: PhantomData<fn() -> T>,
}

impl<T> Root<T>
where
    for<'s> Local<'s, T>: Into<Local<'s, Data>>,
{
    #[expect(clippy::new_without_default, reason = "only a static is of use")]
    pub const fn new() -> Self {
        Self { slot: OnceLock::new(), kind: PhantomData }
    }

    #[inline]
    pub fn get<'s>(&self, scope: &Scope<'s, '_>) -> Option<Local<'s, T>> {
        let slot = *self.slot.get()?;
        let value =
            ROOTS.with_borrow(|roots| Some(Local::new(scope, roots.get(slot)?.as_ref()?)))?;
        // SAFETY: only `set` fills this slot, with a `T`. A handle is one pointer, whatever its type.
        Some(unsafe { std::mem::transmute::<Local<Data>, Local<T>>(value) })
    }

    pub fn set(&self, scope: &Scope, value: Local<T>) {
        static SLOTS: AtomicUsize = AtomicUsize::new(0);
        let slot = *self.slot.get_or_init(|| SLOTS.fetch_add(1, Ordering::Relaxed));
        let value = Global::new(scope, value.into());
        ROOTS.with_borrow_mut(|roots| {
            roots.resize(roots.len().max(slot + 1), None);
            roots[slot] = Some(value);
        });
    }

    #[inline]
    pub fn get_or_make<'s>(
        &self,
        scope: &Scope<'s, '_>,
        make: impl FnOnce() -> Local<'s, T>,
    ) -> Local<'s, T> {
        self.get(scope).unwrap_or_else(|| {
            let value = make();
            self.set(scope, value);
            value
        })
    }
}

pub(crate) fn release_all() {
    ROOTS.take();
}
