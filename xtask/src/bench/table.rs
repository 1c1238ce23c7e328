//! Prints results as they come. A ratio above 1 is better than the first column.

use super::program::{Program, Sample};
use super::server::RATE_UNIT;
use anyhow::Result;

pub struct Table {
    /// For each runtime, its speed-up on each program that both it and the baseline ran.
    speed_ups: Vec<Vec<f64>>,
    programs: usize,
}

impl Table {
    pub fn start(runtimes: &[String]) -> Self {
        print_row("", "", runtimes.iter().cloned());
        Self { speed_ups: vec![Vec::new(); runtimes.len()], programs: 0 }
    }

    pub fn print_program(&mut self, program: &Program, results: &[Result<Sample>]) {
        self.programs += 1;
        let baseline = results[0].as_ref().ok();
        for (figure, &unit) in program.kind.units().iter().enumerate() {
            let cells = results.iter().zip(&mut self.speed_ups).map(|(result, speed_ups)| {
                let Ok(sample) = result else { return "failed".to_owned() };
                let value = sample[figure];
                // wrk cannot time pipelined requests, and says zero.
                let Some(base) = baseline.map(|it| it[figure]).filter(|base| base * value > 0.0)
                else {
                    return if value > 0.0 { rounded(value) } else { "-".to_owned() };
                };
                let ratio = if unit == RATE_UNIT { value / base } else { base / value };
                if figure == 0 {
                    speed_ups.push(ratio);
                }
                format!("{} ({ratio:5.2}x)", rounded(value))
            });
            print_row(if figure == 0 { &program.name } else { "" }, unit, cells);
        }
    }

    pub fn print_means(&self) {
        let row = |label, cell: &dyn Fn(&[f64]) -> String| {
            let cells =
                self.speed_ups.iter().map(|it| if it.is_empty() { "-".into() } else { cell(it) });
            print_row(label, "", cells);
        };
        println!();
        row("geometric mean", &|ratios| format!("{:.2}x", geometric_mean(ratios)));
        row("worst", &|ratios| format!("{:.2}x", ratios.iter().copied().fold(f64::MAX, f64::min)));
        row("programs compared", &|ratios| format!("{} of {}", ratios.len(), self.programs));
    }
}

fn rounded(value: f64) -> String {
    if value < 100.0 { format!("{value:.2}") } else { format!("{value:.0}") }
}

fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

fn print_row(label: &str, unit: &str, cells: impl Iterator<Item = String>) {
    println!("{label:26}{unit:8}{}", cells.map(|cell| format!("{cell:>18}")).collect::<String>());
}
