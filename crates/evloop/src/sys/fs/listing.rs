//! Reading directories.

use std::collections::VecDeque;
use std::ffi::{CStr, OsStr};
use std::fs::{self, File};
use std::io;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use rustix::fs::{AtFlags, FileType, RawDir};
use rustix::thread::sched_getcpu;

use super::copy::same_file;
use super::metadata::stat_at;
use super::transfer::open_raw;
use super::{Blame, Result};
use crate::sys::usage;

/// How many bytes of entries the kernel is asked for at once.
const BATCH_SIZE: usize = 32 * 1024;

/// Listing this many folders takes several times as long as starting a thread.
const FOLDERS_FOR_A_THREAD: usize = 32;
const MOST_THREADS: usize = 4;
const FOLDERS_FOR_A_RUN: usize = 8;
const FOLDERS_FOR_A_STEP: usize = 512;

/// The numbers are those of `fs.constants.UV_DIRENT_*`, but for the last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Unknown,
    File,
    Directory,
    Link,
    Fifo,
    Socket,
    CharacterDevice,
    BlockDevice,
    /// No entry: the path, below the root, of the directory that holds the entries after it.
    Heading,
}

impl Kind {
    fn of(kind: FileType) -> Self {
        match kind {
            FileType::RegularFile => Self::File,
            FileType::Directory => Self::Directory,
            FileType::Symlink => Self::Link,
            FileType::Fifo => Self::Fifo,
            FileType::Socket => Self::Socket,
            FileType::CharacterDevice => Self::CharacterDevice,
            FileType::BlockDevice => Self::BlockDevice,
            FileType::Unknown => Self::Unknown,
        }
    }
}

/// Entries whose names share one allocation.
#[derive(Default)]
pub struct Listing {
    bytes: Vec<u8>,
    entries: Vec<(Range<usize>, Kind)>,
}

impl Listing {
    pub fn iter(&self) -> impl Iterator<Item = (&[u8], Kind)> {
        self.entries.iter().map(|(range, kind)| (&self.bytes[range.clone()], *kind))
    }

    fn push(&mut self, name: &[u8], kind: Kind) {
        self.entries.push((self.bytes.len()..self.bytes.len() + name.len(), kind));
        self.bytes.extend_from_slice(name);
    }

    fn append(&mut self, other: Self) {
        let shift = self.bytes.len();
        let shifted = |(range, kind): (Range<_>, _)| (range.start + shift..range.end + shift, kind);
        self.entries.extend(other.entries.into_iter().map(shifted));
        self.bytes.extend(other.bytes);
    }

    fn push_heading(&mut self, folder: &Path) {
        if !folder.as_os_str().is_empty() {
            self.push(folder.as_os_str().as_bytes(), Kind::Heading);
        }
    }

    /// The paths and kinds of those entries from `start` on that are directories or links.
    fn branches(&self, start: usize, folder: &Path) -> impl Iterator<Item = (PathBuf, Kind)> {
        let wanted = |(_, kind): &&(_, Kind)| matches!(kind, Kind::Directory | Kind::Link);
        self.entries[start..].iter().filter(wanted).map(move |(range, kind)| {
            (folder.join(OsStr::from_bytes(&self.bytes[range.clone()])), *kind)
        })
    }

    /// Appends the kernel's next batch of entries. Returns false at the directory's end.
    fn read_batch(&mut self, dir: &File) -> io::Result<bool> {
        let mut room = [MaybeUninit::uninit(); BATCH_SIZE];
        let mut batch = RawDir::new(dir, &mut room);
        loop {
            let entry = match batch.next() {
                None => return Ok(false),
                Some(Err(rustix::io::Errno::INTR)) => continue,
                Some(entry) => entry?,
            };
            let name = entry.file_name();
            if !matches!(name.to_bytes(), b"." | b"..") {
                self.push(name.to_bytes(), kind_of(dir, name, entry.file_type()));
            }
            if batch.is_buffer_empty() {
                return Ok(true);
            }
        }
    }
}

/// Some file systems leave the type out of their entries.
fn kind_of(dir: &File, name: &CStr, listed: FileType) -> Kind {
    if listed != FileType::Unknown {
        return Kind::of(listed);
    }
    let stat = stat_at(dir.as_fd(), name, AtFlags::SYMLINK_NOFOLLOW);
    stat.map_or(Kind::Unknown, |stat| Kind::of(FileType::from_raw_mode(stat.mode)))
}

fn open_dir(path: &Path) -> io::Result<File> {
    open_raw(path, libc::O_RDONLY | libc::O_DIRECTORY, 0)
}

/// Lists a directory in the order of the names' bytes, and a tree level by level.
pub struct Walk {
    root: PathBuf,
    recursive: bool,
    listing: Listing,
    waiting: VecDeque<PathBuf>,
}

