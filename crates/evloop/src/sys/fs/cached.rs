//! Calls that answer from the kernel's caches or not at all, and so are safe on the loop's thread.
//!
//! `RESOLVE_CACHED` vouches only for finding a path, so a file is first opened with `O_PATH`,
//! which runs no code of its file system, pipe or device. Anything more is done only on a mount
//! that a pool thread has found to be local.

use std::ffi::CStr;
use std::fs::File;
use std::io::{self, IoSliceMut};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::RwLock;

use rustix::fs::{self, AtFlags, CWD, Mode, OFlags, ResolveFlags};
use rustix::io::{ReadWriteFlags, preadv2};

use super::metadata::{STAT_CALLS, access, stat_at, statx};
use super::{Blame, Result, Stat, Target, borrow, c_path, overlay, retry};

/// The most bytes copied in one call, which keeps it to some tens of microseconds.
pub const LARGEST_READ: usize = 256 * 1024;

const MOST_MOUNTS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Storage {
    Disk,
    Memory,
    /// A disk below an overlay, which has no way to read only what is cached.
    Overlay,
    /// Network, FUSE and all that is not known to be local.
    Elsewhere,
}

/// A device number and a mount id. Either alone can be used again after an unmount.
type Mount = (u64, u64);

fn mount_of(stat: &Stat) -> Mount {
    (stat.dev, stat.mount)
}

/// Mounts belong to the process, so all its loops share what is known of them.
static MOUNTS: RwLock<Vec<(Mount, Storage)>> = RwLock::new(Vec::new());

fn storage(stat: &Stat) -> Option<Storage> {
    let mounts = MOUNTS.try_read().ok()?;
    Some(match mounts.iter().find(|(key, _)| *key == mount_of(stat))?.1 {
        Storage::Overlay if !overlay::is_untagged(stat) => Storage::Elsewhere,
        storage => storage,
    })
}

/// Why the caches gave no answer.
pub enum Miss {
    Uncached,
    /// The file is on a mount not seen before. [`Miss::learn`] helps the next call.
    NewMount {
        file: File,
        key: Mount,
        /// The request opens and closes the file anyway.
        is_read_whole: bool,
    },
}

impl Miss {
    /// May block.
    pub fn learn(self) {
        let Self::NewMount { file, key, is_read_whole } = self else { return };
        let found = match fs::fstatfs(&file).map_or(0, |system| system.f_type) {
            libc::EXT4_SUPER_MAGIC
            | libc::XFS_SUPER_MAGIC
            | libc::BTRFS_SUPER_MAGIC
            | libc::F2FS_SUPER_MAGIC => Storage::Disk,
            libc::TMPFS_MAGIC => Storage::Memory,
            libc::OVERLAYFS_SUPER_MAGIC => match sample_overlay(key, is_read_whole.then_some(file))
            {
                Some(true) => Storage::Overlay,
                Some(false) => Storage::Elsewhere,
                None => return,
            },
            _ => Storage::Elsewhere,
        };
        let Ok(mut mounts) = MOUNTS.write() else { return };
        mounts.retain(|(known, _)| *known != key);
        mounts.truncate(MOST_MOUNTS - 1);
        mounts.insert(0, (key, found));
    }
}

/// Whether an overlay is local, if there is a file to tell by. Closing one drops the process's locks
/// on it, so it is one that the program closes too, or else the executable.
fn sample_overlay(key: Mount, being_read: Option<File>) -> Option<bool> {
    let executable = fs::open("/proc/self/exe", OFlags::PATH | OFlags::CLOEXEC, Mode::empty());
    let is_sample =
        |stat: Stat| stat.is_file() && mount_of(&stat) == key && overlay::is_untagged(&stat);
    let files = being_read.into_iter().chain(executable.map(File::from));
    files
        .filter(|file| stat_without_asking(file.as_raw_fd()).is_ok_and(is_sample))
        .find_map(|file| overlay::is_local(&file).ok())
}

/// The answer, which may be that the path names nothing, or why there is none.
pub type Attempt<T> = std::result::Result<Result<T>, Miss>;

fn open_found(path: &CStr, flags: OFlags) -> io::Result<File> {
    let flags = flags | OFlags::CLOEXEC;
    retry(|| fs::openat2(CWD, path, flags, Mode::empty(), ResolveFlags::CACHED)).map(File::from)
}

const WITHOUT_ASKING: AtFlags = AtFlags::EMPTY_PATH.union(AtFlags::STATX_DONT_SYNC);

fn stat_without_asking(fd: RawFd) -> io::Result<Stat> {
    statx(borrow(fd), c"", WITHOUT_ASKING)
}

fn find(path: &CStr, flags: OFlags) -> std::result::Result<io::Result<(Stat, Storage)>, Miss> {
    let file = match open_found(path, OFlags::PATH | flags) {
        Ok(file) => file,
        Err(error) if error.raw_os_error() == Some(libc::ENOENT) => return Ok(Err(error)),
        Err(_) => return Err(Miss::Uncached),
    };
    let stat = stat_without_asking(file.as_raw_fd()).or(Err(Miss::Uncached))?;
    match storage(&stat) {
        None => Err(Miss::NewMount { file, key: mount_of(&stat), is_read_whole: false }),
        Some(Storage::Elsewhere) => Err(Miss::Uncached),
        Some(storage) => Ok(Ok((stat, storage))),
    }
}

