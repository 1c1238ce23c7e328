//! A container image, made without a container engine. The same executable gives the same bytes.

mod oci;
mod system;
mod tree;

use super::{VERSION, notices, platform};
use anyhow::Result;
use serde_json::json;
use std::fs;
use std::path::Path;
use system::USER;
use tree::Tree;

/// Writes the image's archive in `folder`, and returns its name.
pub fn write(folder: &Path, executable: &[u8], licence: &str, others: &str) -> Result<String> {
    // A layer of its own, so that releases share the system's.
    let mut gyre = Tree::default();
    gyre.program("usr/local/bin/gyre", executable);
    gyre.link("usr/local/bin/node", "gyre");
    gyre.file("usr/share/licenses/gyre/LICENSE", licence);
    gyre.file(&format!("usr/share/licenses/gyre/{}", notices::FILE), others);

    let execution = json!({
        // By number, so that Kubernetes can check `runAsNonRoot`.
        "User": format!("{USER}:{USER}"),
        "Env": ["PATH=/usr/local/bin:/usr/bin:/bin"],
        "WorkingDir": "/app",
        "Cmd": ["gyre"],
    });
    let image = oci::archive(&format!("gyre:{VERSION}"), &execution, vec![system::layer()?, gyre])?;
    let file = format!("gyre-{VERSION}-{}.oci.tar", platform());
    fs::write(folder.join(&file), image)?;
    Ok(file)
}
