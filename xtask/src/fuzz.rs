//! Generated input for the parsers that we wrote, each for a bounded time.

use crate::project::{self, Executable};
use crate::shell::{Run, command};
use crate::{debian, matches, operands, peers};
use anyhow::{Result, ensure};
use pico_args::Arguments;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Guided by coverage. See tests/fuzz/native.
const NATIVE_TARGETS: [&str; 5] = ["http1", "dns", "resolver", "dotenv", "bytecode-cache"];

/// What libFuzzer needs, as `cargo fuzz --sanitizer none` would pass it.
const INSTRUMENTATION: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares";

pub fn run(mut args: Arguments) -> Result<bool> {
    let executable = Executable::from_args(&mut args, Executable::Release)?;
    let seconds: u32 = args.opt_value_from_str("--seconds")?.unwrap_or(20);
    let now = SystemTime::UNIX_EPOCH.elapsed()?.as_secs() as u32;
    let seed = args.opt_value_from_str("--seed")?.unwrap_or(now);
    let filters = operands(args)?;
    ensure!(seconds > 0, "--seconds must be at least 1");

    let folder = project::root().join("tests/fuzz");
    let native: Vec<_> = NATIVE_TARGETS.iter().filter(|name| matches(name, &filters)).collect();
    let mut scripted = vec!["odd-calls".to_owned()];
    for entry in fs::read_dir(folder.join("targets"))? {
        scripted.push(entry?.file_name().to_string_lossy().trim_end_matches(".js").to_owned());
    }
    scripted.retain(|name| matches(name, &filters));
    scripted.sort();
    ensure!(!native.is_empty() || !scripted.is_empty(), "no target matches");
    println!("--seed {seed}");

    let mut passed = true;
    if !native.is_empty() {
        let fuzzer = build_fuzzer(&folder)?;
        for name in native {
            passed &= run_native(&fuzzer, name, &folder, seconds, seed)?;
        }
    }
    if !scripted.is_empty() {
        let (gyre, node) = (executable.provide()?, peers::node()?);
        debian::provide_programs(&[("openssl", "openssl"), ("ip", "iproute2")])?;
        for name in scripted {
            let mut driver = command!(gyre, folder.join("index.js"), node);
            passed &=
                driver.args([seconds.to_string(), seed.to_string(), name]).status()?.success();
        }
    }
    Ok(passed)
}

fn build_fuzzer(folder: &Path) -> Result<PathBuf> {
    let output = std::path::absolute(project::target().join("fuzz"))?;
    // Naming the platform keeps the instrumentation out of build scripts.
    let platform = command!("rustc", "--print", "host-tuple").read()?.trim().to_owned();
    command!("cargo", "build", "--quiet", "--target", platform, "--target-dir", output)
        .env("RUSTFLAGS", INSTRUMENTATION)
        .current_dir(folder.join("native"))
        .run()?;
    Ok(output.join(platform).join("debug/gyre-fuzz"))
}

/// The target's working folder keeps its corpus between runs, and gets the inputs that fail.
fn run_native(fuzzer: &Path, name: &str, folder: &Path, seconds: u32, seed: u32) -> Result<bool> {
    let scratch = project::target().join("fuzz/runs").join(name);
    fs::create_dir_all(scratch.join("corpus"))?;
    let output = command!(fuzzer, "corpus", "-timeout=10", "-verbosity=0", "-print_final_stats=1")
        .args([format!("-max_total_time={seconds}"), format!("-seed={seed}")])
        .arg(format!("-dict={}", folder.join("native/words.dict").display()))
        .env("FUZZ_TARGET", name)
        .current_dir(&scratch)
        .output()?;
    let log = String::from_utf8_lossy(&output.stderr);
    let count = log.lines().find_map(|line| line.strip_prefix("stat::number_of_executed_units:"));
    match count.filter(|_| output.status.success()) {
        Some(count) => println!("{name}: {} cases, 0 faults", count.trim()),
        None => println!("{log}{name}: failed on an input that is in {}", scratch.display()),
    }
    Ok(output.status.success())
}
