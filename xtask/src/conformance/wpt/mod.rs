//! The Web Platform Tests among the suite's fixtures. Each file runs in a process of its own, through
//! tests/conformance/wpt-runner.js.

mod list;

use super::suite::Suite;
use super::{Options, Report, Test};
use crate::{job, project};
use anyhow::Result;
use list::{Counted, List};
use serde::Deserialize;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const STAGE: &str = "wpt";
/// Where the suite has them. A test's name is its path from here.
const FIXTURES: &str = "test/fixtures";
const ENDINGS: [&str; 2] = [".any.js", ".window.js"];
/// One file derives keys for most of a minute, so each has this many times the usual limit.
const PATIENCE: u32 = 6;

#[derive(Deserialize)]
pub struct Subtest {
    name: String,
    fault: Option<String>,
}

pub struct Wpt {
    list: List,
}

impl Wpt {
    pub fn read() -> Result<Self> {
        Ok(Self { list: List::parse(&fs::read_to_string(list_path())?)? })
    }

    /// The largest come first, so that none is left to run alone at the end.
    pub fn tests(&self) -> Vec<Test> {
        let mut files: Vec<_> = self.list.files.iter().collect();
        files.sort_by_key(|(_, counted)| std::cmp::Reverse(counted.count));
        files.into_iter().map(|(name, _)| test_named(name)).collect()
    }

    pub fn run(
        &self,
        suite: &Suite,
        executable: &Path,
        name: &str,
        limit: Duration,
    ) -> Result<Report> {
        let (subtests, output) = run_file(suite, executable, name, limit)?;
        Ok(self.list.files[name].judge(name, &subtests, &output))
    }

    /// Runs the selected files on `node`, and rewrites their part of the list.
    pub fn recount(mut self, suite: &Suite, node: &Path, options: &Options) -> Result<()> {
        let mut tests = find(&suite.root.join(FIXTURES), STAGE)?;
        tests.retain(|test| options.selects(test));
        let work = |_, test: &Test| run_file(suite, node, &test.name, options.limit);
        job::for_each(&tests, options.jobs, work, |test, (subtests, _)| {
            let counted = Counted::from_results(&subtests);
            println!("{}: {} of {}", test.name, counted.count, subtests.len());
            self.list.files.insert(test.name.clone(), counted);
            Ok(())
        })?;
        Ok(fs::write(list_path(), self.list.to_string())?)
    }
}

fn list_path() -> PathBuf {
    project::root().join("tests/conformance/wpt.txt")
}

fn test_named(name: &str) -> Test {
    let area = name.split('/').nth(1).unwrap_or_default();
    Test { name: name.to_owned(), area: area.to_owned(), stage: STAGE.to_owned() }
}

/// The tests below `folder` that need no document, without the crash tests.
fn find(fixtures: &Path, folder: &str) -> Result<Vec<Test>> {
    let mut tests = Vec::new();
    for entry in fs::read_dir(fixtures.join(folder))? {
        let entry = entry?;
        let name = format!("{folder}/{}", entry.file_name().display());
        if name.to_lowercase().contains("crash") {
            continue;
        }
        if entry.file_type()?.is_dir() {
            tests.extend(find(fixtures, &name)?);
        } else if ENDINGS.iter().any(|ending| name.ends_with(ending)) {
            tests.push(test_named(&name));
        }
    }
    Ok(tests)
}

/// The file's results, of which there are none if it did not finish, and its output.
fn run_file(
    suite: &Suite,
    executable: &Path,
    name: &str,
    limit: Duration,
) -> Result<(Vec<Subtest>, String)> {
    let folder = tempfile::tempdir()?;
    let results = folder.path().join("results.json");
    let mut command = suite.isolated();
    command
        .arg(executable)
        .args(["--expose-gc", "--localstorage-file=storage"])
        .arg(project::root().join("tests/conformance/wpt-runner.js"))
        .arg(suite.root.join(FIXTURES).join(STAGE))
        .arg(Path::new(name).strip_prefix(STAGE)?)
        .arg(&results)
        .current_dir(&folder);
    let outcome = job::run(command, limit * PATIENCE)?;
    Ok(match outcome.fault() {
        Some(fault) => (Vec::new(), format!("{}[{fault}]\n", outcome.output)),
        None if !results.exists() => (Vec::new(), outcome.output),
        None => (serde_json::from_slice(&fs::read(results)?)?, outcome.output),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_neither_crash_tests_nor_helpers() {
        let fixtures = tempfile::tempdir().unwrap();
        fs::create_dir_all(fixtures.path().join("wpt/url/crashtests")).unwrap();
        for file in ["a.any.js", "b-Crash.any.js", "crashtests/c.any.js", "helper.js"] {
            fs::write(fixtures.path().join("wpt/url").join(file), "").unwrap();
        }
        let found = find(fixtures.path(), STAGE).unwrap();
        let found: Vec<_> = found.iter().map(|test| (&*test.name, &*test.area)).collect();
        assert_eq!(found, [("wpt/url/a.any.js", "url")]);
    }
}
