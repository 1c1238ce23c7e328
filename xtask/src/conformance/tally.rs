//! The table of results by stage and area.

use super::{Report, Test, wpt};
use std::collections::BTreeMap;
use std::fmt;

const STAGES: [&str; 6] = ["runtime", "io", "concurrency", "secure", "toolchain", wpt::STAGE];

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
    pub fn add(&mut self, test: &Test, report: &Report) {
        let area = self.areas.entry((test.stage.clone(), test.area.clone())).or_default();
        let stage = self.stages.entry(test.stage.clone()).or_default();
        for count in [area, stage, &mut self.whole] {
            count.passed += report.passed;
            count.all += report.all;
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut row = |label: &str, Count { passed, all }| {
            let percent = 100.0 * passed as f64 / all.max(1) as f64;
            writeln!(out, "{label:24}{passed:>5} of {all:<5}{percent:>6.1}%")
        };
        for stage in STAGES {
            let Some(&count) = self.stages.get(stage) else { continue };
            row(stage, count)?;
            for ((_, area), &count) in self.areas.iter().filter(|((of, _), _)| of == stage) {
                row(&format!("  {area}"), count)?;
            }
        }
        if self.stages.len() > 1 { row("all", self.whole) } else { Ok(()) }
    }
}
