//! Handles that run once in every turn.

use crate::event_loop::Loop;
use crate::handle::{Callback, Handle, Kind};
use crate::poller::Ready;

pub(crate) const IDLE: usize = 0;
pub(crate) const PREPARE: usize = 1;
pub(crate) const CHECK: usize = 2;

/// Runs in the idle phase. While one is started, even unreferenced, the poll does not sleep.
pub type Idle = Handle<Hook<IDLE>>;
/// Runs just before the poll.
pub type Prepare = Handle<Hook<PREPARE>>;
/// Runs just after the poll.
pub type Check = Handle<Hook<CHECK>>;

pub struct Hook<const PHASE: usize>(Callback<dyn FnMut()>);

impl<const PHASE: usize> Handle<Hook<PHASE>> {
    /// Makes a stopped hook. Those of one phase run in the order they were made.
    pub fn new(event_loop: &Loop, callback: impl FnMut() + 'static) -> Self {
        let hook = Self::register(event_loop, Hook(Callback::new(Box::new(callback))));
        hook.join(&event_loop.0.hooks[PHASE]);
        hook
    }

    pub fn start(&self) {
        self.set_active(true);
    }

    pub fn stop(&self) {
        self.set_active(false);
    }
}

impl<const PHASE: usize> Kind for Hook<PHASE> {
    fn dispatch(hook: &Handle<Self>, _: Ready) {
        if hook.is_active() {
            hook.kind().0.with(|callback| callback());
        }
    }

    fn release(hook: &Handle<Self>) {
        hook.leave(&hook.event_loop().0.hooks[PHASE]);
        hook.kind().0.clear();
    }
}
