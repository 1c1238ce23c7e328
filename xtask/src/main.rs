//! The project's tooling, run as `cargo xtask COMMAND`.

mod debian;
mod project;
mod shell;
mod v8;

use std::process::ExitCode;

fn main() -> ExitCode {
    match v8::provide() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
