//! A few seconds of timeline in a process that is running. A thread ends them, since the loop may
//! be stuck.

use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use engine::{Error, Result, Scope, binding};
use runtime::permission::{Access, allows};

use super::{PageFile, TIMELINE, Timeline, finish, join};
use crate::lock;

/// Records the main thread for that long.
#[binding]
fn record_for(scope: &mut Scope, milliseconds: u64, file: PathBuf, title: String) -> Result {
    let timeline = Timeline::new(PageFile::generated(file), title);
    let failure = |reason: String| {
        Error::plain("", format!("cannot write {}: {reason}", timeline.file_name()))
    };
    if !allows(Access::Write, &timeline.file.path) {
        return Err(failure("--allow-fs-write does not allow it".into()));
    }
    timeline.file.check().map_err(|error| failure(error.to_string()))?;
    let mut shared = lock(&TIMELINE);
    let timer = thread::Builder::new().name("gyre-timeline".into()).spawn(move || {
        thread::sleep(Duration::from_millis(milliseconds));
        finish();
    });
    timer.map_err(|error| failure(error.to_string()))?;
    *shared = Some(timeline);
    drop(shared);
    join(scope, 0, "signal");
    Ok(())
}

#[binding]
fn is_recording() -> bool {
    lock(&TIMELINE).is_some()
}
