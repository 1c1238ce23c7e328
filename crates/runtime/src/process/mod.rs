//! What `process` tells of the process, and does to it.

mod break_in;
mod credentials;
mod env_object;
pub mod environment;
pub mod sigint;
mod signals;
mod usage;

use std::ffi::{CString, OsString};
use std::io::Write;
use std::path::PathBuf;

pub use break_in::on_delayed_signal;
use engine::{Error, Result, binding};
use evloop::sys::identity;
pub(crate) use usage::now;
pub use usage::start_clock;

use crate::SystemError;
use crate::permission::{self, Access, check};

/// The release of Node.js that gyre stands in for.
pub const NODE_VERSION: &str = "26.15.1";
pub const GYRE_VERSION: &str = env!("CARGO_PKG_VERSION");

#[binding]
fn versions() -> (&'static str, &'static str, &'static str) {
    (NODE_VERSION, GYRE_VERSION, v8::V8::get_version())
}

#[binding]
fn ada_version() -> String {
    unsafe extern "C" {
        safe fn ada_get_version() -> *const std::ffi::c_char;
    }
    // SAFETY: it is a literal.
    unsafe { std::ffi::CStr::from_ptr(ada_get_version()) }.to_string_lossy().into_owned()
}

#[binding]
fn icu_versions() -> [String; 4] {
    engine::icu_versions()
}

#[binding]
fn architecture() -> &'static str {
    match std::env::consts::ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    }
}

/// The executable's path, and the name that it was called by.
#[binding]
fn executable() -> (PathBuf, OsString) {
    let called = std::env::args_os().next().unwrap_or_default();
    (std::env::current_exe().unwrap_or_else(|_| called.clone().into()), called)
}

#[binding]
fn pid() -> u32 {
    std::process::id()
}

#[binding]
fn parent_pid() -> u32 {
    std::os::unix::process::parent_id()
}

#[binding]
fn cwd() -> Result<PathBuf, SystemError> {
    std::env::current_dir().map_err(|error| SystemError::new(error, "uv_cwd"))
}

#[binding]
fn chdir(folder: PathBuf) -> Result {
    check(Access::Read, &folder)?;
    std::env::set_current_dir(&folder).map_err(|error| {
        SystemError::new(error, "chdir").path(cwd().unwrap_or_default()).dest(folder).into()
    })
}

/// Returns the mask as it was.
#[binding]
fn umask(mask: Option<u32>) -> u32 {
    identity::umask(mask)
}

#[binding]
fn set_title(title: &str) {
    identity::set_title(title);
}

#[binding]
fn abort() {
    crate::host::leave_process();
    std::process::abort();
}

/// Replaces the program. Returns only to throw.
#[binding]
fn execve(path: CString, arguments: Vec<CString>, mut environment: Vec<CString>) -> Result {
    check(Access::Child, &*path.to_string_lossy())?;
    permission::pass_on(&arguments, &mut environment);
    crate::host::leave_process();
    let errno = identity::execve(&path, &arguments, &environment);
    Err(Error::from(SystemError::new(errno, "execve").path(&*path.to_string_lossy())))
}

/// Writes to the standard error, past `process.stderr`, and waits until all is written.
#[binding]
pub fn write_error(text: &str) {
    let mut rest = text.as_bytes();
    while !rest.is_empty() {
        match std::io::stderr().write(rest) {
            Ok(written) => rest = &rest[written..],
            Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
            Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            Err(_) => return,
        }
    }
}
