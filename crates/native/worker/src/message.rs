//! A JavaScript value outside any isolate: the structured clone algorithm's two halves.

use std::cell::RefCell;
use std::os::fd::{AsRawFd, IntoRawFd, OwnedFd};
use std::sync::Arc;

use engine::{Error, Result, Root, Scope, ToJs, Value, binding};
use evloop::sys::descriptor;
use runtime::Key;
use smallvec::SmallVec;
use v8::{ValueDeserializerHelper, ValueSerializerHelper};

use crate::channel::Endpoint;
use crate::port;

// What `lib/node/worker_threads/clone.js` does for the objects that V8 does not know.
/// The property by which such objects are known.
static BRAND: Root<v8::Symbol> = Root::new();
static DESCRIBE: Root<v8::Function> = Root::new();
static REVIVE: Root<v8::Function> = Root::new();
static ADOPT_PORTS: Root<v8::Function> = Root::new();
static CLONE_ERROR: Root<v8::Function> = Root::new();

thread_local! {
    /// The files of the message that is being read.
    static ARRIVING: RefCell<Vec<OwnedFd>> = const { RefCell::new(Vec::new()) };
}

#[binding]
fn connect_cloning(
    scope: &mut Scope,
    brand: v8::Local<v8::Symbol>,
    describe: v8::Local<v8::Function>,
    revive: v8::Local<v8::Function>,
    adopt_ports: v8::Local<v8::Function>,
    clone_error: v8::Local<v8::Function>,
) {
    BRAND.set(scope, brand);
    DESCRIBE.set(scope, describe);
    REVIVE.set(scope, revive);
    ADOPT_PORTS.set(scope, adopt_ports);
    CLONE_ERROR.set(scope, clone_error);
}

fn call_host<'s>(
    scope: &Scope<'s, '_>,
    function: &Root<v8::Function>,
    argument: Value,
) -> Option<Value<'s>> {
    function.get(scope)?.call(scope, v8::undefined(scope).into(), &[argument])
}

fn throw_clone_error(scope: &Scope, message: v8::Local<v8::String>) -> Error {
    if let Some(error) = call_host(scope, &CLONE_ERROR, message.into()) {
        scope.throw_exception(error);
    }
    Error::Thrown
}

#[derive(Clone)]
struct Memory(v8::SharedRef<v8::BackingStore>);

// SAFETY: a backing store's count is atomic, and V8 frees stores on any thread.
unsafe impl Send for Memory {}

/// What a message refers to and does not own alone.
#[derive(Clone, Default)]
struct Shared {
    memory: Vec<Memory>,
    modules: Vec<Arc<v8::CompiledWasmModule>>,
}

/// A small one fills a cache line and owns no other memory, which is what crosses threads fastest.
pub struct Message {
    bytes: SmallVec<[u8; 48]>,
    enclosures: Option<Box<Enclosures>>,
}

#[derive(Default)]
struct Enclosures {
    shared: Shared,
    buffers: Vec<Memory>,
    ports: Vec<Endpoint>,
    /// Closed with a message that nobody reads.
    files: Vec<OwnedFd>,
}

impl Enclosures {
    fn unless_empty(self) -> Option<Box<Self>> {
        let Self { shared: Shared { memory, modules }, buffers, ports, files } = &self;
        let count = memory.len() + modules.len() + buffers.len() + ports.len() + files.len();
        (count > 0).then(|| Box::new(self))
    }
}

/// What is to move with a message: array buffers, ports by their keys, and descriptors.
pub type Buffers<'s> = Option<Vec<v8::Local<'s, v8::ArrayBuffer>>>;
pub type Ports = Option<Vec<Key>>;
pub type Files = Option<Vec<i32>>;

