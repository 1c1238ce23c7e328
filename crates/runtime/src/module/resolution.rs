//! The resolver of this thread.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use engine::modules::{call_host, set_host};
use engine::{Error, Exception, Result, Scope, ToJs, Value, binding, key};
use evloop::Errno;
use resolver::{ErrorClass, Options, PackageType, Resolver};

use super::patches::Patches;
use crate::permission::{Access, check};

thread_local! {
    static RESOLVER: RefCell<Resolver> = RefCell::new(Resolver::new(Options::default()));
}

#[derive(Debug)]
struct Failure(resolver::Error);

impl Exception for Failure {
    fn to_value<'s>(&self, scope: &mut Scope<'s, '_>) -> Option<Value<'s>> {
        let resolver::Error { class, code, message, details } = self.0.clone();
        let class = match class {
            ErrorClass::Error => "Error",
            ErrorClass::TypeError => "TypeError",
            ErrorClass::UriError => "URIError",
        };
        let failure = (class, code, message, details).to_js(scope).ok()?;
        call_host(scope, key!(scope, "createError"), &[failure]).ok()
    }
}

fn ask<T>(
    scope: &mut Scope,
    question: impl FnOnce(&mut Resolver) -> resolver::Result<T>,
) -> Result<T> {
    ask_through(scope, None, question)
}

fn ask_through<T>(
    scope: &mut Scope,
    patches: Option<v8::Local<v8::Object>>,
    question: impl FnOnce(&mut Resolver) -> resolver::Result<T>,
) -> Result<T> {
    let consult = |resolver: &mut Resolver| (question(resolver), resolver.take_warnings());
    let (answer, warnings) = match patches {
        None => RESOLVER.with_borrow_mut(consult),
        Some(patches) => {
            let patches = Rc::new(Patches::new(scope, patches));
            let found = consult(&mut RESOLVER.with_borrow(|it| it.patched(patches.clone())));
            patches.outcome()?;
            found
        }
    };
    for warning in warnings {
        let arguments = [warning.code.to_js(scope)?, warning.message.to_js(scope)?];
        call_host(scope, key!(scope, "deprecate"), &arguments)?;
    }
    answer.map_err(|error| Error::from(Failure(error)))
}

/// The search may look anywhere, but the program learns only of a file that it may read.
fn readable(found: Option<String>) -> Result<Option<String>> {
    found.iter().try_for_each(|file| check(Access::Read, file))?;
    Ok(found)
}

/// The folder of the program whose main file this is: that of its package, or of the project that
/// has installed it, or else its own.
pub fn program_folder(main: &str) -> PathBuf {
    let package = || RESOLVER.with_borrow_mut(|it| it.package_scope(main)).ok().flatten();
    match main.find("/node_modules/") {
        Some(end) => main[..end.max(1)].into(),
        None => match package() {
            Some(package) => package.folder().into(),
            None => Path::new(main).parent().unwrap_or(Path::new("/")).into(),
        },
    }
}

/// `builtins` are separated by commas.
#[binding]
fn start_loader(
    scope: &mut Scope,
    host: v8::Local<v8::Object>,
    conditions: Vec<String>,
    builtins: &str,
    preserve_symlinks: bool,
    preserve_symlinks_main: bool,
) {
    let builtins = builtins.split(',').map(str::to_owned).collect();
    let options = Options { conditions, preserve_symlinks, preserve_symlinks_main, builtins };
    RESOLVER.set(Resolver::new(options));
    set_host(scope, host);
}

/// Makes exactly these conditions hold, until it is called without any.
#[binding]
fn override_conditions(conditions: Option<Vec<String>>) {
    RESOLVER.with_borrow_mut(|resolver| resolver.override_conditions(conditions));
}

#[binding]
fn end_load() {
    RESOLVER.with_borrow_mut(Resolver::end_load);
}

/// `folders` and `extensions` are separated by NUL.
#[binding]
fn find_file(
    scope: &mut Scope,
    request: &str,
    folders: &str,
    extensions: &str,
    is_main: bool,
    patches: Option<v8::Local<v8::Object>>,
) -> Result<Option<String>> {
    let [folders, extensions] =
        [folders, extensions].map(|list| list.split('\0').collect::<Vec<_>>());
    readable(ask_through(scope, patches, |it| it.find(request, &folders, &extensions, is_main))?)
}

#[binding]
fn find_in_scope(
    scope: &mut Scope,
    request: &str,
    parent: &str,
    patches: Option<v8::Local<v8::Object>>,
) -> Result<Option<String>> {
    readable(ask_through(scope, patches, |resolver| resolver.find_in_scope(request, parent))?)
}

/// The URL, and the file behind it.
#[binding]
fn resolve_import(
    scope: &mut Scope,
    specifier: &str,
    parent_url: &str,
    is_main: bool,
    patches: Option<v8::Local<v8::Object>>,
) -> Result<(String, Option<String>)> {
    let resolved = ask_through(scope, patches, |it| it.resolve(specifier, parent_url, is_main))?;
    Ok((resolved.url, readable(resolved.file)?))
}

#[binding]
fn package_folder(scope: &mut Scope, specifier: &str, parent: &str) -> Result<String> {
    ask(scope, |resolver| resolver.package_folder(specifier, parent))
}

/// The `type` of the package that `file` belongs to, if it states one.
#[binding]
fn package_type<'s>(scope: &mut Scope<'s, '_>, file: &str) -> Result<Value<'s>> {
    match ask(scope, |resolver| resolver.package_scope(file))?.map(|package| package.kind) {
        Some(PackageType::CommonJs) => key!(scope, "commonjs").to_js(scope),
        Some(PackageType::Module) => key!(scope, "module").to_js(scope),
        _ => ().to_js(scope),
    }
}

/// The `package.json` that governs `file`.
#[binding]
fn package_file(scope: &mut Scope, file: &str) -> Result<Option<String>> {
    Ok(ask(scope, |resolver| resolver.package_scope(file))?.map(|package| package.file.clone()))
}

/// The fields of the `package.json` in `folder` that loading depends on, as JSON.
#[binding]
fn describe_package(scope: &mut Scope, folder: &str) -> Result<Option<String>> {
    let package = ask(scope, |resolver| resolver.package_in(folder))?;
    package.iter().try_for_each(|package| check(Access::Read, &package.file))?;
    Ok(package.map(|package| package.to_json()))
}

#[binding]
fn node_modules_paths(folder: &str) -> Vec<String> {
    resolver::node_modules_paths(folder)
}

#[binding]
fn file_url(path: &str) -> String {
    resolver::file_url::from_path(path)
}

/// 0 for a file, 1 for a folder, or an errno.
#[binding]
fn stat_kind(path: &str) -> i32 {
    std::fs::metadata(path).map_or_else(|error| Errno::from(error).code(), |it| it.is_dir().into())
}
