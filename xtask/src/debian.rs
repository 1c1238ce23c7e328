//! System packages.

use crate::shell::{Run, command, is_on_path, is_root};
use anyhow::{Result, bail};

/// Installs the package of each `(program, package)` whose program is not on the `PATH`.
pub fn provide_programs(programs: &[(&str, &str)]) -> Result<()> {
    let missing = programs.iter().filter(|(program, _)| !is_on_path(program));
    install(&missing.map(|&(_, package)| package).collect::<Vec<_>>())
}

pub fn provide_packages(packages: &[&str]) -> Result<()> {
    install(&packages.iter().copied().filter(|it| !is_installed(it)).collect::<Vec<_>>())
}

fn is_installed(package: &str) -> bool {
    let status =
        command!("dpkg-query", "--show", "--showformat=${db:Status-Status}", package).read();
    status.is_ok_and(|status| status == "installed")
}

/// Installs as root or through a `sudo` that asks no password; otherwise tells the user how.
fn install(packages: &[&str]) -> Result<()> {
    if packages.is_empty() {
        return Ok(());
    }
    let names = packages.join(" ");
    let as_root = is_root();
    if !is_on_path("apt-get") || !(as_root || command!("sudo", "-n", "true").succeeds()) {
        bail!("system packages are missing. On Debian, run:\n  sudo apt-get install {names}");
    }
    let apt = |verb: &str| {
        let mut apt = if as_root { command!("env") } else { command!("sudo", "-n", "env") };
        apt.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]);
        apt.args(["-o", "DPkg::Lock::Timeout=300", verb]);
        apt
    };
    eprintln!("Installing {names}");
    // One unreachable source fails the update, yet the lists at hand may do.
    if let Err(error) = apt("update").read() {
        eprintln!("warning: {error}");
    }
    apt("install").args(["--yes", "--no-install-recommends"]).args(packages).read()?;
    Ok(())
}
