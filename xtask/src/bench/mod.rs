//! Times the same programs on gyre and its peers, interleaved.

mod chart;
mod client;
pub mod connections;
mod machine;
mod memory;
pub mod program;
pub mod real;
mod record;
pub mod report;
mod runtime;
mod server;
pub mod starts;
mod terminal;

use crate::project::{self, Executable};
use crate::{debian, list, matches, npm, operands};
use anyhow::{Result, ensure};
use pico_args::Arguments;
use program::{Kind, Program, Sample, Set};
use record::{Record, Row};
use runtime::Runtime;
use std::path::PathBuf;

/// Tells whether gyre, if it took part, ran every program.
pub fn run(mut args: Arguments) -> Result<bool> {
    let executable = Executable::from_args(&mut args, Executable::Release)?;
    let mut names = list(&mut args, "--runtimes")?;
    if names.is_empty() {
        names = ["node", "deno", "bun", "gyre"].map(str::to_owned).into();
    }
    let sets = list(&mut args, "--sets")?;
    let sets = sets.iter().map(|name| Set::named(name)).collect::<Result<Vec<_>>>()?;
    let rounds: usize = args.opt_value_from_str("--rounds")?.unwrap_or(3);
    ensure!(rounds > 0, "--rounds must be at least 1");
    let is_cold = args.contains("--cold");
    let file: Option<PathBuf> = args.opt_value_from_str("--save")?;
    let filters = operands(args)?;

    let mut programs = Program::all()?;
    programs
        .retain(|it| matches(&it.name, &filters) && (sets.is_empty() || sets.contains(&it.set)));
    ensure!(!programs.is_empty(), "no program matches");
    if programs.iter().any(|program| program.kind == Kind::Server) {
        debian::provide_programs(&[("wrk", "wrk"), ("curl", "curl"), ("openssl", "openssl")])?;
    }
    npm::provide(&project::root().join("bench"))?;
    if programs.iter().any(|program| program.set == Set::Real) {
        real::provide()?;
    }
    let runtimes = names.iter().map(|name| Runtime::provide(name, &executable, is_cold));
    let runtimes = runtimes.collect::<Result<Vec<_>>>()?;

    let mut record = Record::new()?;
    record.peers =
        runtimes.iter().filter_map(|it| it.release().transpose()).collect::<Result<_>>()?;
    terminal::print_heading(&names);
    let mut gyre_ran_all = true;
    for program in &programs {
        let results = measure(program, &runtimes, rounds);
        let samples = results.iter().map(|result| result.as_ref().ok().cloned());
        let row = Row {
            program: program.name.clone(),
            set: program.set,
            kind: program.kind,
            is_cold,
            rounds,
            samples: names.iter().cloned().zip(samples).collect(),
        };
        terminal::print_row(&row);
        for (name, result) in names.iter().zip(&results) {
            if let Err(error) = result {
                eprintln!("  {name} failed: {}", error.to_string().lines().next().unwrap_or(""));
                gyre_ran_all &= name != "gyre";
            }
        }
        record.rows.push(row);
        // After each program, so that an interrupted run is not lost.
        file.iter().try_for_each(|file| record.save(file))?;
    }
    terminal::print_means(&record.rows, &names);
    Ok(gyre_ran_all)
}

/// Each runtime's median. Every round goes through all runtimes, so that noise falls on them alike.
fn measure(program: &Program, runtimes: &[Runtime], rounds: usize) -> Vec<Result<Sample>> {
    let mut samples: Vec<Result<Vec<Sample>>> = runtimes.iter().map(|_| Ok(Vec::new())).collect();
    let mut first_answer = None;
    for _ in 0..rounds {
        for (runtime, taken) in runtimes.iter().zip(&mut samples) {
            let Ok(so_far) = taken else { continue };
            match program.measure(runtime, &mut first_answer) {
                Ok(sample) => so_far.push(sample),
                Err(error) => *taken = Err(error),
            }
        }
    }
    samples.into_iter().map(|taken| Ok(program::median(&taken?))).collect()
}
