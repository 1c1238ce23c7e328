//! Having the linker send a function's callers to one of ours.

use std::path::Path;
use std::{fs, io};

/// The linker's arguments that replace each `symbol` by `__wrap_symbol`, and fail the link if
/// nothing calls it. They name `script`, which is written here.
///
/// `--wrap` alone is silent about a function that has been renamed or inlined. lld then drops the
/// replacement with other unused code, and does so before it runs the script.
pub fn arguments(symbols: &[&str], script: &Path) -> io::Result<Vec<String>> {
    let checks = symbols.iter().map(|symbol| {
        let complaint = format!("nothing calls {symbol}, which gyre replaces");
        format!("ASSERT(DEFINED(__wrap_{symbol}), \"{complaint}\");\n")
    });
    fs::write(script, checks.collect::<String>())?;
    let wraps = symbols.iter().map(|symbol| format!("-Wl,--wrap={symbol}"));
    Ok(wraps.chain([script.display().to_string()]).collect())
}
