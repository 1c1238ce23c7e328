//! Makes a context's global object a view of another object, the sandbox.
//!
//! The sandbox is asked first and receives every change. The real global keeps only what V8 puts
//! there itself: the built-ins, and the declarations of `var` and `function`.

use v8::{Intercepted, Local, Name, PropertyCallbackArguments as Call, ReturnValue};

use crate::{Result, Scope, Value};

const SANDBOX: usize = 0;
const GLOBAL: usize = 1;

/// The data of the interceptors.
pub struct Forwarding<'s>(Local<'s, v8::Object>);

/// Registers an interceptor for array indexes that treats them as names.
macro_rules! by_index {
    ($named:ident($($argument:ident: $type:ty),*) -> $result:ty) => {{
        fn indexed<'s>(
            scope: &mut Scope<'s, '_>,
            index: u32,
            $($argument: $type,)*
            call: Call<'s>,
            result: ReturnValue<$result>,
        ) -> Intercepted {
            match v8::Integer::new_from_unsigned(scope, index).to_string(scope) {
                Some(name) => $named(scope, name.into(), $($argument,)* call, result),
                None => Intercepted::kNo,
            }
        }
        indexed
    }};
}

impl<'s> Forwarding<'s> {
    pub fn new(scope: &mut Scope<'s, '_>, sandbox: Local<'s, v8::Object>) -> Result<Self> {
        let no_global_yet = v8::undefined(scope).into();
        super::opaque(scope, &[sandbox.into(), no_global_yet]).map(Self)
    }

    pub fn template(&self, scope: &Scope<'s, '_>) -> Local<'s, v8::ObjectTemplate> {
        let template = v8::ObjectTemplate::new(scope);
        template.set_named_property_handler(
            v8::NamedPropertyHandlerConfiguration::new()
                .getter(get)
                .setter(set)
                .query(query)
                .deleter(delete)
                .definer(define)
                .descriptor(describe)
                .enumerator(list_names)
                .data(self.0.into()),
        );
        template.set_indexed_property_handler(
            v8::IndexedPropertyHandlerConfiguration::new()
                .getter(by_index!(get() -> v8::Value))
                .setter(by_index!(set(value: Value<'s>) -> v8::Boolean))
                .query(by_index!(query() -> v8::Integer))
                .deleter(by_index!(delete() -> v8::Boolean))
                .definer(by_index!(define(descriptor: &v8::PropertyDescriptor) -> v8::Boolean))
                .descriptor(by_index!(describe() -> v8::Value))
                .enumerator(list_indexes)
                .data(self.0.into()),
        );
        template
    }

    /// Until now nothing was forwarded, because V8 was installing the built-ins.
    pub fn start(self, global: Local<v8::Object>) {
        self.0.set_internal_field(GLOBAL, global.into());
    }
}

#[derive(Clone, Copy)]
struct Sides<'s> {
    sandbox: Local<'s, v8::Object>,
    global: Local<'s, v8::Object>,
}

fn sides<'s>(scope: &Scope<'s, '_>, call: &Call<'s>) -> Option<Sides<'s>> {
    let data = call.data().try_cast::<v8::Object>().ok()?;
    let field = |index| data.get_internal_field(scope, index)?.try_cast::<v8::Object>().ok();
    Some(Sides { sandbox: field(SANDBOX)?, global: field(GLOBAL)? })
}

/// `None` leaves the operation to the real global, or to a pending exception.
fn intercept<'s>(
    scope: &mut Scope<'s, '_>,
    call: &Call<'s>,
    operation: impl FnOnce(&mut Scope<'s, '_>, Sides<'s>) -> Option<()>,
) -> Intercepted {
    match sides(scope, call).and_then(|sides| operation(scope, sides)) {
        Some(()) => Intercepted::kYes,
        None => Intercepted::kNo,
    }
}

fn get<'s>(
    scope: &mut Scope<'s, '_>,
    name: Local<'s, Name>,
    call: Call<'s>,
    mut result: ReturnValue,
) -> Intercepted {
    intercept(scope, &call, |scope, Sides { sandbox, global }| {
        let value = sandbox.get_real_named_property(scope, name)?;
        result.set(if value == sandbox { global.into() } else { value });
        Some(())
    })
}

