//! A program's own code in V8: scripts, functions, module records and contexts.

mod compile;
pub mod context;
mod deserialize;
mod host;
mod interceptors;
pub mod records;
mod watchdog;

pub use compile::{Code, Compiled, Script};
pub use deserialize::{Deserialized, Deserializer};
pub use host::{call_host, set_host};
pub use watchdog::with_time_limit;

use crate::{Error, Result, Root, Scope, Value};

fn call_method<'s>(
    scope: &Scope<'s, '_>,
    object: v8::Local<'s, v8::Object>,
    name: v8::Local<'s, v8::String>,
    arguments: &[Value<'s>],
) -> Result<Value<'s>> {
    let method = object.get(scope, name.into()).ok_or(Error::Thrown)?;
    let method = method.try_cast::<v8::Function>().map_err(|_| Error::expected("a method"))?;
    method.call(scope, object.into(), arguments).ok_or(Error::Thrown)
}

/// Hands a result back to V8, for which `None` means that an exception is pending.
fn or_throw<T>(scope: &mut Scope, result: Result<T>) -> Option<T> {
    result.map_err(|error| error.throw(scope)).ok()
}

/// An object that keeps `fields` alive and that JavaScript cannot look into.
fn opaque<'s, const FIELDS: usize>(
    scope: &mut Scope<'s, '_>,
    fields: &[v8::Local<'s, v8::Data>; FIELDS],
) -> Result<v8::Local<'s, v8::Object>> {
    // Each new template would cost a hidden class, and a place in a cache that V8 never empties.
    static TEMPLATES: [Root<v8::ObjectTemplate>; 4] = [const { Root::new() }; _];
    const { assert!(FIELDS < 4) };
    let template = TEMPLATES[FIELDS].get_or_make(scope, || {
        let template = v8::ObjectTemplate::new(scope);
        template.set_internal_field_count(FIELDS);
        template
    });
    let object = template.new_instance(scope).ok_or(Error::Thrown)?;
    for (index, &field) in fields.iter().enumerate() {
        object.set_internal_field(index, field);
    }
    Ok(object)
}
