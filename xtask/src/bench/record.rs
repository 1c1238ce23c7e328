//! The results of a run, as they are saved, and the figures that follow from them.

use super::machine;
use super::program::{Kind, Sample, Set};
use super::server::RATE_UNIT;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

#[derive(Default, Deserialize, Serialize)]
pub struct Record {
    pub machine: String,
    /// Each with its version.
    pub peers: BTreeSet<String>,
    pub rows: Vec<Row>,
    /// What `bench-connections` found, as labels and values.
    pub connections: Vec<(String, String)>,
    /// What `bench-starts` found, as the lines of a table.
    pub starts: Vec<Vec<String>>,
}

impl Record {
    pub fn new() -> Result<Self> {
        Ok(Self { machine: machine::describe()?, ..Self::default() })
    }

    pub fn save(&self, file: &Path) -> Result<()> {
        let text = serde_json::to_string(self)?;
        fs::write(file, text).with_context(|| format!("writing {}", file.display()))
    }

    pub fn load(file: &Path) -> Result<Self> {
        let read = || anyhow::Ok(serde_json::from_slice(&fs::read(file)?)?);
        read().with_context(|| format!("reading {}", file.display()))
    }

    /// What `later` has measured again takes the place of the earlier figures.
    pub fn add(&mut self, later: Self) -> Result<()> {
        ensure!(self.machine == later.machine, "the runs are from different machines");
        self.peers.extend(later.peers);
        for row in later.rows {
            let is_same = |it: &&mut Row| it.program == row.program && it.is_cold == row.is_cold;
            match self.rows.iter_mut().find(is_same) {
                Some(earlier) => *earlier = row,
                None => self.rows.push(row),
            }
        }
        if !later.connections.is_empty() {
            self.connections = later.connections;
        }
        if !later.starts.is_empty() {
            self.starts = later.starts;
        }
        Ok(())
    }
}

#[derive(Deserialize, Serialize)]
pub struct Row {
    pub program: String,
    pub set: Set,
    pub kind: Kind,
    pub is_cold: bool,
    pub rounds: usize,
    /// Each runtime's median, unless it failed. The first is the baseline.
    pub samples: Vec<(String, Option<Sample>)>,
}

impl Row {
    pub fn baseline(&self) -> &str {
        &self.samples[0].0
    }

    fn sample(&self, runtime: &str) -> Option<&Option<Sample>> {
        self.samples.iter().find(|(name, _)| name == runtime).map(|(_, sample)| sample)
    }

    fn value(&self, runtime: &str, figure: usize) -> Option<f64> {
        // wrk cannot time pipelined requests, and says zero.
        Some(self.sample(runtime)?.as_ref()?[figure]).filter(|value| *value > 0.0)
    }

    /// Above 1 is better than the baseline.
    pub fn ratio(&self, runtime: &str, figure: usize) -> Option<f64> {
        let ratio = self.value(self.baseline(), figure)? / self.value(runtime, figure)?;
        Some(if self.kind.units()[figure] == RATE_UNIT { ratio.recip() } else { ratio })
    }

    /// The figure as text, or why there is none.
    pub fn shown(&self, runtime: &str, figure: usize) -> String {
        match self.value(runtime, figure) {
            Some(value) if value < 100.0 => format!("{value:.2}"),
            Some(value) => format!("{value:.0}"),
            None if self.sample(runtime) == Some(&None) => "failed".to_owned(),
            None => "-".to_owned(),
        }
    }
}

/// Every runtime that took part in any of `rows`.
pub fn runtimes<'a>(rows: &[&'a Row]) -> Vec<&'a str> {
    let mut seen = BTreeSet::new();
    let names = rows.iter().flat_map(|row| &row.samples).map(|(name, _)| name.as_str());
    let mut names: Vec<_> = names.filter(|name| seen.insert(*name)).collect();
    names.sort_by_key(|name| (*name != rows[0].baseline(), *name == "gyre"));
    names
}

/// One runtime's speed-ups, over the programs that both it and the baseline ran.
pub struct Summary {
    pub geometric_mean: f64,
    pub worst: f64,
    pub programs: usize,
}

impl Summary {
    pub fn of(rows: &[&Row], runtime: &str) -> Option<Self> {
        let ratios: Vec<f64> = rows.iter().filter_map(|row| row.ratio(runtime, 0)).collect();
        let logarithms = ratios.iter().map(|ratio| ratio.ln());
        Some(Self {
            geometric_mean: (logarithms.sum::<f64>() / ratios.len() as f64).exp(),
            worst: ratios.iter().copied().reduce(f64::min)?,
            programs: ratios.len(),
        })
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    pub fn row(program: &str, set: Set, node: f64, gyre: Option<f64>) -> Row {
        let samples =
            vec![("node".into(), Some(vec![node])), ("gyre".into(), gyre.map(|it| vec![it]))];
        Row { program: program.into(), set, kind: Kind::Work, is_cold: false, rounds: 1, samples }
    }

    #[test]
    fn a_mean_leaves_out_what_failed() {
        let rows = [Some(4.0), Some(1.0), None].map(|gyre| row("a", Set::Core, 8.0, gyre));
        let summary = Summary::of(&rows.each_ref(), "gyre").unwrap();
        assert!((summary.geometric_mean - 4.0).abs() < 1e-9);
        assert_eq!((summary.worst, summary.programs), (2.0, 2));
        assert_eq!([rows[2].shown("gyre", 0), rows[2].shown("bun", 0)], ["failed", "-"]);
    }

    #[test]
    fn a_later_run_replaces_only_its_own_rows() {
        let record = |rows| Record { rows, ..Record::default() };
        let mut all = record(vec![row("a", Set::Core, 1.0, None), row("b", Set::Core, 2.0, None)]);
        let cold = Row { is_cold: true, ..row("b", Set::Core, 4.0, None) };
        all.add(record(vec![row("a", Set::Core, 3.0, None), cold])).unwrap();
        let shown: Vec<_> = all.rows.iter().map(|row| row.shown("node", 0)).collect();
        assert_eq!(shown, ["3.00", "2.00", "4.00"]);
    }
}
