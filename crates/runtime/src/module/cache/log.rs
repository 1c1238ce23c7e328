//! What `NODE_DEBUG_NATIVE=COMPILE_CACHE` prints. Where Node's cache does the same, so do the words.

use std::fmt;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bytecode_cache::{Cache, Key, Miss, Saved};
use engine::binding;

use super::Subject;
use crate::process::environment::setting;

static IS_ON: AtomicBool = AtomicBool::new(false);

macro_rules! log {
    ($($arguments:tt)*) => {
        if $crate::module::cache::log::is_on() {
            $crate::module::cache::log::write(format_args!($($arguments)*));
        }
    };
}
pub(super) use log;

pub(super) fn start() {
    let list = setting("NODE_DEBUG_NATIVE").unwrap_or_default();
    let is_ours = |category: &str| category.trim().eq_ignore_ascii_case("COMPILE_CACHE");
    IS_ON.store(list.to_string_lossy().split(',').any(is_ours), Relaxed);
}

pub(super) fn is_on() -> bool {
    IS_ON.load(Relaxed)
}

pub(super) fn write(line: fmt::Arguments) {
    _ = std::io::stderr().write_all(format!("[compile cache] {line}\n").as_bytes());
}

/// Looks `key` up, and tells the outcome.
pub(super) fn reading<'a>(
    cache: &'a mut Cache,
    key: Key,
    subject: &Subject,
) -> Option<Saved<&'a [u8]>> {
    let file = is_on().then(|| cache.file_of(key));
    let found = cache.find(key);
    if let Some(file) = file {
        let outcome = match found {
            Ok(saved) => format!("success, size={}", saved.bytecode.len()),
            Err(Miss::NoEntry) => "no entry".to_owned(),
            Err(Miss::OtherContent(actual)) => {
                format!("code hash mismatch: expected {}, actual {actual}", key.content())
            }
        };
        log!("reading cache from {} for {subject}... {outcome}", file.display());
    }
    found.ok()
}

/// `None` if there was no bytecode to give to V8.
pub(super) fn verdict(subject: &Subject, is_accepted: Option<bool>) {
    let verdict = match is_accepted {
        Some(true) => "accepted, keeping",
        Some(false) => "rejected, refreshing",
        None => "not initialized, initializing",
    };
    log!("V8 code cache for {subject} was {verdict} the in-memory entry");
}

pub(super) fn unchanged(subject: &Subject) {
    log!("skip persisting {subject} because cache was the same");
}

#[binding]
fn log_cache(line: &str) {
    log!("{line}");
}
