//! The JavaScript object through which V8 reaches the module loader.

use v8::ModuleImportPhase as Phase;

use super::{call_method, or_throw, records};
use crate::{Error, Result, Root, Scope, ToJs, Value, key};

static HOST: Root<v8::Object> = Root::new();

/// Routes `import()` to `host.importModule(token, referrer, specifier, attributes, phase, global)`,
/// and `import.meta` to the owner of the module's record.
pub fn set_host(scope: &mut Scope, host: v8::Local<v8::Object>) {
    HOST.set(scope, host);
    scope.set_host_import_module_dynamically_callback(import_namespace);
    scope.set_host_import_module_with_phase_dynamically_callback(import_module);
    scope.set_host_initialize_import_meta_object_callback(records::initialize_meta);
}

pub fn call_host<'s>(
    scope: &Scope<'s, '_>,
    method: v8::Local<'s, v8::String>,
    arguments: &[Value<'s>],
) -> Result<Value<'s>> {
    let host = HOST.get(scope).ok_or_else(|| Error::plain("", "The loader has not started"))?;
    call_method(scope, host, method, arguments)
}

fn import_namespace<'s>(
    scope: &mut Scope<'s, '_>,
    options: v8::Local<'s, v8::Data>,
    referrer: Value<'s>,
    specifier: v8::Local<'s, v8::String>,
    attributes: v8::Local<'s, v8::FixedArray>,
) -> Option<v8::Local<'s, v8::Promise>> {
    import_module(scope, options, referrer, specifier, Phase::kEvaluation, attributes)
}

fn import_module<'s>(
    scope: &mut Scope<'s, '_>,
    options: v8::Local<'s, v8::Data>,
    referrer: Value<'s>,
    specifier: v8::Local<'s, v8::String>,
    phase: Phase,
    attributes: v8::Local<'s, v8::FixedArray>,
) -> Option<v8::Local<'s, v8::Promise>> {
    let options = options.try_cast::<v8::FixedArray>().ok();
    let token = options.and_then(|it| it.get(scope, 0)?.try_cast::<v8::Symbol>().ok());
    let global = scope.get_current_context().global(scope).into();
    let token = token.map_or(global, Value::from);
    let phase = match phase {
        Phase::kSource => key!(scope, "source"),
        _ => key!(scope, "evaluation"),
    };
    let promise = (|| {
        let attributes = attributes_object(scope, attributes, 2)?;
        let arguments = [token, referrer, specifier.into(), attributes, phase.into(), global];
        let outcome = call_host(scope, key!(scope, "importModule"), &arguments)?;
        // The promise must belong to the importer's context, whose microtasks may be its own.
        let resolver = v8::PromiseResolver::new(scope).ok_or(Error::Thrown)?;
        resolver.resolve(scope, outcome).ok_or(Error::Thrown)?;
        Ok(resolver.get_promise(scope))
    })();
    or_throw(scope, promise)
}

/// Undefined if there are no attributes. Each takes `stride` places, its key and value first.
pub(super) fn attributes_object<'s>(
    scope: &mut Scope<'s, '_>,
    list: v8::Local<'s, v8::FixedArray>,
    stride: usize,
) -> Result<Value<'s>> {
    if list.length() == 0 {
        return ().to_js(scope);
    }
    let text = |index| list.get(scope, index)?.try_cast::<v8::String>().ok();
    let (keys, values): (Vec<v8::Local<v8::Name>>, Vec<Value>) = (0..list.length())
        .step_by(stride)
        .filter_map(|index| {
            Some((v8::Local::<v8::Name>::from(text(index)?), Value::from(text(index + 1)?)))
        })
        .unzip();
    let null = v8::null(scope).into();
    Ok(v8::Object::with_prototype_and_properties(scope, null, &keys, &values).into())
}
