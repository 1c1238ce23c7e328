//! OpenSSL's configuration file and providers.
//!
//! Left to itself, OpenSSL would load the file that `OPENSSL_CONF` names when it is first used. By
//! then the program may have changed that, and a file can name a shared library to run.

use std::ffi::{CStr, CString, OsString, c_ulong};
use std::fmt;
use std::os::unix::ffi::OsStringExt;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bindings::options::Options;
use engine::binding;
use memchr::memmem::find;
use openssl::error::ErrorStack;
use openssl::provider::Provider;

use crate::ffi::{self, Owned};
use crate::job::clear_errors;

const DEFAULT_FILE: &str = "/etc/ssl/openssl.cnf";
const OPENSSL_INIT_NO_LOAD_CONFIG: u64 = 0x80;
const CONF_MFLAGS_IGNORE_MISSING_FILE: c_ulong = 0x10;

static IS_CONFIGURED: AtomicBool = AtomicBool::new(false);

pub struct ConfigurationError(ErrorStack);

impl ConfigurationError {
    /// As in Node, OpenSSL's number for the cause.
    pub fn exit_code(&self) -> i32 {
        self.0.errors().first().map_or(1, |cause| (cause.reason_code() & 0xff).max(1))
    }
}

impl fmt::Display for ConfigurationError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.errors().iter().try_for_each(|error| writeln!(out, "{error}"))
    }
}

/// Comes before any other use of OpenSSL. `variable` is the value of `OPENSSL_CONF`.
pub fn configure_library(
    options: &Options,
    variable: Option<OsString>,
) -> Result<(), ConfigurationError> {
    // SAFETY: it takes no settings with this flag.
    unsafe { ffi::OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, null()) };
    let is_shared = options.has("--openssl-shared-config");
    let section = if is_shared { c"openssl_conf" } else { c"nodejs_conf" };
    let named = options.value("--openssl-config").map(OsString::from).or(variable);
    // Parsing takes far longer than looking, and the machine's file is rarely meant for Node.
    let file = named.or_else(|| {
        may_define(&std::fs::read(DEFAULT_FILE).ok()?, section.to_bytes())
            .then(|| DEFAULT_FILE.into())
    });
    let file = file.and_then(|file| CString::new(file.into_vec()).ok());
    if let Some(file) = file.filter(|file| !lacks(file, section)) {
        let flags = CONF_MFLAGS_IGNORE_MISSING_FILE;
        // SAFETY: both are C strings.
        if unsafe { ffi::CONF_modules_load_file(file.as_ptr(), section.as_ptr(), flags) } <= 0 {
            return Err(ConfigurationError(ErrorStack::get()));
        }
        // Nothing works without a provider of random numbers.
        openssl::rand::rand_bytes(&mut [0]).map_err(ConfigurationError)?;
        IS_CONFIGURED.store(true, Relaxed);
    }
    if options.has("--openssl-legacy-provider") {
        // Dropping it would unload it.
        std::mem::forget(Provider::try_load(None, "legacy", true).map_err(ConfigurationError)?);
    }
    Ok(())
}

/// Whether a file may set `name` in its default section, itself or through one that it includes.
fn may_define(text: &[u8], name: &[u8]) -> bool {
    let lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_start);
    find(text, name).is_some()
        || lines.take_while(|line| !line.starts_with(b"[")).any(|it| it.starts_with(b".include"))
}

/// Whether a file parses, with those that it includes, and does not set `name`.
fn lacks(file: &CStr, name: &CStr) -> bool {
    // SAFETY: the new configuration is ours, and both names are C strings.
    let lacks = unsafe {
        Owned::new(ffi::NCONF_new(null_mut()), ffi::NCONF_free).is_ok_and(|parsed| {
            ffi::NCONF_load(parsed.pointer, file.as_ptr(), null_mut()) > 0
                && ffi::NCONF_get_string(parsed.pointer, null(), name.as_ptr()).is_null()
        })
    };
    clear_errors();
    lacks
}

/// Whether a file may have chosen the providers, which must then do all the work.
pub fn is_configured() -> bool {
    IS_CONFIGURED.load(Relaxed)
}

#[binding]
fn is_fips_enabled() -> bool {
    // SAFETY: null is the default library context.
    is_configured() && unsafe { ffi::EVP_default_properties_is_fips_enabled(null_mut()) } == 1
}
