//! The close phase: handles are freed, and then those who wait hear of it, the last first.

use std::cell::Cell;
use std::rc::Rc;

use crate::event_loop::{EntryList, Loop, TaskQueue};
use crate::handle::Entry;

#[derive(Default)]
pub(crate) struct Closing {
    handles: EntryList,
    /// In the order in which they will run.
    callbacks: TaskQueue,
    /// How many at the front of `callbacks` tell of the cancelled operations of handles whose own
    /// callback has yet to be added.
    cancellations: Cell<usize>,
    /// Those of the phase that is under way, or that a stop cut short.
    due: TaskQueue,
}

impl Closing {
    pub fn is_empty(&self) -> bool {
        self.handles.borrow().is_empty()
            && self.callbacks.borrow().is_empty()
            && self.due.borrow().is_empty()
    }

    pub fn clear(&self) {
        self.cancellations.take();
        drop((self.handles.take(), self.callbacks.take(), self.due.take()));
    }

    /// What `halt` defers runs just before the callback that is deferred next, the handle's own.
    pub fn add(&self, handle: Rc<dyn Entry>, halt: impl FnOnce()) {
        let (before, earlier) = (self.callbacks.borrow().len(), self.cancellations.take());
        halt();
        self.cancellations.set(earlier + self.callbacks.borrow().len() - before);
        self.handles.borrow_mut().push(handle);
    }
}

impl Loop {
    /// Runs `task` in the close phase, after the handles closed so far are freed. The tasks of one
    /// turn run in reverse order, as Node's close callbacks do.
    pub fn defer_to_close(&self, task: impl FnOnce() + 'static) {
        let Closing { callbacks, cancellations, .. } = &self.0.closing;
        callbacks.borrow_mut().insert(cancellations.take(), Box::new(task));
    }

    pub(crate) fn run_closing(&self) {
        let Closing { handles, callbacks, cancellations, due } = &self.0.closing;
        if self.is_stopping() {
            return;
        }
        cancellations.take();
        due.borrow_mut().append(&mut callbacks.borrow_mut());
        handles.take().into_iter().for_each(|handle| handle.finish());
        self.run_tasks(due);
    }
}
