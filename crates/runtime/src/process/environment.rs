//! `process.env`: an object whose properties are environment variables.

use std::backtrace::Backtrace;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::{CString, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use engine::{Result, Scope, binding};
use evloop::sys::identity;

use crate::SystemError;
use crate::options::Options;
use crate::permission::{Access, check};

/// Where a runtime's variables live.
#[derive(Clone, Default)]
pub enum Environment {
    /// The process's own, which C libraries read too.
    #[default]
    Process,
    /// A worker's.
    Private(Arc<Mutex<BTreeMap<String, String>>>),
}

/// What `--trace-env` prints with each use.
#[derive(Clone, Copy)]
struct Tracing {
    javascript_frames: u32,
    has_native_stack: bool,
}

thread_local! {
    static CURRENT: RefCell<Environment> = const { RefCell::new(Environment::Process) };
    static TRACING: Cell<Option<Tracing>> = const { Cell::new(None) };
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The part of a name or a value that the system can store.
fn until_nul(text: &str) -> &str {
    text.split('\0').next().unwrap_or_default()
}

/// Whether the process started with more rights than its caller, who chose its variables.
pub fn is_elevated() -> bool {
    static AT_LAUNCH: LazyLock<bool> = LazyLock::new(evloop::sys::privilege::is_elevated);
    *AT_LAUNCH
}

/// A variable of the process that configures the runtime. An elevated process obeys none.
pub fn setting(name: &str) -> Option<OsString> {
    print_use(format_args!("get {name:?}"));
    std::env::var_os(name).filter(|_| !is_elevated())
}

impl Environment {
    pub fn current() -> Self {
        CURRENT.with_borrow(Self::clone)
    }

    pub fn make_current(self) {
        CURRENT.set(self);
    }

    pub fn get(&self, name: &str) -> Option<String> {
        match self {
            Self::Process => {
                std::env::var_os(until_nul(name)).map(|it| it.to_string_lossy().into())
            }
            Self::Private(variables) => lock(variables).get(name).cloned(),
        }
    }

    /// A variable that configures the runtime. An elevated process obeys none.
    pub fn setting(&self, name: &str) -> Option<String> {
        self.get(name).filter(|_| !is_elevated())
    }

    /// `None` removes the variable.
    pub fn set(&self, name: &str, value: Option<&str>) {
        match (self, value) {
            (Self::Process, _) => identity::set_variable(until_nul(name), value.map(until_nul)),
            (Self::Private(_), _) if name.is_empty() => {}
            (Self::Private(all), Some(value)) => _ = lock(all).insert(name.into(), value.into()),
            (Self::Private(all), None) => _ = lock(all).remove(name),
        }
    }

    pub fn names(&self) -> Vec<String> {
        match self {
            Self::Process => {
                std::env::vars_os().map(|(name, _)| name.to_string_lossy().into()).collect()
            }
            Self::Private(variables) => lock(variables).keys().cloned().collect(),
        }
    }

    /// `NAME=value` pairs, for a child process. Bytes that are not UTF-8 pass unchanged.
    pub fn pairs(&self) -> Vec<CString> {
        let pair = |name: &[u8], value: &[u8]| CString::new([name, b"=", value].concat()).ok();
        match self {
            Self::Process => std::env::vars_os()
                .filter_map(|(name, value)| pair(name.as_encoded_bytes(), value.as_encoded_bytes()))
                .collect(),
            Self::Private(variables) => lock(variables)
                .iter()
                .filter_map(|(name, value)| pair(name.as_bytes(), value.as_bytes()))
                .collect(),
        }
    }

    /// Sets those that are not set yet. Of two with one name, the later counts.
    pub fn fill_in(&self, variables: Vec<(String, String)>) {
        for (name, value) in variables.into_iter().rev() {
            if self.get(&name).is_none() {
                self.set(&name, Some(&value));
            }
        }
    }
}

/// The variables of a `.env` file.
pub fn read_file(path: &Path) -> std::io::Result<Vec<(String, String)>> {
    Ok(crate::util::dotenv::parse(&String::from_utf8_lossy(&std::fs::read(path)?)))
}

/// For a variable that names where code is loaded from or files are written to.
#[binding]
fn trusted_variable(scope: &mut Scope, name: String) -> Option<String> {
    trace(scope, format_args!("get {name:?}"));
    Environment::current().setting(&name)
}

#[binding]
fn load_env_file(path: PathBuf) -> Result {
    check(Access::Read, &path)?;
    let variables = read_file(&path).map_err(|error| SystemError::new(error, "open").path(path))?;
    Environment::current().fill_in(variables);
    Ok(())
}

/// Acts on `--trace-env` and its kin, for this thread.
pub fn start_tracing(options: &Options) {
    let javascript_frames = if options.has("--trace-env-js-stack") { 10 } else { 0 };
    let has_native_stack = options.has("--trace-env-native-stack");
    let is_on = javascript_frames > 0 || has_native_stack || options.has("--trace-env");
    TRACING.set(is_on.then_some(Tracing { javascript_frames, has_native_stack }));
}

fn print_use(action: std::fmt::Arguments) {
    let Some(tracing) = TRACING.get() else { return };
    super::write_error(&format!("[--trace-env] {action}\n"));
    if tracing.has_native_stack {
        super::write_error(&Backtrace::force_capture().to_string());
    }
}

pub(super) fn trace(scope: &mut Scope, action: std::fmt::Arguments) {
    let Some(Tracing { javascript_frames: frames, .. }) = TRACING.get() else { return };
    print_use(action);
    let mut text = String::new();
    for (function, _, file, line, column) in crate::util::call_sites(scope, frames, None) {
        let [function, file] = [function, file].map(|name| name.to_rust_string_lossy(scope));
        let function = if function.is_empty() { "<anonymous>" } else { &function };
        text += &format!("    at {function} ({file}:{line}:{column})\n");
    }
    super::write_error(&text);
}
