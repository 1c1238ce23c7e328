//! Reading, scanning and compiling the text of modules.

use std::borrow::Cow;
use std::path::PathBuf;

use engine::modules::records::Record;
use engine::modules::{Code, Script};
use engine::{Bytes, Error, Result, Scope, Value, binding, key};
use evloop::sys::fs::{self, Contents, Target};

use super::cache::{self, Handle, Held, Kind};
use crate::permission::{Access, check};

/// From this size on, text stays where it was read or decoded, and is not copied to V8's heap.
const EXTERNAL_TEXT: usize = 1024;

fn read(path: PathBuf) -> Result<Vec<u8>> {
    check(Access::Read, &path)?;
    match fs::read_file(&Target::Path(path), libc::O_RDONLY).map_err(crate::fs::to_error)? {
        Contents::Bytes(bytes) => Ok(bytes),
        Contents::TooLarge(_) => Err(Error::string_too_long()),
    }
}

#[binding]
fn read_bytes(path: PathBuf) -> Result<Bytes> {
    read(path).map(Bytes)
}

#[binding]
fn read_source<'s>(scope: &mut Scope<'s, '_>, path: PathBuf) -> Result<v8::Local<'s, v8::String>> {
    source_text(scope, read(path)?.into())
}

pub fn source_text<'s>(
    scope: &mut Scope<'s, '_>,
    bytes: Cow<'static, [u8]>,
) -> Result<v8::Local<'s, v8::String>> {
    let is_long = (EXTERNAL_TEXT..=v8::String::MAX_LENGTH).contains(&bytes.len());
    let text = if is_long && bytes.is_ascii() {
        match bytes {
            Cow::Borrowed(bytes) => v8::String::new_external_onebyte_static(scope, bytes),
            Cow::Owned(bytes) => v8::String::new_external_onebyte(scope, bytes.into()),
        }
    } else if is_long && !encoding_rs::mem::is_utf8_latin1(&bytes) {
        let mut units = vec![0; bytes.len() + 1];
        let length = encoding_rs::mem::convert_utf8_to_utf16(&bytes, &mut units);
        units.truncate(length);
        v8::String::new_external_twobyte(scope, units.into())
    } else {
        v8::String::new_from_utf8(scope, &bytes, v8::NewStringType::Normal)
    };
    text.ok_or_else(Error::string_too_long)
}

pub fn common_js_parameters<'s>(scope: &mut Scope<'s, '_>) -> [v8::Local<'s, v8::String>; 5] {
    [
        key!(scope, "exports"),
        key!(scope, "require"),
        key!(scope, "module"),
        key!(scope, "__filename"),
        key!(scope, "__dirname"),
    ]
}

#[binding]
fn compile_common_js<'s>(
    scope: &mut Scope<'s, '_>,
    text: v8::Local<'s, v8::String>,
    filename: v8::Local<'s, v8::String>,
) -> Result<v8::Local<'s, v8::Function>> {
    let parameters = common_js_parameters(scope);
    let code = Code::new(text, filename);
    cache::compile(
        scope,
        Kind::CommonJs,
        code,
        filename,
        |scope, code| code.function(scope, &parameters, &[]),
        |scope, function| Some(Held::Function(Handle::strong(scope, function))),
    )
}

/// Only a module with a `file` has its bytecode cached.
#[binding]
fn compile_module<'s>(
    scope: &mut Scope<'s, '_>,
    owner: v8::Local<'s, v8::Object>,
    text: v8::Local<'s, v8::String>,
    url: v8::Local<'s, v8::String>,
    file: Option<v8::Local<'s, v8::String>>,
) -> Result<Record<'s>> {
    let code = Code::new(text, url);
    let module = match file {
        Some(file) => cache::compile(
            scope,
            Kind::Module,
            code,
            file,
            |scope, code| code.module(scope),
            |scope, module| {
                let script = module.get_unbound_module_script(scope);
                Some(Held::Module(Handle::strong(scope, script)))
            },
        )?,
        None => code.module(scope)?.value,
    };
    Ok(Record::new(scope, module, owner))
}

#[binding]
fn parses_as_module<'s>(scope: &mut Scope<'s, '_>, text: v8::Local<'s, v8::String>) -> bool {
    v8::tc_scope!(let scope, scope);
    let name = key!(scope, "");
    Code::new(text, name).module(scope).is_ok()
}

#[binding]
fn compile_entry_script<'s>(
    scope: &mut Scope<'s, '_>,
    text: v8::Local<'s, v8::String>,
    name: v8::Local<'s, v8::String>,
) -> Result<Script<'s>> {
    Ok(cache::scripts::script(scope, Code::new(text, name), cache::scripts::Token::Shared)?.value)
}

#[binding]
fn run_entry_script<'s>(scope: &mut Scope<'s, '_>, script: Script<'s>) -> Result<Value<'s>> {
    script.run(scope)
}

/// What the `sourceMappingURL` comment of the function's script says.
#[binding]
fn function_map_url<'s>(
    scope: &mut Scope<'s, '_>,
    function: v8::Local<'s, v8::Function>,
) -> Option<Value<'s>> {
    let url = function.get_script_origin(scope).source_map_url()?;
    Some(v8::Local::new(scope, url))
}
