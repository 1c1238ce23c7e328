//! An image as a tar archive, in the layout of the OCI Image Format Specification 1.1.

use super::tree::Tree;
use anyhow::Result;
use serde_json::{Value, json};
use std::fs;

const INDEX: &str = "application/vnd.oci.image.index.v1+json";
const MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";
const CONFIG: &str = "application/vnd.oci.image.config.v1+json";
/// Not compressed, so that no compressor's version changes a digest. A push compresses it.
const LAYER: &str = "application/vnd.oci.image.layer.v1.tar";
const CREATED: &str = "2000-01-01T00:00:00Z";

/// `name` is `REPOSITORY:TAG`, and `execution` is the `config` member of the image's configuration.
pub fn archive(name: &str, execution: &Value, layers: Vec<Tree>) -> Result<Vec<u8>> {
    let mut layout = Tree::default();
    let layers = layers.into_iter().map(|layer| add_blob(&mut layout, LAYER, layer.into_tar()?));
    let layers = layers.collect::<Result<Vec<_>>>()?;
    let digests: Vec<_> = layers.iter().map(|layer| &layer["digest"]).collect();
    let config = json!({
        "created": CREATED,
        "architecture": "amd64",
        "os": "linux",
        "config": execution,
        "rootfs": { "type": "layers", "diff_ids": digests },
        "history": vec![json!({ "created": CREATED, "created_by": "cargo xtask dist" }); layers.len()],
    });
    let config = add_blob(&mut layout, CONFIG, config.to_string().into())?;
    let manifest =
        json!({ "schemaVersion": 2, "mediaType": MANIFEST, "config": config, "layers": layers });
    let mut manifest = add_blob(&mut layout, MANIFEST, manifest.to_string().into())?;
    manifest["platform"] = json!({ "architecture": "amd64", "os": "linux" });
    manifest["annotations"] = json!({ "org.opencontainers.image.ref.name": name });
    let index = json!({ "schemaVersion": 2, "mediaType": INDEX, "manifests": [manifest] });
    layout.file("index.json", index.to_string());
    layout.file("oci-layout", json!({ "imageLayoutVersion": "1.0.0" }).to_string());

    // Docker's older image store reads this in place of the index.
    let paths: Vec<_> = layers.iter().map(path_of).collect();
    let for_docker = json!([{ "Config": path_of(&config), "RepoTags": [name], "Layers": paths }]);
    layout.file("manifest.json", for_docker.to_string());
    layout.into_tar()
}

/// Returns the blob's descriptor.
fn add_blob(layout: &mut Tree, media_type: &str, content: Vec<u8>) -> Result<Value> {
    let copy = tempfile::NamedTempFile::new()?;
    fs::write(&copy, &content)?;
    let digest = format!("sha256:{}", v8_library::sha256(copy.path())?);
    let descriptor = json!({ "mediaType": media_type, "digest": digest, "size": content.len() });
    layout.file(&path_of(&descriptor), content);
    Ok(descriptor)
}

fn path_of(descriptor: &Value) -> String {
    format!("blobs/{}", descriptor["digest"].as_str().unwrap_or_default().replace(':', "/"))
}
