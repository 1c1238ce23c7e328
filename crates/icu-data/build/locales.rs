//! Which of conda-forge's packages of ICU has the locales, and where `cargo xtask` puts them.

use std::path::PathBuf;

use anyhow::{Context, Result};

/// The major version of the ICU in V8, which reads no other's data.
pub const ICU: u32 = 78;

pub struct Source<'a> {
    pub file_name: &'a str,
    pub sha256: &'a str,
}

impl<'a> Source<'a> {
    /// Reads the text of `locales.sha256`, which is a line as `sha256sum` prints it.
    pub fn parse(pin: &'a str) -> Result<Self> {
        let (sha256, file_name) = pin.trim().split_once("  ").context("a malformed pin")?;
        Ok(Self { file_name, sha256 })
    }

    /// The package's `libicudata.so`. It is named by the hash, so no other is taken for it.
    pub fn library(&self) -> Result<PathBuf> {
        Ok(v8_library::cargo_home()?.join(format!(".gyre/libicudata-{}.so", self.sha256)))
    }
}
