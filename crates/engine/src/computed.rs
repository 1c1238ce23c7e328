//! Properties that a function computes, and that reflection shows as plain data.
//!
//! Libraries that mock, wrap or copy a member read its descriptor, and most refuse an accessor.
//!
//! V8 saves a callback's data with the isolate, where nothing of a context may be. So the functions
//! are kept on the object itself, in a private table.

use v8::{Function, Local, MapFnTo, Name, Object, PropertyAttribute, PropertyCallbackArguments};

use crate::{Error, Result, Scope, Value};

/// Defines a property whose value `make` gives when it is first read. It is ordinary after that.
#[inline(never)] // A copy in another crate could have callbacks at other addresses.
pub fn define_lazy<'s>(
    scope: &mut Scope<'s, '_>,
    object: Local<'s, Object>,
    name: Local<'s, Name>,
    make: Local<'s, Function>,
    is_enumerable: bool,
    is_writable: bool,
) -> Result {
    keep_function(scope, object, name, make).ok_or(Error::Thrown)?;
    let attributes = attributes(is_enumerable, is_writable);
    let effect = || v8::SideEffectType::HasSideEffect;
    let data = v8::undefined(scope).into();
    object
        .set_lazy_data_property_with_data(scope, name, read, data, attributes, effect(), effect())
        .map(drop)
        .ok_or(Error::Thrown)
}

/// Defines a property that calls `access` at each read, and with the value at each write.
#[inline(never)] // As above.
pub fn define_live<'s>(
    scope: &mut Scope<'s, '_>,
    object: Local<'s, Object>,
    name: Local<'s, Name>,
    access: Local<'s, Function>,
    is_writable: bool,
) -> Result {
    keep_function(scope, object, name, access).ok_or(Error::Thrown)?;
    let callbacks = v8::AccessorConfiguration::new(read)
        .setter(write)
        .property_attribute(attributes(true, is_writable));
    object.set_accessor_with_configuration(scope, name, callbacks).map(drop).ok_or(Error::Thrown)
}

/// The callbacks that a snapshot with such properties refers to.
pub(crate) fn external_references() -> [v8::ExternalReference; 2] {
    let getter: v8::AccessorNameGetterCallback = read.map_fn_to();
    let setter: v8::AccessorNameSetterCallback = write.map_fn_to();
    [getter as *mut _, setter as *mut _].map(|pointer| v8::ExternalReference { pointer })
}

fn attributes(is_enumerable: bool, is_writable: bool) -> PropertyAttribute {
    let unless = |is_so, attribute| if is_so { PropertyAttribute::NONE } else { attribute };
    unless(is_enumerable, PropertyAttribute::DONT_ENUM)
        | unless(is_writable, PropertyAttribute::READ_ONLY)
}

/// The functions of an object's computed properties, by name.
fn table_of<'s>(scope: &mut Scope<'s, '_>, object: Local<Object>) -> Option<Local<'s, Object>> {
    let label = v8::String::new(scope, "gyre:computed")?;
    let key = v8::Private::for_api(scope, Some(label));
    if let Ok(table) = object.get_private(scope, key)?.try_cast::<Object>() {
        return Some(table);
    }
    let prototype = v8::null(scope).into();
    let table = Object::with_prototype_and_properties(scope, prototype, &[], &[]);
    object.set_private(scope, key, table.into())?;
    Some(table)
}

fn keep_function<'s>(
    scope: &mut Scope<'s, '_>,
    object: Local<'s, Object>,
    name: Local<'s, Name>,
    function: Local<'s, Function>,
) -> Option<bool> {
    table_of(scope, object)?.create_data_property(scope, name, function.into())
}

fn call_function<'s>(
    scope: &mut Scope<'s, '_>,
    object: Local<'s, Object>,
    name: Local<'s, Name>,
    arguments: &[Value<'s>],
) -> Option<Value<'s>> {
    let function = table_of(scope, object)?.get(scope, name.into())?.try_cast::<Function>().ok()?;
    let receiver = v8::undefined(scope).into();
    function.call(scope, receiver, arguments)
}

fn read<'s>(
    scope: &mut Scope<'s, '_>,
    name: Local<'s, Name>,
    arguments: PropertyCallbackArguments<'s>,
    mut result: v8::ReturnValue<v8::Value>,
) {
    if let Some(value) = call_function(scope, arguments.holder(), name, &[]) {
        result.set(value);
    }
}

fn write<'s>(
    scope: &mut Scope<'s, '_>,
    name: Local<'s, Name>,
    value: Value<'s>,
    arguments: PropertyCallbackArguments<'s>,
    _result: v8::ReturnValue<()>,
) {
    call_function(scope, arguments.holder(), name, &[value]);
}
