//! Packages of conda-forge, pinned by file and hash.

use crate::download;
use anyhow::{Context, Result};
use std::fs;
use std::path::Path;

pub const CHANNEL: &str = "https://conda.anaconda.org/conda-forge";

/// Makes `prefix` hold each `(file, sha256)` of `packages` and nothing else, unless it does.
pub fn provide(packages: &[(&str, &str)], prefix: &Path) -> Result<()> {
    let (stamp, wanted) = (prefix.join(".installed"), format!("{packages:?}"));
    if fs::read_to_string(&stamp).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    if prefix.exists() {
        fs::remove_dir_all(prefix)?;
    }
    let downloads = prefix.join("downloads");
    for (file, sha256) in packages {
        eprintln!("Installing {file}");
        unpack(file, sha256, &downloads, prefix)?;
    }
    fs::remove_dir_all(downloads)?;
    Ok(fs::write(stamp, wanted)?)
}

/// Unpacks `file`, such as `linux-64/NAME-VERSION-BUILD.conda`, into `prefix`, and keeps it in
/// `downloads`. The paths that a package has built in are not rewritten, so its programs must find
/// their files relative to themselves.
pub fn unpack(file: &str, sha256: &str, downloads: &Path, prefix: &Path) -> Result<()> {
    let package = downloads.join(file);
    download::file(&format!("{CHANNEL}/{file}"), sha256, &package)?;
    extract(&package, prefix).with_context(|| format!("unpacking {file}"))
}

/// A package is a zip file of two tar files: its description, and its contents.
fn extract(package: &Path, prefix: &Path) -> Result<()> {
    let stem = package.file_stem().context("a package needs a name")?;
    let mut zip = zip::ZipArchive::new(fs::File::open(package)?)?;
    let contents = zip.by_name(&format!("pkg-{}.tar.zst", stem.display()))?;
    Ok(tar::Archive::new(zstd::Decoder::new(contents)?).unpack(prefix)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;
    use std::os::unix::fs::PermissionsExt;

    #[test]
    fn extracts_the_contents_alone_and_keeps_their_modes() {
        let folder = tempfile::tempdir().unwrap();
        let package = folder.path().join("tool-1.0-0.conda");
        let mut zip = zip::ZipWriter::new(fs::File::create(&package).unwrap());
        for (part, path) in [("info", "info/index.json"), ("pkg", "bin/tool")] {
            let (mut tar, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
            header.set_size(2);
            header.set_mode(0o755);
            tar.append_data(&mut header, path, &b"hi"[..]).unwrap();
            let options = zip::write::SimpleFileOptions::default();
            zip.start_file(format!("{part}-tool-1.0-0.tar.zst"), options).unwrap();
            zip.write_all(&zstd::encode_all(&tar.into_inner().unwrap()[..], 1).unwrap()).unwrap();
        }
        zip.finish().unwrap();

        let prefix = folder.path().join("prefix");
        extract(&package, &prefix).unwrap();
        let tool = prefix.join("bin/tool");
        assert_eq!(fs::read(&tool).unwrap(), b"hi");
        assert_eq!(fs::metadata(tool).unwrap().permissions().mode() & 0o700, 0o700);
        assert!(!prefix.join("info").exists());
    }
}
