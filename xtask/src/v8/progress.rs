//! Runs ninja behind one progress line.

use crate::shell::{command, cores};
use anyhow::{Context, Result, ensure};
use std::io::{BufRead, BufReader, IsTerminal};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

/// What the whole build takes on one core of a cloud machine.
const CORE_MINUTES: usize = 54;
const STATUS_MARK: &str = "@@ ";

pub fn run_ninja(folder: &Path, target: &str) -> Result<()> {
    let cores = cores();
    let estimate = CORE_MINUTES.div_ceil(cores);
    eprintln!("V8: this takes about {estimate} minutes on {cores} cores, and resumes if stopped");
    let mut ninja = command!("ninja", "-C", folder, format!("-j{cores}"), target)
        .env("NINJA_STATUS", format!("{STATUS_MARK}%f of %t:"))
        .stdout(Stdio::piped())
        .spawn()
        .context("cannot start ninja")?;

    let on_terminal = std::io::stderr().is_terminal();
    let (start, mut shown) = (Instant::now(), Instant::now());
    for line in BufReader::new(ninja.stdout.take().expect("piped above")).lines() {
        let line = line?;
        let Some((step, _)) = line.strip_prefix(STATUS_MARK).and_then(|it| it.split_once(':'))
        else {
            eprintln!("{line}");
            continue;
        };
        let minutes = start.elapsed().as_secs() / 60;
        let status = format!("V8: step {step}, {minutes} of about {estimate} minutes");
        if on_terminal {
            eprint!("\x1b[K{status}\r");
        } else if shown.elapsed() >= Duration::from_secs(60) {
            eprintln!("{status}");
            shown = Instant::now();
        }
    }
    if on_terminal {
        eprintln!();
    }
    ensure!(ninja.wait()?.success(), "V8 did not build; the next run goes on from here");
    Ok(())
}
