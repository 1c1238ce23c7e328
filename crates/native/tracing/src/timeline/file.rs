//! Where the page goes. It appears whole or not at all, and a failure keeps the page before it.

use std::fs::{self, File};
use std::io::{Result, Write};
use std::path::PathBuf;

pub struct PageFile {
    pub path: PathBuf,
    /// The user has named a link or a device, which must not be replaced.
    is_written_through: bool,
}

impl PageFile {
    pub fn named_by_user(path: PathBuf) -> Self {
        let is_written_through = path.symlink_metadata().is_ok_and(|it| !it.is_file());
        Self { path, is_written_through }
    }

    /// A link that someone puts at `path` is never followed.
    pub fn generated(path: PathBuf) -> Self {
        Self { path, is_written_through: false }
    }

    fn draft(&self) -> PathBuf {
        self.path.with_added_extension(format!("{}.tmp", std::process::id()))
    }

    /// Tries the folder, and leaves nothing in it.
    pub fn check(&self) -> Result<()> {
        File::create_new(self.draft())?;
        fs::remove_file(self.draft())
    }

    pub fn write(&self, page: &str) -> Result<()> {
        if self.is_written_through {
            return fs::write(&self.path, page);
        }
        let draft = self.draft();
        // One that a killed process has left. In a container, each has the same id.
        _ = fs::remove_file(&draft);
        let written = File::create_new(&draft)?.write_all(page.as_bytes());
        written
            .and_then(|()| fs::rename(&draft, &self.path))
            .inspect_err(|_| _ = fs::remove_file(&draft))
    }
}
