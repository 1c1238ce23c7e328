//! The runtimes that take part.

use crate::peers;
use crate::project::{self, Executable};
use crate::shell::{Run, command};
use anyhow::{Context, Result, bail};
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;

const ENVIRONMENT: [(&str, &str); 4] = [
    ("DENO_NO_UPDATE_CHECK", "1"),
    ("DO_NOT_TRACK", "1"),
    ("NODE_ENV", "production"),
    ("NO_COLOR", "1"),
];

/// Variables that would move a runtime's cache out of `XDG_CACHE_HOME`.
const OWN_CACHES: [&str; 3] =
    ["BUN_RUNTIME_TRANSPILER_CACHE_PATH", "DENO_DIR", "NODE_COMPILE_CACHE"];

pub fn title(name: &str) -> &str {
    ["Node", "Deno", "Bun"].into_iter().find(|it| it.eq_ignore_ascii_case(name)).unwrap_or(name)
}

pub struct Runtime {
    name: String,
    /// Those that come before a script's path.
    words: Vec<OsString>,
    /// Whether each process starts with an empty cache.
    is_cold: bool,
}

impl Runtime {
    pub fn provide(name: &str, gyre: &Executable, is_cold: bool) -> Result<Self> {
        let words = match name {
            "gyre" => vec![gyre.provide()?.into()],
            "node" => vec![peers::node()?.into()],
            "deno" => vec![peers::deno()?.into(), "run".into(), "-A".into()],
            "bun" => vec![peers::bun()?.into()],
            _ => bail!("no runtime `{name}`: there are node, deno, bun and gyre"),
        };
        Ok(Self { name: name.to_owned(), words, is_cold })
    }

    /// A peer's name and version.
    pub fn release(&self) -> Result<Option<String>> {
        if self.name == "gyre" {
            return Ok(None);
        }
        let text = command!(self.words[0], "--version").read()?;
        let version = text.split_whitespace().find(|word| word.contains('.'));
        let version = version.context("a runtime printed no version")?.trim_start_matches('v');
        Ok(Some(format!("{} {version}", title(&self.name))))
    }

    /// Runs `script` once, behind `wrapper` if that has words.
    pub fn command(&self, wrapper: &[&str], script: &Path) -> Result<Command> {
        let mut words = wrapper.iter().map(OsString::from).chain(self.words.iter().cloned());
        let mut command = Command::new(words.next().expect("a runtime has an executable"));
        command
            .args(words)
            .arg(script)
            .envs(ENVIRONMENT)
            .current_dir(project::root().join("bench"));
        if self.is_cold {
            let cache = std::path::absolute(project::target().join("cold-cache"))?;
            if cache.exists() {
                fs::remove_dir_all(&cache)?;
            }
            fs::create_dir_all(&cache)?;
            OWN_CACHES.iter().fold(command.env("XDG_CACHE_HOME", cache), Command::env_remove);
        }
        Ok(command)
    }
}
