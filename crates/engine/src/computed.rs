//! Properties that a function computes, and that reflection shows as plain data.
//!
//! Libraries that mock, wrap or copy a member read its descriptor, and most refuse an accessor.

use v8::{Function, Local, MapFnTo, Name, Object, PropertyAttribute, PropertyCallbackArguments};

use crate::{Error, Result, Scope, Value};

/// Defines a property whose value `make` gives when it is first read. It is ordinary after that.
#[inline(never)] // A copy in another crate could have callbacks at other addresses.
pub fn define_lazy(
    scope: &mut Scope,
    object: Local<Object>,
    name: Local<Name>,
    make: Local<Function>,
    is_enumerable: bool,
    is_writable: bool,
) -> Result {
    let unless = |is_so, attribute| if is_so { PropertyAttribute::NONE } else { attribute };
    let attributes = unless(is_enumerable, PropertyAttribute::DONT_ENUM)
        | unless(is_writable, PropertyAttribute::READ_ONLY);
    let effect = || v8::SideEffectType::HasSideEffect;
    let data = make.into();
    object
        .set_lazy_data_property_with_data(scope, name, read, data, attributes, effect(), effect())
        .map(drop)
        .ok_or(Error::Thrown)
}

/// Defines a property that calls `access` at each read, and with the value at each write.
#[inline(never)] // A copy in another crate could have callbacks at other addresses.
pub fn define_live(
    scope: &mut Scope,
    object: Local<Object>,
    name: Local<Name>,
    access: Local<Function>,
) -> Result {
    let callbacks = v8::AccessorConfiguration::new(read).setter(write).data(access.into());
    object.set_accessor_with_configuration(scope, name, callbacks).map(drop).ok_or(Error::Thrown)
}

/// The callbacks that a snapshot with such properties refers to.
pub(crate) fn external_references() -> [v8::ExternalReference; 2] {
    let getter: v8::AccessorNameGetterCallback = read.map_fn_to();
    let setter: v8::AccessorNameSetterCallback = write.map_fn_to();
    [getter as *mut _, setter as *mut _].map(|pointer| v8::ExternalReference { pointer })
}

fn read<'s>(
    scope: &mut Scope<'s, '_>,
    _name: Local<'s, Name>,
    arguments: PropertyCallbackArguments<'s>,
    mut result: v8::ReturnValue<v8::Value>,
) {
    let Ok(function) = arguments.data().try_cast::<Function>() else { return };
    let receiver: Value = v8::undefined(scope).into();
    if let Some(value) = function.call(scope, receiver, &[]) {
        result.set(value);
    }
}

fn write<'s>(
    scope: &mut Scope<'s, '_>,
    _name: Local<'s, Name>,
    value: Value<'s>,
    arguments: PropertyCallbackArguments<'s>,
    _result: v8::ReturnValue<()>,
) {
    let Ok(function) = arguments.data().try_cast::<Function>() else { return };
    let receiver: Value = v8::undefined(scope).into();
    function.call(scope, receiver, &[value]);
}
