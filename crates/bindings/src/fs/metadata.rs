//! Reading and changing what the file system knows about a file.

use std::path::PathBuf;

use engine::binding;
use evloop::sys::fs::{self, Stat, cached};

use super::Subject;
use super::dispatch::{Effect, Reply, look_up, perform};
use super::outcome::{Outcome, STATS};
use crate::Callback;

/// Returns the slot for `take_stat`, or nothing for a file that may be missing and is.
#[binding]
fn stat(subject: Subject, follow: bool, may_be_missing: bool, request: Option<Callback>) -> Reply {
    let slot = request.is_some().into();
    let shape = move |found: fs::Result<Stat>| match found {
        Err(failure) if may_be_missing && failure.is_missing() => Ok(Outcome::Nothing),
        found => found.map(|stat| Outcome::Stat { stat, slot }),
    };
    let target = subject.following(follow);
    if target.path().is_none() {
        return perform(request, Effect::None, move || shape(fs::stat(&target)));
    }
    look_up(request, target, |it| cached::stat(it).map(shape), move |it| shape(fs::stat(it)))
}

/// Ten counts in the order of `Stats`, then the seconds and nanoseconds of four times.
fn copy_stat<T>(slot: u32, into: &mut [T], count: fn(u64) -> T, time: fn(i64) -> T) {
    let Stat { dev, ino, rdev, size, blocks, mode, nlink, uid, gid, blksize, times, .. } =
        STATS.with(|slots| slots[slot as usize % slots.len()].get());
    let [mode, nlink, uid, gid, blksize] = [mode, nlink, uid, gid, blksize].map(u64::from);
    let counts = [dev, mode, nlink, uid, gid, rdev, blksize, ino, size, blocks].map(count);
    let times = times.map(|(seconds, nanos)| [time(seconds), time(nanos.into())]);
    for (field, value) in into.iter_mut().zip(counts.into_iter().chain(times.into_iter().flatten()))
    {
        *field = value;
    }
}

#[binding]
fn take_stat(slot: u32, into: &mut [f64]) {
    copy_stat(slot, into, |count| count as f64, |time| time as f64);
}

#[binding]
fn take_exact_stat(slot: u32, into: &mut [u64]) {
    copy_stat(slot, into, |count| count, i64::cast_unsigned);
}

#[binding]
fn statfs(path: PathBuf, request: Option<Callback>) -> Reply {
    perform(request, Effect::None, move || fs::statfs(&path).map(Outcome::Counts))
}

#[binding]
fn access(path: PathBuf, mode: i32, request: Option<Callback>) -> Reply {
    let work = move |path: &PathBuf| fs::access(path, mode).map(Outcome::from);
    if mode != libc::F_OK {
        return perform(request, Effect::None, move || work(&path));
    }
    look_up(request, path, |path| Ok(cached::exists(path)?.map(Outcome::from)), work)
}

#[binding]
fn exists(path: PathBuf) -> bool {
    fs::exists(&path)
}

#[binding]
fn chmod(subject: Subject, mode: u32, request: Option<Callback>) -> Reply {
    perform(request, Effect::Changes, move || fs::chmod(&subject.0, mode))
}

#[binding]
fn chown(subject: Subject, follow: bool, uid: u32, gid: u32, request: Option<Callback>) -> Reply {
    perform(request, Effect::Changes, move || fs::chown(&subject.following(follow), uid, gid))
}

#[binding]
fn set_times(
    subject: Subject,
    follow: bool,
    atime: f64,
    mtime: f64,
    request: Option<Callback>,
) -> Reply {
    perform(request, Effect::Changes, move || {
        fs::set_times(&subject.following(follow), atime, mtime)
    })
}

#[binding]
fn truncate(subject: Subject, length: u64, request: Option<Callback>) -> Reply {
    perform(request, Effect::writing(&subject.0), move || fs::truncate(&subject.0, length))
}
