//! Reading directories.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::fs::{self, DirEntry, ReadDir};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

use super::copy::same_file;
use super::{Blame, Result};

/// The numbers are those of `fs.constants.UV_DIRENT_*`.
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
}

#[derive(Debug)]
pub struct Entry {
    /// Relative to the directory that was asked for.
    pub path: PathBuf,
    pub kind: Kind,
}

impl Entry {
    /// The folder, which is empty for the top one, and the name.
    pub fn split(&self) -> (&Path, &Path) {
        let bytes = self.path.as_os_str().as_bytes();
        let mut parts = bytes.rsplitn(2, |&byte| byte == b'/').map(OsStr::from_bytes);
        let name = parts.next().unwrap_or_default();
        (parts.next().unwrap_or_default().as_ref(), name.as_ref())
    }

    fn new(found: io::Result<DirEntry>, parent: &Path) -> io::Result<Self> {
        let found = found?;
        let kind = match found.file_type() {
            Ok(kind) if kind.is_file() => Kind::File,
            Ok(kind) if kind.is_dir() => Kind::Directory,
            Ok(kind) if kind.is_symlink() => Kind::Link,
            Ok(kind) if kind.is_fifo() => Kind::Fifo,
            Ok(kind) if kind.is_socket() => Kind::Socket,
            Ok(kind) if kind.is_char_device() => Kind::CharacterDevice,
            Ok(kind) if kind.is_block_device() => Kind::BlockDevice,
            _ => Kind::Unknown,
        };
        let name = found.file_name();
        if parent.as_os_str().is_empty() {
            return Ok(Self { path: name.into(), kind });
        }
        let mut path = PathBuf::with_capacity(parent.as_os_str().len() + 1 + name.len());
        path.extend([parent.as_os_str(), &name]);
        Ok(Self { path, kind })
    }
}

/// Lists a directory in the order of the names' bytes, and a tree level by level.
pub fn list(root: &Path, recursive: bool) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    append_sorted(&mut entries, root, Path::new(""))?;
    let mut next = 0;
    while recursive && let Some(entry) = entries.get(next) {
        next += 1;
        if entry.kind == Kind::Directory || entry.kind == Kind::Link && leads_on(root, &entry.path)
        {
            let parent = entry.path.clone();
            append_sorted(&mut entries, &root.join(&parent), &parent)?;
        }
    }
    Ok(entries)
}

fn append_sorted(entries: &mut Vec<Entry>, dir: &Path, parent: &Path) -> Result<()> {
    let start = entries.len();
    for found in fs::read_dir(dir).on("scandir", dir)? {
        entries.push(Entry::new(found, parent).on("scandir", dir)?);
    }
    entries[start..].sort_unstable_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
    Ok(())
}

/// Whether a link names a directory other than those passed on the way to it.
fn leads_on(root: &Path, link: &Path) -> bool {
    let Ok(target) = fs::metadata(root.join(link)) else { return false };
    let is_target = |dir| fs::metadata(root.join(dir)).is_ok_and(|dir| same_file(&dir, &target));
    target.is_dir() && !link.ancestors().skip(1).any(is_target)
}

/// An open directory, read a few entries at a time in the file system's order.
pub struct Directory {
    root: PathBuf,
    current: ReadDir,
    parent: PathBuf,
    /// The directories seen and not yet read, if the reading is recursive.
    waiting: Option<VecDeque<PathBuf>>,
}

impl Directory {
    pub fn open(root: PathBuf, recursive: bool) -> Result<Self> {
        let current = fs::read_dir(&root).on("opendir", &root)?;
        Ok(Self { root, current, parent: PathBuf::new(), waiting: recursive.then(VecDeque::new) })
    }

    /// Returns no entries only at the end.
    pub fn read(&mut self, most: usize) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        loop {
            for found in self.current.by_ref().take(most) {
                let entry = Entry::new(found, &self.parent).on("readdir", &self.root)?;
                if let (Kind::Directory, Some(waiting)) = (entry.kind, &mut self.waiting) {
                    waiting.push_back(entry.path.clone());
                }
                entries.push(entry);
            }
            if !entries.is_empty() {
                return Ok(entries);
            }
            let Some(next) = self.waiting.as_mut().and_then(VecDeque::pop_front) else {
                return Ok(entries);
            };
            let dir = self.root.join(&next);
            self.current = fs::read_dir(&dir).on("opendir", &dir)?;
            self.parent = next;
        }
    }
}
