//! Whether a file on an overlay mount, such as a container's root, is stored locally.
//!
//! A container cannot see its layers, so this goes by what the kernel passes through from them. A
//! file on the top layer's file system has the overlay's own device number and no layer's tag in
//! its inode number. If one such file has extents, that file system is on a block device: NFS and
//! FUSE have none, and the remote ones that do never pass `RESOLVE_CACHED`.

use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};

use super::Stat;

/// With `xino`, the bits from here up number the layer's file system, which is 0 for the top one.
const LOWEST_TAG_BIT: u32 = 53;

pub(super) fn is_untagged(stat: &Stat) -> bool {
    stat.ino >> LOWEST_TAG_BIT == 0
}

/// Whether the untagged files with the device number of `file` are local. `file` is a regular file
/// among them, which this opens and closes. May block.
pub(super) fn is_local(file: &File) -> io::Result<bool> {
    let link = format!("/proc/self/fd/{}", file.as_raw_fd());
    // Folders always have the overlay's own number.
    let folder = fs::metadata(fs::read_link(&link)?.with_file_name(""))?;
    if folder.dev() != file.metadata()?.dev() {
        return Ok(false);
    }
    Ok(has_extents(&File::options().read(true).custom_flags(libc::O_NONBLOCK).open(link)?))
}

fn has_extents(file: &File) -> bool {
    const FS_IOC_FIEMAP: libc::Ioctl = 0xc020_660b;
    // A `struct fiemap` that asks how many extents hold the first byte.
    let mut request: [u64; 4] = [0, 1, 0, 0];
    // SAFETY: with room for no extents, the kernel writes only to the structure.
    unsafe { libc::ioctl(file.as_raw_fd(), FS_IOC_FIEMAP, &mut request) == 0 }
}
