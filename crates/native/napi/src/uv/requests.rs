//! `uv_req_t`: work on the pool.

use std::cell::Cell;
use std::ptr;

use super::loops::Owner;
use crate::abi::Data;
use crate::teardown::Unfinished;
use crate::work::Job;

/// The addon keeps it in place until its callback.
#[repr(C)]
pub struct Request {
    data: Cell<Data>,
    kind: Cell<u32>,
    /// Null unless it is on the pool.
    job: Cell<*mut Job>,
    unused: [Cell<Data>; 5],
}

impl Request {
    /// `kind` is the `uv_req_type`.
    pub fn init(&self, kind: u32) {
        self.kind.set(kind);
        self.job.set(ptr::null_mut());
    }

    /// `done` is told whether `work` ran.
    pub fn queue(
        &'static self,
        owner: Owner,
        work: impl FnOnce() + Send + 'static,
        done: impl FnOnce(bool) + 'static,
    ) {
        let unfinished = (!owner.is_private()).then(Unfinished::new);
        let job = Job::start(&owner.event_loop(), work, move |has_run| {
            // SAFETY: it was boxed below, and a job ends once.
            drop(unsafe { Box::from_raw(self.job.replace(ptr::null_mut())) });
            owner.call_back(|| done(has_run));
            drop(unfinished);
        });
        self.job.set(Box::into_raw(Box::new(job)));
    }
}

/// The start of `uv_work_t`.
#[repr(C)]
struct Work {
    request: Request,
    owner: Cell<Owner>,
}

#[unsafe(no_mangle)]
extern "C" fn uv_queue_work(
    owner: Owner,
    it: &'static Work,
    work: Option<extern "C" fn(Data)>,
    done: Option<extern "C" fn(Data, i32)>,
) -> i32 {
    const UV_WORK: u32 = 7;
    let Some(work) = work else { return -libc::EINVAL };
    it.request.init(UV_WORK);
    it.owner.set(owner);
    let address = Data(ptr::from_ref(it).cast_mut().cast());
    let finish = move |has_run| {
        if let Some(done) = done {
            done(address, if has_run { 0 } else { -libc::ECANCELED });
        }
    };
    it.request.queue(owner, move || work(address), finish);
    0
}

#[unsafe(no_mangle)]
extern "C" fn uv_cancel(request: &Request) -> i32 {
    // SAFETY: `queue` boxed it, and it is null once freed.
    let job = unsafe { request.job.get().as_ref() };
    if job.is_some_and(Job::cancel) { 0 } else { -libc::EBUSY }
}

#[unsafe(no_mangle)]
extern "C" fn uv_req_get_data(request: &Request) -> Data {
    request.data.get()
}

#[unsafe(no_mangle)]
extern "C" fn uv_req_set_data(request: &Request, data: Data) {
    request.data.set(data);
}
