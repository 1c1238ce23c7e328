//! Calls from JavaScript to C.

use std::ffi::{CString, c_void};

use engine::{Native, Result, Scope, Value, binding};
use libffi::middle::CodePtr;
use runtime::Key;
use smallvec::SmallVec;

use crate::memory::Storage;
use crate::types::{CType, Signature, Word, to_pointer};
use crate::{invalid_value, library};

type Few<T> = SmallVec<[T; 8]>;

struct Function {
    library: Key,
    code: CodePtr,
    signature: Signature,
}

/// What the pointers among a call's arguments point to. It stays, whatever a callback does.
#[derive(Default)]
struct Lent {
    strings: Vec<CString>,
    buffers: Few<Storage>,
}

impl Lent {
    /// The error says what is wrong with the value.
    fn encode(&mut self, scope: &Scope, kind: CType, value: Value) -> Result<Word, String> {
        if let Some(word) = kind.encode(value) {
            return Ok(word);
        }
        if kind != CType::Pointer || value.is_big_int() {
            return Err(format!("must be {}", kind.description()));
        }
        if let Ok(text) = value.try_cast::<v8::String>() {
            let text = CString::new(text.to_rust_string_lossy(scope))
                .map_err(|_| "must not contain null bytes")?;
            let address = text.as_ptr().expose_provenance();
            self.strings.push(text);
            return Ok(address as Word);
        }
        let storage = Storage::of(scope, value)
            .filter(|_| !value.is_shared_array_buffer())
            .ok_or("must be a buffer, an ArrayBuffer, a string, or a bigint")?;
        if storage.is_detached {
            let view = if value.is_array_buffer() { "" } else { "an ArrayBufferView backed by " };
            return Err(format!("is {view}a detached ArrayBuffer"));
        }
        let address = storage.start().expose_provenance();
        self.buffers.push(storage);
        Ok(address as Word)
    }
}

#[binding]
fn prepare_function(
    library: Key,
    address: v8::Local<v8::BigInt>,
    result: CType,
    parameters: Vec<CType>,
) -> Result<Native<Function>> {
    library::find(library)?;
    let (code, signature) = (CodePtr(to_pointer(address)), Signature::new(result, parameters)?);
    Ok(Native::new(Function { library, code, signature }))
}

#[binding]
fn call_function<'s>(
    scope: &mut Scope<'s, '_>,
    function: Native<Function>,
    values: Vec<Value<'s>>,
) -> Result<Value<'s>> {
    let _loaded = library::find(function.library)?;
    let Signature { result, parameters, interface } = &function.signature;
    let (expected, given) = (parameters.len(), values.len());
    if expected != given {
        let message = format!("Invalid argument count: expected {expected}, got {given}");
        return Err(invalid_value(message));
    }
    let (mut lent, mut words) = (Lent::default(), Few::new());
    for (index, (&kind, value)) in parameters.iter().zip(values).enumerate() {
        let complain = |problem| invalid_value(format!("Argument {index} {problem}"));
        words.push(lent.encode(scope, kind, value).map_err(complain)?);
    }
    let mut places: Few<*mut c_void> =
        words.iter_mut().map(|word| std::ptr::from_mut(word).cast()).collect();
    let mut word: Word = 0;
    // SAFETY: the program vouches for the function. Each value has a word, which any type fits in.
    unsafe {
        let code = Some(*function.code.as_fun());
        let into = (&raw mut word).cast();
        libffi::raw::ffi_call(interface.as_raw_ptr(), code, into, places.as_mut_ptr());
    }
    Ok(result.decode(scope, word))
}
