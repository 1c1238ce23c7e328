//! A checkout of Node's test folder, and how one of its tests is run.

use crate::shell::{Run, command, is_root};
use crate::{debian, job, project};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// The suite looks for a test's `// Flags:` and `// Env:` comments in this many bytes.
const HEADER_BYTES: usize = 1500;
const SKIP_MARK: &str = "1..0 # Skipped";
const NOT_BUILT_MARK: &str = "is not built";

pub struct Suite {
    pub root: PathBuf,
    as_root: bool,
}

impl Suite {
    /// Makes the two changes that the checkout needs. A prepared one is not written to.
    pub fn prepare(folder: &Path) -> Result<Self> {
        let root = folder.canonicalize().with_context(|| format!("no {}", folder.display()))?;
        ensure!(!root.starts_with(project::root()), "keep the suite outside this repository");
        let harness = root.join("test/common/index.js");
        let text = fs::read_to_string(&harness).with_context(|| {
            format!("{} is not a checkout of denoland/node_test", folder.display())
        })?;

        // On Node 26, reading this global raises a warning that upsets tests.
        let upsets = |line: &str| line.contains("globalThis.localStorage");
        if upsets(&text) {
            let kept: String = text.split_inclusive('\n').filter(|line| !upsets(line)).collect();
            fs::write(&harness, kept)?;
        }
        // Node's own tree has none, and it changes how the tests load.
        let manifest = root.join("package.json");
        if manifest.exists() {
            ensure!(root.join("vendor.ts").exists(), "{} is in the way", manifest.display());
            fs::remove_file(manifest)?;
        }

        debian::provide_programs(&[("ip", "iproute2")])?;
        let suite = Self { root, as_root: is_root() };
        suite.isolated().arg("true").read().context("tests need namespaces of their own")?;
        Ok(suite)
    }

    /// Some tests name outside addresses, use fixed ports or signal their whole group.
    pub fn isolated(&self) -> Command {
        let mut unshare = command!("unshare", "--net", "--pid", "--fork", "--mount-proc");
        if !self.as_root {
            unshare.arg("--map-root-user");
        }
        unshare.args(["--kill-child", "sh", "-c"]);
        unshare.args([r#"ip link set lo up; setsid -w "$@"; exit $?"#, "-"]);
        unshare
    }

    pub fn run(
        &self,
        executable: &Path,
        name: &str,
        serial: usize,
        limit: Duration,
    ) -> Result<Option<Failure>> {
        let file = format!("test/{name}");
        let source = fs::read(self.root.join(&file)).with_context(|| format!("reading {file}"))?;
        let header = String::from_utf8_lossy(&source[..source.len().min(HEADER_BYTES)]);
        // It names the test's temporary folder, so it must differ between concurrent runs too.
        let id = format!("{}{serial:04}", std::process::id());

        let mut command = self.isolated();
        command
            .arg(executable)
            .args(directive(&header, "// Flags:"))
            .arg(&file)
            .current_dir(&self.root)
            .envs([("NODE_SKIP_FLAG_CHECK", "1"), ("NODE_TEST_KNOWN_GLOBALS", "0")])
            .env("TEST_SERIAL_ID", &id)
            .env_remove("NODE_EXTRA_CA_CERTS")
            .envs(directive(&header, "// Env:").filter_map(|pair| pair.split_once('=')));
        let outcome = job::run(command, limit)?;
        // Only a test that died leaves it behind.
        let _ = fs::remove_dir_all(self.root.join(format!("test/.tmp.{id}")));

        let skipped = || outcome.output.contains(SKIP_MARK).then(|| "skipped".to_owned());
        let ending = outcome.fault().or_else(skipped);
        Ok(ending.map(|ending| Failure { ending, output: outcome.output }))
    }
}

/// The words of the first comment that starts with `label`.
fn directive<'a>(header: &'a str, label: &str) -> impl Iterator<Item = &'a str> {
    let line = header.split_once(label).and_then(|(_, rest)| rest.lines().next());
    line.unwrap_or_default().split_whitespace()
}

pub struct Failure {
    /// "timed out", "skipped" or the exit status.
    pub ending: String,
    pub output: String,
}

impl Failure {
    /// The line of the output that most likely says what went wrong.
    pub fn headline(&self) -> &str {
        let skip = self.output.lines().find(|line| line.starts_with(SKIP_MARK));
        let found = skip.or_else(|| job::error_line(&self.output));
        found.filter(|_| self.ending != "timed out").unwrap_or(&self.ending)
    }

    /// The heading for the expected-failures file, until somebody gives a better one.
    pub fn reason(&self) -> String {
        match self.headline().split_once(": ") {
            Some((_, why)) if why.contains(NOT_BUILT_MARK) => why.to_owned(),
            Some((SKIP_MARK, why)) => format!("Skips itself: {why}"),
            _ => "Cause not yet known".to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_flags_up_to_the_end_of_their_line() {
        let header = "// Flags: --a  --b=1\r\n'use strict';\n// Flags: --c\n";
        assert_eq!(directive(header, "// Flags:").collect::<Vec<_>>(), ["--a", "--b=1"]);
        assert_eq!(directive(header, "// Env:").count(), 0);
    }

    #[test]
    fn finds_the_error_below_the_source_line() {
        let output = "a.js:1\nthrow new TypeError('x');\n^\nTypeError: x\n    at a.js:1".to_owned();
        assert_eq!(Failure { ending: String::new(), output }.headline(), "TypeError: x");
    }
}
