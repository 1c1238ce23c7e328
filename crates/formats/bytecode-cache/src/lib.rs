//! Keeps the bytecode of a program's modules between runs.
//!
//! The small files of one package, or of one folder of the program, share a *pack*, so a start
//! opens few files and programs share the packs of the packages they have in common. The cache is
//! only ever a shortcut: whatever goes wrong with it reads as a miss, and no error is raised.
//!
//! A program may also bring one pack along, which was made beforehand: see [`shipped`].

mod access;
mod folder;
mod pack;
pub mod shipped;

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64_with_seed as hash;

use folder::Folder;
use pack::{Entry, Pack};

/// A source of this size has a pack to itself, which only its own users read.
const LARGE_SOURCE: usize = 128 << 10;

/// How much of a pack may be kept for modules that the saving program did not load.
const UNUSED_LIMIT: usize = 2 << 20;

/// One version of one module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pack: u64,
    name: u64,
    content: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Saved<Bytes> {
    pub bytecode: Bytes,
    /// How much work the program had done when it was saved, in the caller's unit.
    pub effort: u64,
    /// A bit for each program whose calls it has the code for.
    pub programs: u64,
}

/// Why the cache has nothing for a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    NoEntry,
    /// It has the version with this [`fingerprint`].
    OtherContent(u64),
}

struct OpenPack {
    pack: Pack,
    /// How many of its entries have not been released.
    awaited: usize,
}

pub struct Cache {
    folder: Folder,
    build: u64,
    open_packs: HashMap<u64, OpenPack>,
    used_names: HashSet<u64>,
}

impl Cache {
    /// `build` names the engine and its flags. The folder is pruned to about `limit` bytes.
    /// Nothing on disk is touched yet.
    pub fn new(folder: PathBuf, build: &str, limit: u64) -> Self {
        Self {
            folder: Folder::new(folder, limit),
            build: hash(build.as_bytes(), 0),
            open_packs: HashMap::new(),
            used_names: HashSet::new(),
        }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// `variant` tells apart whatever else makes the same bytes compile differently.
    pub fn key(&self, file: &str, variant: u64, source: &[u8]) -> Key {
        let content = fingerprint(source);
        let group = if source.len() >= LARGE_SOURCE { file } else { group_of(file) };
        Key { pack: hash(group.as_bytes(), self.build), name: entry_name(file, variant), content }
    }

    /// The file that holds `key`, if any does.
    pub fn file_of(&self, key: Key) -> PathBuf {
        self.folder.pack_path(key.pack)
    }

    /// The bytecode saved under `key`, if it is intact.
    pub fn find(&mut self, key: Key) -> Result<Saved<&[u8]>, Miss> {
        self.used_names.insert(key.name);
        let open = self.open_packs.entry(key.pack).or_insert_with(|| {
            let pack = self.folder.read(key.pack);
            OpenPack { awaited: pack.count(), pack }
        });
        let Entry { content, saved, .. } = open.pack.entry(key.name).ok_or(Miss::NoEntry)?;
        (content == key.content).then_some(saved).ok_or(Miss::OtherContent(content))
    }

    /// Says that `key` has been used. A pack is freed once all its entries have been.
    pub fn release(&mut self, key: Key) {
        if let Some(open) = self.open_packs.get_mut(&key.pack).filter(|it| it.awaited > 0) {
            open.awaited -= 1;
            if open.awaited == 0 {
                self.open_packs.remove(&key.pack);
            }
        }
    }

    /// Frees the packs that were read.
    pub fn close_packs(&mut self) {
        self.open_packs = HashMap::new();
    }

    /// Something to save with, on any thread. `None` if the folder cannot be written, so that no
    /// bytecode is produced in vain.
    pub fn writer(&self) -> Option<Writer> {
        self.folder.prepare().ok()?;
        Some(Writer { folder: self.folder.clone(), used_names: self.used_names.clone() })
    }
}

pub struct Writer {
    folder: Folder,
    used_names: HashSet<u64>,
}

impl Writer {
    /// Each run of keys of the same pack is one write, made as soon as the run ends. Then `report`
    /// hears of each key, with the error if there was one.
    pub fn save(
        self,
        modules: impl IntoIterator<Item = (Key, Saved<Vec<u8>>)>,
        mut report: impl FnMut(Key, Option<&io::Error>),
    ) {
        drop(self.folder.discard_former());
        let mut modules = modules.into_iter().peekable();
        let mut written = 0;
        while let Some(first) = modules.next() {
            let pack = first.0.pack;
            let mut run = vec![first];
            run.extend(std::iter::from_fn(|| modules.next_if(|(key, _)| key.pack == pack)));
            let outcome = self.update(pack, &run);
            run.iter().for_each(|(key, _)| report(*key, outcome.as_ref().err()));
            written += outcome.unwrap_or(0);
        }
        self.folder.account(written);
    }

    fn update(&self, pack: u64, modules: &[(Key, Saved<Vec<u8>>)]) -> io::Result<u64> {
        let old = self.folder.read(pack);
        let mut unused = 0;
        let kept = old.entries().filter(|entry| {
            self.used_names.contains(&entry.name) || {
                unused += entry.saved.bytecode.len();
                unused <= UNUSED_LIMIT
            }
        });
        let fresh = modules.iter().map(|(key, Saved { bytecode, effort, programs })| Entry {
            name: key.name,
            content: key.content,
            saved: Saved { bytecode, effort: *effort, programs: *programs },
        });
        self.folder.write(pack, &pack::encode(kept.chain(fresh)))
    }
}

/// Tells the versions of a source apart.
pub fn fingerprint(source: &[u8]) -> u64 {
    hash(source, 0)
}

impl Key {
    /// The [`fingerprint`] of the source.
    pub fn content(&self) -> u64 {
        self.content
    }

    /// The same for all versions of a module. Saving in this order writes each pack once.
    pub fn place(&self) -> (u64, u64) {
        (self.pack, self.name)
    }
}

/// The variant is hashed first: short inputs collide under seeds that differ in a few bits.
fn entry_name(file: &str, variant: u64) -> u64 {
    hash(file.as_bytes(), fingerprint(&variant.to_le_bytes()))
}

/// The way from the folder `base` to `file`, which stays the same when both move together.
pub fn portable_name(base: &Path, file: &Path) -> Option<String> {
    base.ancestors().enumerate().find_map(|(steps, folder)| {
        Some(format!("./{}{}", "../".repeat(steps), file.strip_prefix(folder).ok()?.display()))
    })
}

/// The folder of the installed package that holds `file`, or else the folder of the file.
fn group_of(file: &str) -> &str {
    const MARK: &str = "/node_modules/";
    let end = file.rfind(MARK).and_then(|mark| {
        let name = &file[mark + MARK.len()..];
        let (slash, _) = name.match_indices('/').nth(usize::from(name.starts_with('@')))?;
        Some(mark + MARK.len() + slash)
    });
    &file[..end.or_else(|| file.rfind('/')).unwrap_or(0)]
}
