//! Opening an addon, and what it may ask about its host. An addon is never unloaded.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char, c_void};
use std::sync::{LazyLock, Mutex, PoisonError};

use engine::{Error, Result, Scope, Value, binding, key};
use runtime::permission::{Access, check};
use runtime::process::NODE_VERSION;

use crate::abi::{Data, Out, Val};
use crate::env::{EXPERIMENTAL, Env};
use crate::headers::version_numbers;
use crate::imports::{Imports, partial_interface};
use crate::{cpp, uv};

pub const VERSION: i32 = 10;
/// Node's number for its C++ interface. Sources test it, and packages pick a prebuilt addon by it,
/// even one that needs only Node-API.
pub const MODULE_VERSION: i32 = 147;
/// Of an addon that does not say.
const DEFAULT_VERSION: i32 = 8;

type Initialize = extern "C" fn(&'static Env, Val) -> Val;
type InitializeCpp = extern "C" fn(exports: Value, module: Value, v8::Local<v8::Context>);

#[derive(Clone, Copy)]
enum Entry {
    /// With the version that the addon was built for.
    NodeApi(Option<Initialize>, i32),
    Cpp(InitializeCpp),
    /// The addon keeps its state in statics, so it can serve only one thread.
    CppOnce(InitializeCpp),
}

/// The start of `napi_module`.
#[repr(C)]
struct Module {
    version: i32,
    flags: u32,
    file: *const c_char,
    initialize: Option<Initialize>,
}

thread_local! {
    /// What the library that is being opened has registered.
    static ANNOUNCED: Cell<Option<Entry>> = const { Cell::new(None) };
}

/// Older addons call this from a constructor, which runs only when they are first opened.
#[unsafe(no_mangle)]
extern "C" fn napi_module_register(module: Option<&Module>) {
    ANNOUNCED.set(module.map(|module| Entry::NodeApi(module.initialize, DEFAULT_VERSION)));
}

/// So does `NODE_MODULE`.
#[unsafe(no_mangle)]
extern "C" fn gyre_addon_register(initialize: InitializeCpp, is_context_aware: bool) {
    ANNOUNCED.set(Some(if is_context_aware { Entry::Cpp } else { Entry::CppOnce }(initialize)));
}

fn failure(message: String) -> Error {
    Error::plain("ERR_DLOPEN_FAILED", message)
}

struct Library(*mut c_void);

impl Library {
    fn try_open(path: &CStr, flags: i32) -> Result<Self, String> {
        // SAFETY: the program has asked to run this library's code.
        let handle = unsafe { libc::dlopen(path.as_ptr(), flags) };
        if handle.is_null() {
            // SAFETY: a failure leaves a message, which lasts until this thread's next call.
            return Err(unsafe { CStr::from_ptr(libc::dlerror()) }.to_string_lossy().into_owned());
        }
        Ok(Self(handle))
    }

    /// Binds every symbol at once first: one that gyre lacks would end the process when called.
    fn open(path: &CStr, flags: i32) -> Result<Self> {
        let mode = libc::RTLD_LAZY | libc::RTLD_NOW;
        let eager = if flags & mode == 0 { flags } else { flags & !mode | libc::RTLD_NOW };
        Self::try_open(path, eager).or_else(|problem| {
            let symbol = problem.split_once("undefined symbol: ").map_or("", |(_, symbol)| symbol);
            if let Some(interface) = partial_interface(symbol) {
                Err(failure(format!("{problem}. gyre provides only a part of {interface}.")))
            } else {
                Self::try_open(path, flags).map_err(failure)
            }
        })
    }

    /// # Safety
    /// `F` is the symbol's type, a function pointer.
    unsafe fn function<F>(&self, name: &CStr) -> Option<F> {
        // SAFETY: the library is open, and the type is the caller's promise.
        unsafe { std::mem::transmute_copy(&libc::dlsym(self.0, name.as_ptr())) }
    }
}

/// Opens an addon, and finds its entry point.
fn open(path: &CStr, flags: i32) -> Result<Entry> {
    static REGISTERED: Mutex<BTreeMap<usize, Entry>> = Mutex::new(BTreeMap::new());
    // Held while opening, so that no thread finds a library open but not yet listed.
    let mut registered = REGISTERED.lock().unwrap_or_else(PoisonError::into_inner);
    ANNOUNCED.set(None);
    let library = Library::open(path, flags)?;
    evloop::sys::identity::enable_exit_handlers();
    match ANNOUNCED.take() {
        Some(Entry::CppOnce(initialize)) => return Ok(Entry::Cpp(initialize)),
        Some(entry) => drop(registered.insert(library.0.addr(), entry)),
        None => {}
    }
    if let Some(entry) = registered.get(&library.0.addr()) {
        return Ok(*entry);
    }

    let cpp_name = CString::new(format!("node_register_module_v{MODULE_VERSION}"));
    // SAFETY: the headers declare all three so.
    let (cpp, initialize, version) = unsafe {
        (
            library.function::<InitializeCpp>(&cpp_name.unwrap_or_default()),
            library.function::<Initialize>(c"napi_register_module_v1"),
            library.function::<extern "C" fn() -> i32>(c"node_api_module_get_api_version_v1"),
        )
    };
    if let Some(initialize) = cpp {
        return Ok(Entry::Cpp(initialize));
    }
    let name = path.to_string_lossy();
    let missing = || failure(format!("Module did not self-register: '{name}'."));
    let initialize = initialize.ok_or_else(missing)?;
    let version = version.map_or(DEFAULT_VERSION, |version| version());
    if version > VERSION && version != EXPERIMENTAL {
        return Err(failure(format!(
            "{name} requires Node-API version {version}, but gyre only supports version {VERSION}."
        )));
    }
    Ok(Entry::NodeApi(Some(initialize), version))
}

/// Runs an addon's entry point, and returns its exports.
#[binding]
fn load<'s>(
    scope: &mut Scope<'s, '_>,
    path: CString,
    flags: i32,
    url: CString,
    exports: Value<'s>,
    host: v8::Local<'s, v8::Object>,
    module: Value<'s>,
) -> Result<Value<'s>> {
    check(Access::Addon, &*path.to_string_lossy())?;
    // A file that cannot be read is left to the loader, which says why.
    if Imports::read(&path).is_some_and(|imports| imports.is_for_other_v8()) {
        return Err(refusal(scope, &path, host));
    }
    cpp::prepare_thread(scope, host);
    match open(&path, flags)? {
        Entry::NodeApi(initialize, version) => {
            let missing = || failure("Module has no declared entry point.".into());
            let initialize = initialize.ok_or_else(missing)?;
            let env = Env::new(version, url, v8::Global::new(scope, host));
            env.follow_collections(scope);
            let given = env.call_addon(|| initialize(env, Val::new(exports)));
            if env.pass_exception_on(scope) {
                return Err(Error::Thrown);
            }
            Ok(given.optional().unwrap_or(exports))
        }
        Entry::Cpp(initialize) | Entry::CppOnce(initialize) => {
            v8::tc_scope!(let scope, scope);
            initialize(exports, module, scope.get_current_context());
            if scope.has_caught() {
                scope.rethrow();
                return Err(Error::Thrown);
            }
            Ok(exports)
        }
    }
}

