//! Taking bytecode from modules, a little at a time, and handing it to the thread that writes it.
//!
//! V8 gives it only on the runtime's thread, which may be serving by then.

use std::collections::HashMap;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::Instant;

use bytecode_cache::{Cache, Key, Saved};
use engine::Scope;

use super::log::{self, log};
use super::origin::is_on_disk;
use super::{Held, Subject};

/// A module whose bytecode is saved if the program has used `effort_due` processor time by then.
pub struct Candidate {
    pub key: Key,
    pub(super) subject: Subject,
    /// The fingerprint of the text that this one was made from, which may be itself.
    pub origin: u64,
    /// Of the text.
    pub length: usize,
    pub effort_due: u64,
    /// See [`Saved::programs`].
    pub programs: u64,
    pub code: Held,
}

/// The saving of the modules that were due at one time.
pub struct Round {
    due: std::vec::IntoIter<Candidate>,
    effort: u64,
    /// Of the cache's folder.
    device: u64,
    /// `None` once the writer has been given everything.
    sender: Option<mpsc::Sender<(Key, Saved<Vec<u8>>)>>,
    writer: JoinHandle<()>,
}

impl Round {
    /// `due` is in the order of the packs. `None` if the cache cannot be written.
    pub fn begin(cache: &Cache, due: Vec<Candidate>, effort: u64) -> Option<Self> {
        let Some(writer) = cache.writer() else {
            log!("skip persisting because {} cannot be written", cache.folder().display());
            return None;
        };
        let describe = |it: &Candidate| {
            (it.key.place(), format!("{} to {}", it.subject, cache.file_of(it.key).display()))
        };
        let labels: HashMap<_, _> = due.iter().filter(|_| log::is_on()).map(describe).collect();
        let report = move |key: Key, error: Option<&io::Error>| {
            if let Some(label) = labels.get(&key.place()) {
                let outcome = error.map_or("success".to_owned(), io::Error::to_string);
                log!("writing cache for {label}...{outcome}");
            }
        };
        let device = cache.folder().metadata().ok()?.dev();
        let (sender, modules) = mpsc::channel();
        let thread = thread::Builder::new().name("bytecode cache".into());
        // The thread inherits the mask, so a limit on file sizes fails its write, not the process.
        let _blocked = evloop::sys::signal::block_all();
        let writer = thread.spawn(move || writer.save(modules, report)).ok()?;
        Some(Self { due: due.into_iter(), effort, device, sender: Some(sender), writer })
    }

    /// Returns whether modules are left.
    pub fn advance(&mut self, scope: &mut Scope, deadline: Option<Instant>) -> bool {
        for Candidate { key, subject, origin, programs, mut code, .. } in self.due.by_ref() {
            if !is_on_disk(&subject, origin, self.device) {
                log!("skip persisting {subject} because no file on disk holds its text");
            } else if let Some(bytecode) = code.bytes(scope).map(std::mem::take)
                && let Some(sender) = &self.sender
            {
                drop(sender.send((key, Saved { bytecode, effort: self.effort, programs })));
            }
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return true;
            }
        }
        self.sender = None;
        false
    }

    pub fn is_written(&self) -> bool {
        self.writer.is_finished()
    }

    /// Returns once everything is on disk.
    pub fn finish(mut self, scope: &mut Scope) {
        self.advance(scope, None);
        drop(self.writer.join());
    }
}
