//! Everything that CI checks.

use crate::project::{self, Executable};
use crate::shell::{self, command};
use crate::toolchain::Toolchain;
use crate::{conda, debian, dist, job, lint, matches, npm, operands, peers};
use anyhow::{Result, ensure};
use pico_args::Arguments;
use std::fs;
use std::path::Path;
use std::time::Duration;

const LIMIT: Duration = Duration::from_secs(120);
pub const PACKAGE_TESTS: &str = "tests/packages";
const EXAMPLES: &str = "tests/examples";
/// How the default reporter starts the line of a skipped test.
const SKIP_MARK: &str = "\u{fe63} ";
/// What `differsFromNode` in tests/support/node.js puts before its reason.
const DIFFERENCE: &str = " # gyre differs: ";
/// The programs that tests start, and their Debian packages.
const PROGRAMS: &[(&str, &str)] = &[
    ("curl", "curl"),
    ("wrk", "wrk"),
    ("cc", "gcc"),
    ("g++", "g++"),
    ("make", "make"),
    ("python3", "python3"),
    ("chromium", "chromium"),
    ("ip", "iproute2"),
    ("pgrep", "procps"),
    ("setcap", "libcap2-bin"),
    ("openssl", "openssl"),
    ("dnsmasq", "dnsmasq-base"),
    ("ssh", "openssh-client"),
    ("umoci", "umoci"),
];
/// Redis and its library. Debian's package would also start a service.
const REDIS: &[(&str, &str)] = &[
    (
        "linux-64/redis-server-7.2.11-h26f9b46_0.conda",
        "b3c7deed195bd314ae452ba917863039351946188284667556ecdd102e2cf704",
    ),
    (
        "linux-64/openssl-3.6.5-h781a0a9_0.conda",
        "9c1533f1cf784f0e250919c0c9762d0b0e6bc727a79290ffb7cea1ceca1d038c",
    ),
];

/// Flags under which the collector moves small arrays and strings at every chance. V8 heeds
/// `--gc-interval` only in a debug build.
const GC_STRESS: &[&str] = &["--stress-scavenge=1", "--stress-compaction"];
/// The tests that run again under those flags.
const STRESSED: &[&str] =
    &["tests/buffer/", "tests/encoding/", "tests/crypto/", "tests/zlib/", "tests/fs/"];
/// These allocate so much that they would take minutes.
const TOO_LONG_TO_STRESS: &[&str] = &["tests/buffer/cycles.test.js", "tests/zlib/streams.test.js"];

#[derive(Default)]
struct Score {
    passed: usize,
    failed: Vec<String>,
}

impl Score {
    fn record(&mut self, name: &str, passed: bool, note: &str) {
        println!("{} {name}{note}", if passed { "ok  " } else { "FAIL" });
        match passed {
            true => self.passed += 1,
            false => self.failed.push(name.to_owned()),
        }
    }
}

pub fn run(mut args: Arguments) -> Result<bool> {
    let quick = args.contains("--quick");
    let on_node = args.contains("--on-node");
    let usual = if quick { Executable::Development } else { Executable::Release };
    let executable = Executable::from_args(&mut args, usual)?;
    let jobs = args.opt_value_from_str("--jobs")?.unwrap_or_else(shell::cores);
    let filters = operands(args)?;

    let mut files = files_below("tests")?;
    files.retain(|file| matches(file, &filters) && !(quick && file.starts_with(PACKAGE_TESTS)));
    files.retain(|file| !(on_node && dist::is_tested_by(file)));
    ensure!(!files.is_empty(), "no test matches");

    provide_for(&files)?;
    let runtime = if on_node { peers::node()? } else { executable.provide()? };
    if files.iter().any(|file| dist::is_tested_by(file)) {
        dist::build(&runtime)?;
    }

    let mut score = Score::default();
    if filters.is_empty() && !on_node {
        for (tool, passed) in
            lint::javascript(&runtime, &[], false)?.into_iter().chain(lint::rust(false)?)
        {
            score.record(tool, passed, "");
        }
        score.record("Rust tests", rust_tests_pass(), "");
    }
    let mut runs: Vec<(&str, &[&str])> = files.iter().map(|file| (&**file, &[][..])).collect();
    if !quick && !on_node {
        runs.extend(files.iter().filter(|file| is_stressed(file)).map(|file| (&**file, GC_STRESS)));
    }
    job::for_each(
        &runs,
        jobs,
        |_, &(file, flags)| run_file(&runtime, flags, file, None),
        |&(file, flags), (outcome, fault)| {
            let time = outcome.time.as_secs_f64();
            let note = fault.as_ref().map(|why| format!(": {why}\n{}", outcome.output));
            score.record(
                &[flags, &[file]].concat().join(" "),
                fault.is_none(),
                &format!(" ({time:.1} s){}", note.unwrap_or_default()),
            );
            for skip in skips(&outcome.output) {
                println!("     skipped: {skip}");
            }
            Ok(())
        },
    )?;

    println!();
    for name in &score.failed {
        println!("failed: {name}");
    }
    println!("{} passed, {} failed", score.passed, score.failed.len());
    Ok(score.failed.is_empty())
}

