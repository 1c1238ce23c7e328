//! Runs Node's own tests and the Web Platform Tests, and compares the results with the expected ones.

mod expected;
pub mod suite;
mod tally;
mod wpt;

use crate::project::{self, Executable};
use crate::{job, list, matches, operands, peers, shell};
use anyhow::{Context, Result, ensure};
use expected::Expected;
use pico_args::Arguments;
use std::fs;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;
use suite::{Failure, Suite};
use tally::Tally;
use wpt::Wpt;

const SHOWN_LINES: usize = 30;
const SHOWN_COLUMNS: usize = 240;

/// A row of tests/conformance/tests.tsv, or a file of the Web Platform Tests.
pub struct Test {
    pub name: String,
    area: String,
    stage: String,
}

/// How a test file fared. One of Node's counts once, and one with subtests once for each.
pub struct Report {
    passed: usize,
    all: usize,
    /// Each has its name in the file of expected failures.
    failures: Vec<(String, Failure)>,
}

struct Options {
    suite: PathBuf,
    executable: Executable,
    stages: Vec<String>,
    areas: Vec<String>,
    only_failed: bool,
    show: bool,
    quiet: bool,
    jobs: usize,
    limit: Duration,
    update: bool,
    recount: bool,
    reason: Option<String>,
    filters: Vec<String>,
}

impl Options {
    fn parse(mut args: Arguments) -> Result<Self> {
        Ok(Self {
            suite: args.value_from_str("--suite")?,
            executable: Executable::from_args(&mut args, Executable::Release)?,
            stages: list(&mut args, "--stage")?,
            areas: list(&mut args, "--area")?,
            only_failed: args.contains("--failed"),
            show: args.contains("--show"),
            quiet: args.contains("--quiet"),
            jobs: args.opt_value_from_str("--jobs")?.unwrap_or_else(shell::cores),
            limit: Duration::from_secs(args.opt_value_from_str("--timeout")?.unwrap_or(20)),
            update: args.contains("--update"),
            recount: args.contains("--recount"),
            reason: args.opt_value_from_str("--reason")?,
            filters: operands(args)?,
        })
    }

    fn selects(&self, test: &Test) -> bool {
        (self.stages.is_empty() || self.stages.contains(&test.stage))
            && (self.areas.is_empty() || self.areas.contains(&test.area))
            && matches(&test.name, &self.filters)
    }
}

pub fn run(args: Arguments) -> Result<bool> {
    let options = Options::parse(args)?;
    let suite = Suite::prepare(&options.suite)?;
    let wpt = Wpt::read()?;
    if options.recount {
        return wpt.recount(&suite, &peers::node()?, &options).map(|()| true);
    }

    let (mut node_tests, mut wpt_tests) = (read_list()?, wpt.tests());
    node_tests.retain(|test| options.selects(test));
    wpt_tests.retain(|test| options.selects(test));
    ensure!(!node_tests.is_empty() || !wpt_tests.is_empty(), "no test matches");
    let executable = options.executable.provide()?;

    let node_held = compare(&options, node_tests, "expected-failures.txt", |serial, test| {
        let failure = suite.run(&executable, &test.name, serial, options.limit)?;
        let passed = usize::from(failure.is_none());
        let failures = failure.into_iter().map(|it| (test.name.clone(), it)).collect();
        Ok(Report { passed, all: 1, failures })
    })?;
    let wpt_held = compare(&options, wpt_tests, "wpt-expected-failures.txt", |_, test| {
        wpt.run(&suite, &executable, &test.name, options.limit)
    })?;
    println!("The output of each failing test is in {}", Logs::of_project().0.display());
    Ok(options.update || node_held && wpt_held)
}

/// Runs `tests`, and tells whether their results are the ones in `expected_file`.
fn compare(
    options: &Options,
    mut tests: Vec<Test>,
    expected_file: &str,
    work: impl Fn(usize, &Test) -> Result<Report> + Sync,
) -> Result<bool> {
    let logs = Logs::of_project();
    tests.retain(|test| !options.only_failed || logs.path(test).exists());
    if tests.is_empty() {
        return Ok(true);
    }
    let expected_path = project::root().join("tests/conformance").join(expected_file);
    let mut expected = Expected::parse(&fs::read_to_string(&expected_path)?)?;
    let mut tally = Tally::default();
    let (mut done, mut new_failures, mut passes) = (0, 0, 0);

    job::for_each(&tests, options.jobs, work, |test, report| {
        for name in expected.entries_of(&test.name) {
            // If the file itself failed, its subtests may not have run.
            let passed = report.failures.iter().all(|(it, _)| *it != name && *it != test.name);
            if !expected.allows(&name, passed) {
                println!("PASS {name}, which was expected to fail");
                expected.remove(&name);
                passes += 1;
            }
        }
        for (name, failure) in &report.failures {
            let surprise = !expected.allows(name, false);
            new_failures += usize::from(surprise);
            if surprise || !options.quiet {
                print(name, failure, options.show);
            }
            match &options.reason {
                Some(reason) => expected.add(name, reason),
                None if surprise => expected.add(name, &failure.reason()),
                None => {}
            }
        }
        tally.add(test, &report);
        done += 1;
        show_progress(done, tests.len());
        logs.record(test, &report)
    })?;

    print!("\n{tally}");
    println!("{new_failures} new failures, {passes} unexpected passes");
    if options.update {
        fs::write(expected_path, expected.to_string())?;
    }
    Ok(new_failures + passes == 0)
}

pub fn read_list() -> Result<Vec<Test>> {
    let text = fs::read_to_string(project::root().join("tests/conformance/tests.tsv"))?;
    let row = |line: &str| {
        let mut cells = line.split('\t').map(str::to_owned);
        Some(Test { name: cells.next()?, area: cells.next()?, stage: cells.next()? })
    };
    text.lines().skip(1).map(row).collect::<Option<_>>().context("tests.tsv has a short row")
}

fn print(name: &str, failure: &Failure, with_output: bool) {
    let shorten = |line: &str| line.chars().take(SHOWN_COLUMNS).collect::<String>();
    println!("FAIL {name}: {}", shorten(failure.headline()));
    if with_output {
        let lines: Vec<_> = failure.output.lines().collect();
        for line in &lines[lines.len().saturating_sub(SHOWN_LINES)..] {
            println!("    {}", shorten(line));
        }
    }
}

fn show_progress(done: usize, all: usize) {
    if std::io::stderr().is_terminal() {
        eprint!("{done} of {all}\r");
    } else if done.is_multiple_of(250) {
        eprintln!("{done} of {all}");
    }
}

/// A folder that holds the output of each test that failed when it last ran.
struct Logs(PathBuf);

impl Logs {
    fn of_project() -> Self {
        Self(project::target().join("conformance"))
    }

    fn path(&self, test: &Test) -> PathBuf {
        self.0.join(format!("{}.log", test.name))
    }

    fn record(&self, test: &Test, report: &Report) -> Result<()> {
        let path = self.path(test);
        if !report.failures.is_empty() {
            fs::create_dir_all(path.parent().expect("is inside the folder"))?;
            let entry =
                |(name, it): &(String, Failure)| format!("{}[{name}: {}]\n", it.output, it.ending);
            fs::write(path, report.failures.iter().map(entry).collect::<String>())?;
        } else if path.exists() {
            fs::remove_file(path)?;
        }
        Ok(())
    }
}
