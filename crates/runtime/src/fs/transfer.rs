//! Descriptors, and moving bytes: a part of a file or all of it.

use std::io::{IoSlice, IoSliceMut};
use std::ops::Range;
use std::path::PathBuf;

use engine::{Error, FromJs, HeldBytes, NoGc, Result, Scope, Value, binding};
use evloop::sys::fs::cached::{self, Miss};
use evloop::sys::fs::{self, Contents, Target, WholeFile};

use super::dispatch::{
    Effect, LONG_WRITE, Reply, is_serial, look_up, may_read_at_once, may_skip_pool, now, perform,
    perform_in_steps, perform_maybe_long, settle_soon,
};
use super::outcome::Outcome;
use super::permit::{opens, permit, unless_open};
use super::{Subject, recent_writes, to_error};
use crate::Callback;
use crate::buffer::{Encoding, Text};

/// The most of a whole file that is read before other jobs get a turn.
const READ_STEP: usize = 512 * 1024;

/// A number or a bigint; a negative one means the file's own position.
struct Position(Option<i64>);

impl<'s> FromJs<'s> for Position {
    fn from_js(scope: &mut Scope<'s, '_>, value: Value<'s>) -> Result<Self> {
        let position = match value.try_cast::<v8::BigInt>() {
            Ok(big) => big.i64_value().0,
            Err(_) => i64::from_js(scope, value)?,
        };
        Ok(Self((position >= 0).then_some(position)))
    }
}

/// JavaScript has checked the range, but a buffer can misreport its length.
fn span(bytes: &[u8], offset: usize, length: usize) -> Result<Range<usize>> {
    let end = offset.checked_add(length).filter(|&end| end <= bytes.len());
    let outside = || Error::range_error("ERR_OUT_OF_RANGE", "The range is outside of the buffer");
    Ok(offset..end.ok_or_else(outside)?)
}

#[binding]
fn open(path: PathBuf, flags: i32, mode: u32, request: Option<Callback>) -> Reply {
    permit!(request, opens(&path, flags));
    let work = move |path: &PathBuf| fs::open(path, flags, mode).map(Outcome::Opened);
    if flags == libc::O_RDONLY {
        let cached = |path: &PathBuf| Ok(cached::open(path)?.map(Outcome::Opened));
        return look_up(request, path, cached, move |path| work(path).map(Some));
    }
    let changes = flags & (libc::O_CREAT | libc::O_TRUNC) != 0;
    perform(request, if changes { Effect::Changes } else { Effect::None }, move || work(&path))
}

#[binding]
fn close(fd: i32, request: Option<Callback>) -> Reply {
    super::leftovers::forget(fd);
    match request {
        Some(request) if may_skip_pool(fd) && cached::closes_at_once(fd) => {
            settle_soon(request, fs::close(fd).map(Outcome::from))
        }
        request => perform(request, Effect::Settles(fd), move || fs::close(fd)),
    }
}

#[binding]
fn fsync(fd: i32, request: Option<Callback>) -> Reply {
    perform(request, Effect::Settles(fd), move || fs::sync(fd, false))
}

#[binding]
fn fdatasync(fd: i32, request: Option<Callback>) -> Reply {
    perform(request, Effect::Settles(fd), move || fs::sync(fd, true))
}

#[binding]
fn read_now(fd: i32, view: &mut [u8], offset: usize, length: usize, at: Position) -> Result<f64> {
    let range = span(view, offset, length)?;
    Ok(fs::read(fd, &mut view[range], at.0).map_err(to_error)? as f64)
}

#[binding]
fn read(
    fd: i32,
    mut view: HeldBytes,
    offset: usize,
    length: usize,
    at: Position,
    request: Callback,
) -> Reply {
    let range = span(&view, offset, length)?;
    let cached = may_read_at_once(fd).then(|| cached::read(fd, &mut view[range.clone()], at.0));
    let done = match cached.unwrap_or(Err(0)) {
        Ok(count) => return settle_soon(request, Ok(count.into())),
        Err(done) => done,
    };
    perform(Some(request), Effect::Reads(fd), move || {
        let position = at.0.map(|at| at.saturating_add(done as i64));
        match fs::read(fd, &mut view[range][done..], position) {
            Err(_) if done > 0 => Ok(done),
            result => result.map(|count| done + count),
        }
    })
}

#[binding]
fn read_vectored(
    fd: i32,
    mut views: Vec<HeldBytes>,
    position: Position,
    request: Option<Callback>,
) -> Reply {
    perform(request, Effect::Reads(fd), move || {
        let mut parts: Vec<_> = views.iter_mut().map(|view| IoSliceMut::new(view)).collect();
        fs::read_vectored(fd, &mut parts, position.0)
    })
}

#[binding]
fn write_now(fd: i32, view: &[u8], offset: usize, length: usize, at: Position) -> Result<f64> {
    let parts = &mut [IoSlice::new(&view[span(view, offset, length)?])];
    let _guard = Effect::Writes(fd).guard();
    Ok(fs::write(fd, parts, at.0).map_err(to_error)? as f64)
}

#[binding]
fn write(
    fd: i32,
    view: HeldBytes,
    offset: usize,
    length: usize,
    at: Position,
    request: Callback,
) -> Reply {
    let range = span(&view, offset, length)?;
    let is_long = is_long_write(length, false);
    let write = move || write_parts(fd, &[&view[range]], &at);
    perform_maybe_long(Some(request), Effect::Writes(fd), is_long, write)
}

