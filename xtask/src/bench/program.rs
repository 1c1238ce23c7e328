//! The programs in bench/, and one measurement of one.

use super::runtime::Runtime;
use super::server;
use crate::{job, project};
use anyhow::{Context, Result, bail};
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

const LIMIT: Duration = Duration::from_secs(60);
const STARTS_A_ROUND: usize = 7;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// `servers/*`: listens on `PORT`, and is loaded by wrk.
    Server,
    /// `work/start-*`: timed from outside.
    StartUp,
    /// The rest of `work/`: checks its result and prints its milliseconds.
    Work,
}

impl Kind {
    /// The units of a sample's figures.
    pub fn units(self) -> &'static [&'static str] {
        match self {
            Self::Server => &["µs CPU", server::RATE_UNIT, "ms p99"],
            Self::StartUp => &["ms", "MB peak"],
            Self::Work => &["ms"],
        }
    }
}

/// The figures of one measurement. The first is the cost that the mean is taken over.
pub type Sample = Vec<f64>;

pub fn median(samples: &[Sample]) -> Sample {
    let of_figure = |figure| {
        let mut values: Vec<f64> = samples.iter().map(|sample| sample[figure]).collect();
        values.sort_by(f64::total_cmp);
        f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
    };
    (0..samples[0].len()).map(of_figure).collect()
}

pub struct Program {
    pub name: String,
    pub kind: Kind,
    path: PathBuf,
}

impl Program {
    /// Files whose name starts with `_` are helpers.
    pub fn all() -> Result<Vec<Self>> {
        let mut programs = Vec::new();
        for folder in ["servers", "work"] {
            for entry in fs::read_dir(project::root().join("bench").join(folder))? {
                let entry = entry?;
                let file = entry.file_name().to_string_lossy().into_owned();
                let Some((name, "js" | "mjs")) = file.rsplit_once('.') else { continue };
                let kind = match folder {
                    _ if name.starts_with('_') => continue,
                    "servers" => Kind::Server,
                    _ if name.starts_with("start-") => Kind::StartUp,
                    _ => Kind::Work,
                };
                programs.push(Self { name: name.to_owned(), kind, path: entry.path() });
            }
        }
        programs.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(programs)
    }

    /// A server must give `first_answer`, or sets it if it is the first to run.
    pub fn measure(&self, runtime: &Runtime, first_answer: &mut Option<String>) -> Result<Sample> {
        match self.kind {
            Kind::Server => server::measure(runtime, &self.path, first_answer),
            Kind::StartUp => {
                let start = |_| {
                    let outcome = self.run(runtime)?;
                    Ok(vec![
                        outcome.time.as_secs_f64() * 1e3,
                        outcome.peak_kilobytes as f64 / 1024.0,
                    ])
                };
                Ok(median(&(0..STARTS_A_ROUND).map(start).collect::<Result<Vec<_>>>()?))
            }
            Kind::Work => {
                let output = self.run(runtime)?.output;
                let time = output.lines().rev().find_map(|line| line.parse().ok());
                Ok(vec![time.context("it printed no time")?])
            }
        }
    }

    fn run(&self, runtime: &Runtime) -> Result<job::Outcome> {
        let outcome = job::run(runtime.command(&[], &self.path), LIMIT)?;
        match outcome.fault() {
            Some(fault) => bail!("{}", job::error_line(&outcome.output).unwrap_or(&fault)),
            None => Ok(outcome),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn takes_the_median_of_each_figure_by_itself() {
        assert_eq!(super::median(&[vec![9.0, 1.0], vec![1.0, 2.0], vec![2.0, 7.0]]), [2.0, 2.0]);
        assert_eq!(super::median(&[vec![1.0], vec![2.0]]), [1.5]);
    }
}
