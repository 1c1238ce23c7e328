//! `process.env`: an object whose properties are the variables of this thread's environment.

use engine::glue::linkme;
use engine::{Error, Root, Scope, ToJs, binding};
use evloop::sys::identity;
use v8::{ExternalReference, Intercepted, MapFnTo};

use super::environment::{Environment, start_tracing, trace};

static WARN_OF_COERCION: Root<v8::Function> = Root::new();

struct Handlers {
    get: v8::NamedPropertyGetterCallback,
    set: v8::NamedPropertySetterCallback,
    query: v8::NamedPropertyQueryCallback,
    delete: v8::NamedPropertyDeleterCallback,
    define: v8::NamedPropertyDefinerCallback,
    enumerate: v8::NamedPropertyEnumeratorCallback,
    get_index: v8::IndexedPropertyGetterCallback,
    set_index: v8::IndexedPropertySetterCallback,
    query_index: v8::IndexedPropertyQueryCallback,
    delete_index: v8::IndexedPropertyDeleterCallback,
}

#[inline(never)] // A copy would have other addresses than those that a snapshot knows.
fn handlers() -> Handlers {
    Handlers {
        get: get.map_fn_to(),
        set: set.map_fn_to(),
        query: query.map_fn_to(),
        delete: delete.map_fn_to(),
        define: define.map_fn_to(),
        enumerate: enumerate.map_fn_to(),
        get_index: get_index.map_fn_to(),
        set_index: set_index.map_fn_to(),
        query_index: query_index.map_fn_to(),
        delete_index: delete_index.map_fn_to(),
    }
}

#[linkme::distributed_slice(engine::registry::CALLBACKS)]
#[linkme(crate = linkme)]
fn references() -> Vec<ExternalReference> {
    let it = handlers();
    let by_name = [it.get as _, it.set as _, it.query as _, it.delete as _, it.define as _];
    let by_index =
        [it.get_index as _, it.set_index as _, it.query_index as _, it.delete_index as _];
    let all = by_name.into_iter().chain(by_index).chain([it.enumerate as _]);
    all.map(|pointer| ExternalReference { pointer }).collect()
}

/// `warn` is called when a value is assigned that is not a string, a number or a boolean.
#[binding]
fn start_env(scope: &mut Scope, warn: v8::Local<v8::Function>) {
    WARN_OF_COERCION.set(scope, warn);
    start_tracing(&crate::host::options());
}

#[binding]
fn create_env<'s>(scope: &mut Scope<'s, '_>) -> Option<v8::Local<'s, v8::Object>> {
    let handlers = handlers();
    let by_name = v8::NamedPropertyHandlerConfiguration::new()
        .getter_raw(handlers.get)
        .setter_raw(handlers.set)
        .query_raw(handlers.query)
        .deleter_raw(handlers.delete)
        .definer_raw(handlers.define)
        .enumerator_raw(handlers.enumerate);
    let by_index = v8::IndexedPropertyHandlerConfiguration::new()
        .getter_raw(handlers.get_index)
        .setter_raw(handlers.set_index)
        .query_raw(handlers.query_index)
        .deleter_raw(handlers.delete_index);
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
        WARN_OF_COERCION.get(scope)?.call(scope, v8::undefined(scope).into(), &[])?;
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

fn get_index(scope: &mut Scope, index: u32, info: Info, result: v8::ReturnValue) -> Intercepted {
    get(scope, name_of(scope, index), info, result)
}

fn set_index(
    scope: &mut Scope,
    index: u32,
    value: engine::Value,
    info: Info,
    result: Done,
) -> Intercepted {
    set(scope, name_of(scope, index), value, info, result)
}

fn query_index(
    scope: &mut Scope,
    index: u32,
    info: Info,
    result: v8::ReturnValue<v8::Integer>,
) -> Intercepted {
    query(scope, name_of(scope, index), info, result)
}

fn delete_index(scope: &mut Scope, index: u32, info: Info, result: Done) -> Intercepted {
    delete(scope, name_of(scope, index), info, result)
}
