//! The check of wrapped functions rests on the order of lld's passes, so it is tried on the real one.

#[path = "../build/wrap.rs"]
mod wrap;

use std::path::Path;
use std::process::{Command, Output};
use std::{env, fs};

/// Links a program that replaces the C library's `getppid`, and exits with the value of `call`.
fn link(folder: &Path, call: &str, options: &[&str]) -> Output {
    let source = format!(
        "unsafe extern \"C\" {{ safe fn getppid() -> i32; }}
         #[unsafe(no_mangle)] extern \"C\" fn __wrap_getppid() -> i32 {{ 7 }}
         fn main() {{ std::process::exit({call}) }}"
    );
    fs::write(folder.join("program.rs"), source).unwrap();
    let arguments = wrap::arguments(&["getppid"], &folder.join("checks.ld")).unwrap();
    Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args(["--edition=2024", "program.rs"])
        .args(options)
        .args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")))
        .current_dir(folder)
        .output()
        .unwrap()
}

#[test]
fn the_link_fails_once_nothing_calls_a_wrapped_function() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("wrap");
    fs::create_dir_all(&folder).unwrap();
    for options in [&[][..], &["-O", "-Clto=thin"]] {
        assert!(link(&folder, "getppid()", options).status.success());
        assert_eq!(Command::new(folder.join("program")).status().unwrap().code(), Some(7));

        let failed = link(&folder, "0", options);
        assert!(!failed.status.success());
        assert!(String::from_utf8_lossy(&failed.stderr).contains("nothing calls getppid"));
    }
}
