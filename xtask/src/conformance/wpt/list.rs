//! The list of the subtests that count, which are those that Node passes.

use super::Subtest;
use crate::conformance::Report;
use crate::conformance::suite::Failure;
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

const PREAMBLE: &str = "\
# The Web Platform Tests that count: each file, how many of its subtests Node passes, and below it
# those that Node fails. `cargo xtask conformance --recount` writes this file.
";

/// What counts in one file.
pub struct Counted {
    pub count: usize,
    excluded: BTreeSet<String>,
}

impl Counted {
    /// From Node's results. A name that several subtests share counts only if all of them pass.
    pub fn from_results(subtests: &[Subtest]) -> Self {
        let failed = subtests.iter().filter(|it| it.fault.is_some());
        let excluded: BTreeSet<_> = failed.map(|it| it.name.clone()).collect();
        Self { count: subtests.iter().filter(|it| !excluded.contains(&it.name)).count(), excluded }
    }

    /// Subtests that never ran have no names, so they fail together as `file`.
    pub fn judge(&self, file: &str, subtests: &[Subtest], output: &str) -> Report {
        let counted: Vec<_> =
            subtests.iter().filter(|it| !self.excluded.contains(&it.name)).collect();
        let mut failures = Vec::new();
        for Subtest { name, fault } in &counted {
            if let Some(fault) = fault {
                let failure = Failure { ending: fault.clone(), output: String::new() };
                failures.push((format!("{file}: {name}"), failure));
            }
        }
        let missing = self.count.saturating_sub(counted.len());
        let passed = self.count.saturating_sub(failures.len() + missing);
        if missing > 0 {
            let ending = format!("{missing} subtests did not run");
            failures.push((file.to_owned(), Failure { ending, output: output.to_owned() }));
        }
        Report { passed, all: self.count, failures }
    }
}

pub struct List {
    pub files: BTreeMap<String, Counted>,
}

impl List {
    pub fn parse(text: &str) -> Result<Self> {
        let mut files: Vec<(String, Counted)> = Vec::new();
        for line in text.lines().filter(|it| !it.starts_with('#')) {
            if let Some(name) = line.strip_prefix('\t') {
                let (_, counted) =
                    files.last_mut().with_context(|| format!("no file for {name}"))?;
                counted.excluded.insert(name.to_owned());
            } else {
                let (file, count) =
                    line.split_once('\t').with_context(|| format!("{line} has no count"))?;
                let counted = Counted { count: count.parse()?, excluded: BTreeSet::new() };
                files.push((file.to_owned(), counted));
            }
        }
        Ok(Self { files: files.into_iter().collect() })
    }
}

impl fmt::Display for List {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(PREAMBLE)?;
        for (file, Counted { count, excluded }) in self.files.iter().filter(|(_, it)| it.count > 0)
        {
            writeln!(out, "{file}\t{count}")?;
            excluded.iter().try_for_each(|name| writeln!(out, "\t{name}"))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn results(list: &[(&str, bool)]) -> Vec<Subtest> {
        let subtest = |&(name, passed): &(&str, bool)| Subtest {
            name: name.to_owned(),
            fault: (!passed).then(|| "wrong".to_owned()),
        };
        list.iter().map(subtest).collect()
    }

    #[test]
    fn only_what_node_passes_counts() {
        let node = results(&[("a", true), ("b", false), ("b", true), ("c", true), ("d", true)]);
        let gyre = results(&[("a", true), ("b", false), ("b", false), ("c", false)]);
        let report = Counted::from_results(&node).judge("x.js", &gyre, "");
        assert_eq!((report.passed, report.all), (1, 3));
        let names: Vec<_> = report.failures.iter().map(|(name, _)| name).collect();
        assert_eq!(names, ["x.js: c", "x.js"]);
    }

    #[test]
    fn a_file_in_which_nothing_counts_is_not_written() {
        let kept = format!("{PREAMBLE}a.js\t2\n\t# one\n\ttwo\nb.js\t1\n");
        assert_eq!(List::parse(&format!("{kept}c.js\t0\n\tthree\n")).unwrap().to_string(), kept);
        assert!(List::parse("\tone\n").is_err());
    }
}
