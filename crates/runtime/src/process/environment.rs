//! `process.env`: an object whose properties are environment variables.

use std::backtrace::Backtrace;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::{CString, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use engine::{Error, Result, Scope, ToJs, binding};
use evloop::sys::identity;
use v8::Intercepted;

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
    static WARN_OF_COERCION: RefCell<Option<v8::Global<v8::Function>>> = const { RefCell::new(None) };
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

/// `warn` is called when a value is assigned that is not a string, a number or a boolean.
#[binding]
fn create_env<'s>(
    scope: &mut Scope<'s, '_>,
    warn: v8::Global<v8::Function>,
) -> Option<v8::Local<'s, v8::Object>> {
    WARN_OF_COERCION.set(Some(warn));
    start_tracing(&crate::host::options());
    let by_name = v8::NamedPropertyHandlerConfiguration::new()
        .getter(get)
        .setter(set)
        .query(query)
        .deleter(delete)
        .definer(define)
        .enumerator(enumerate);
    let by_index = v8::IndexedPropertyHandlerConfiguration::new()
        .getter(|scope: &mut Scope, index, info: Info, result: v8::ReturnValue| {
            let name = name_of(scope, index);
            get(scope, name, info, result)
        })
        .setter(|scope: &mut Scope, index, value: engine::Value, info: Info, result: Done| {
            let name = name_of(scope, index);
            set(scope, name, value, info, result)
        })
        .query(|scope: &mut Scope, index, info: Info, result: v8::ReturnValue<v8::Integer>| {
            let name = name_of(scope, index);
            query(scope, name, info, result)
        })
        .deleter(|scope: &mut Scope, index, info: Info, result: Done| {
            let name = name_of(scope, index);
            delete(scope, name, info, result)
        });
    let template = v8::ObjectTemplate::new(scope);
    template.set_named_property_handler(by_name);
    template.set_indexed_property_handler(by_index);
    template.new_instance(scope)
}

type Info<'s> = v8::PropertyCallbackArguments<'s>;
type Name<'s> = v8::Local<'s, v8::Name>;
type Done<'s> = v8::ReturnValue<'s, v8::Boolean>;

fn name_of<'s>(scope: &Scope<'s, '_>, index: u32) -> Name<'s> {
    v8::String::new(scope, &index.to_string()).unwrap_or(v8::String::empty(scope)).into()
}

fn text_of(scope: &Scope, name: Name) -> Option<String> {
    Some(name.try_cast::<v8::String>().ok()?.to_rust_string_lossy(scope))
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

fn trace(scope: &mut Scope, action: std::fmt::Arguments) {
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

fn lookup(scope: &mut Scope, verb: &str, name: Name) -> Option<String> {
    let name = text_of(scope, name)?;
    trace(scope, format_args!("{verb} {name:?}"));
    Environment::current().get(&name)
}

fn get(scope: &mut Scope, name: Name, _: Info, mut result: v8::ReturnValue) -> Intercepted {
    let Some(Ok(value)) = lookup(scope, "get", name).map(|value| value.to_js(scope)) else {
        return Intercepted::kNo;
    };
    result.set(value);
    Intercepted::kYes
}

fn query(
    scope: &mut Scope,
    name: Name,
    _: Info,
    mut result: v8::ReturnValue<v8::Integer>,
) -> Intercepted {
    if lookup(scope, "query", name).is_none() {
        return Intercepted::kNo;
    }
    result.set_uint32(v8::PropertyAttribute::NONE.as_u32());
    Intercepted::kYes
}

fn store(scope: &mut Scope, name: &str, value: Option<&str>) {
    trace(scope, format_args!("{} {name:?}", value.map_or("delete", |_| "set")));
    let environment = Environment::current();
    environment.set(name, value);
    if name == "TZ" && matches!(environment, Environment::Process) {
        identity::reload_time_zone();
        scope.date_time_configuration_change_notification(v8::TimeZoneDetection::Redetect);
    }
}

fn assign(scope: &mut Scope, name: Name, value: engine::Value) -> Option<()> {
    if !(value.is_string() || value.is_number() || value.is_boolean()) {
        let warn =
            WARN_OF_COERCION.with_borrow(|it| it.as_ref().map(|it| v8::Local::new(scope, it)));
        warn?.call(scope, v8::undefined(scope).into(), &[])?;
    }
    // A symbol throws here, as a name and as a value.
    let name = name.to_string(scope)?.to_rust_string_lossy(scope);
    let value = value.to_string(scope)?.to_rust_string_lossy(scope);
    store(scope, &name, Some(&value));
    Some(())
}

fn set(scope: &mut Scope, name: Name, value: engine::Value, _: Info, _: Done) -> Intercepted {
    assign(scope, name, value);
    Intercepted::kYes
}

fn define(
    scope: &mut Scope,
    name: Name,
    with: &v8::PropertyDescriptor,
    _: Info,
    _: Done,
) -> Intercepted {
    let is_plain = with.has_value()
        && (with.has_writable() && with.writable())
        && (with.has_enumerable() && with.enumerable())
        && (with.has_configurable() && with.configurable());
    if is_plain {
        assign(scope, name, with.value());
        return Intercepted::kYes;
    }
    let message = if with.has_get() || with.has_set() {
        "'process.env' does not accept an accessor(getter/setter) descriptor"
    } else {
        "'process.env' only accepts a configurable, writable, and enumerable data descriptor"
    };
    Error::type_error("ERR_INVALID_OBJECT_DEFINE_PROPERTY", message).throw(scope);
    Intercepted::kYes
}

fn delete(scope: &mut Scope, name: Name, _: Info, mut result: Done) -> Intercepted {
    if let Some(name) = text_of(scope, name) {
        store(scope, &name, None);
    }
    result.set_bool(true);
    Intercepted::kYes
}

fn enumerate(scope: &mut Scope, _: Info, mut result: v8::ReturnValue<v8::Array>) {
    trace(scope, format_args!("enumerate environment variables"));
    if let Ok(names) = Environment::current().names().to_js(scope) {
        result.set(names.cast());
    }
}
