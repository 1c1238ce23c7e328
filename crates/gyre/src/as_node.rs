//! `--as-node`: runs a command for which `node` means this executable.

use std::fs::{self, DirBuilder};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, symlink};
use std::path::{self, Path, PathBuf};
use std::process::{Command, exit};
use std::{env, time};

use evloop::sys::{foreground, identity};

use crate::search_path;

/// The shell's exit codes for a command that does not start.
const CANNOT_RUN: i32 = 126;
const NOT_FOUND: i32 = 127;

/// `words` is the command and its arguments, of which there is at least the first.
pub fn run(words: &[std::ffi::OsString]) -> ! {
    let fail = |subject: &Path, error: io::Error, code| -> ! {
        eprintln!("gyre --as-node: {}: {error}", subject.display());
        exit(code)
    };
    let [_, user, ..] = identity::credentials();
    let home = env::temp_dir().join(format!("gyre-{user}"));
    let folder = claim(&home, user)
        .and_then(|home| folder_with_link(&home))
        .unwrap_or_else(|error| fail(&home, error, CANNOT_RUN));

    let ending = search_path::with_first([folder.clone()]).and_then(|path| {
        foreground::run(Command::new(&words[0]).args(&words[1..]).env("PATH", path))
    });
    _ = fs::remove_dir_all(&folder);
    foreground::end_like(ending.unwrap_or_else(|error| {
        let code = if error.kind() == ErrorKind::NotFound { NOT_FOUND } else { CANNOT_RUN };
        fail(words[0].as_ref(), error, code)
    }))
}

/// Makes sure that `home` is a folder that only `user` can write to. It is left behind, empty:
/// a daemon keeps its PATH after the command has ended, so nobody else may take the name.
fn claim(home: &Path, user: u32) -> io::Result<PathBuf> {
    match DirBuilder::new().mode(0o700).create(home) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
        _ => {}
    }
    let found = fs::symlink_metadata(home)?;
    if !found.is_dir() || found.uid() != user || found.mode() & 0o077 != 0 {
        return Err(io::Error::other("not a private folder of yours; set TMPDIR to another place"));
    }
    path::absolute(home)
}

fn folder_with_link(home: &Path) -> io::Result<PathBuf> {
    // Containers that share a folder repeat each other's process ids.
    let moment = time::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    let folder = home.join(format!("as-node-{}-{moment:x}", std::process::id()));
    let executable = env::current_exe()?;
    fs::create_dir(&folder)?;
    symlink(executable, folder.join("node"))?;
    Ok(folder)
}