/// Also warns, since packages swallow the error and go on without their addon.
fn refusal(scope: &Scope, path: &CStr, host: v8::Local<v8::Object>) -> Error {
    let message = format!(
        "{} was built for another V8 than gyre's. \
         Build it from its source with `gyre --as-node npm rebuild`.",
        path.to_string_lossy()
    );
    let warn = || {
        let function = host.get(scope, key!(scope, "warnOfRefusal").into())?;
        let message = v8::String::new(scope, &message)?;
        function.try_cast::<v8::Function>().ok()?.call(scope, host.into(), &[message.into()])
    };
    if warn().is_some() { failure(message) } else { Error::Thrown }
}

/// The versions of libuv's interface, of the C++ interface and of Node-API.
#[binding]
fn versions() -> (String, i32, i32) {
    (uv::VERSION.to_string_lossy().into_owned(), MODULE_VERSION, VERSION)
}

/// `napi_node_version`.
#[repr(C)]
struct NodeVersion {
    numbers: [u32; 3],
    release: Data,
}

static NODE: LazyLock<NodeVersion> = LazyLock::new(|| {
    let numbers = version_numbers(NODE_VERSION);
    NodeVersion { numbers, release: Data(c"node".as_ptr().cast_mut().cast()) }
});

api! {
    basic fn napi_get_version(_, _, result: Out<i32>) {
        result.set(VERSION)
    }

    basic fn napi_get_node_version(_, _, result: Out<&'static NodeVersion>) {
        result.set(&NODE)
    }

    basic fn node_api_get_module_file_name(env, _, result: Out<*const c_char>) {
        result.set(env.file_url.as_ptr())
    }
}
