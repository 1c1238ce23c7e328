//! Array buffers, their views, and `Buffer`.

use std::ffi::c_void;
use std::ptr::NonNull;

use engine::{Error, Scope, Value, key};

use crate::abi::{Array, Data, OrStatus, Out, Result, Status, Val, ensure};
use crate::env::Env;
use crate::errors::fail;
use crate::finalizers::{Finalize, Finalizer, Ticket};

type ArrayBuffer<'s> = v8::Local<'s, v8::ArrayBuffer>;

/// Either kind of memory that a view can be made over.
#[derive(Clone, Copy)]
enum Memory {
    Own(ArrayBuffer<'static>),
    Shared(v8::Local<'static, v8::SharedArrayBuffer>),
}

impl Memory {
    fn of(value: Val) -> Result<Self> {
        let shared = |_| value.cast(Status::InvalidArg).map(Self::Shared);
        value.cast(Status::InvalidArg).map(Self::Own).or_else(shared)
    }

    fn extent(self) -> (Data, usize) {
        match self {
            Self::Own(buffer) => (address(buffer.data()), buffer.byte_length()),
            Self::Shared(buffer) => (address(buffer.data()), buffer.byte_length()),
        }
    }

    fn holds(self, offset: usize, bytes: usize) -> bool {
        offset.checked_add(bytes).is_some_and(|end| end <= self.extent().1)
    }
}

fn address(start: Option<NonNull<c_void>>) -> Data {
    start.map_or(Data::NULL, |start| Data(start.as_ptr()))
}

struct ElementType {
    name: &'static str,
    size: usize,
    test: fn(&v8::Value) -> bool,
    view: for<'s> fn(&Scope<'s, '_>, Memory, usize, usize) -> Option<Value<'s>>,
}

macro_rules! element_types {
    ($($class:ident $size:literal $test:ident)*) => {&[$(ElementType {
        name: stringify!($class),
        size: $size,
        test: v8::Value::$test,
        view: |scope, memory, offset, length| {
            let view = match memory {
                Memory::Own(it) => v8::$class::new(scope, it, offset, length),
                Memory::Shared(it) => v8::$class::new_with_shared_buffer(scope, it, offset, length),
            };
            // SAFETY: it is a value, though the `v8` crate lacks the conversion for `Float16Array`.
            view.map(|it| unsafe { std::mem::transmute::<v8::Local<v8::$class>, Value>(it) })
        },
    }),*]};
}

/// In the order of `napi_typedarray_type`.
const ELEMENT_TYPES: &[ElementType] = element_types! {
    Int8Array 1 is_int8_array
    Uint8Array 1 is_uint8_array
    Uint8ClampedArray 1 is_uint8_clamped_array
    Int16Array 2 is_int16_array
    Uint16Array 2 is_uint16_array
    Int32Array 4 is_int32_array
    Uint32Array 4 is_uint32_array
    Float32Array 4 is_float32_array
    Float64Array 8 is_float64_array
    BigInt64Array 8 is_big_int64_array
    BigUint64Array 8 is_big_uint64_array
    Float16Array 2 is_float16_array
};

fn check_length(scope: &mut Scope, length: usize) -> Result {
    if length > v8::TypedArray::MAX_BYTE_LENGTH {
        fail(scope, Error::out_of_memory())
    } else {
        Ok(())
    }
}

fn allocate<'s>(scope: &mut Scope<'s, '_>, length: usize) -> Result<ArrayBuffer<'s>> {
    check_length(scope, length)?;
    v8::ArrayBuffer::maybe_new(scope, length)
        .map_or_else(|| fail(scope, Error::out_of_memory()), Ok)
}

fn whole_buffer<'s>(scope: &mut Scope<'s, '_>, memory: ArrayBuffer<'s>) -> Result<Value<'s>> {
    engine::buffer_over(scope, memory, 0, memory.byte_length()).ok().or_fail()
}

type Release = Box<dyn FnOnce() + Send>;
type Deleter = unsafe extern "C" fn(*mut c_void, usize, *mut c_void);
type NewStore =
    unsafe fn(*mut c_void, usize, Deleter, *mut c_void) -> v8::UniqueRef<v8::BackingStore>;

