//! The folder of packs: private to the user, written atomically and bounded in size.

use std::fs::{self, DirBuilder, File, Metadata, OpenOptions};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use crate::pack::Pack;

const PACK: &str = "pack";
const UNFINISHED: &str = "unfinished";

/// Grows by a byte for each block saved, so that no run has to list the folder to know when
/// pruning is due.
const LEDGER: &str = "ledger-3";
/// Left by a version whose packs may hold text that was in no file.
const FORMER_LEDGER: &str = "ledger";
const BLOCK: u64 = 4096;

/// The share of the limit that is written between two prunings, as its divisor.
const PRUNE_EVERY: u64 = 8;

const WRITABLE_BY_OTHERS: u32 = 0o022;
const STICKY: u32 = 0o1000;

#[derive(Clone)]
pub struct Folder {
    path: PathBuf,
    limit: u64,
    user: u32,
}

impl Folder {
    pub fn new(path: PathBuf, limit: u64) -> Self {
        Self { path, limit, user: rustix::process::geteuid().as_raw() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Bytecode is run unchecked, so nobody else may have had a hand in it.
    fn is_private(&self, metadata: &Metadata) -> bool {
        metadata.uid() == self.user && metadata.mode() & WRITABLE_BY_OTHERS == 0
    }

    pub fn pack_path(&self, pack: u64) -> PathBuf {
        self.path.join(format!("{pack:016x}.{PACK}"))
    }

    pub fn read(&self, pack: u64) -> Pack {
        self.read_private(&self.pack_path(pack)).map(Pack).unwrap_or_default()
    }

    fn read_private(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut file = options().read(true).open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() || !self.is_private(&metadata) || metadata.len() > self.limit {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let mut bytes = vec![0; metadata.len() as usize];
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    /// Creates the folder if need be, and fails unless it is ours and can be written.
    pub fn prepare(&self) -> io::Result<()> {
        // Under sudo, the home folder is someone else's and must not gain folders owned by root.
        let nearest = self.path.ancestors().find_map(|folder| fs::metadata(folder).ok());
        if nearest.is_some_and(|folder| folder.uid() == self.user || folder.mode() & STICKY != 0) {
            DirBuilder::new().recursive(true).mode(0o700).create(&self.path)?;
        }
        if !self.is_private(&fs::metadata(&self.path)?) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        self.open_ledger().map(drop)
    }

    fn open_ledger(&self) -> io::Result<File> {
        options().append(true).create(true).open(self.path.join(LEDGER))
    }

    /// Returns the room taken. No `fsync`: after a crash the checksums find what is torn.
    pub fn write(&self, pack: u64, bytes: &[u8]) -> io::Result<u64> {
        replace(&self.pack_path(pack), |mut file| file.write_all(bytes))?;
        Ok((bytes.len() as u64).next_multiple_of(BLOCK))
    }

    /// Notes that `written` more bytes were saved, and prunes when enough have been.
    pub fn account(&self, written: u64) {
        let _ = self.open_ledger().and_then(|mut ledger| {
            ledger.write_all(&vec![b'.'; (written / BLOCK) as usize])?;
            if ledger.metadata()?.len() * BLOCK < self.limit / PRUNE_EVERY {
                return Ok(());
            }
            ledger.set_len(0)?;
            self.prune(self.limit - self.limit / PRUNE_EVERY)
        });
    }

    /// Empties the folder if a former version has written to it.
    pub fn discard_former(&self) -> io::Result<()> {
        let ledger = self.path.join(FORMER_LEDGER);
        fs::symlink_metadata(&ledger)?;
        self.prune(0)?;
        fs::remove_file(ledger)
    }

    /// Keeps the most recently used files that fit in `room`.
    fn prune(&self, room: u64) -> io::Result<()> {
        let mut files: Vec<_> = fs::read_dir(&self.path)?
            .filter_map(|entry| {
                let path = entry.ok()?.path();
                let is_ours = path.extension().is_some_and(|it| it == PACK || it == UNFINISHED);
                let metadata = fs::symlink_metadata(&path).ok().filter(|_| is_ours)?;
                let used = metadata.accessed().ok().max(metadata.modified().ok());
                Some((used, metadata.len().next_multiple_of(BLOCK), path))
            })
            .collect();
        files.sort_unstable();
        let mut total = 0;
        for (_, size, path) in files.iter().rev() {
            total += size;
            if total > room {
                // Another process may have pruned it already.
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

/// Puts a new file at `path` once `fill` has written all of it.
pub fn replace(path: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    let unique = RandomState::new().hash_one(path);
    let draft = path.with_file_name(format!("{unique:016x}.{UNFINISHED}"));
    let file = options().write(true).create_new(true).open(&draft)?;
    let outcome = fill(&file).and_then(|()| fs::rename(&draft, path));
    if outcome.is_err() {
        fs::remove_file(&draft)?;
    }
    outcome
}

/// A link is not followed, and a named pipe does not make the start wait.
pub fn options() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.mode(0o600).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK);
    options
}
