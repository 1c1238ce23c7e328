//! Compiling the main script: for its bytecode as it is built, and to run it.

use std::borrow::Cow;

use engine::modules::Code;
use engine::modules::records::Record;
use engine::{Dialect, Error, Result, Scope, binding};
use runtime::snapshot::dialect;
use runtime::{common_js_parameters, source_text};

use crate::application::{Application, refuse};
use crate::blob::{Format, Settings};

type JsString<'s> = v8::Local<'s, v8::String>;

/// V8 takes a hashbang only at the very start.
pub fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

pub fn make_bytecode(
    scope: &mut Scope,
    settings: &Settings,
    text: &[u8],
) -> Result<Vec<u8>, String> {
    v8::tc_scope!(let scope, scope);
    let compiled = (|| {
        let name = v8::String::new(scope, &settings.main).ok_or(Error::Thrown)?;
        let code = Code::new(source_text(scope, text.to_vec().into())?, name);
        // Most of a bundle is inside functions.
        let code = Code { is_eager: true, ..code };
        let parameters = common_js_parameters(scope);
        Ok::<_, Error>(match settings.format {
            Format::CommonJs => code.function(scope, &parameters, &[])?.value.create_code_cache(),
            Format::Module => {
                code.module(scope)?.value.get_unbound_module_script(scope).create_code_cache()
            }
        })
    })();
    let bytecode = compiled.ok().flatten().ok_or_else(|| {
        let fault = scope.message().map(|message| {
            let line = message.get_line_number(scope).unwrap_or_default();
            let text = message.get(scope).to_rust_string_lossy(scope);
            format!("{}:{line}\n{}\n", settings.main, text.trim_start_matches("Uncaught "))
        });
        fault.unwrap_or_default() + "Cannot generate V8 code cache"
    })?;
    Ok([&dialect()[..], &bytecode].concat())
}

/// `None` also where the user's V8 flags call for other bytecode.
fn bytecode(application: &Application) -> Option<Cow<'static, [u8]>> {
    let part =
        application.parts.get(application.manifest.bytecode.as_ref()?).unwrap_or_else(refuse);
    Some(Dialect::current().adopt(part.strip_prefix(&dialect())?))
}

/// The script's name and text, whether it is an ES module, and whether it is to start without a warning.
#[binding]
fn main_script<'s>(scope: &mut Scope<'s, '_>) -> Result<(&'static str, JsString<'s>, bool, bool)> {
    let Application { manifest, parts } = Application::required()?;
    let text = source_text(scope, parts.get(&manifest.program).unwrap_or_else(refuse).into())?;
    let Settings { main, format, is_quiet, .. } = &manifest.settings;
    Ok((main, text, *format == Format::Module, *is_quiet))
}

/// `text` is that of [`main_script`].
#[binding]
fn compile_common_js<'s>(
    scope: &mut Scope<'s, '_>,
    text: JsString<'s>,
    name: JsString<'s>,
    token: v8::Local<'s, v8::Symbol>,
) -> Result<v8::Local<'s, v8::Function>> {
    let bytecode = bytecode(Application::required()?);
    let code =
        Code { bytecode: bytecode.as_deref(), import_token: Some(token), ..Code::new(text, name) };
    let parameters = common_js_parameters(scope);
    Ok(code.function(scope, &parameters, &[])?.value)
}

/// Like [`compile_common_js`].
#[binding]
fn compile_module<'s>(
    scope: &mut Scope<'s, '_>,
    owner: v8::Local<'s, v8::Object>,
    text: JsString<'s>,
    url: JsString<'s>,
    token: v8::Local<'s, v8::Symbol>,
) -> Result<Record<'s>> {
    let bytecode = bytecode(Application::required()?);
    let code =
        Code { bytecode: bytecode.as_deref(), import_token: Some(token), ..Code::new(text, url) };
    let module = code.module(scope)?.value;
    Ok(Record::new(scope, module, owner))
}
