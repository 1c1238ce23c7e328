//! Reading directories, whole or a few entries at a time.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use engine::{Native, binding};
use evloop::sys::fs::{self, Directory};

use super::dispatch::{Effect, Reply, perform};
use super::outcome::Outcome;
use crate::Callback;
use crate::buffer::Encoding;

/// Empty once closed. The garbage collector closes one that the program drops.
pub(super) type OpenDirectory = Arc<Mutex<Option<Directory>>>;

#[binding]
fn list(root: PathBuf, recursive: bool, typed: bool, encoding: Option<Encoding>, request: Option<Callback>) -> Reply {
    let outcome = if typed { Outcome::Entries } else { Outcome::Names };
    perform(request, Effect::None, move || Ok(outcome(fs::list(&root, recursive)?, encoding)))
}

#[binding]
fn open_directory(root: PathBuf, recursive: bool, request: Option<Callback>) -> Reply {
    perform(request, Effect::None, move || {
        Ok(Outcome::Directory(Arc::new(Mutex::new(Some(Directory::open(root, recursive)?)))))
    })
}

#[binding]
fn read_directory(
    directory: Native<OpenDirectory>,
    most: usize,
    encoding: Option<Encoding>,
    request: Option<Callback>,
) -> Reply {
    let directory = Arc::clone(&directory);
    perform(request, Effect::None, move || {
        let mut directory = directory.lock().unwrap_or_else(PoisonError::into_inner);
        let entries = directory.as_mut().map(|open| open.read(most)).transpose()?;
        Ok(Outcome::Entries(entries.unwrap_or_default(), encoding))
    })
}

#[binding]
fn close_directory(directory: Native<OpenDirectory>, request: Option<Callback>) -> Reply {
    let directory = Arc::clone(&directory);
    perform(request, Effect::None, move || {
        directory.lock().unwrap_or_else(PoisonError::into_inner).take();
        Ok(())
    })
}
