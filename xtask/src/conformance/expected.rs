//! The file of expected failures: `[reason]` headings, each followed by its tests.

use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::fmt;

const PREAMBLE: &str = "\
# The tests that gyre fails, by reason. A new failure and an unexpected pass both fail a run,
# except under a reason that starts with \"Flaky\". `cargo xtask conformance --update` edits this file.
";

/// The reason of each test.
#[derive(Default)]
pub struct Expected(BTreeMap<String, String>);

impl Expected {
    pub fn parse(text: &str) -> Result<Self> {
        let mut expected = Self::default();
        let mut reason = None;
        for line in text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'))
        {
            match line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                Some(heading) => reason = Some(heading),
                None => {
                    expected.add(line, reason.with_context(|| format!("{line} has no reason"))?)
                }
            }
        }
        Ok(expected)
    }

    pub fn allows(&self, test: &str, passed: bool) -> bool {
        self.0.get(test).map_or(passed, |reason| !passed || reason.starts_with("Flaky"))
    }

    /// The entries of a test file: its own, and `FILE: SUBTEST`.
    pub fn entries_of(&self, file: &str) -> Vec<String> {
        let is_of_file = |entry: &&String| entry.split(": ").next() == Some(file);
        self.0.keys().filter(is_of_file).cloned().collect()
    }

    pub fn add(&mut self, test: &str, reason: &str) {
        self.0.insert(test.to_owned(), reason.to_owned());
    }

    pub fn remove(&mut self, test: &str) {
        self.0.remove(test);
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (test, reason) in &self.0 {
            groups.entry(reason).or_default().push(test.as_str());
        }
        out.write_str(PREAMBLE)?;
        groups.iter().try_for_each(|(why, tests)| write!(out, "\n[{why}]\n{}\n", tests.join("\n")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_failure_and_an_unexpected_pass_are_both_refused() {
        let expected = Expected::parse("[No TLS]\r\na.js\r\n[Flaky: timing]\nb.js\n").unwrap();
        assert!(expected.allows("a.js", false) && !expected.allows("a.js", true));
        assert!(expected.allows("b.js", false) && expected.allows("b.js", true));
        assert!(!expected.allows("c.js", false) && expected.allows("c.js", true));
    }

    #[test]
    fn writes_tests_grouped_by_reason() {
        let mut expected = Expected::parse("[y]\nc.js\n[x]\nb.js\n").unwrap();
        expected.add("a.js", "y");
        expected.remove("b.js");
        assert_eq!(expected.to_string(), format!("{PREAMBLE}\n[y]\na.js\nc.js\n"));
    }

    #[test]
    fn subtests_belong_to_their_file() {
        let expected = Expected::parse("[x]\na.js\na.js: b: c\na.json: d\n").unwrap();
        assert_eq!(expected.entries_of("a.js"), ["a.js", "a.js: b: c"]);
    }

    #[test]
    fn a_test_needs_a_reason() {
        assert!(Expected::parse("a.js\n").is_err());
    }
}
