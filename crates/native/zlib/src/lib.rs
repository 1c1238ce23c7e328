//! `native:zlib`: compressors and decompressors as handles, and checksums.
//!
//! One `Codec` trait covers zlib-rs, brotli and zstd. One-shot calls use no stream, and go to
//! libdeflate when their settings are the defaults and there is at most 1 MB to compress; zlib-rs
//! words every error. A stream of up to 64 KB goes there too, if nothing flushes it. One small job
//! at a time, or a few tiny ones, run on the loop's thread. The rest run on the pool, in turns of
//! about a millisecond.

mod codec;
mod coder;
mod job;

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow::{Break, Continue};

use codec::{Fault, Mode, Settings};
use coder::Coder;
use engine::{
    Error, Exception, ExternalSize, HeldBytes, Native, Result, Scope, ToJs, Value, binding, key,
};
use evloop::{JobKind, Turn};
use job::Job;
use runtime::Callback;
use runtime::buffer::{Encoding, Text};

/// How much output a job may make on the loop's thread before it moves to the pool.
const INLINE_OUTPUT: usize = 128 * 1024;

/// Further jobs may run on the loop's thread while all that are pending come to no more input.
const INLINE_SHARE: usize = 8 * 1024;
/// What any job counts for, on top of its input.
const JOB_OVERHEAD: usize = 256;
/// Up to this size, copying the output is cheaper than handing its memory over to V8.
const COPIED_OUTPUT: usize = 4096;

thread_local! {
    /// The cost of the jobs that ran on the loop's thread and have yet to report.
    static INLINE_COST: Cell<usize> = const { Cell::new(0) };
}

#[derive(Default)]
struct Handle {
    /// `None` while a job has it, and once it is closed.
    coder: RefCell<Option<Coder>>,
    is_closed: Cell<bool>,
    /// A level and a strategy for the next job.
    tuning: Cell<Option<(i32, i32)>>,
    /// A program may never close it.
    size: ExternalSize,
}

impl Handle {
    fn lend(&self) -> Result<Coder> {
        let mut coder = self.coder.take().ok_or_else(|| {
            let state = if self.is_closed.get() { "is closed" } else { "has a write in progress" };
            Error::plain("ERR_INVALID_STATE", format!("Invalid state: the zlib stream {state}"))
        })?;
        if let Some((level, strategy)) = self.tuning.take() {
            coder.tune(level, strategy);
        }
        Ok(coder)
    }

    fn take_back(&self, mut coder: Coder) {
        if self.is_closed.get() {
            coder.reset();
        } else {
            self.size.set(size_of::<Self>() + coder.size());
            self.coder.replace(Some(coder));
        }
    }
}

impl Exception for Fault {
    fn to_value<'s>(&self, scope: &mut Scope<'s, '_>) -> Option<Value<'s>> {
        let error = v8::Exception::error(scope, v8::String::new(scope, &self.message)?);
        let object = error.try_cast::<v8::Object>().ok()?;
        let (errno, code) = (self.errno.to_js(scope).ok()?, self.code.as_ref().to_js(scope).ok()?);
        for (name, value) in [(key!(scope, "errno"), errno), (key!(scope, "code"), code)] {
            object.create_data_property(scope, name.into(), value)?;
        }
        Some(error)
    }
}

/// The output as an `ArrayBuffer`, the count of bytes read, and the error that came after that output, if any.
impl<'s> ToJs<'s> for Job {
    fn to_js(self, scope: &mut Scope<'s, '_>) -> Result<Value<'s>> {
        let error =
            self.fault.map(|fault| fault.to_value(scope).ok_or(Error::Thrown)).transpose()?;
        let output = if self.output.len() <= COPIED_OUTPUT {
            engine::array_buffer_from(scope, &self.output)?
        } else {
            engine::Bytes(self.output).into_array_buffer(scope)
        };
        (output, self.read, error).to_js(scope)
    }
}

