//! The table of results by stage and area.

use super::Test;
use std::collections::BTreeMap;
use std::fmt;

const STAGES: [&str; 5] = ["runtime", "io", "concurrency", "secure", "toolchain"];

#[derive(Default, Clone, Copy)]
struct Count {
    passed: usize,
    all: usize,
}

#[derive(Default)]
pub struct Tally {
    areas: BTreeMap<(String, String), Count>,
    stages: BTreeMap<String, Count>,
    whole: Count,
}

impl Tally {
    pub fn add(&mut self, test: &Test, passed: bool) {
        let area = self.areas.entry((test.stage.clone(), test.area.clone())).or_default();
        let stage = self.stages.entry(test.stage.clone()).or_default();
        for count in [area, stage, &mut self.whole] {
            count.passed += usize::from(passed);
            count.all += 1;
        }
    }

    pub fn total(&self) -> usize {
        self.whole.all
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut row = |label: &str, Count { passed, all }| {
            let percent = 100.0 * passed as f64 / all.max(1) as f64;
            writeln!(out, "{label:16}{passed:>5} of {all:<5}{percent:>6.1}%")
        };
        for stage in STAGES {
            let Some(&count) = self.stages.get(stage) else { continue };
            row(stage, count)?;
            for ((_, area), &count) in self.areas.iter().filter(|((of, _), _)| of == stage) {
                row(&format!("  {area}"), count)?;
            }
        }
        row("all", self.whole)
    }
}
