//! The hidden state of objects.

use engine::{Error, Result, Scope, Value, binding, inline};
use v8::{Array, Local, Object, Promise, PromiseState};

/// The state, and the value or the reason once there is one.
#[binding]
fn promise_details<'s>(
    scope: &mut Scope<'s, '_>,
    promise: Local<'s, Promise>,
) -> (&'static str, Option<Value<'s>>) {
    match promise.state() {
        PromiseState::Pending => ("pending", None),
        PromiseState::Fulfilled => ("fulfilled", Some(promise.result(scope))),
        PromiseState::Rejected => ("rejected", Some(promise.result(scope))),
    }
}

/// Keeps a rejection of `promise` from being reported as unhandled.
#[binding]
fn mark_as_handled<'s>(scope: &mut Scope<'s, '_>, promise: Local<'s, Promise>) -> Result {
    // A real handler also withdraws a rejection that is already waiting to be reported.
    let ignore =
        v8::Function::new_raw(scope, engine::registry::do_nothing()).ok_or(Error::Thrown)?;
    promise.catch(scope, ignore).map(drop).ok_or(Error::Thrown)
}

/// The target and the handler, which are both null once the proxy is revoked.
#[binding]
fn proxy_details<'s>(
    scope: &mut Scope<'s, '_>,
    proxy: Local<'s, v8::Proxy>,
) -> (Value<'s>, Value<'s>) {
    (proxy.get_target(scope), proxy.get_handler(scope))
}

/// What a collection or its iterator holds, and whether keys and values alternate in that list.
#[binding]
fn preview_entries<'s>(
    scope: &mut Scope<'s, '_>,
    collection: Local<'s, Object>,
) -> (Local<'s, Array>, bool) {
    let (entries, paired) = collection.preview_entries(scope);
    (entries.unwrap_or_else(|| Array::new(scope, 0)), entries.is_some() && paired)
}

/// Of all its own properties but the indices. -1 if only a list of them would tell.
#[binding]
fn named_property_count(object: Value) -> i32 {
    inline::named_property_count(object).map_or(-1, u32::cast_signed)
}

/// An object's own keys, without the indices that would make the list as long as an array.
#[binding]
fn non_index_keys<'s>(
    scope: &mut Scope<'s, '_>,
    object: Local<'s, Object>,
    with_hidden: bool,
) -> Result<Local<'s, Array>> {
    let selection = v8::GetPropertyNamesArgs {
        mode: v8::KeyCollectionMode::OwnOnly,
        property_filter: if with_hidden {
            v8::PropertyFilter::ALL_PROPERTIES
        } else {
            v8::PropertyFilter::ONLY_ENUMERABLE
        },
        index_filter: v8::IndexFilter::SkipIndices,
        key_conversion: v8::KeyConversionMode::ConvertToString,
    };
    object.get_property_names(scope, selection).ok_or(Error::Thrown)
}

/// The name of the function that made the object, which outlives a change of prototype.
#[binding]
fn constructor_name<'s>(scope: &mut Scope<'s, '_>, object: Local<'s, Object>) -> String {
    object.get_constructor_name().to_rust_string_lossy(scope)
}

#[binding]
fn external_address(external: Local<'_, v8::External>) -> String {
    format!("{:x}", external.value() as usize)
}
