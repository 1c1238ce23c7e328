//! What every resource of a loop has in common: ref, unref and a two-phase close.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::event_loop::{EntryList, Loop};
use crate::poller::Ready;

/// A resource of a loop. Clones refer to the same resource.
///
/// A handle keeps its loop alive while it is both active and referenced. The loop owns it, with
/// its callback, until it is closed: dropping a `Handle` stops nothing. Starting a closing handle
/// has no effect.
pub struct Handle<K>(Rc<Node<K>>);

/// The behaviour of one type of handle. The loop calls these methods; its users do not.
pub trait Kind: Sized + 'static {
    /// The handle's turn has come. `ready` is empty unless it watches a descriptor.
    fn dispatch(handle: &Handle<Self>, ready: Ready);
    /// The first phase of closing: stop all activity now, and call no callback.
    fn halt(_handle: &Handle<Self>) {}
    /// The second phase: drop the callbacks, which often hold the handle.
    fn release(handle: &Handle<Self>);
}

struct Node<K> {
    event_loop: Loop,
    slot: u32,
    flags: Cell<u8>,
    kind: K,
}

const ACTIVE: u8 = 1;
const REFERENCED: u8 = 1 << 1;
/// An operation is in flight, which keeps the loop alive even for an unreferenced handle.
const BUSY: u8 = 1 << 2;
const CLOSING: u8 = 1 << 3;

fn holds_loop(flags: u8) -> bool {
    flags & CLOSING == 0 && (flags & BUSY != 0 || (flags & ACTIVE != 0 && flags & REFERENCED != 0))
}

impl<K> Clone for Handle<K> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<K: Kind> Handle<K> {
    pub fn event_loop(&self) -> &Loop {
        &self.0.event_loop
    }

    pub fn is_active(&self) -> bool {
        self.0.is_active()
    }

    /// Whether `close` has been called.
    pub fn is_closing(&self) -> bool {
        self.0.flags.get() & CLOSING != 0
    }

    pub fn has_ref(&self) -> bool {
        self.0.flags.get() & REFERENCED != 0
    }

    /// Chooses whether this handle, while active, keeps the loop alive. A new handle does.
    pub fn set_ref(&self, referenced: bool) {
        self.set_flag(REFERENCED, referenced);
    }

    pub fn unref(&self) {
        self.set_ref(false);
    }

    /// Stops the handle at once, and frees it in the close phase. It is safe to repeat.
    pub fn close(&self) {
        if self.is_closing() {
            return;
        }
        self.set_flag(CLOSING, true);
        self.event_loop().0.closing.add(self.0.clone(), || K::halt(self));
    }

    /// Closes the handle if it is open, and calls `done` in the close phase, once it is freed.
    pub fn close_then(&self, done: impl FnOnce() + 'static) {
        self.close();
        self.event_loop().defer_to_close(done);
    }

    pub(crate) fn register(event_loop: &Loop, kind: K) -> Self {
        let mut handles = event_loop.0.handles.borrow_mut();
        let node = Rc::new(Node {
            event_loop: event_loop.clone(),
            slot: handles.next_index(),
            flags: Cell::new(REFERENCED),
            kind,
        });
        handles.insert(node.clone());
        Self(node)
    }

    pub(crate) fn kind(&self) -> &K {
        &self.0.kind
    }

    pub(crate) fn slot(&self) -> u32 {
        self.0.slot
    }

    pub(crate) fn set_active(&self, active: bool) {
        self.set_flag(ACTIVE, active);
    }

    pub(crate) fn set_busy(&self, busy: bool) {
        self.set_flag(BUSY, busy);
    }

    pub(crate) fn join(&self, list: &EntryList) {
        list.borrow_mut().push(self.0.clone());
    }

    pub(crate) fn leave(&self, list: &EntryList) {
        list.borrow_mut().retain(|entry| !std::ptr::addr_eq(&**entry, &*self.0));
    }

    fn set_flag(&self, flag: u8, on: bool) {
        let old = self.0.flags.get();
        let new = if on { old | flag } else { old & !flag };
        self.0.flags.set(new);
        let holds = &self.event_loop().0.holds;
        holds.set(holds.get() + usize::from(holds_loop(new)) - usize::from(holds_loop(old)));
    }
}

/// A handle of any kind, as the loop sees it.
pub(crate) trait Entry {
    fn is_active(&self) -> bool;
    fn dispatch(self: Rc<Self>, ready: Ready);
    fn close(self: Rc<Self>);
    fn finish(self: Rc<Self>);
}

impl<K: Kind> Entry for Node<K> {
    fn is_active(&self) -> bool {
        self.flags.get() & (ACTIVE | CLOSING) == ACTIVE
    }

    fn dispatch(self: Rc<Self>, ready: Ready) {
        let handle = Handle(self);
        if !handle.is_closing() {
            K::dispatch(&handle, ready);
        }
    }

    fn close(self: Rc<Self>) {
        Handle(self).close();
    }

    fn finish(self: Rc<Self>) {
        self.event_loop.0.handles.borrow_mut().remove(self.slot);
        K::release(&Handle(self));
    }
}

/// A handle's callback. It is never called while it runs, because `run` is not re-entered.
pub(crate) struct Callback<F: ?Sized>(RefCell<Option<Box<F>>>);

impl<F: ?Sized> Callback<F> {
    pub fn new(callback: Box<F>) -> Self {
        Self(RefCell::new(Some(callback)))
    }

    pub fn with(&self, call: impl FnOnce(&mut F)) {
        if let Some(callback) = self.0.borrow_mut().as_mut() {
            call(callback);
        }
    }

    pub fn clear(&self) {
        self.0.take();
    }
}
