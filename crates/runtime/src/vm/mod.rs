//! `native:vm`: scripts, functions, modules and contexts.

mod limits;
mod modules;

use engine::modules::context::{Context, Settings};
use engine::modules::{Code, Script, call_host};
use engine::{Bytes, Error, FromJs, Result, Scope, Value, binding, key};

use self::limits::Limits;
use crate::host::describe_place;
use crate::module::cached::{self, Token};

type JsString<'s> = v8::Local<'s, v8::String>;

/// `[text, name, lineOffset, columnOffset, importToken, cachedData]`
struct Source<'s> {
    code: Code<'s, 'static>,
    cached_data: Option<Vec<u8>>,
}

impl<'s> FromJs<'s> for Source<'s> {
    fn from_js(scope: &mut Scope<'s, '_>, value: Value<'s>) -> Result<Self> {
        let [text, name, line, column, token, data] = Vec::<Value>::from_js(scope, value)?[..]
        else {
            return Err(Error::expected("a source"));
        };
        let code = Code {
            line_offset: i32::from_js(scope, line)?,
            column_offset: i32::from_js(scope, column)?,
            import_token: Option::from_js(scope, token)?,
            ..Code::new(JsString::from_js(scope, text)?, JsString::from_js(scope, name)?)
        };
        Ok(Self { code, cached_data: Option::from_js(scope, data)?.map(|Bytes(bytes)| bytes) })
    }
}

impl<'s> Source<'s> {
    fn code(&self) -> Code<'s, '_> {
        Code { bytecode: self.cached_data.as_deref(), ..self.code }
    }
}

fn token(is_shared: bool) -> Token {
    if is_shared { Token::Shared } else { Token::Own }
}

/// The script, whether its cached data was used, and the URLs that its comments name.
#[binding]
fn compile_script<'s>(
    scope: &mut Scope<'s, '_>,
    source: Source<'s>,
    shares_token: bool,
) -> Result<(Script<'s>, bool, Value<'s>, Value<'s>)> {
    let compiled = cached::script(scope, source.code(), token(shares_token))?;
    let Script(script) = compiled.value;
    let (map_url, url) = (script.get_source_mapping_url(scope), script.get_source_url(scope));
    Ok((compiled.value, compiled.used_bytecode, map_url, url))
}

/// The function, whether its cached data was used, and new cached data if that is wanted.
#[binding]
fn compile_function<'s>(
    scope: &mut Scope<'s, '_>,
    source: Source<'s>,
    context: Option<Context<'s>>,
    parameters: Vec<v8::Local<'s, v8::String>>,
    extensions: Vec<v8::Local<'s, v8::Object>>,
    wants_cached_data: bool,
    shares_token: bool,
) -> Result<(v8::Local<'s, v8::Function>, bool, Bytes)> {
    let context = context.unwrap_or(Context::current(scope));
    let compiled = context.enter(scope, |scope| match extensions[..] {
        [] => cached::function(scope, source.code(), token(shares_token), &parameters),
        _ => source.code().function(scope, &parameters, &extensions),
    })?;
    let data = wants_cached_data.then(|| compiled.value.create_code_cache()).flatten();
    let data = Bytes(data.map(|data| data.to_vec()).unwrap_or_default());
    Ok((compiled.value, compiled.used_bytecode, data))
}

#[binding]
fn script_cached_data(_scope: &mut Scope, script: Script) -> Bytes {
    Bytes(script.0.create_code_cache().map(|data| data.to_vec()).unwrap_or_default())
}

#[binding]
fn create_context<'s>(
    scope: &mut Scope<'s, '_>,
    sandbox: Option<v8::Local<'s, v8::Object>>,
    allows_eval: bool,
    allows_wasm: bool,
    owns_microtasks: bool,
) -> Result<Context<'s>> {
    Context::new(scope, Settings { sandbox, allows_eval, allows_wasm, owns_microtasks })
}

/// With `display_errors`, the stack of what the script throws starts with the line that threw it.
#[binding]
fn run_script<'s>(
    scope: &mut Scope<'s, '_>,
    script: Script<'s>,
    context: Option<Context<'s>>,
    timeout: Option<u32>,
    breaks_on_sigint: bool,
    display_errors: bool,
) -> Result<Value<'s>> {
    let context = context.unwrap_or(Context::current(scope));
    let run_in_time = |scope: &mut Scope<'s, '_>| {
        Limits { timeout, breaks_on_sigint }.run(scope, |scope| {
            context.enter(scope, |scope| {
                let result = script.run(scope)?;
                context.run_own_microtasks(scope);
                Ok(result)
            })
        })
    };
    if !display_errors {
        return run_in_time(scope);
    }
    v8::tc_scope!(let scope, scope);
    let outcome = run_in_time(scope);
    if !scope.has_terminated()
        && let (Some(error), Some(message)) = (scope.exception(), scope.message())
    {
        v8::tc_scope!(let scope, scope);
        // An error that cannot be decorated is thrown as it is.
        _ = describe_place(scope, message)
            .and_then(|place| call_host(scope, key!(scope, "attachSourceLine"), &[error, place]));
    }
    if scope.has_caught() {
        scope.rethrow();
    }
    outcome
}

/// Returns a promise.
#[binding]
fn measure_memory<'s>(scope: &mut Scope<'s, '_>, is_detailed: bool) -> Result<Value<'s>> {
    engine::modules::context::measure_memory(scope, is_detailed)
}
