//! The cache that a program ships: one pack in its folder, made beforehand and only ever read.
//!
//! Its entries have portable names. Bytecode is run unchecked, so an entry is used only if whoever
//! could change the pack could also change the entry's source.
//!
//! The bytecode lies in the order in which a run is likely to want it, in *batches* of modules that
//! load each other at once. An entry's batch stands where the user's cache has its effort.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, iter};

use rustix::fs::{StatVfs, StatVfsMountFlags, fgetxattr, fstatvfs, statvfs};

use crate::access::{self, Writer};
pub use crate::pack::Row;
use crate::pack::{self, Entry, Pack};
use crate::{Saved, entry_name, folder, portable_name};

/// Not hidden, so that `zip app.zip *` takes it along.
pub const FILE_NAME: &str = "gyre-bytecode.pack";

/// The name of the entry that holds the name of the build.
const LABEL: u64 = 0;
/// The batch of the entries that are not bytecode.
const NO_BATCH: u64 = 0;

/// Why a pack, or an entry of it, is not used.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    Missing,
    Unreadable(ErrorKind),
    Link,
    Damaged,
    OtherBuild {
        made_by: String,
        wanted: String,
    },
    SharedFolder,
    LessProtected,
    NoEntry,
    OtherContent,
    /// The pack would show its strings to people who may not read it.
    PrivateSource,
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Missing => "there is none",
            Self::Unreadable(kind) => return write!(out, "it cannot be read: {kind}"),
            Self::Link => "it is a symbolic link",
            Self::Damaged => "it is damaged",
            Self::OtherBuild { made_by, wanted } => {
                let problem = "it is for another build, or other flags of V8";
                return write!(out, "{problem}: '{made_by}', not '{wanted}'");
            }
            Self::SharedFolder => "its folder is shared with other users",
            Self::LessProtected => {
                "the cache can be changed by someone who cannot change the source"
            }
            Self::NoEntry => "it was not precompiled",
            Self::OtherContent => "its text has changed",
            Self::PrivateSource => "fewer users may read it than the main file",
        })
    }
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound => Self::Missing,
            ErrorKind::UnexpectedEof => Self::Damaged,
            _ if error.raw_os_error() == Some(libc::ELOOP) => Self::Link,
            kind => Self::Unreadable(kind),
        }
    }
}

/// Entries are read one at a time, so those that a run does not need cost nothing.
pub struct Contents {
    file: File,
    size: u64,
}

impl Contents {
    /// Reads them into the start of `buffer`, which grows to their length if it must.
    pub fn bytes_of<'a>(&self, row: Row, buffer: &'a mut Vec<u8>) -> Result<&'a [u8], Refusal> {
        let entry = row.verified(self.read(row.offset, row.length, buffer)?);
        Ok(entry.ok_or(Refusal::Damaged)?.saved.bytecode)
    }

    fn read<'a>(
        &self,
        offset: u64,
        length: u64,
        buffer: &'a mut Vec<u8>,
    ) -> Result<&'a [u8], Refusal> {
        if offset.saturating_add(length) > self.size || length > i32::MAX as u64 {
            return Err(Refusal::Damaged);
        }
        let length = length as usize;
        buffer.resize(length.max(buffer.len()), 0);
        self.file.read_exact_at(&mut buffer[..length], offset)?;
        Ok(&buffer[..length])
    }
}

pub struct Shipped {
    folder: PathBuf,
    contents: Arc<Contents>,
    table: Pack,
    /// The rows of the bytecode, as it lies in the file.
    in_order: Vec<Row>,
    /// Who can replace the pack, and likewise anything else below its folder.
    folder_writers: Vec<Writer>,
    /// Who else can change the pack.
    file_writers: Vec<Writer>,
}

impl Shipped {
    /// Takes one system call if `folder` has no pack. `main` is the program's main file, below it.
    pub fn open(folder: &Path, main: &Path, build: &str) -> Result<Self, Refusal> {
        let file = folder::options().read(true).open(folder.join(FILE_NAME))?;
        let (of_file, of_folder) = (file.metadata()?, fs::metadata(folder)?);
        if !of_file.is_file() {
            return Err(Refusal::Damaged);
        }
        if access::is_shared(&of_folder) {
            return Err(Refusal::SharedFolder);
        }
        let is_read_only = |mount: StatVfs| mount.f_flag.contains(StatVfsMountFlags::RDONLY);
        if statvfs(main).is_ok_and(is_read_only) && !fstatvfs(&file).is_ok_and(is_read_only) {
            return Err(Refusal::LessProtected);
        }
        let file_writers = Writer::all_of(&of_file).map(|writer| match writer {
            // Then the group's bits are the most that the list gives to anyone.
            Writer::Group(_) if has_access_list(&file) => Writer::Anyone,
            _ => writer,
        });
        let file_writers = file_writers.filter(|it| !it.can_change(&of_folder)).collect();
        let folder_writers = Writer::all_of(&of_folder).collect();

        let contents = Arc::new(Contents { file, size: of_file.len() });
        let (mut table, mut label) = (Pack::default(), Vec::new());
        let size = Pack::table_size(contents.read(0, pack::HEADER as u64, &mut table.0)?);
        contents.read(0, size.ok_or(Refusal::Damaged)? as u64, &mut table.0)?;
        let made_by = contents.bytes_of(table.row(LABEL).ok_or(Refusal::Damaged)?, &mut label)?;
        if made_by != build.as_bytes() {
            let made_by = String::from_utf8_lossy(made_by).escape_debug().to_string();
            return Err(Refusal::OtherBuild { made_by, wanted: build.to_owned() });
        }
        let mut in_order: Vec<_> = table.all_rows().filter(|it| it.effort != NO_BATCH).collect();
        in_order.sort_unstable_by_key(|row| row.offset);
        let folder = folder.to_owned();
        Ok(Self { folder, contents, table, in_order, folder_writers, file_writers })
    }