impl Walk {
    pub fn new(root: PathBuf, recursive: bool) -> Self {
        Self { root, recursive, listing: Listing::default(), waiting: VecDeque::new() }
    }

    /// Lists some more folders. Gives the listing if they were the last.
    pub fn advance(&mut self) -> Result<Option<Listing>> {
        if self.waiting.is_empty() {
            let (listing, below) = list_each(&self.root, &[PathBuf::new()], self.recursive)?;
            (self.listing, self.waiting) = (listing, below.into());
        } else {
            let count = self.waiting.len().min(FOLDERS_FOR_A_STEP);
            let folders: Vec<_> = self.waiting.drain(..count).collect();
            for (entries, below) in list_level(&self.root, &folders)? {
                self.listing.append(entries);
                self.waiting.extend(below);
            }
        }
        Ok(self.waiting.is_empty().then(|| std::mem::take(&mut self.listing)))
    }
}

/// Lists the folders in runs, side by side if there are many: the time goes to the kernel.
fn list_level(root: &Path, folders: &[PathBuf]) -> Result<Vec<(Listing, Vec<PathBuf>)>> {
    let threads = match (folders.len() / FOLDERS_FOR_A_THREAD).min(MOST_THREADS) {
        0 | 1 => 1,
        wanted => wanted.min(usage::parallelism() as usize),
    };
    let runs: Vec<_> = folders.chunks(FOLDERS_FOR_A_RUN).map(|it| (it, OnceLock::new())).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some((run, outcome)) = runs.get(next.fetch_add(1, Relaxed)) {
            outcome.get_or_init(|| list_each(root, run, true));
        }
    };
    let busy = sched_getcpu();
    thread::scope(|scope| {
        for _ in 1..threads {
            _ = thread::Builder::new().spawn_scoped(scope, || {
                usage::leave_processor(busy);
                work();
            });
        }
        work();
    });
    runs.into_iter().filter_map(|(_, outcome)| outcome.into_inner()).collect()
}

/// The entries of each folder in turn, and for a recursive listing the folders among them.
fn list_each(root: &Path, folders: &[PathBuf], recursive: bool) -> Result<(Listing, Vec<PathBuf>)> {
    let (mut listing, mut below) = (Listing::default(), Vec::new());
    for folder in folders {
        let path = if folder.as_os_str().is_empty() { root } else { &root.join(folder) };
        let dir = open_dir(path).on("scandir", path)?;
        listing.push_heading(folder);
        let start = listing.entries.len();
        while listing.read_batch(&dir).on("scandir", path)? {}
        let Listing { bytes, entries } = &mut listing;
        entries[start..].sort_unstable_by_key(|(range, _)| &bytes[range.clone()]);
        if recursive {
            let branches = listing.branches(start, folder);
            let onward =
                branches.filter(|(path, kind)| *kind != Kind::Link || leads_on(root, path));
            below.extend(onward.map(|(path, _)| path));
        }
    }
    Ok((listing, below))
}

/// Whether a link names a directory other than those passed on the way to it.
fn leads_on(root: &Path, link: &Path) -> bool {
    let Ok(target) = fs::metadata(root.join(link)) else { return false };
    let is_target = |dir| fs::metadata(root.join(dir)).is_ok_and(|dir| same_file(&dir, &target));
    target.is_dir() && !link.ancestors().skip(1).any(is_target)
}

/// An open directory, read a batch at a time in the file system's order.
pub struct Directory {
    root: PathBuf,
    current: File,
    folder: PathBuf,
    /// The directories seen and not yet read, if the reading is recursive.
    waiting: Option<VecDeque<PathBuf>>,
}

impl Directory {
    pub fn open(root: PathBuf, recursive: bool) -> Result<Self> {
        let current = open_dir(&root).on("opendir", &root)?;
        Ok(Self { root, current, folder: PathBuf::new(), waiting: recursive.then(VecDeque::new) })
    }

    /// Gives no entries only at the end.
    pub fn read(&mut self) -> Result<Listing> {
        loop {
            let mut listing = Listing::default();
            listing.push_heading(&self.folder);
            let start = listing.entries.len();
            let has_more = listing.read_batch(&self.current).on("readdir", &self.root)?;
            if let Some(waiting) = &mut self.waiting {
                let branches = listing.branches(start, &self.folder);
                waiting
                    .extend(branches.filter(|(_, kind)| *kind != Kind::Link).map(|(path, _)| path));
            }
            if listing.entries.len() > start {
                return Ok(listing);
            }
            if !has_more {
                let Some(next) = self.waiting.as_mut().and_then(VecDeque::pop_front) else {
                    return Ok(listing);
                };
                let path = self.root.join(&next);
                self.current = open_dir(&path).on("opendir", &path)?;
                self.folder = next;
            }
        }
    }
}
