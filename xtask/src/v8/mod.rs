//! Puts V8's static library where the `v8` crate's build script finds it.

mod progress;
mod source_build;

use crate::shell::{Run, command};
use crate::{debian, project};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The version of the `v8` crate in the workspace's Cargo.toml.
const VERSION: &str = "158.1.0";
const RELEASES: &str = "https://github.com/denoland/rusty_v8/releases/download";
/// A build of the recipe that may be kept beside the repository, and its SHA-256.
const NEARBY_COPY: &str = "../shared/v8/librusty_v8.a.gz";
const NEARBY_COPY_HASH: &str = "fce838349fb1050678c40f2408052089334cc035dbeb74d0739753de1543072d";

/// Takes the first source that works: what is there, a nearby copy, the release, a source build.
pub fn provide() -> Result<()> {
    if env::var_os("RUSTY_V8_ARCHIVE").is_some() {
        return Ok(());
    }
    let cache = cargo_home()?.join(".rusty_v8");
    let library = cache.join(release_path().replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
    if library.exists() {
        return Ok(());
    }
    fs::create_dir_all(&cache)?;
    let lock = fs::File::create(cache.join("setup.lock"))?;
    if lock.try_lock().is_err() {
        eprintln!("V8: waiting for another set-up to end");
        lock.lock()?;
    }
    if library.exists() {
        return Ok(());
    }

    // The crate trusts whatever has the library's name, so that name is given last.
    let partial = library.with_extension("partial");
    if !copy_nearby(&partial)?
        && let Err(error) = download(&partial)
    {
        eprintln!("V8: the published library is out of reach: {error:#}");
        source_build::build(&cache.join(format!("build-{VERSION}")), &partial)?;
    }
    fs::rename(&partial, &library)?;
    eprintln!("V8: ready in {}", library.display());
    Ok(())
}

fn cargo_home() -> Result<PathBuf> {
    let default = || Some(env::home_dir()?.join(".cargo"));
    env::var_os("CARGO_HOME").map(PathBuf::from).or_else(default).context("no home folder")
}

fn release_path() -> String {
    format!("v{VERSION}/librusty_v8_release_{}-unknown-linux-gnu.a.gz", env::consts::ARCH)
}

fn copy_nearby(destination: &Path) -> Result<bool> {
    let copy = project::root().join(NEARBY_COPY);
    if env::consts::ARCH != "x86_64" || !copy.exists() {
        return Ok(false);
    }
    if !command!("sha256sum", copy).read()?.starts_with(NEARBY_COPY_HASH) {
        eprintln!("V8: ignoring {NEARBY_COPY}, whose hash is not the pinned one");
        return Ok(false);
    }
    fs::write(destination, fs::read(copy)?)?;
    Ok(true)
}

fn download(destination: &Path) -> Result<()> {
    debian::provide_programs(&[("curl", "curl")])?;
    let releases = env::var("RUSTY_V8_MIRROR").unwrap_or_else(|_| RELEASES.to_owned());
    let url = format!("{releases}/{}", release_path());
    eprintln!("V8: downloading {url}");
    command!("curl", "--fail", "--silent", "--show-error", "--location", url)
        .args(["--connect-timeout", "15", "--speed-limit", "1000", "--speed-time", "30"])
        .arg("--output")
        .arg(destination)
        .read()?;
    ensure!(command!("gzip", "--test", destination).succeeds(), "the answer is not an archive");
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn version_is_the_one_that_the_workspace_pins() {
        let manifest = include_str!("../../../Cargo.toml");
        assert!(manifest.contains(&format!("v8 = \"={}\"", super::VERSION)));
    }
}
