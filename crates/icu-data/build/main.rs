//! Joins ICU's locales, which `cargo xtask setup` fetches, and IANA's time zones in one file.

mod locales;
mod package;
mod zone;
mod zone_table;

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};
use locales::{ICU, Source};
use package::Package;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=build");
    let source = Source::parse(include_str!("../locales.sha256"))?;
    let path = source.library()?;
    let library = fs::read(&path).with_context(|| {
        format!(
            "gyre needs the locales of {} in {}.\n\
             Run `cargo xtask setup` in a clone of gyre, then build again.",
            source.file_name,
            path.display()
        )
    })?;

    let mut package = Package::from_library(&library, &format!("icudt{ICU}_dat"))?;
    let zones = format!("icudt{ICU}l/zoneinfo64.res");
    package.replace(&zones, zone_table::renew(package.item(&zones)?)?)?;

    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("size.rs"), package.0.len().to_string())?;
    Ok(fs::write(out.join("icudt.dat"), package.0)?)
}
