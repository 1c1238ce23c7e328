//! Writing a whole file, so that nobody ever sees a part of it.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

/// If this fails, the old file stays. A link is followed, and a device or a pipe is written to.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes, 0o666, fs::metadata(path).ok().map(|old| old.permissions()))
}

/// Like [`replace_file`], with the permissions that a linker gives its output.
pub fn replace_executable(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes, 0o777, None)
}

fn replace(path: &Path, bytes: &[u8], mode: u32, kept: Option<Permissions>) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|it| !it.is_file()) {
        return fs::write(path, bytes);
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let draft = path.with_added_extension(format!("{}.partial", std::process::id()));
    let mut file = File::options().write(true).create_new(true).mode(mode).open(&draft)?;
    kept.map_or(Ok(()), |kept| file.set_permissions(kept))
        .and_then(|()| file.write_all(bytes))
        .and_then(|()| fs::rename(&draft, &path))
        .inspect_err(|_| _ = fs::remove_file(&draft))
}
