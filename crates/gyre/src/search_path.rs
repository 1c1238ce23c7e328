//! The PATH of a command that gyre starts.

use std::ffi::OsString;
use std::path::PathBuf;
use std::{env, io};

/// What the C library searches when there is no PATH.
const DEFAULT: &str = "/bin:/usr/bin";

/// This process's PATH, after `folders`.
pub fn with_first(folders: impl IntoIterator<Item = PathBuf>) -> io::Result<OsString> {
    // An empty entry would mean the working directory.
    let rest = env::var_os("PATH").filter(|path| !path.is_empty()).unwrap_or(DEFAULT.into());
    env::join_paths(folders.into_iter().chain(env::split_paths(&rest))).map_err(io::Error::other)
}
