//! Work that an addon runs on the thread pool.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use evloop::{JobKind, Loop};
use runtime::event_loop;

use crate::abi::{Data, OrStatus, Out, Owned, Status, Val, ensure};
use crate::async_context::AsyncContext;
use crate::env::Env;
use crate::teardown::Unfinished;

/// A job on the pool. Whichever comes first claims it: a thread, or its cancellation.
pub struct Job(Arc<AtomicBool>);

impl Job {
    /// `done` is told whether `work` ran.
    pub fn start(
        event_loop: &Loop,
        work: impl FnOnce() + Send + 'static,
        done: impl FnOnce(bool) + 'static,
    ) -> Self {
        let claimed = Arc::new(AtomicBool::new(false));
        let job = Self(claimed.clone());
        event_loop.spawn(
            JobKind::Change,
            move || (!claimed.swap(true, Relaxed)).then(work).is_some(),
            move |has_run| done(has_run.unwrap_or(true)),
        );
        job
    }

    /// False if it is too late.
    pub fn cancel(&self) -> bool {
        !self.0.swap(true, Relaxed)
    }
}

/// It runs on another thread, where the environment is only a pointer to pass along.
type Execute = extern "C" fn(Data, Data);
type Complete = extern "C" fn(&'static Env, Status, Data);

struct Work {
    env: &'static Env,
    context: AsyncContext,
    execute: Execute,
    complete: Option<Complete>,
    data: Data,
    job: RefCell<Option<Job>>,
}

impl Work {
    fn finish(&self, has_run: bool) {
        self.job.take();
        let Some(complete) = self.complete else { return };
        let status = if has_run { Status::Ok } else { Status::Cancelled };
        self.context.run(self.env, |_| complete(self.env, status, self.data));
    }
}

/// Shared with its job, because addons delete it from within `complete`.
type WorkHandle = Owned<Rc<Work>>;

api! {
    value fn napi_create_async_work(
        env, scope, resource: Val, name: Val, execute: Option<Execute>, complete: Option<Complete>,
        data: Data, result: Out<WorkHandle>,
    ) {
        let execute = execute.required()?;
        result.check()?;
        let context = AsyncContext::new(env, scope, resource, name)?;
        let work = Work { env, context, execute, complete, data, job: RefCell::new(None) };
        result.set(Owned::new(Rc::new(work)))
    }

    basic fn napi_delete_async_work(env, _, work: WorkHandle) {
        work.take()?.context.destroy(env);
        Ok(())
    }

    basic fn napi_queue_async_work(_, _, work: WorkHandle) {
        let work = work.get()?;
        ensure(work.job.borrow().is_none(), Status::GenericFailure)?;
        let Work { execute, data, .. } = **work;
        let env = Data(std::ptr::from_ref(work.env).cast_mut().cast());
        let queued = work.clone();
        let unfinished = Unfinished::new();
        let done = move |has_run| {
            queued.finish(has_run);
            drop(unfinished);
        };
        let job = Job::start(&event_loop(), move || execute(env, data), done);
        work.job.replace(Some(job));
        Ok(())
    }

    basic fn napi_cancel_async_work(_, _, work: WorkHandle) {
        ensure(work.get()?.job.borrow().as_ref().is_some_and(Job::cancel), Status::GenericFailure)
    }
}