#[binding]
fn open(
    mode: usize,
    params: Vec<i32>,
    dictionary: Option<&[u8]>,
    pledged_size: Option<u64>,
    concatenated: bool,
) -> Result<Native<Handle>> {
    let mode = Mode::from_number(mode).ok_or_else(|| Error::expected("a zlib mode"))?;
    let dictionary = dictionary.unwrap_or_default().to_vec();
    let coder = Coder::open(Settings { mode, params, dictionary, pledged_size, concatenated })?;
    let handle = Handle::default();
    handle.take_back(coder);
    Ok(Native::new(handle))
}

/// Stops at `limit` bytes of output. Output of that size means that there may be more.
#[binding]
fn run(
    handle: Native<Handle>,
    input: &[u8],
    flush: u32,
    limit: usize,
    is_last: bool,
) -> Result<Job> {
    let (mut coder, mut job) = (handle.lend()?, Job::new(flush, is_last));
    job.advance(&mut coder, input, limit);
    if is_last {
        coder.reset();
    }
    handle.take_back(coder);
    Ok(job)
}

/// As `run`, and completes `request` in a later poll phase. The last job of a stream leaves the
/// codec with the thread that ran it.
///
/// A small job is quicker done here than sent to the pool. That is so for one at a time: more in
/// one turn of the loop gain from running side by side, unless they are tiny.
#[binding]
fn start(
    handle: Native<Handle>,
    input: HeldBytes,
    flush: u32,
    limit: usize,
    is_last: bool,
    request: Callback,
) -> Result {
    let (mut coder, mut job) = (handle.lend()?, Job::new(flush, is_last));
    let (work, pending) = (coder.work(input.len(), flush), INLINE_COST.get());
    let cost = work + JOB_OVERHEAD;
    if (pending == 0 || pending + cost <= INLINE_SHARE) && coder.is_quick(work) {
        job.advance(&mut coder, &input, limit.min(INLINE_OUTPUT));
    }
    let is_finished = job.is_finished(limit);
    let complete = move |outcome: std::thread::Result<(Coder, Job)>| {
        request.complete(runtime::unless_panicked(outcome).map(|(coder, job)| {
            handle.take_back(coder);
            job
        }));
    };
    if is_finished {
        if is_last {
            coder.reset();
        }
        INLINE_COST.set(pending + cost);
        runtime::event_loop().defer_to_poll(move || {
            INLINE_COST.set(INLINE_COST.get() - cost);
            complete(Ok((coder, job)));
        });
    } else {
        let mut state = Some((coder, job));
        let step = move || {
            let (mut coder, mut job) = state.take().expect("no step follows the last");
            job.take_turn(&mut coder, &input, limit);
            if !job.is_finished(limit) {
                state = Some((coder, job));
                return Continue(Turn::Short);
            }
            if is_last {
                coder.reset();
            }
            Break((coder, job))
        };
        runtime::event_loop().spawn_in_turns(JobKind::Plain, step, complete);
    }
    Ok(())
}

#[binding]
fn tune(handle: Native<Handle>, level: i32, strategy: i32) {
    handle.tuning.set(Some((level, strategy)));
}

#[binding]
fn reset(handle: Native<Handle>) -> Result {
    let mut coder = handle.lend()?;
    coder.reset();
    handle.take_back(coder);
    Ok(())
}

#[binding]
fn close(handle: Native<Handle>) {
    handle.is_closed.set(true);
    handle.size.set(0);
    if let Some(mut coder) = handle.coder.take() {
        coder.reset();
    }
}

#[binding]
fn checksum(bytes: &[u8], so_far: u32, castagnoli: bool) -> u32 {
    if castagnoli {
        return crc32c::crc32c_append(so_far, bytes);
    }
    // SAFETY: the pointer and the size are those of one slice.
    unsafe { libdeflate_sys::libdeflate_crc32(so_far, bytes.as_ptr().cast(), bytes.len()) }
}

#[binding]
fn checksum_of_text(text: Text, so_far: u32, castagnoli: bool) -> u32 {
    Encoding::Utf8.with_bytes(text, |bytes| checksum(bytes, so_far, castagnoli))
}

/// Of zlib's interface, brotli and zstd.
#[binding]
fn versions() -> [String; 3] {
    codec::versions()
}
