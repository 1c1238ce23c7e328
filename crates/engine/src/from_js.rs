//! JavaScript values as Rust arguments.

use std::ffi::{CString, OsString};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use crate::{Bytes, Error, Result, Scope, Value, inline};

/// A type that a binding can take.
///
/// Conversions never coerce, so they run no code of the program's. They may allocate, so a slice or a
/// [`Text`](crate::Text) is not one of these: `#[binding]` lends those once the rest is converted.
pub trait FromJs<'s>: Sized {
    /// A fast call opens no handle scope unless one of its conversions needs it.
    const MAKES_HANDLES: bool = true;

    fn from_js(scope: &mut Scope<'s, '_>, value: Value<'s>) -> Result<Self>;
}

impl<'s> FromJs<'s> for bool {
    const MAKES_HANDLES: bool = false;

    #[inline]
    fn from_js(scope: &mut Scope<'s, '_>, value: Value<'s>) -> Result<Self> {
        Ok(value.boolean_value(scope))
    }
}

impl<'s> FromJs<'s> for f64 {
    const MAKES_HANDLES: bool = false;

    #[inline]
    fn from_js(_: &mut Scope<'s, '_>, value: Value<'s>) -> Result<Self> {
        inline::number(value).ok_or_else(|| Error::expected("a number"))
    }
}

/// Narrow integers wrap and wide ones saturate, as they do when V8 makes a fast call.
macro_rules! integer {
    ($($type:ty: $($through:ty)?),*) => {$(
        impl<'s> FromJs<'s> for $type {
            const MAKES_HANDLES: bool = false;

            #[inline]
            fn from_js(scope: &mut Scope<'s, '_>, value: Value<'s>) -> Result<Self> {
                Ok(f64::from_js(scope, value)? $(as $through)? as Self)
            }
        }
    )*};
}
integer!(u8: i64, u16: i64, i32: i64, u32: i64, i64:, u64:, usize:);

impl<'s, T> FromJs<'s> for v8::Local<'s, T>
where
    Value<'s>: TryInto<Self>,
{
    const MAKES_HANDLES: bool = false;

    #[inline]
    fn from_js(_: &mut Scope<'s, '_>, value: Value<'s>) -> Result<Self> {
        value.try_into().map_err(|_| {
            let name = std::any::type_name::<T>().rsplit(':').next().unwrap_or_default();
            Error::expected(&format!("of type {name}"))
        })
    }
}

impl<'s, T> FromJs<'s> for v8::Global<T>
where
    v8::Local<'s, T>: FromJs<'s>,
    T: 's,
{
    fn from_js(scope: &mut Scope<'s, '_>, value: Value<'s>) -> Result<Self> {
        let local = v8::Local::<T>::from_js(scope, value)?;
        Ok(v8::Global::new(scope, local))
    }
}

impl<'s> FromJs<'s> for String {
    fn from_js(scope: &mut Scope<'s, '_>, value: Value<'s>) -> Result<Self> {
        let string = inline::string(value).ok_or_else(|| Error::expected("a string"))?;
        Ok(string.to_rust_string_lossy(scope))
    }
}

/// A string as UTF-8, or bytes as they are.
impl<'s> FromJs<'s> for OsString {
    fn from_js(scope: &mut Scope<'s, '_>, value: Value<'s>) -> Result<Self> {
        if inline::string(value).is_some() {
            return Ok(String::from_js(scope, value)?.into());
        }
        Ok(OsString::from_vec(Bytes::from_js(scope, value)?.0))
    }
}

impl<'s> FromJs<'s> for PathBuf {
    fn from_js(scope: &mut Scope<'s, '_>, value: Value<'s>) -> Result<Self> {
        Ok(OsString::from_js(scope, value)?.into())
    }
}

impl<'s> FromJs<'s> for CString {
    fn from_js(scope: &mut Scope<'s, '_>, value: Value<'s>) -> Result<Self> {
        CString::new(OsString::from_js(scope, value)?.into_vec()).map_err(|_| {
            Error::type_error("ERR_INVALID_ARG_VALUE", "argument must be without null bytes")
        })
    }
}

/// `null` and `undefined` are `None`.
impl<'s, T: FromJs<'s>> FromJs<'s> for Option<T> {
    const MAKES_HANDLES: bool = T::MAKES_HANDLES;

    #[inline]
    fn from_js(scope: &mut Scope<'s, '_>, value: Value<'s>) -> Result<Self> {
        if value.is_null_or_undefined() { Ok(None) } else { T::from_js(scope, value).map(Some) }
    }
}

/// An array that is longer has holes, which cost the program nothing and would each cost memory here.
const LONGEST_ARRAY: u32 = 1 << 27;

impl<'s, T: FromJs<'s>> FromJs<'s> for Vec<T> {
    fn from_js(scope: &mut Scope<'s, '_>, value: Value<'s>) -> Result<Self> {
        let array = value.try_cast::<v8::Array>().map_err(|_| Error::expected("an array"))?;
        if array.length() > LONGEST_ARRAY {
            return Err(Error::range_error("ERR_OUT_OF_RANGE", "The array is too long"));
        }
        // An element may be a getter, and conversions run no code of the program's.
        let mut storage = std::pin::pin!(v8::DisallowJavascriptExecutionScope::new(
            scope,
            v8::OnFailure::ThrowOnFailure
        ));
        let scope = &mut storage.as_mut().init();
        let mut items = Vec::new();
        for index in 0..array.length() {
            let item = array.get_index(scope, index).ok_or(Error::Thrown)?;
            items.push(T::from_js(scope, item)?);
        }
        Ok(items)
    }
}