/// A write stays one system call, so that another's bytes cannot come between its own.
fn is_long_write(length: usize, may_be_passed: bool) -> impl FnOnce() -> bool {
    move || length >= LONG_WRITE && (may_be_passed || !is_serial())
}

fn write_parts(fd: i32, parts: &[impl AsRef<[u8]>], position: &Position) -> fs::Result<usize> {
    let mut parts: Vec<_> = parts.iter().map(|part| IoSlice::new(part.as_ref())).collect();
    fs::write(fd, &mut parts, position.0)
}

fn join_if_small(scope: &mut Scope, views: &[Value]) -> Result<Option<Vec<u8>>> {
    /// Up to this average size, copying parts costs less than holding and listing each.
    const SMALL_PART: usize = 512;
    let no_gc = NoGc::new(scope);
    let parts = views.iter().map(|&view| no_gc.bytes(view)).collect::<Result<Vec<_>>>()?;
    let size: usize = parts.iter().map(|part| part.len()).sum();
    Ok((size <= parts.len() * SMALL_PART).then(|| parts.concat()))
}

#[binding]
fn write_vectored<'s>(
    scope: &mut Scope<'s, '_>,
    fd: i32,
    views: Vec<Value<'s>>,
    position: Position,
    request: Option<Callback>,
) -> Reply {
    if let Some(joined) = join_if_small(scope, &views)? {
        return perform(request, Effect::Writes(fd), move || write_parts(fd, &[joined], &position));
    }
    let held = views.into_iter().map(|view| HeldBytes::from_js(scope, view));
    let held = held.collect::<Result<Vec<_>>>()?;
    let is_long = is_long_write(held.iter().map(|part| part.len()).sum(), false);
    perform_maybe_long(request, Effect::Writes(fd), is_long, move || {
        write_parts(fd, &held, &position)
    })
}

/// Writes text, which is copied only for a request or to be encoded.
fn with_text<T: Into<Outcome>>(
    text: Text,
    encoding: Encoding,
    request: Option<Callback>,
    effect: Effect,
    may_be_passed: bool,
    write: impl FnOnce(&[u8]) -> fs::Result<T> + Send + 'static,
) -> Reply {
    if request.is_none() {
        let _guard = effect.guard();
        return now(encoding.with_bytes(text, write));
    }
    let bytes = encoding.with_bytes(text, <[u8]>::to_vec);
    let is_long = is_long_write(bytes.len(), may_be_passed);
    perform_maybe_long(request, effect, is_long, move || write(&bytes))
}

#[binding]
fn write_text(
    fd: i32,
    text: Text,
    encoding: Encoding,
    position: Position,
    request: Option<Callback>,
) -> Reply {
    let write = move |bytes: &[u8]| fs::write(fd, &mut [IoSlice::new(bytes)], position.0);
    with_text(text, encoding, request, Effect::Writes(fd), false, write)
}

/// Gives the file's size in place of contents that are too large.
#[binding]
fn read_file(
    subject: Subject,
    flags: i32,
    encoding: Option<Encoding>,
    request: Option<Callback>,
) -> Reply {
    permit!(request, unless_open(&subject.0, |path| opens(path, flags)));
    let most = if request.is_some() { READ_STEP } else { usize::MAX };
    let mut file = None;
    let mut writes = if request.is_some() { recent_writes::under_way() } else { Vec::new() };
    let mut step = move |target: &Target| {
        writes.drain(..).for_each(|write| write.wait_if_to(target));
        let file = match &mut file {
            Some(file) => file,
            unopened => unopened.insert(WholeFile::open(target, flags)?),
        };
        Ok(file.advance(most)?.map(|contents| match contents {
            Contents::Bytes(bytes) => Outcome::Contents(bytes, encoding),
            Contents::TooLarge(size) => Outcome::Number(size),
        }))
    };
    let cached = move |target: &Target| match target {
        Target::Path(path) if flags == libc::O_RDONLY => {
            Ok(cached::read_file(path)?.map(|bytes| Outcome::Contents(bytes, encoding)))
        }
        _ => Err(Miss::Uncached),
    };
    let target = subject.0;
    if target.path().is_none() {
        return perform_in_steps(request, Effect::reading(&target), move || step(&target));
    }
    look_up(request, target, cached, step)
}

/// The data is text if there is an encoding, else bytes. `may_be_passed` lets later requests end
/// first even in a pool of one thread.
#[binding]
#[expect(clippy::too_many_arguments, reason = "they are those of the call")]
fn write_file<'s>(
    scope: &mut Scope<'s, '_>,
    subject: Subject,
    data: Value<'s>,
    encoding: Option<Encoding>,
    flags: i32,
    mode: u32,
    request: Option<Callback>,
    may_be_passed: Option<bool>,
) -> Reply {
    permit!(request, unless_open(&subject.0, |path| opens(path, flags)));
    let may_be_passed = may_be_passed.unwrap_or_default();
    let effect = Effect::writing(&subject.0);
    let write = move |bytes: &[u8]| fs::write_file(&subject.0, bytes, flags, mode);
    if let Some(encoding) = encoding {
        let string = FromJs::from_js(scope, data)?;
        let text = Text::new(scope, string);
        return with_text(text, encoding, request, effect, may_be_passed, write);
    }
    let held = HeldBytes::from_js(scope, data)?;
    let is_long = is_long_write(held.len(), may_be_passed);
    perform_maybe_long(request, effect, is_long, move || write(&held))
}