    pub fn contents(&self) -> &Arc<Contents> {
        &self.contents
    }

    /// What was made of the text with this fingerprint. See [`crate::Cache::key`] for `variant`.
    pub fn find(&self, source: &Path, variant: u64, content: u64) -> Result<Row, Refusal> {
        let row = name_of(&self.folder, source, variant).and_then(|name| self.table.row(name));
        let row = row.ok_or(Refusal::NoEntry)?;
        if row.content != content {
            return Err(Refusal::OtherContent);
        }
        self.check_trust(source).map(|()| row)
    }

    /// The rest of the row's batch, as far as it starts within `distance` bytes of the row's end.
    pub fn following(&self, row: Row, distance: u64) -> impl Iterator<Item = Row> {
        let limit = row.offset.saturating_add(row.length).saturating_add(distance);
        let later = &self.in_order[self.in_order.partition_point(|it| it.offset <= row.offset)..];
        later.iter().copied().take_while(move |it| it.effort == row.effort && it.offset < limit)
    }

    /// Fails unless the pack is as well protected as `source`.
    pub fn check_trust(&self, source: &Path) -> Result<(), Refusal> {
        let is_outside = !source.starts_with(&self.folder);
        let from_folder = self.folder_writers.iter().filter(|_| is_outside);
        let mut writers = self.file_writers.iter().chain(from_folder).peekable();
        let is_trusted = writers.peek().is_none()
            || fs::metadata(source).is_ok_and(|source| writers.all(|it| it.can_change(&source)));
        is_trusted.then_some(()).ok_or(Refusal::LessProtected)
    }
}

fn has_access_list(file: &File) -> bool {
    fgetxattr(file, c"system.posix_acl_access", &mut [0_u8; 0][..]).is_ok()
}

fn name_of(folder: &Path, source: &Path, variant: u64) -> Option<u64> {
    Some(entry_name(&portable_name(folder, source)?, variant))
}

/// A pack in the making. It will be as readable as the program's main file.
pub struct Draft {
    folder: PathBuf,
    main: Metadata,
    /// The name, the content, the batch and the bytes of each.
    entries: Vec<(u64, u64, u64, Vec<u8>)>,
    batch: u64,
}

/// What was made of a text.
pub enum Product {
    Bytecode(Vec<u8>),
    Other(Vec<u8>),
}

impl Draft {
    pub fn new(folder: &Path, main: &Path) -> io::Result<Self> {
        let (folder, main) = (folder.to_owned(), fs::metadata(main)?);
        Ok(Self { folder, main, entries: Vec::new(), batch: NO_BATCH + 1 })
    }

    pub fn end_batch(&mut self) {
        self.batch += 1;
    }

    /// Takes what [`Shipped::find`] is to give.
    pub fn add(
        &mut self,
        source: &Path,
        variant: u64,
        content: u64,
        product: Product,
    ) -> Result<(), Refusal> {
        // Whoever can reach the pack has got through the folders above it.
        let mut way = source.ancestors().take_while(|it| !self.folder.starts_with(it));
        if !way.all(|it| fs::metadata(it).is_ok_and(|it| access::is_as_open(&it, &self.main))) {
            return Err(Refusal::PrivateSource);
        }
        let name = name_of(&self.folder, source, variant).ok_or(Refusal::NoEntry)?;
        self.entries.push(match product {
            Product::Bytecode(bytes) => (name, content, self.batch, bytes),
            Product::Other(bytes) => (name, content, NO_BATCH, bytes),
        });
        Ok(())
    }

    /// Replaces the folder's pack, or leaves it as it is. Returns the new one's size.
    pub fn write(&self, build: &str) -> io::Result<usize> {
        let label = (LABEL, 0, NO_BATCH, build.as_bytes().to_vec());
        let entries = iter::once(&label).chain(&self.entries);
        let bytes = pack::encode(entries.map(|(name, content, batch, bytes)| Entry {
            name: *name,
            content: *content,
            saved: Saved { bytecode: bytes, effort: *batch, programs: 0 },
        }));
        folder::replace(&self.folder.join(FILE_NAME), |mut file| {
            let mut mode = self.main.mode() & 0o044 | 0o600;
            let (user, group) = (self.main.uid(), self.main.gid());
            if mode & 0o004 == 0 && fchown(file, Some(user), Some(group)).is_err() {
                mode = 0o600;
            }
            file.set_permissions(Permissions::from_mode(mode))?;
            file.write_all(&bytes)
        })?;
        Ok(bytes.len())
    }
}
