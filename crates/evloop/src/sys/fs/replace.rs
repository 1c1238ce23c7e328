//! Writing a whole file, so that nobody ever sees a part of it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// If this fails, the old file stays. A link is followed, and a device or a pipe is written to.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|it| !it.is_file()) {
        return fs::write(path, bytes);
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let draft = path.with_added_extension(format!("{}.partial", std::process::id()));
    let mut file = File::create_new(&draft)?;
    old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))
        .and_then(|()| file.write_all(bytes))
        .and_then(|()| fs::rename(&draft, &path))
        .inspect_err(|_| _ = fs::remove_file(&draft))
}
