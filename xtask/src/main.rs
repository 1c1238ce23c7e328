//! The project's tooling, run as `cargo xtask COMMAND`.

mod bench;
mod conda;
mod conformance;
mod data;
mod debian;
mod dist;
mod download;
mod fuzz;
mod job;
mod lint;
mod npm;
mod peers;
mod project;
mod shell;
mod soak;
mod startup_order;
mod sys;
mod test;
mod toolchain;
mod train;
mod v8;

use anyhow::{Result, bail};
use pico_args::Arguments;
use project::Executable;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

const HELP: &str = include_str!("help.txt");

fn main() -> ExitCode {
    match dispatch(Arguments::from_env()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

/// Tells whether all that the command checked was in order.
fn dispatch(mut args: Arguments) -> Result<bool> {
    let command = args.subcommand()?.unwrap_or_else(|| "help".to_owned());
    match command.as_str() {
        "run" => run(args),
        name if name == "help" || args.contains(["-h", "--help"]) => {
            print!("{HELP}");
            Ok(true)
        }
        "setup" => project::set_up().map(|()| true),
        "build" => Executable::Release.provide().map(|_| true),
        "data" => data::renew().map(|()| true),
        "test" => test::run(args),
        "lint" => lint::run(args),
        "bench" => bench::run(args),
        "bench-report" => bench::report::run(args),
        "bench-starts" => bench::starts::run(args),
        "bench-connections" => bench::connections::run(args),
        // Started by `bench-connections`.
        "hold-connections" => bench::connections::holder::run(args),
        "conformance" => conformance::run(args),
        "fuzz" => fuzz::run(args),
        "soak" => soak::run(args),
        "dist" => dist::run(args),
        "train" => train::run(args),
        "startup-order" => startup_order::run(args),
        unknown => bail!("no command `{unknown}`: see `cargo xtask help`"),
    }
}

/// Becomes gyre, so that signals and the exit code are the program's own.
fn run(args: Arguments) -> Result<bool> {
    Err(Command::new(Executable::Release.provide()?).args(args.finish()).exec().into())
}

/// What is left on the command line once all known options are taken.
fn operands(args: Arguments) -> Result<Vec<String>> {
    let rest: Vec<_> = args.finish().iter().map(|it| it.to_string_lossy().into_owned()).collect();
    match rest.iter().find(|it| it.starts_with("--")) {
        Some(option) => bail!("no option `{option}`: see `cargo xtask help`"),
        None => Ok(rest),
    }
}

/// Whether `name` contains one of `filters`. No filter lets every name through.
fn matches(name: &str, filters: &[String]) -> bool {
    filters.is_empty() || filters.iter().any(|filter| name.contains(filter))
}

/// The values of an option that takes a list with commas.
fn list(args: &mut Arguments, option: &'static str) -> Result<Vec<String>> {
    let values: Vec<String> = args.values_from_str(option)?;
    Ok(values.iter().flat_map(|it| it.split(',')).map(str::to_owned).collect())
}
