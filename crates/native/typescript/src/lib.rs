//! `native:typescript`: turns TypeScript into JavaScript.
//!
//! swc strips the types, on a guarded stack that is sized by the count of tokens. The result goes
//! in the bytecode cache. The same parser finds the modules that a text asks for.

mod nesting;
mod requests;
mod stack;
mod strip;

use engine::{Error, Result, Scope, Value, object};
use runtime::Derivation;
use runtime::buffer::Encoding;

use strip::Failure;

/// The JavaScript, or an object that describes the first syntax error. The result for a file, which
/// has a `url`, is kept in the bytecode cache.
#[engine::binding]
fn strip<'s>(
    scope: &mut Scope<'s, '_>,
    text: v8::Local<'s, v8::String>,
    url: Option<v8::Local<'s, v8::String>>,
) -> Result<Value<'s>> {
    let compute = |scope: &mut Scope| strip::strip(text.to_rust_string_lossy(scope));
    let stripped = match url {
        Some(url) => runtime::derive(scope, Derivation::WithoutTypes, text, url, compute),
        None => compute(scope),
    };
    match stripped {
        Ok(mut bytes) => {
            let url = url.map(|url| url.to_rust_string_lossy(scope));
            if let Some(url) = &url {
                // It tells a debugger that the text is not the file's own.
                bytes.extend(format!("\n\n//# sourceURL={url}").bytes());
            }
            let code = Encoding::Utf8.decode(scope, &bytes)?;
            if url.is_some() {
                runtime::note_origin(scope, code, text);
            }
            Ok(code.into())
        }
        Err(Failure::Limit(message)) => Err(Error::range_error("ERR_OUT_OF_RANGE", message)),
        Err(Failure::Syntax(problem)) => object!(scope, {
            "isUnsupported": problem.is_unsupported,
            "message": problem.message,
            "line": problem.line,
            "text": problem.text,
            "start": problem.start,
            "end": problem.end,
        }),
    }
}