/// A store over the addon's memory. V8 calls `release`, on any thread, when it is done with it.
fn borrow_store(
    new_store: NewStore,
    data: Data,
    length: usize,
    release: Release,
) -> v8::SharedRef<v8::BackingStore> {
    unsafe extern "C" fn delete(_: *mut c_void, _: usize, release: *mut c_void) {
        // SAFETY: it was boxed below, and V8 calls this once.
        (unsafe { Box::from_raw(release.cast::<Release>()) })();
    }
    let release = Box::into_raw(Box::new(release)).cast();
    // SAFETY: the addon keeps the memory until it is told of the release.
    unsafe { new_store(data.0, length, delete, release) }.make_shared()
}

pub fn external<'s>(
    env: &'static Env,
    scope: &mut Scope<'s, '_>,
    data: Data,
    length: usize,
    finalizer: Option<Finalizer>,
) -> Result<ArrayBuffer<'s>> {
    check_length(scope, length)?;
    ensure(length == 0 || data != Data::NULL, Status::InvalidArg)?;
    let ticket = finalizer.map(|finalizer| env.finalize_on_ticket(finalizer));
    let release = Box::new(|| _ = ticket.map(Ticket::redeem));
    let store = borrow_store(v8::ArrayBuffer::new_backing_store_from_ptr, data, length, release);
    let buffer = v8::ArrayBuffer::with_backing_store(scope, &store);
    // The memory goes when this thread's environment ends, so no other thread may take it over.
    env.call_host(scope, key!(scope, "markAsUntransferable"), &[buffer.into()]);
    Ok(buffer)
}

/// Gives what the addon asks for of a view's place in memory.
fn locate(
    scope: &Scope,
    view: &v8::ArrayBufferView,
    data: Out<Data>,
    buffer: Out<Val>,
    offset: Out<usize>,
) -> Result {
    if data.is_wanted() {
        data.set(Data(view.data()))?;
    }
    if buffer.is_wanted() {
        buffer.put(view.buffer(scope).or_fail()?)?;
    }
    offset.offer(view.byte_offset());
    Ok(())
}

