//! Times one cold start of a serverless function, in each of the ways to ship it.

use super::program::{Sample, median};
use super::record::Record;
use crate::project::{self, Executable};
use crate::shell::{Run, command};
use crate::{job, operands, peers};
use anyhow::{Result, ensure};
use pico_args::Arguments;
use serde_json::json;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

const LIMIT: Duration = Duration::from_secs(60);
const ENVIRONMENT: [(&str, &str); 5] = [
    ("AWS_CONFIG_FILE", "/dev/null"),
    ("AWS_EC2_METADATA_DISABLED", "true"),
    ("AWS_SHARED_CREDENTIALS_FILE", "/dev/null"),
    ("NODE_COMPILE_CACHE", ""),
    // As on a read-only root.
    ("XDG_CACHE_HOME", "/dev/null/cache"),
];

const RUN: &str = "invoke();";
const SET_MAIN: &str = "require('node:v8').startupSnapshot.setDeserializeMainFunction(invoke);";

type Words = Vec<PathBuf>;

pub fn run(mut args: Arguments) -> Result<bool> {
    let gyre = Executable::from_args(&mut args, Executable::Release)?.provide()?;
    let rounds: usize = args.opt_value_from_str("--rounds")?.unwrap_or(31);
    let file: Option<PathBuf> = args.opt_value_from_str("--save")?;
    ensure!(rounds > 0 && operands(args)?.is_empty(), "it takes no operand, and at least 1 round");
    super::real::provide()?;
    let folder = tempfile::tempdir_in(project::target())?;
    let ways = Workshop { gyre, folder: std::path::absolute(folder.path())? }.ways();
    let samples = ways.and_then(|ways| Ok((measure(&ways, rounds)?, ways)));
    _ = fs::remove_file(real().join("gyre-bytecode.pack"));
    let (samples, ways) = samples?;

    let mut record = Record::new()?;
    for ((label, _), sample) in ways.iter().zip(&samples) {
        let (time, peak, ratio) = (sample[0], sample[1], samples[0][0] / sample[0]);
        println!("{label:60} {time:6.1} ms {ratio:5.2}x {peak:4.0} MB");
        let cells = [format!("{time:.1}"), format!("{ratio:.2}x"), format!("{peak:.0}")];
        record.starts.push([label.to_string()].into_iter().chain(cells).collect());
    }
    file.iter().try_for_each(|file| record.save(file))?;
    Ok(true)
}

fn real() -> PathBuf {
    project::root().join("bench/real")
}

fn command_of(words: &[PathBuf]) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).envs(ENVIRONMENT);
    command
}

/// Every round goes through all ways, and each must print what the first does.
fn measure(ways: &[(&str, Words)], rounds: usize) -> Result<Vec<Sample>> {
    let (mut samples, mut answer) = (vec![Vec::new(); ways.len()], None);
    for _ in 0..rounds {
        for ((label, words), taken) in ways.iter().zip(&mut samples) {
            let outcome = job::run(command_of(words), LIMIT)?;
            let is_same = *answer.get_or_insert_with(|| outcome.output.clone()) == outcome.output;
            ensure!(is_same && outcome.fault().is_none(), "{label} failed: {}", outcome.output);
            taken.push(outcome.time_and_peak());
        }
    }
    Ok(samples.iter().map(|taken| median(taken)).collect())
}

struct Workshop {
    gyre: PathBuf,
    folder: PathBuf,
}

impl Workshop {
    /// The first is the baseline.
    fn ways(&self) -> Result<Vec<(&'static str, Words)>> {
        let (node, gyre, script) = (peers::node()?, &self.gyre, real().join("lambda-cold.js"));
        command!(gyre, "--precompile", &script).read()?;
        let source = |runtime: &Path| vec![runtime.into(), script.clone(), "invoke".into()];
        let uncached = ["env".into(), "NODE_DISABLE_COMPILE_CACHE=1".into()];
        let warmed = format!("{RUN}{SET_MAIN}");
        Ok(vec![
            ("Node, from source", source(&node)),
            ("Node, a single executable with a code cache", self.executable(&node, "node")?),
            ("From source, with no cache", uncached.into_iter().chain(source(gyre)).collect()),
            ("`--precompile`", source(gyre)),
            ("A single executable with a code cache", self.executable(gyre, "gyre")?),
            ("A snapshot", self.snapshot("plain", SET_MAIN, false)?),
            ("A snapshot, after one call in the builder", self.snapshot("warm", &warmed, false)?),
            ("The same, minified", self.snapshot("small", &warmed, true)?),
        ])
    }

    /// `code` has the function as `invoke`.
    fn bundle(&self, name: &str, code: &str, minifies: bool) -> Result<PathBuf> {
        let [entry, bundle] = ["in", "out"].map(|it| self.folder.join(format!("{name}.{it}.cjs")));
        let handler = json!(real().join("_handler.js"));
        fs::write(&entry, format!("const invoke = require({handler});\n{code}"))?;
        let esbuild = real().join("node_modules/@esbuild/linux-x64/bin/esbuild");
        let minify = format!("--minify={minifies}");
        fs::write(
            &bundle,
            command!(esbuild, entry, "--bundle", "--platform=node", minify).read()?,
        )?;
        Ok(bundle)
    }

    fn snapshot(&self, name: &str, code: &str, minifies: bool) -> Result<Words> {
        let words = vec![self.gyre.clone(), "--snapshot-blob".into(), self.folder.join(name)];
        command_of(&words)
            .arg("--build-snapshot")
            .arg(self.bundle(name, code, minifies)?)
            .read()?;
        Ok(words)
    }

    fn executable(&self, runtime: &Path, name: &str) -> Result<Words> {
        let (output, file) = (self.folder.join(name), self.folder.join("sea.json"));
        let recipe = json!({
            "main": self.bundle(name, RUN, false)?,
            "output": output,
            "useCodeCache": true,
            "disableExperimentalSEAWarning": true,
        });
        fs::write(&file, recipe.to_string())?;
        command!(runtime, "--build-sea", file).read()?;
        Ok(vec![output])
    }
}
