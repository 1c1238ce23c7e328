//! Packages from the npm registry.

use crate::debian;
use crate::shell::{Run, command};
use anyhow::Result;
use std::fs;
use std::path::Path;

/// Installs what `folder`'s package.json names, unless that was done since it last changed.
pub fn provide(folder: &Path) -> Result<()> {
    let wanted = || {
        ["package.json", "package-lock.json"]
            .map(|name| fs::read_to_string(folder.join(name)).unwrap_or_default())
            .concat()
    };
    let stamp = folder.join("node_modules/.installed");
    if fs::read_to_string(&stamp).is_ok_and(|installed| installed == wanted()) {
        return Ok(());
    }
    debian::provide_programs(&[("npm", "npm")])?;
    eprintln!("Installing the npm packages of {}", folder.display());
    command!("npm", "install", "--no-audit", "--no-fund", "--ignore-scripts")
        .arg("--omit-lockfile-registry-resolved")
        .current_dir(folder)
        .read()?;
    fs::create_dir_all(folder.join("node_modules"))?;
    Ok(fs::write(stamp, wanted())?)
}
