//! The programs that V8 is trained on. Only a process that exits adds its counts.

use crate::bench::program::{Kind, Program, Set};
use crate::bench::real;
use crate::conformance::{self, suite::Suite};
use crate::shell::{command, cores};
use crate::{dist, job, npm, project, test};
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Instrumented code is several times slower.
const LIMIT: Duration = Duration::from_secs(300);
/// Of Node's tests, one in this many runs. They reach the paths that benchmarks do not.
const SUITE_STRIDE: usize = 14;

/// Starts a comment in the programs of bench/real that check the tuning.
const HELD_OUT: &str = "// Held out:";

pub struct Workload {
    jobs: Vec<Job>,
    suite: Option<Suite>,
}

enum Job {
    Script(PathBuf),
    NodeTest(String),
}

impl Workload {
    /// Also installs the packages that the programs need.
    pub fn gather(suite: Option<&Path>, programs: &[String]) -> Result<Self> {
        let mut scripts = Vec::new();
        for program in programs {
            scripts
                .push(Path::new(program).canonicalize().with_context(|| format!("no {program}"))?);
        }

        npm::provide(&project::root().join("bench"))?;
        real::provide()?;
        for program in Program::all()? {
            if is_trained_on(&program)? {
                scripts.push(program.path);
            }
        }

        let mut tests = test::files_below(test::PACKAGE_TESTS)?;
        tests.retain(|file| !dist::is_tested_by(file));
        test::provide_for(&tests)?;
        scripts.extend(tests.iter().map(|file| project::root().join(file)));

        let mut jobs: Vec<_> = scripts.into_iter().map(Job::Script).collect();
        let suite = suite.map(Suite::prepare).transpose()?;
        if suite.is_some() {
            let sample = conformance::read_list()?.into_iter().step_by(SUITE_STRIDE);
            jobs.extend(sample.map(|test| Job::NodeTest(test.name)));
        }
        Ok(Self { jobs, suite })
    }

    /// A program that fails is named, and its counts are kept.
    pub fn run(&self, gyre: &Path) -> Result<()> {
        let work = |serial, job: &Job| match job {
            Job::Script(path) => {
                let mut command = command!(gyre, path);
                command.current_dir(path.parent().expect("it is a file"));
                real::set_environment(&mut command)?;
                let fault = job::run(command, LIMIT)?.fault();
                Ok(fault.map(|fault| format!("{}: {fault}", path.display())))
            }
            Job::NodeTest(name) => {
                let suite = self.suite.as_ref().expect("its tests were listed");
                let failure = suite.run(gyre, name, serial, LIMIT / 10)?;
                Ok(failure.map(|failure| format!("{name}: {}", failure.ending)))
            }
        };
        eprintln!("Training: {} programs", self.jobs.len());
        job::for_each(&self.jobs, cores(), work, |_, fault| {
            fault.inspect(|fault| eprintln!("Training: {fault}"));
            Ok(())
        })
    }
}

fn is_trained_on(program: &Program) -> Result<bool> {
    Ok(match program.set {
        Set::Real => !fs::read_to_string(&program.path)?.contains(HELD_OUT),
        Set::Core | Set::Other => program.kind != Kind::Server,
        Set::Sizes | Set::Memory => false,
    })
}