/// Runs one of the package tests with a variable of its own, and prints its output.
pub fn run_alone(gyre: &Path, file: &str, variable: (&str, &Path)) -> Result<bool> {
    provide_for(&[file.to_owned()])?;
    let (outcome, fault) = run_file(gyre, &[], file, Some(variable))?;
    print!("{}", outcome.output);
    Ok(fault.is_none())
}

/// Installs the programs and packages that the test `files` use.
pub fn provide_for(files: &[String]) -> Result<()> {
    debian::provide_programs(PROGRAMS)?;
    if files.iter().any(|file| file.starts_with(PACKAGE_TESTS)) {
        debian::provide_packages(&["postgresql"])?;
        let folder = project::root().join(PACKAGE_TESTS);
        npm::provide(&folder)?;
        conda::provide(REDIS, &folder.join("node_modules/.redis"))?;
    }
    Ok(())
}

fn is_stressed(file: &str) -> bool {
    STRESSED.iter().any(|folder| file.starts_with(folder)) && !TOO_LONG_TO_STRESS.contains(&file)
}

/// With clippy's profile and features, so that both use one build of the C libraries.
fn rust_tests_pass() -> bool {
    let options = ["--quiet", "--workspace", "--no-fail-fast"];
    lint::passes(command!("cargo", "test").args(options))
}

/// The test files and examples below `folder`, as paths relative to the repository.
pub fn files_below(folder: &str) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(project::root().join(folder))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let path = format!("{folder}/{name}");
        if entry.file_type()?.is_dir() {
            if name != "node_modules" && name != "fixtures" {
                files.extend(files_below(&path)?);
            }
        } else if let Some((stem, "js" | "mjs")) = name.rsplit_once('.')
            && (stem.ends_with(".test") || folder == EXAMPLES)
        {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// Returns the outcome, and why the file failed if it did.
fn run_file(
    runtime: &Path,
    flags: &[&str],
    file: &str,
    variable: Option<(&str, &Path)>,
) -> Result<(job::Outcome, Option<String>)> {
    let path = project::root().join(file);
    let mut command = command!(runtime);
    command.args(flags).arg(&path);
    // Colour would hide the mark of a skip.
    command.current_dir(project::root()).env_remove("FORCE_COLOR").envs(variable);
    if file == dist::TEST {
        command.env("GYRE_OLDEST_GLIBC", Toolchain::provide()?.sysroot());
    }
    let outcome = job::run(command, LIMIT)?;
    let mut fault = outcome.fault().or_else(|| unexplained_skip(&outcome.output));
    if fault.is_none() && file.starts_with(EXAMPLES) {
        let expected = fs::read_to_string(path.with_extension("out"))?;
        fault = (outcome.output != expected).then(|| format!("expected\n{expected}but got"));
    }
    Ok((outcome, fault))
}

fn skips(output: &str) -> impl Iterator<Item = &str> {
    output.lines().filter_map(|line| line.trim_start().strip_prefix(SKIP_MARK))
}

/// A skip would hide a missing program or namespace. Only Node may skip, and only with a reason.
fn unexplained_skip(output: &str) -> Option<String> {
    skips(output).find(|skip| !skip.contains(DIFFERENCE)).map(|skip| format!("skipped {skip}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_stated_difference_excuses_a_skip() {
        let excused = "✔ a (1ms)\n﹣ b (0ms) # gyre differs: Node aborts\n";
        assert_eq!(unexplained_skip(excused), None);
        let nested = format!("{excused}  ﹣ c (0ms) # SKIP\n");
        assert_eq!(unexplained_skip(&nested).as_deref(), Some("skipped c (0ms) # SKIP"));
    }
}