pub fn stat(target: &Target) -> Attempt<Stat> {
    let (path, flags) = match target {
        Target::Path(path) => (path, OFlags::empty()),
        Target::Link(path) => (path, OFlags::NOFOLLOW),
        Target::Descriptor(_) => return Err(Miss::Uncached),
    };
    let found = find(&c_path(path).or(Err(Miss::Uncached))?, flags)?;
    Ok(target.blame(found.map(|(stat, _)| stat), STAT_CALLS))
}

/// Opens a regular file, if `is_wanted`.
fn open_local(
    path: &Path,
    is_wanted: impl FnOnce(&Stat, Storage) -> bool,
) -> Attempt<(File, Stat, Storage)> {
    let name = c_path(path).or(Err(Miss::Uncached))?;
    let (stat, storage) = match find(&name, OFlags::empty())?.on("open", path) {
        Ok(found) => found,
        Err(failure) => return Ok(Err(failure)),
    };
    if !stat.is_file() || !is_wanted(&stat, storage) {
        return Err(Miss::Uncached);
    }
    // The flag keeps a lease, or a FIFO put there since, from holding up the call.
    let file = open_found(&name, OFlags::RDONLY | OFlags::NONBLOCK).or(Err(Miss::Uncached))?;
    Ok(Ok((file, stat, storage)))
}

pub fn exists(path: &Path) -> Attempt<()> {
    // The path is cached, but it was found as the effective user, and this asks as the real one.
    find(&c_path(path).or(Err(Miss::Uncached))?, OFlags::empty()).map(|_| access(path, libc::F_OK))
}

/// Opens a regular file for reading.
pub fn open(path: &Path) -> Attempt<File> {
    let opened = open_local(path, |_, _| true)?.map(|(file, ..)| file);
    if let Ok(file) = &opened {
        // It clears `O_NONBLOCK`.
        _ = fs::fcntl_setfl(file, OFlags::empty());
    }
    Ok(opened)
}

/// The device and the inode of an open file.
pub fn identity(fd: RawFd) -> Option<(u64, u64)> {
    stat_at(borrow(fd), c"", WITHOUT_ASKING).ok().map(|stat| (stat.dev, stat.ino))
}

/// Whether closing has nothing to write out and no deleted file to free.
pub fn closes_at_once(fd: RawFd) -> bool {
    let is_plain = |stat: Stat| {
        stat.is_file()
            && stat.nlink > 0
            && storage(&stat).is_some_and(|it| it != Storage::Elsewhere)
    };
    lacks_flags(fd, OFlags::WRONLY | OFlags::RDWR) && stat_without_asking(fd).is_ok_and(is_plain)
}

/// False for a descriptor that is not open.
fn lacks_flags(fd: RawFd, flags: OFlags) -> bool {
    fs::fcntl_getfl(borrow(fd)).is_ok_and(|set| !set.intersects(flags))
}

pub fn read_file(path: &Path) -> Attempt<Vec<u8>> {
    let is_wanted =
        |stat: &Stat, storage| stat.size <= LARGEST_READ as u64 && storage != Storage::Overlay;
    let (file, stat, storage) = match open_local(path, is_wanted) {
        Ok(Ok(opened)) => opened,
        Ok(Err(failure)) => return Ok(Err(failure)),
        Err(Miss::NewMount { file, key, .. }) => {
            return Err(Miss::NewMount { file, key, is_read_whole: true });
        }
        Err(miss) => return Err(miss),
    };
    // Room for one more byte shows whether the file is still the size that it was.
    let mut bytes = vec![0; stat.size as usize + 1];
    let count = match storage {
        Storage::Memory => file.read_at(&mut bytes, 0),
        _ => read_without_waiting(file.as_raw_fd(), &mut bytes, Some(0)),
    };
    bytes.pop();
    if count.is_ok_and(|count| count == bytes.len()) { Ok(Ok(bytes)) } else { Err(Miss::Uncached) }
}

fn read_without_waiting(fd: RawFd, into: &mut [u8], position: Option<i64>) -> io::Result<usize> {
    let (mut parts, at) = ([IoSliceMut::new(into)], position.unwrap_or(-1) as u64);
    retry(|| preadv2(borrow(fd), &mut parts, at, ReadWriteFlags::NOWAIT))
}

/// Reads what is at hand. `Err` holds the count so far where a blocking read would give more.
pub fn read(
    fd: RawFd,
    into: &mut [u8],
    position: Option<i64>,
) -> std::result::Result<usize, usize> {
    // Direct I/O waits for the device whatever the read's flags.
    if into.len() > LARGEST_READ || !lacks_flags(fd, OFlags::DIRECT) {
        return Err(0);
    }
    let count = read_without_waiting(fd, into, position).or(Err(0_usize))?;
    if count == into.len() {
        return Ok(count);
    }
    // A short read of a regular file is its end, or the end of what is cached.
    let stat = stat_at(borrow(fd), c"", WITHOUT_ASKING).or(Err(count))?;
    let reached = match position {
        Some(position) => position.saturating_add(count as i64) as u64,
        None => fs::tell(borrow(fd)).unwrap_or(u64::MAX),
    };
    if stat.is_file() && reached < stat.size { Err(count) } else { Ok(count) }
}
