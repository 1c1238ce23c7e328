//! The application that this executable holds.

use std::sync::LazyLock;

use engine::{Error, Result, binding};
use runtime::options::{Options, Variables, split_words};
use runtime::seal::Refusal;
use runtime::snapshot::Snapshot;

use crate::blob::{self, Extension, Manifest, Parts};
use crate::injection::own_blob;

pub struct Application {
    pub(crate) manifest: Manifest,
    pub(crate) parts: Parts,
}

impl Application {
    /// `None` in gyre itself. Ends the process if it cannot be used.
    pub fn embedded() -> Option<&'static Self> {
        static EMBEDDED: LazyLock<Option<Application>> = LazyLock::new(|| {
            let (manifest, parts) = own_blob()?.and_then(blob::open).unwrap_or_else(refuse);
            Some(Application { manifest, parts })
        });
        EMBEDDED.as_ref()
    }

    pub(crate) fn required() -> Result<&'static Self> {
        let message = "Operation cannot be invoked when not in a single-executable application";
        Self::embedded().ok_or(Error::plain("ERR_NOT_IN_SINGLE_EXECUTABLE_APPLICATION", message))
    }

    /// `words` is the whole command line. Its first word stands where a script's name would.
    pub fn options(&self, words: &[String], variables: &Variables) -> Result<Options, String> {
        let settings = &self.manifest.settings;
        let (mut options, mut arguments) = (settings.exec_argv.clone(), Vec::new());
        for word in words {
            match word.strip_prefix("--node-options=") {
                Some(text) if settings.extension == Extension::CommandLine => {
                    options.extend(split_words(text)?)
                }
                _ => arguments.push(word.clone()),
            }
        }
        let mut variables = variables.clone();
        if settings.extension != Extension::Environment {
            variables.node_options.clear();
        }
        Options::of_application(&options, &arguments, &variables)
    }

    /// V8 must have started. Ends the process if it cannot be used.
    pub fn snapshot(&self) -> Option<Snapshot> {
        self.manifest.settings.is_snapshot.then(|| {
            let sealed = self.parts.sealed(&self.manifest.program);
            sealed.map(blob::aligned).and_then(Snapshot::open).unwrap_or_else(refuse)
        })
    }
}

pub(crate) fn refuse<T>(refusal: Refusal) -> T {
    let name = std::env::args_os().next().unwrap_or_default();
    runtime::snapshot::fail(format!("{}: the embedded application {refusal}.", name.display()), 1)
}

#[binding]
fn is_sea() -> bool {
    Application::embedded().is_some()
}
