//! The C types of signatures, and their values to and from JavaScript.

use engine::{Error, FromJs, Result, Scope, Value};
use libffi::middle::{Cif, Type};

const MAX_SAFE_INTEGER: f64 = ((1u64 << 53) - 1) as f64;

/// A value of any [`CType`]. A narrow one is in the low bytes, which come first in memory.
pub type Word = u64;

const _: () = assert!(cfg!(target_endian = "little") && size_of::<usize>() == size_of::<Word>());

#[derive(Clone, Copy, PartialEq)]
pub enum CType {
    Void,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int32,
    Uint32,
    Int64,
    Uint64,
    Float32,
    Float64,
    Pointer,
}

use CType::*;

engine::constants!(CType {
    void = Void,
    char = if std::ffi::c_char::MIN == 0 { Uint8 } else { Int8 },
    int8 = Int8,
    uint8 = Uint8,
    int16 = Int16,
    uint16 = Uint16,
    int32 = Int32,
    uint32 = Uint32,
    int64 = Int64,
    uint64 = Uint64,
    float32 = Float32,
    float64 = Float64,
    pointer = Pointer,
});

impl<'s> FromJs<'s> for CType {
    fn from_js(scope: &mut Scope<'s, '_>, value: Value<'s>) -> Result<Self> {
        const ALL: [CType; 12] = [
            Void, Int8, Uint8, Int16, Uint16, Int32, Uint32, Int64, Uint64, Float32, Float64,
            Pointer,
        ];
        ALL.get(usize::from_js(scope, value)?).copied().ok_or_else(|| Error::expected("a C type"))
    }
}

impl CType {
    fn for_libffi(self) -> Type {
        match self {
            Void => Type::void(),
            Int8 => Type::i8(),
            Uint8 => Type::u8(),
            Int16 => Type::i16(),
            Uint16 => Type::u16(),
            Int32 => Type::i32(),
            Uint32 => Type::u32(),
            Int64 => Type::i64(),
            Uint64 => Type::u64(),
            Float32 => Type::f32(),
            Float64 => Type::f64(),
            Pointer => Type::pointer(),
        }
    }

    pub fn size(self) -> usize {
        match self {
            Void => 0,
            Int8 | Uint8 => 1,
            Int16 | Uint16 => 2,
            Int32 | Uint32 | Float32 => 4,
            Int64 | Uint64 | Float64 | Pointer => 8,
        }
    }

    /// What a value "must be", in an error.
    pub fn description(self) -> &'static str {
        match self {
            Void => "nothing",
            Int8 => "an int8",
            Uint8 => "a uint8",
            Int16 => "an int16",
            Uint16 => "a uint16",
            Int32 => "an int32",
            Uint32 => "a uint32",
            Int64 => "an int64",
            Uint64 => "a uint64",
            Float32 => "a float",
            Float64 => "a double",
            Pointer => "a non-negative pointer bigint",
        }
    }

    /// `None` if the type has no such value.
    pub fn encode(self, value: Value) -> Option<Word> {
        let number = || Some(value.try_cast::<v8::Number>().ok()?.value());
        let integer = |least: f64, most: f64| {
            let fits = |number: &f64| number.fract() == 0.0 && (least..=most).contains(number);
            number().filter(fits).map(|number| number as i64 as Word)
        };
        match (self, value.try_cast::<v8::BigInt>()) {
            (Void, _) => Some(0),
            (Int8, _) => integer(i8::MIN.into(), i8::MAX.into()),
            (Uint8, _) => integer(0.0, u8::MAX.into()),
            (Int16, _) => integer(i16::MIN.into(), i16::MAX.into()),
            (Uint16, _) => integer(0.0, u16::MAX.into()),
            (Int32, _) => integer(i32::MIN.into(), i32::MAX.into()),
            (Uint32, _) => integer(0.0, u32::MAX.into()),
            (Int64, Ok(big)) => exact(big.i64_value()).map(i64::cast_unsigned),
            (Int64, _) => integer(-MAX_SAFE_INTEGER, MAX_SAFE_INTEGER),
            (Uint64 | Pointer, Ok(big)) => exact(big.u64_value()),
            (Uint64, _) => integer(0.0, MAX_SAFE_INTEGER),
            (Float32, _) => number().map(|number| (number as f32).to_bits().into()),
            (Float64, _) => number().map(f64::to_bits),
            (Pointer, _) => value.is_null_or_undefined().then_some(0),
        }
    }

    pub fn decode<'s>(self, scope: &Scope<'s, '_>, word: Word) -> Value<'s> {
        let number: f64 = match self {
            Void => return v8::undefined(scope).into(),
            Int64 => return v8::BigInt::new_from_i64(scope, word.cast_signed()).into(),
            Uint64 | Pointer => return v8::BigInt::new_from_u64(scope, word).into(),
            Int8 => (word as i8).into(),
            Uint8 => (word as u8).into(),
            Int16 => (word as i16).into(),
            Uint16 => (word as u16).into(),
            Int32 => (word as i32).into(),
            Uint32 => (word as u32).into(),
            Float32 => f32::from_bits(word as u32).into(),
            Float64 => f64::from_bits(word),
        };
        v8::Number::new(scope, number).into()
    }

    /// # Safety
    ///
    /// `place` is readable for the size of this type. It need not be aligned.
    pub unsafe fn read<'s>(self, scope: &Scope<'s, '_>, place: *const u8) -> Value<'s> {
        let mut bytes = [0; size_of::<Word>()];
        // SAFETY: the caller's promise, and no type is larger than a word.
        unsafe { place.copy_to_nonoverlapping(bytes.as_mut_ptr(), self.size()) };
        self.decode(scope, Word::from_le_bytes(bytes))
    }
}

fn exact<T>((value, is_lossless): (T, bool)) -> Option<T> {
    is_lossless.then_some(value)
}

pub struct Signature {
    pub result: CType,
    pub parameters: Vec<CType>,
    pub interface: Cif,
}

impl Signature {
    pub fn new(result: CType, parameters: Vec<CType>) -> Result<Self> {
        let interface =
            Cif::try_new(parameters.iter().map(|it| it.for_libffi()), result.for_libffi())
                .map_err(|_| {
                    Error::plain("ERR_FFI_CALL_FAILED", "The signature is not supported")
                })?;
        Ok(Self { result, parameters, interface })
    }
}

/// An address as JavaScript holds it.
pub type Address<'s> = v8::Local<'s, v8::BigInt>;

pub fn to_pointer<T>(address: Address) -> *mut T {
    std::ptr::with_exposed_provenance_mut(address.u64_value().0 as usize)
}

pub fn to_address<'s, T>(scope: &Scope<'s, '_>, pointer: *mut T) -> Address<'s> {
    v8::BigInt::new_from_u64(scope, pointer.expose_provenance() as u64)
}
