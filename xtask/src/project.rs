//! Where things are in the repository.

use std::path::{Path, PathBuf};

pub fn root() -> PathBuf {
    // Cargo sets this at run time too, which stays right when a checkout is moved or copied.
    let xtask = std::env::var_os("CARGO_MANIFEST_DIR");
    let xtask = xtask.as_deref().map_or(Path::new(env!("CARGO_MANIFEST_DIR")), Path::new);
    xtask.parent().expect("xtask is a folder of the repository").to_owned()
}
