//! Waking a loop from another thread.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;

use crate::event_loop::Loop;
use crate::handle::{Callback, Handle, Kind};
use crate::poller::{Doorbell, Ready};

/// Calls back in the poll phase after its [`RemoteWaker`] was woken. Wake-ups that arrive before
/// the callback starts are merged into one call. It is active until closed.
pub type Waker = Handle<WakerKind>;

pub struct WakerKind {
    remote: RemoteWaker,
    callback: Callback<dyn FnMut()>,
}

/// The side of a [`Waker`] that other threads hold. It may outlive the waker and the loop.
#[derive(Clone)]
pub struct RemoteWaker(Arc<Wakeups>);

struct Wakeups {
    count: AtomicU32,
    doorbell: Arc<Doorbell>,
}

impl RemoteWaker {
    /// Safe in a signal handler.
    pub fn wake(&self) {
        if self.0.count.fetch_add(1, SeqCst) == 0 {
            self.0.doorbell.ring();
        }
    }

    pub(crate) fn new(event_loop: &Loop) -> Self {
        let doorbell = event_loop.0.poller.doorbell().clone();
        Self(Arc::new(Wakeups { count: AtomicU32::new(0), doorbell }))
    }

    /// The number of wake-ups since the last call.
    pub(crate) fn take_count(&self) -> u32 {
        self.0.count.swap(0, SeqCst)
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Waker {
    pub fn new(event_loop: &Loop, callback: impl FnMut() + 'static) -> Self {
        let callback = Callback::<dyn FnMut()>::new(Box::new(callback));
        let remote = RemoteWaker::new(event_loop);
        let waker = Self::register(event_loop, WakerKind { remote, callback });
        waker.join(&event_loop.0.remotes);
        waker.set_active(true);
        waker
    }

    pub fn remote(&self) -> RemoteWaker {
        self.kind().remote.clone()
    }
}

impl Kind for WakerKind {
    fn dispatch(waker: &Waker, _: Ready) {
        if waker.kind().remote.take_count() > 0 {
            waker.kind().callback.with(|callback| callback());
        }
    }

    fn release(waker: &Waker) {
        waker.leave(&waker.event_loop().0.remotes);
        waker.kind().callback.clear();
    }
}
