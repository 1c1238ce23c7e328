//! What users install: an archive, npm packages that carry the executable, and an image.

mod image;
mod notices;
mod npm;
mod v8_notices;

use crate::project::{self, Executable};
use crate::shell::{Run, command};
use crate::{operands, test, v8};
use anyhow::{Result, ensure};
use pico_args::Arguments;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The test that installs from what `build` makes.
pub const TEST: &str = "tests/packages/install.test.js";
const IMAGE_TEST: &str = "tests/packages/image.test.js";

/// Whether the test `file` needs what `build` makes.
pub fn is_tested_by(file: &str) -> bool {
    [TEST, IMAGE_TEST].contains(&file)
}

pub fn run(mut args: Arguments) -> Result<bool> {
    let checks_cargo_install = args.contains("--check-cargo-install");
    let executable = Executable::from_args(&mut args, Executable::Release)?;
    ensure!(operands(args)?.is_empty(), "dist takes no operand");
    let gyre = executable.provide()?;
    let folder = build(&gyre)?;
    println!("In {}:\n{}", folder.display(), fs::read_to_string(folder.join("SHA256SUMS"))?);
    if checks_cargo_install { check_cargo_install(&gyre) } else { Ok(true) }
}

/// Makes the archive, the packages, the image and their checksums anew, and returns their folder.
pub fn build(gyre: &Path) -> Result<PathBuf> {
    let folder = project::target().join("dist");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    let licence = read("LICENSE")?;
    let readme = read("README.md")?;
    let notices = notices::gather()?;
    let executable = fs::read(gyre)?;
    let common = [Entry::text("LICENSE", &licence), Entry::text("README.md", &readme)];
    let binary = [Entry::program("bin/gyre", &executable), Entry::text(notices::FILE, &notices)];
    let all = [common, binary].concat();

    let name = format!("gyre-{VERSION}-{}", platform());
    let mut files = vec![pack(&folder, &format!("{name}.tar.gz"), &name, &all)?];
    files.extend(npm::pack_both(&folder, &common, &all)?);
    files.push(image::write(&folder, &executable, &licence, &notices)?);
    files.extend(copy_v8(&folder)?);
    let sums = command!("sha256sum").args(files).current_dir(&folder).read()?;
    fs::write(folder.join("SHA256SUMS"), sums)?;
    Ok(folder.canonicalize()?)
}

/// Adds V8's archive, for a mirror to serve. Others accept no build of it but the pinned one.
fn copy_v8(folder: &Path) -> Result<Option<String>> {
    let name = v8::published_name();
    let Some(archive) = v8::pinned_archive()? else {
        eprintln!("Leaving out {name}: this machine does not have the pinned build of V8");
        return Ok(None);
    };
    fs::write(folder.join(&name), fs::read(archive)?)?;
    Ok(Some(name))
}

/// Installs the last commit as a user of cargo would, and puts the result through the test.
fn check_cargo_install(gyre: &Path) -> Result<bool> {
    project::set_up()?;
    let prefix = env::temp_dir().join(format!("gyre-cargo-install-{}", std::process::id()));
    fs::create_dir(&prefix)?;
    let url = format!("file://{}", project::root().canonicalize()?.display());
    let passed = command!("cargo", "install", "--locked", "--git", url, "--root", prefix, "gyre")
        .current_dir(&prefix)
        .env_remove("CARGO_TARGET_DIR")
        .run()
        .and_then(|()| test::run_alone(gyre, TEST, ("GYRE_CARGO_PREFIX", &prefix)));
    fs::remove_dir_all(prefix)?;
    passed
}

fn read(file: &str) -> Result<String> {
    Ok(fs::read_to_string(project::root().join(file))?)
}

/// The processor, as npm and `process.arch` name it.
fn processor() -> &'static str {
    match env::consts::ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    }
}

fn platform() -> String {
    format!("{}-{}", env::consts::OS, processor())
}

/// A file of an archive.
#[derive(Clone, Copy)]
struct Entry<'a> {
    path: &'a str,
    content: &'a [u8],
    mode: u32,
}

impl<'a> Entry<'a> {
    fn text(path: &'a str, content: &'a str) -> Self {
        Self { path, content: content.as_bytes(), mode: 0o644 }
    }

    fn program(path: &'a str, content: &'a [u8]) -> Self {
        Self { path, content, mode: 0o755 }
    }
}

/// Writes `folder/file`, with `entries` below `top`, and returns `file`. The same entries always
/// give the same bytes.
fn pack(folder: &Path, file: &str, top: &str, entries: &[Entry]) -> Result<String> {
    for entry in entries {
        let path = folder.join(top).join(entry.path);
        fs::create_dir_all(path.parent().expect("it is below `top`"))?;
        fs::write(&path, entry.content)?;
        fs::set_permissions(path, fs::Permissions::from_mode(entry.mode))?;
    }
    command!("tar", "--create", "--gzip", "--file", file, "--sort=name", "--mtime=2000-01-01Z")
        .args(["--owner=0", "--group=0", "--numeric-owner", "--mode=go=rX", top])
        .current_dir(folder)
        .run()?;
    fs::remove_dir_all(folder.join(top))?;
    Ok(file.to_owned())
}
