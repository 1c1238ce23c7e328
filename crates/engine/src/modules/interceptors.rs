//! Makes a context's global object a view of another object, the sandbox.
//!
//! The sandbox is asked first and receives every change. The real global keeps only what V8 puts
//! there itself: the built-ins, and the declarations of `var` and `function`.

use v8::{
    Intercepted, Local, PropertyCallbackArguments as Call, PropertyDescriptor as Descriptor,
    ReturnValue,
};

use crate::{Result, Scope, Value};

type Key<'s> = Local<'s, v8::Name>;

const SANDBOX: usize = 0;
const GLOBAL: usize = 1;

/// The data of the interceptors.
pub struct Forwarding<'s>(Local<'s, v8::Object>);

/// The callbacks for names and for array indexes that carry out `$operation`. Its `None` leaves the
/// matter to the real global, or to a pending exception.
macro_rules! callbacks {
    ($operation:ident($($argument:ident: $type:ty),*) -> $result:ty, $answer:ident) => {{
        fn named<'s>(
            scope: &mut Scope<'s, '_>,
            name: Key<'s>,
            $($argument: $type,)*
            call: Call<'s>,
            mut result: ReturnValue<$result>,
        ) -> Intercepted {
            let answer = sides(scope, &call).and_then(|it| it.$operation(scope, name, $($argument),*));
            answer.map_or(Intercepted::kNo, |answer| {
                result.$answer(answer);
                Intercepted::kYes
            })
        }
        fn indexed<'s>(
            scope: &mut Scope<'s, '_>,
            index: u32,
            $($argument: $type,)*
            call: Call<'s>,
            result: ReturnValue<$result>,
        ) -> Intercepted {
            match v8::Integer::new_from_unsigned(scope, index).to_string(scope) {
                Some(name) => named(scope, name.into(), $($argument,)* call, result),
                None => Intercepted::kNo,
            }
        }
        (named, indexed)
    }};
}

impl<'s> Forwarding<'s> {
    pub fn new(scope: &mut Scope<'s, '_>, sandbox: Local<'s, v8::Object>) -> Result<Self> {
        let no_global_yet = v8::Integer::new(scope, 0).into();
        super::opaque(scope, &[sandbox.into(), no_global_yet]).map(Self)
    }

    pub fn template(&self, scope: &Scope<'s, '_>) -> Local<'s, v8::ObjectTemplate> {
        let get = callbacks!(get() -> v8::Value, set);
        let set = callbacks!(set(value: Value<'s>) -> v8::Boolean, set_bool);
        let query = callbacks!(query() -> v8::Integer, set_uint32);
        let delete = callbacks!(delete() -> v8::Boolean, set_bool);
        let define = callbacks!(define(wanted: &Descriptor) -> v8::Boolean, set_bool);
        let describe = callbacks!(describe() -> v8::Value, set);
        macro_rules! handler {
            ($configuration:ty, $kind:tt, $list:ident) => {
                <$configuration>::new()
                    .getter(get.$kind)
                    .setter(set.$kind)
                    .query(query.$kind)
                    .deleter(delete.$kind)
                    .definer(define.$kind)
                    .descriptor(describe.$kind)
                    .enumerator($list)
                    .data(self.0.into())
                    // Of reading. A debugger's trial still checks the sandbox's own getters.
                    .flags(v8::PropertyHandlerFlags::HAS_NO_SIDE_EFFECT)
            };
        }
        let template = v8::ObjectTemplate::new(scope);
        template.set_named_property_handler(handler!(
            v8::NamedPropertyHandlerConfiguration,
            0,
            list_names
        ));
        template.set_indexed_property_handler(handler!(
            v8::IndexedPropertyHandlerConfiguration,
            1,
            list_indexes
        ));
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

/// This runs for every use of a global variable, so it asks V8 as little as it can.
fn sides<'s>(scope: &Scope<'s, '_>, call: &Call<'s>) -> Option<Sides<'s>> {
    // SAFETY: the data of these interceptors is the object of a `Forwarding`.
    let data: Local<v8::Object> = unsafe { Local::cast_unchecked(call.data()) };
    let field = |index| -> Option<Local<'s, v8::Object>> {
        // SAFETY: its fields are objects, but for a small integer until the global is known.
        Some(unsafe { Local::cast_unchecked(data.get_internal_field(scope, index)?) })
    };
    let global = field(GLOBAL).filter(|&it| crate::inline::small_integer(it.into()).is_none())?;
    Some(Sides { sandbox: field(SANDBOX)?, global })
}

impl<'s> Sides<'s> {
    fn get(self, scope: &Scope<'s, '_>, name: Key) -> Option<Value<'s>> {
        let value = self.sandbox.get_real_named_property(scope, name)?;
        Some(if value == self.sandbox { self.global.into() } else { value })
    }

    fn query(self, scope: &Scope, name: Key) -> Option<u32> {
        self.sandbox.has_real_named_property(scope, name).filter(|&own| own)?;
        Some(self.sandbox.get_real_named_property_attributes(scope, name)?.as_u32())
    }

    fn describe(self, scope: &Scope<'s, '_>, name: Key) -> Option<Value<'s>> {
        self.sandbox.get_own_property_descriptor(scope, name).filter(|it| it.is_object())
    }

    fn set(self, scope: &Scope, name: Key, value: Value) -> Option<bool> {
        let attributes = [self.sandbox, self.global]
            .map(|it| it.get_real_named_property_attributes(scope, name));
        // V8 words the refusal, if the code is strict.
        if attributes.iter().flatten().any(v8::PropertyAttribute::is_read_only) {
            return None;
        }
        self.sandbox.set(scope, name.into(), value)
    }

    /// The real global gets the definition too, and refuses it if it must.
    fn define(self, scope: &Scope, name: Key, wanted: &Descriptor) -> Option<bool> {
        let real = self.global.get_real_named_property_attributes(scope, name);
        if !real.is_some_and(|real| real.is_read_only() && real.is_dont_delete()) {
            self.sandbox.define_property(scope, name, wanted)?;
        }
        None
    }

    /// Once the sandbox has let a property go, the real global drops its copy.
    fn delete(self, scope: &Scope, name: Key) -> Option<bool> {
        let real = self.global.get_real_named_property_attributes(scope, name);
        if real.is_some_and(|real| real.is_dont_delete()) {
            return None;
        }
        self.sandbox.delete(scope, name.into()).filter(|&deleted| !deleted)
    }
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
