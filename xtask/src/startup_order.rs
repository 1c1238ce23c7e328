//! `cargo xtask startup-order`: lists the C++ functions that a start runs, for the linker.
//!
//! Side by side they fill a few hundred pages. Scattered over V8, they bring in 12 MB.

use crate::project::{Executable, root, target};
use crate::shell::{Run, command};
use anyhow::Result;
use pico_args::Arguments;
use std::collections::HashSet;
use std::fs;

const LIST: &str = "crates/gyre/build/startup-order.txt";

/// Each adds its functions after those of the one before.
const PROGRAMS: [&str; 2] = ["bench/work/start-empty.js", "examples/request-tracing.js"];

pub fn run(mut args: Arguments) -> Result<bool> {
    let gyre = Executable::from_args(&mut args, Executable::Release)?.provide()?;
    crate::debian::provide_programs(&[("valgrind", "valgrind")])?;
    let profile = target().join("startup.callgrind");
    let (mut seen, mut list) = (HashSet::new(), String::new());
    for program in PROGRAMS {
        command!("valgrind", "--tool=callgrind", "--demangle=no", "--compress-strings=no")
            .arg(format!("--callgrind-out-file={}", profile.display()))
            .args([gyre.clone(), root().join(program)])
            .read()?;
        let text = fs::read_to_string(&profile)?;
        let mut names: Vec<_> = text.lines().filter_map(stable_name).collect();
        names.sort_unstable();
        list.extend(
            names.iter().filter(|it| seen.insert(it.to_string())).flat_map(|it| [it, "\n"]),
        );
    }
    fs::write(root().join(LIST), list)?;
    println!("{} functions in {LIST}", seen.len());
    Ok(true)
}

/// The function that a line of the profile names. Rust's names change with each build.
fn stable_name(line: &str) -> Option<&str> {
    let name = line.strip_prefix("fn=")?.split('\'').next()?;
    let has_rust_hash =
        name.split(".llvm").next()?.rsplit_once("17h").is_some_and(|(_, it)| it.len() == 17);
    ((name.starts_with("_Z") || name.starts_with("v8__")) && !has_rust_hash).then_some(name)
}