api! {
    script fn napi_create_arraybuffer(_, scope, length: usize, data: Out<Data>, result: Out<Val>) {
        let buffer = allocate(scope, length)?;
        data.offer(address(buffer.data()));
        result.put(buffer)
    }

    script fn node_api_create_sharedarraybuffer(
        _, scope, length: usize, data: Out<Data>, result: Out<Val>,
    ) {
        check_length(scope, length)?;
        let mode = v8::BackingStoreOnFailureMode::ReturnNull;
        let Some(store) = v8::SharedArrayBuffer::new_backing_store_with_mode(scope, length, mode)
        else {
            return fail(scope, Error::out_of_memory());
        };
        data.offer(address(store.data()));
        result.put(v8::SharedArrayBuffer::with_backing_store(scope, &store.make_shared()))
    }

    script fn node_api_create_external_sharedarraybuffer(
        _, scope, data: Data, length: usize, finalize: Option<extern "C" fn(Data, Data)>,
        hint: Data, result: Out<Val>,
    ) {
        result.check()?;
        check_length(scope, length)?;
        ensure(length == 0 || data != Data::NULL, Status::InvalidArg)?;
        let release = Box::new(move || finalize.map_or((), |finalize| finalize(data, hint)));
        let new_store = v8::SharedArrayBuffer::new_backing_store_from_ptr;
        let store = borrow_store(new_store, data, length, release);
        result.put(v8::SharedArrayBuffer::with_backing_store(scope, &store))
    }

    script fn napi_create_external_arraybuffer(
        env, scope, data: Data, length: usize, finalize: Option<Finalize>, hint: Data,
        result: Out<Val>,
    ) {
        result.check()?;
        let buffer = external(env, scope, data, length, Finalizer::new(finalize, data, hint))?;
        if data == Data::NULL {
            buffer.detach(None);
        }
        result.put(buffer)
    }

    value fn napi_get_arraybuffer_info(_, _, buffer: Val, data: Out<Data>, length: Out<usize>) {
        let (start, bytes) = Memory::of(buffer)?.extent();
        data.offer(start);
        length.offer(bytes);
        Ok(())
    }

    value fn napi_detach_arraybuffer(_, _, buffer: Val) {
        let buffer = buffer.cast::<v8::ArrayBuffer>(Status::ArraybufferExpected)?;
        ensure(buffer.is_detachable(), Status::DetachableArraybufferExpected)?;
        buffer.detach(None).or_fail().map(drop)
    }

    value fn napi_is_detached_arraybuffer(_, _, value: Val, result: Out<bool>) {
        result.set(value.get()?.try_cast::<v8::ArrayBuffer>().is_ok_and(|it| it.was_detached()))
    }

    script fn napi_create_typedarray(
        _, scope, kind: u32, length: usize, buffer: Val, offset: usize, result: Out<Val>,
    ) {
        let memory = Memory::of(buffer)?;
        let ElementType { name, size, view, .. } = ELEMENT_TYPES.get(kind as usize).required()?;
        if !offset.is_multiple_of(*size) {
            let message = format!("start offset of {name} should be a multiple of {size}");
            let error = Error::range_error("ERR_NAPI_INVALID_TYPEDARRAY_ALIGNMENT", message);
            return fail(scope, error);
        }
        if !memory.holds(offset, length.saturating_mul(*size)) {
            let message = "Invalid typed array length";
            return fail(scope, Error::range_error("ERR_NAPI_INVALID_TYPEDARRAY_LENGTH", message));
        }
        result.put(view(scope, memory, offset, length).or_fail()?)
    }

    value fn napi_get_typedarray_info(
        _, scope, array: Val, kind: Out<u32>, length: Out<usize>, data: Out<Data>,
        buffer: Out<Val>, offset: Out<usize>,
    ) {
        let array = array.cast::<v8::TypedArray>(Status::InvalidArg)?;
        if kind.is_wanted() {
            kind.set(ELEMENT_TYPES.iter().position(|it| (it.test)(&array)).or_fail()? as u32)?;
        }
        length.offer(array.length());
        locate(scope, &array, data, buffer, offset)
    }

    script fn napi_create_dataview(
        _, scope, length: usize, buffer: Val, offset: usize, result: Out<Val>,
    ) {
        let memory = Memory::of(buffer)?;
        if !memory.holds(offset, length) {
            let message = "byte_offset + byte_length should be less than or equal to the size in \
                           bytes of the array passed in";
            return fail(scope, Error::range_error("ERR_NAPI_INVALID_DATAVIEW_ARGS", message));
        }
        result.put(match memory {
            Memory::Own(it) => v8::DataView::new(scope, it, offset, length),
            Memory::Shared(it) => v8::DataView::new_with_shared_buffer(scope, it, offset, length),
        })
    }

    value fn napi_get_dataview_info(
        _, scope, view: Val, length: Out<usize>, data: Out<Data>, buffer: Out<Val>,
        offset: Out<usize>,
    ) {
        let view = view.cast::<v8::DataView>(Status::InvalidArg)?;
        length.offer(view.byte_length());
        locate(scope, &view, data, buffer, offset)
    }

    script fn napi_create_buffer(_, scope, length: usize, data: Out<Data>, result: Out<Val>) {
        let memory = allocate(scope, length)?;
        data.offer(address(memory.data()));
        result.put(whole_buffer(scope, memory)?)
    }

    script fn napi_create_buffer_copy(
        _, scope, length: usize, source: Array<u8>, data: Out<Data>, result: Out<Val>,
    ) {
        let memory = allocate(scope, length)?;
        let start = address(memory.data());
        if let Some(room) = Array(start.0.cast::<u8>()).room(length) {
            room.copy_from_slice(source.read(length)?);
        }
        data.offer(start);
        result.put(whole_buffer(scope, memory)?)
    }

    script fn napi_create_external_buffer(
        env, scope, length: usize, data: Data, finalize: Option<Finalize>, hint: Data,
        result: Out<Val>,
    ) {
        result.check()?;
        let memory = external(env, scope, data, length, Finalizer::new(finalize, data, hint))?;
        result.put(whole_buffer(scope, memory)?)
    }

    script fn node_api_create_buffer_from_arraybuffer(
        _, scope, buffer: Val, offset: usize, length: usize, result: Out<Val>,
    ) {
        let buffer = buffer.cast(Status::ArraybufferExpected)?;
        if !Memory::Own(buffer).holds(offset, length) {
            let message = "The byte offset + length is out of range";
            return fail(scope, Error::range_error("ERR_OUT_OF_RANGE", message));
        }
        result.put(engine::buffer_over(scope, buffer, offset, length).ok().or_fail()?)
    }

    value fn napi_get_buffer_info(_, _, buffer: Val, data: Out<Data>, length: Out<usize>) {
        let view = buffer.cast::<v8::ArrayBufferView>(Status::InvalidArg)?;
        data.offer(Data(view.data()));
        length.offer(view.byte_length());
        Ok(())
    }
}
