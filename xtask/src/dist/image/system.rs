//! The image's first layer: the libraries that gyre and addons link, name resolution, and a user.

use super::tree::Tree;
use crate::conda;
use crate::dist::notices::standard_texts;
use crate::shell::{Run, lock};
use crate::toolchain::Toolchain;
use anyhow::{Context, Result};
use std::fs;
use std::path::Path;

/// The number of the user `gyre`, and of its group.
pub const USER: u64 = 1000;

/// The C library of Enterprise Linux 9. That of 10 would refuse a processor without AVX2.
const GLIBC: (&str, &str) = (
    "noarch/sysroot_linux-64-2.34-h087de78_3.conda",
    "08c50c314b331730eeb8f87c39a45e5426a5463e078392ab283e2552d753443e",
);
const GLIBC_SOURCE: &str = "AlmaLinux's source package glibc-2.34-125.el9_5.8.alma.1";
/// Lookups in files and in DNS are part of libc itself.
const GLIBC_LIBRARIES: [&str; 9] = [
    "ld-linux-x86-64.so.2",
    "libanl.so.1",
    "libc.so.6",
    "libdl.so.2",
    "libm.so.6",
    "libpthread.so.0",
    "libresolv.so.2",
    "librt.so.1",
    "libutil.so.1",
];
/// Prebuilt addons expect these of the system.
const GCC_LIBRARIES: [&str; 3] = ["libatomic.so.1", "libgcc_s.so.1", "libstdc++.so.6"];
const GCC_LICENCE: &str = "GPL-3.0-or-later WITH GCC-exception-3.1";

pub fn layer() -> Result<Tree> {
    let mut root = Tree::default();
    add_glibc(&mut root)?;
    add_gcc_runtime(&mut root)?;
    root.file("etc/nsswitch.conf", "passwd: files\ngroup: files\nhosts: files dns\n");
    root.file("etc/hosts", "127.0.0.1 localhost\n::1 localhost\n");
    let user = format!("gyre:x:{USER}:{USER}::/home/gyre:/sbin/nologin");
    root.file("etc/passwd", format!("root:x:0:0::/root:/sbin/nologin\n{user}\n"));
    root.file("etc/group", format!("root:x:0:\ngyre:x:{USER}:\n"));
    for mount_point in ["dev", "proc", "sys"] {
        root.folder(mount_point, 0o755, 0);
    }
    root.folder("root", 0o700, 0);
    root.folder("tmp", 0o1777, 0);
    root.folder("home/gyre", 0o755, USER);
    root.folder("app", 0o755, USER);
    Ok(root)
}

fn add_glibc(root: &mut Tree) -> Result<()> {
    let folder = v8_library::cargo_home()?.join(".gyre");
    fs::create_dir_all(&folder)?;
    let _lock = lock(&folder.join("image-glibc.lock"), "The image's C library")?;
    let prefix = folder.join("image-glibc");
    conda::provide(&[GLIBC], &prefix)?;
    let sysroot = prefix.join("x86_64-conda-linux-gnu/sysroot");
    for name in GLIBC_LIBRARIES {
        let path = format!("lib64/{name}");
        root.program(&path, read(&sysroot.join(&path))?);
    }
    for name in ["COPYING", "COPYING.LIB", "LICENSES"] {
        let path = format!("usr/share/licenses/glibc/{name}");
        root.file(&path, read(&sysroot.join(&path))?);
    }
    let origin = format!("From conda-forge's {}.\nThe source is {GLIBC_SOURCE}.\n", GLIBC.0);
    root.file("usr/share/licenses/glibc/SOURCE", origin);
    Ok(())
}

fn add_gcc_runtime(root: &mut Tree) -> Result<()> {
    let toolchain = Toolchain::provide()?;
    let scratch = tempfile::tempdir()?;
    for name in GCC_LIBRARIES {
        let stripped = scratch.path().join(name);
        let mut strip = toolchain.command("llvm-strip")?;
        strip.arg(toolchain.library(name)).arg("-o").arg(&stripped).run()?;
        root.program(&format!("lib64/{name}"), read(&stripped)?);
    }
    root.file("usr/share/licenses/gcc/COPYING", standard_texts(GCC_LICENCE)?.join("\n"));
    let version = toolchain.gcc_version()?;
    let origin =
        format!("From conda-forge's libgcc and libstdcxx.\nThe source is GCC {version}.\n");
    root.file("usr/share/licenses/gcc/SOURCE", origin);
    Ok(())
}

fn read(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).with_context(|| format!("cannot read {}", file.display()))
}