impl Message {
    /// Detaches the buffers and ports only once the value has been cloned.
    pub fn of<'s>(
        scope: &mut Scope<'s, '_>,
        value: Value,
        buffers: Buffers<'s>,
        ports: Ports,
        files: Files,
    ) -> Result<Self> {
        let (buffers, ports) = (buffers.unwrap_or_default(), ports.unwrap_or_default());
        let shared = RefCell::default();
        let bytes = {
            let serializer = v8::ValueSerializer::new(scope, Box::new(Writer(&shared)));
            for (id, buffer) in (0..).zip(&buffers) {
                serializer.transfer_array_buffer(id, *buffer);
            }
            serializer.write_header();
            serializer.write_value(scope.get_current_context(), value).ok_or(Error::Thrown)?;
            serializer.release()
        };
        let buffers =
            buffers.into_iter().map(|buffer| detach(scope, buffer)).collect::<Result<_>>()?;
        // A getter may have closed a port meanwhile. It arrives closed.
        let take = |key| port::take(key).unwrap_or_else(|| Endpoint::pair().0);
        let enclosures = Enclosures {
            shared: shared.into_inner(),
            buffers,
            ports: ports.into_iter().map(take).collect(),
            files: files.into_iter().flatten().filter_map(|fd| descriptor::take(fd).ok()).collect(),
        };
        let mut bytes = SmallVec::from_vec(bytes);
        if bytes.len() <= bytes.inline_size() {
            bytes.shrink_to_fit();
        }
        Ok(Self { bytes, enclosures: enclosures.unless_empty() })
    }

    pub fn ports(&self) -> &[Endpoint] {
        self.enclosures.as_ref().map_or(&[], |enclosures| &enclosures.ports)
    }

    /// A copy for one more receiver. What was transferred stays with the original.
    pub fn share(&self) -> Self {
        let shared = self.enclosures.as_ref().map(|it| it.shared.clone()).unwrap_or_default();
        let enclosures = Enclosures { shared, ..Enclosures::default() }.unless_empty();
        Self { bytes: self.bytes.clone(), enclosures }
    }

    pub fn into_value<'s>(self, scope: &mut Scope<'s, '_>) -> Result<Value<'s>> {
        let mut enclosures = self.enclosures.map(|it| *it).unwrap_or_default();
        if enclosures.files.is_empty() {
            return enclosures.read(scope, &self.bytes);
        }
        ARRIVING.set(std::mem::take(&mut enclosures.files));
        let value = enclosures.read(scope, &self.bytes);
        ARRIVING.take();
        value
    }
}

impl Enclosures {
    fn read<'s>(self, scope: &mut Scope<'s, '_>, bytes: &[u8]) -> Result<Value<'s>> {
        if !self.ports.is_empty() {
            let keys: Vec<_> = self.ports.into_iter().map(port::insert).collect();
            let keys = keys.to_js(scope)?;
            call_host(scope, &ADOPT_PORTS, keys).ok_or(Error::Thrown)?;
        }
        let deserializer = v8::ValueDeserializer::new(scope, Box::new(Reader(&self.shared)), bytes);
        for (id, memory) in (0..).zip(&self.buffers) {
            deserializer
                .transfer_array_buffer(id, v8::ArrayBuffer::with_backing_store(scope, &memory.0));
        }
        let context = scope.get_current_context();
        deserializer.read_header(context).ok_or(Error::Thrown)?;
        deserializer.read_value(context).ok_or(Error::Thrown)
    }
}

fn detach(scope: &mut Scope, buffer: v8::Local<v8::ArrayBuffer>) -> Result<Memory> {
    let memory = Memory(buffer.get_backing_store());
    let is_detached = buffer.is_detachable() && !buffer.was_detached() && {
        // A buffer with a detach key, such as Buffer's pool, throws a TypeError.
        v8::tc_scope!(let _scope, scope);
        buffer.detach(None).is_some()
    };
    let refusal = engine::key!(scope, "Cannot transfer object of unsupported type.");
    if is_detached { Ok(memory) } else { Err(throw_clone_error(scope, refusal)) }
}

