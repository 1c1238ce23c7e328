//! The files of `lib/`: where they come from, and how they are named and compiled.
//!
//! A file's id is its path without the extension, such as `node/fs/index`.

use std::path::PathBuf;
use std::sync::OnceLock;

use engine::modules::context::Context;
use engine::script::{StaticScript, StaticText};
use engine::{Error, Result, Scope, ToJs, binding};

pub enum Library {
    /// Read at each start, so that an edit needs no build.
    OnDisk(PathBuf),
    /// The files are sorted by id.
    Embedded { files: &'static [File], snapshot: Option<&'static [u8]> },
}

pub struct File {
    pub id: &'static str,
    pub text: StaticText,
    pub bytecode: &'static [u8],
}

/// What each file is given. After its own four come the globals that `core/intrinsics.js` pins.
#[rustfmt::skip]
const PARAMETERS: &[&str] = &[
    "require", "module", "exports", "fileId",
    "Array", "ArrayBuffer", "Date", "Error", "JSON", "Map", "Math", "Number", "Object", "Promise",
    "RangeError", "Reflect", "RegExp", "Set", "String", "Symbol", "TypeError", "Uint8Array",
    "WeakMap",
];

static LIBRARY: OnceLock<Library> = OnceLock::new();

impl Library {
    /// Makes this the library of every runtime in the process.
    pub fn install(self) {
        if let Self::Embedded { files, .. } = self {
            engine::script::share_with_snapshots(files.iter().map(|file| &file.text).collect());
        }
        LIBRARY.get_or_init(|| self);
    }
}

pub fn snapshot() -> Option<&'static [u8]> {
    match LIBRARY.get()? {
        Library::Embedded { snapshot, .. } => *snapshot,
        Library::OnDisk(_) => None,
    }
}

fn embedded(files: &'static [File], id: &str) -> Option<&'static File> {
    files.binary_search_by_key(&id, |file| file.id).ok().map(|index| &files[index])
}

fn exists(id: &str) -> bool {
    LIBRARY.get().is_some_and(|library| match library {
        Library::Embedded { files, .. } => embedded(files, id).is_some(),
        Library::OnDisk(folder) => folder.join(format!("{id}.js")).is_file(),
    })
}

fn read(id: &str) -> Option<&'static File> {
    match LIBRARY.get()? {
        Library::Embedded { files, .. } => embedded(files, id),
        Library::OnDisk(folder) => {
            let text = std::fs::read_to_string(folder.join(format!("{id}.js"))).ok()?.leak();
            Some(Box::leak(Box::new(File::new(id, text))))
        }
    }
}

impl File {
    pub fn new(id: &str, text: &'static str) -> Self {
        Self { id: id.to_owned().leak(), text: StaticText::new(text), bytecode: &[] }
    }

    pub fn script(&'static self) -> StaticScript {
        // Tools hide the frames whose names start with `node:`.
        let name = match self.id.split('/').collect::<Vec<_>>()[..] {
            // As in Node, the script that sets up a realm's library.
            ["startup", "loader"] => "node:internal/bootstrap/realm".to_owned(),
            ["node", module, "index"] => format!("node:{module}"),
            [_layer, ref path @ ..] => format!("node:internal/{}", path.join("/")),
            [] => unreachable!("a split has a first part"),
        };
        StaticScript { name, text: &self.text, parameters: PARAMETERS }
    }
}

/// Loads the part of the library that every program needs. Returns `connect` of `startup/start.js`.
pub fn boot<'s>(scope: &mut Scope<'s, '_>) -> Result<v8::Local<'s, v8::Function>> {
    // The loader is what makes `require`, so its own can only give it the runtime's bindings.
    let receiver = v8::undefined(scope).into();
    let natives = engine::registry::instantiate(scope, "host")?;
    let require = natives.get(scope, engine::key!(scope, "loadNative").into());
    let module = v8::Object::new(scope);
    let arguments = [require.ok_or(Error::Thrown)?, module.into()];
    compile_builtin(scope, "startup/loader")?
        .call(scope, receiver, &arguments)
        .ok_or(Error::Thrown)?;
    let connect = module.get(scope, engine::key!(scope, "exports").into());
    engine::FromJs::from_js(scope, connect.ok_or(Error::Thrown)?)
}

/// The id of the file that `specifier` means in the file `from`.
#[binding]
fn resolve_builtin<'s>(
    scope: &mut Scope<'s, '_>,
    from: &str,
    specifier: &str,
) -> Result<engine::Value<'s>> {
    let mut path: Vec<_> = from.split('/').collect();
    path.pop();
    for step in specifier.trim_end_matches(".js").split('/') {
        match step {
            "." | "" => {}
            ".." => _ = path.pop(),
            name => path.push(name),
        }
    }
    let file = path.join("/");
    let index = format!("{file}/index");
    let id = [file, index].into_iter().find(|id| exists(id));
    id.ok_or_else(|| missing(&format!("{specifier} from {from}")))?.to_js(scope)
}

#[binding]
fn compile_builtin<'s>(scope: &mut Scope<'s, '_>, id: &str) -> Result<v8::Local<'s, v8::Function>> {
    let file = read(id).ok_or_else(|| missing(id))?;
    if matches!(LIBRARY.get(), Some(Library::Embedded { snapshot: None, .. })) {
        // This is the snapshot being made. What it leaves for later is compiled in every process.
        return file.script().compile_eagerly(scope);
    }
    file.script().compile(scope, file.bytecode)
}

#[binding]
fn pinned_globals() -> Vec<&'static str> {
    PARAMETERS[4..].to_vec()
}

#[binding]
fn load_native<'s>(scope: &mut Scope<'s, '_>, name: &str) -> Result<v8::Local<'s, v8::Object>> {
    engine::registry::instantiate(scope, name.trim_start_matches("native:"))
}

/// A file's function or a native module, made anew in another context.
#[binding]
fn instantiate_in<'s>(
    scope: &mut Scope<'s, '_>,
    context: Context<'s>,
    id: &str,
) -> Result<engine::Value<'s>> {
    context.enter(scope, |scope| match id.starts_with("native:") {
        true => load_native(scope, id).map(Into::into),
        false => compile_builtin(scope, id).map(Into::into),
    })
}

#[binding]
fn set_buffer_prototype(scope: &mut Scope, prototype: v8::Local<v8::Object>) {
    engine::set_buffer_prototype(scope, prototype);
}

fn missing(what: &str) -> Error {
    Error::plain("ERR_UNKNOWN_BUILTIN_MODULE", format!("No such built-in file: {what}"))
}