fn query<'s>(
    scope: &mut Scope<'s, '_>,
    name: Local<'s, Name>,
    call: Call<'s>,
    mut result: ReturnValue<v8::Integer>,
) -> Intercepted {
    intercept(scope, &call, |scope, Sides { sandbox, .. }| {
        sandbox.has_real_named_property(scope, name).filter(|&own| own)?;
        result.set_uint32(sandbox.get_real_named_property_attributes(scope, name)?.as_u32());
        Some(())
    })
}

fn describe<'s>(
    scope: &mut Scope<'s, '_>,
    name: Local<'s, Name>,
    call: Call<'s>,
    mut result: ReturnValue,
) -> Intercepted {
    intercept(scope, &call, |scope, Sides { sandbox, .. }| {
        result.set(sandbox.get_own_property_descriptor(scope, name).filter(|it| it.is_object())?);
        Some(())
    })
}

fn set<'s>(
    scope: &mut Scope<'s, '_>,
    name: Local<'s, Name>,
    value: Value<'s>,
    call: Call<'s>,
    _: ReturnValue<v8::Boolean>,
) -> Intercepted {
    intercept(scope, &call, |scope, Sides { sandbox, global }| {
        let attributes =
            [sandbox, global].map(|it| it.get_real_named_property_attributes(scope, name));
        // V8 words the refusal, if the code is strict.
        if attributes.iter().flatten().any(v8::PropertyAttribute::is_read_only) {
            return None;
        }
        sandbox.set(scope, name.into(), value).map(drop)
    })
}

fn define<'s>(
    scope: &mut Scope<'s, '_>,
    name: Local<'s, Name>,
    descriptor: &v8::PropertyDescriptor,
    call: Call<'s>,
    _: ReturnValue<v8::Boolean>,
) -> Intercepted {
    intercept(scope, &call, |scope, Sides { sandbox, global }| {
        let real = global.get_real_named_property_attributes(scope, name);
        if !real.is_some_and(|real| real.is_read_only() && real.is_dont_delete()) {
            sandbox.define_property(scope, name, descriptor)?;
        }
        None
    })
}

fn delete<'s>(
    scope: &mut Scope<'s, '_>,
    name: Local<'s, Name>,
    call: Call<'s>,
    mut result: ReturnValue<v8::Boolean>,
) -> Intercepted {
    intercept(scope, &call, |scope, Sides { sandbox, global }| {
        let real = global.get_real_named_property_attributes(scope, name);
        // Once the sandbox has let it go, the real global drops its copy.
        if real.is_some_and(|real| real.is_dont_delete()) || sandbox.delete(scope, name.into())? {
            return None;
        }
        result.set_bool(false);
        Some(())
    })
}

fn list<'s>(
    scope: &mut Scope<'s, '_>,
    call: &Call<'s>,
    indexes: bool,
) -> Option<Local<'s, v8::Array>> {
    let filter = v8::GetPropertyNamesArgs {
        mode: v8::KeyCollectionMode::OwnOnly,
        property_filter: v8::PropertyFilter::ALL_PROPERTIES,
        index_filter: v8::IndexFilter::IncludeIndices,
        key_conversion: v8::KeyConversionMode::KeepNumbers,
    };
    let all = sides(scope, call)?.sandbox.get_property_names(scope, filter)?;
    let keys = (0..all.length()).filter_map(|index| all.get_index(scope, index));
    let keys: Vec<_> = keys.filter(|key| key.is_number() == indexes).collect();
    Some(v8::Array::new_with_elements(scope, &keys))
}

fn list_names<'s>(scope: &mut Scope<'s, '_>, call: Call<'s>, mut result: ReturnValue<v8::Array>) {
    if let Some(names) = list(scope, &call, false) {
        result.set(names);
    }
}

fn list_indexes<'s>(scope: &mut Scope<'s, '_>, call: Call<'s>, mut result: ReturnValue<v8::Array>) {
    if let Some(indexes) = list(scope, &call, true) {
        result.set(indexes);
    }
}
