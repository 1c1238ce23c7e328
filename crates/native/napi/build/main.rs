//! Packs the headers that addons compile against: those in `include/`, and V8's.

mod errors;
mod v8_headers;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use zlib_rs::{DeflateConfig, ReturnCode};

/// Texts by their path below `include/node`.
type Files = BTreeMap<String, String>;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=include");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));

    let mut files = Files::new();
    collect(Path::new("include"), "", &mut files)?;
    v8_headers::add_to(&mut files)?;

    let symbol = format!("gyre_addon_abi_{}", v8_library::VERSION.replace('.', "_"));
    println!("cargo::rustc-env=ABI_SYMBOL={symbol}");
    files.insert("gyre/abi.h".into(), format!("#define GYRE_ABI_SYMBOL {symbol}\n"));

    let errors = errors::read()?;
    files.insert("uv/errno.h".into(), errors::header(&errors));
    fs::write(out.join("errors.rs"), errors::table(&errors))?;

    let all: String = files.iter().map(|(name, text)| format!("{name}\0{text}\0")).collect();
    let mut room = vec![0; zlib_rs::compress_bound(all.len())];
    let (packed, status) =
        zlib_rs::compress_slice(&mut room, all.as_bytes(), DeflateConfig::default());
    assert_eq!(status, ReturnCode::Ok);
    fs::write(out.join("headers-length.rs"), all.len().to_string())?;
    fs::write(out.join("headers.zlib"), packed)
}

fn collect(folder: &Path, prefix: &str, files: &mut Files) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            collect(&entry.path(), &format!("{name}/"), files)?;
        } else if name.ends_with(".h") || name.ends_with(".gypi") {
            files.insert(name, fs::read_to_string(entry.path())?);
        }
    }
    Ok(())
}
