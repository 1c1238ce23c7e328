//! Which builds of V8's static library gyre may link: the pinned one, and one that the recipe made
//! on this machine. `xtask` provides the library, and the engine's build script checks it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

/// The version of the `v8` crate in the workspace's Cargo.toml.
pub const VERSION: &str = "158.1.0";
pub const TARGET: &str = "x86_64-unknown-linux-gnu";
/// The SHA-256 of the pinned archive. A change to the recipe needs a new pin.
pub const PINNED_ARCHIVE: &str = "db66f04368beb38223137a60f0798c49717baafd957e54b403b12c8abc73bed6";
/// The SHA-256 of the library in that archive.
const PINNED_LIBRARY: &str = "ab00ae34fe4d596139c2e45228e51216f03786e2d633e36a421e2f3d064f9b78";

/// Where the `v8` crate unpacks the library that it links, below a folder such as `target/debug`.
pub const UNPACKED: &str = "gn_out/obj/librusty_v8.a";

/// Names the pin, so that what was made for another is never taken for this one's.
pub fn name() -> String {
    format!("librusty_v8-{VERSION}-{}", &PINNED_ARCHIVE[..12])
}

/// The `v8` crate's download cache.
pub struct Cache {
    pub folder: PathBuf,
}

impl Cache {
    pub fn of_user() -> io::Result<Self> {
        Ok(Self { folder: cargo_home()?.join(".rusty_v8") })
    }

    /// The file that the crate takes, unchecked, instead of downloading its release.
    pub fn archive(&self) -> PathBuf {
        let release = format!("v{VERSION}/librusty_v8_release_{TARGET}.a.gz");
        self.folder.join(release.replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
    }

    /// Whether a library or an archive with this SHA-256 may be linked.
    pub fn accepts(&self, hash: &str) -> bool {
        [PINNED_ARCHIVE, PINNED_LIBRARY].contains(&hash)
            || fs::read_to_string(self.stamp()).is_ok_and(|it| it.lines().any(|it| it == hash))
    }

    /// Records that the recipe made `files`. Their bytes need not be those of the pinned build.
    pub fn record_build(&self, files: &[&Path]) -> io::Result<()> {
        let hashes = files.iter().map(|file| Ok(sha256(file)? + "\n"));
        fs::write(self.stamp(), hashes.collect::<io::Result<String>>()?)
    }

    fn stamp(&self) -> PathBuf {
        self.folder.join(format!("{}.built", name()))
    }
}

pub fn cargo_home() -> io::Result<PathBuf> {
    let default = || Some(env::home_dir()?.join(".cargo"));
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(default);
    std::path::absolute(home.ok_or_else(|| io::Error::other("no home folder"))?)
}

/// By coreutils, since tools and build scripts are compiled without optimisation.
pub fn sha256(file: &Path) -> io::Result<String> {
    let failure = |why: &dyn std::fmt::Display| {
        io::Error::other(format!("cannot hash {}: {why}", file.display()))
    };
    let input = fs::File::open(file).map_err(|error| failure(&error))?;
    let output = Command::new("sha256sum").stdin(input).stderr(Stdio::inherit()).output()?;
    let hash = String::from_utf8_lossy(&output.stdout).get(..64).map(str::to_owned);
    hash.ok_or_else(|| failure(&output.status))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_is_the_one_that_the_workspace_pins() {
        assert!(include_str!("../../../Cargo.toml").contains(&format!("v8 = \"={VERSION}\"")));
    }

    #[test]
    fn accepts_only_the_pin_and_what_was_built_for_it() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache { folder: folder.path().to_owned() };
        let library = folder.path().join("library");
        fs::write(&library, "abc").unwrap();
        let hash = sha256(&library).unwrap();
        assert_eq!(hash, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
        assert!(cache.accepts(PINNED_ARCHIVE) && cache.accepts(PINNED_LIBRARY));
        assert!(!cache.accepts(&hash));

        cache.record_build(&[&library]).unwrap();
        assert!(cache.accepts(&hash));
        assert!(!cache.accepts(&"0".repeat(64)) && !cache.accepts(""));
    }
}