/// Takes a descriptor from the message that is being read, which closes those that are left.
#[binding]
fn claim_file(fd: i32) {
    ARRIVING.with_borrow_mut(|files| {
        files.extract_if(.., |it| it.as_raw_fd() == fd).for_each(|it| _ = it.into_raw_fd());
    });
}

/// `structuredClone`.
#[binding]
fn clone_value<'s>(
    scope: &mut Scope<'s, '_>,
    value: Value<'s>,
    buffers: Buffers<'s>,
    ports: Ports,
    files: Files,
) -> Result<Value<'s>> {
    Message::of(scope, value, buffers, ports, files)?.into_value(scope)
}

struct Writer<'a>(&'a RefCell<Shared>);

fn append<T>(list: &mut Vec<T>, item: T) -> Option<u32> {
    list.push(item);
    u32::try_from(list.len() - 1).ok()
}

impl v8::ValueSerializerImpl for Writer<'_> {
    fn throw_data_clone_error<'s>(
        &self,
        scope: &mut Scope<'s, '_>,
        message: v8::Local<'s, v8::String>,
    ) {
        throw_clone_error(scope, message);
    }

    fn has_custom_host_object(&self, _: &v8::Isolate) -> bool {
        true
    }

    fn is_host_object<'s>(
        &self,
        scope: &mut Scope<'s, '_>,
        object: v8::Local<'s, v8::Object>,
    ) -> Option<bool> {
        let Some(brand) = BRAND.get(scope) else { return Some(false) };
        runtime::is_host_object(scope, object, brand.into())
    }

    fn write_host_object<'s>(
        &self,
        scope: &mut Scope<'s, '_>,
        object: v8::Local<'s, v8::Object>,
        serializer: &dyn ValueSerializerHelper,
    ) -> Option<bool> {
        let description = call_host(scope, &DESCRIBE, object.into())?;
        serializer.write_value(scope.get_current_context(), description)
    }

    fn get_shared_array_buffer_id<'s>(
        &self,
        _: &mut Scope<'s, '_>,
        buffer: v8::Local<'s, v8::SharedArrayBuffer>,
    ) -> Option<u32> {
        append(&mut self.0.borrow_mut().memory, Memory(buffer.get_backing_store()))
    }

    fn get_wasm_module_transfer_id(
        &self,
        _: &mut Scope,
        module: v8::Local<v8::WasmModuleObject>,
    ) -> Option<u32> {
        append(&mut self.0.borrow_mut().modules, Arc::new(module.get_compiled_module()))
    }
}

struct Reader<'a>(&'a Shared);

impl v8::ValueDeserializerImpl for Reader<'_> {
    fn read_host_object<'s>(
        &self,
        scope: &mut Scope<'s, '_>,
        deserializer: &dyn ValueDeserializerHelper,
    ) -> Option<v8::Local<'s, v8::Object>> {
        let description = deserializer.read_value(scope.get_current_context())?;
        // V8 forbids JavaScript while it reads. The library's touches nothing half read.
        let storage = std::pin::pin!(v8::AllowJavascriptExecutionScope::new(scope));
        let scope = &mut storage.init();
        call_host(scope, &REVIVE, description)?.try_cast().ok()
    }

    fn get_shared_array_buffer_from_id<'s>(
        &self,
        scope: &mut Scope<'s, '_>,
        id: u32,
    ) -> Option<v8::Local<'s, v8::SharedArrayBuffer>> {
        Some(v8::SharedArrayBuffer::with_backing_store(scope, &self.0.memory.get(id as usize)?.0))
    }

    fn get_wasm_module_from_id<'s>(
        &self,
        scope: &mut Scope<'s, '_>,
        id: u32,
    ) -> Option<v8::Local<'s, v8::WasmModuleObject>> {
        v8::WasmModuleObject::from_compiled_module(scope, self.0.modules.get(id as usize)?)
    }
}
