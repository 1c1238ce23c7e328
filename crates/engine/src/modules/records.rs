//! V8's module records. JavaScript knows each by its number, and owns it through an object whose
//! methods are called when V8 needs something: `initializeMeta(meta)` and, if it is synthetic,
//! `evaluate()`. A record lasts as long as the isolate, unless it is made collectable.

use std::collections::hash_map::{Entry, HashMap};
use std::num::NonZeroI32;

use smallvec::SmallVec;
use v8::ModuleStatus as Status;

use super::host::attributes_object;
use super::{call_method, opaque, or_throw};
use crate::{Error, FromJs, Result, Scope, ToJs, Value, key};

type Module<'s> = v8::Local<'s, v8::Module>;

/// What one request of a module leads to.
#[derive(Clone)]
pub enum Link {
    Record(usize),
    /// For `import source`.
    Source(v8::Global<v8::Object>),
}

impl<'s> FromJs<'s> for Link {
    fn from_js(scope: &mut Scope<'s, '_>, value: Value<'s>) -> Result<Self> {
        if value.is_number() {
            return usize::from_js(scope, value).map(Self::Record);
        }
        v8::Global::from_js(scope, value).map(Self::Source)
    }
}

enum Held<T> {
    Strong(v8::Global<T>),
    Weak(v8::Weak<T>),
}

impl<T> Held<T> {
    fn get<'s>(&self, scope: &Scope<'s, '_>) -> Option<v8::Local<'s, T>> {
        match self {
            Self::Strong(handle) => Some(v8::Local::new(scope, handle)),
            Self::Weak(handle) => handle.to_local(scope),
        }
    }
}

struct Slot {
    module: Held<v8::Module>,
    owner: Held<v8::Object>,
    links: Vec<Link>,
    /// V8 asks about requests in order, so the search for the next starts after the last.
    next_request: usize,
}

#[derive(Default)]
struct Table {
    slots: Vec<Slot>,
    by_hash: HashMap<NonZeroI32, SmallVec<[usize; 1]>>,
    collectable: Vec<(usize, NonZeroI32)>,
    /// The numbers of records that have been collected.
    free: Vec<usize>,
}

impl Table {
    fn insert(&mut self, slot: Slot, hash: NonZeroI32) -> usize {
        let number = self.free.pop().unwrap_or(self.slots.len());
        match self.slots.get_mut(number) {
            Some(place) => *place = slot,
            None => self.slots.push(slot),
        }
        self.by_hash.entry(hash).or_default().push(number);
        number
    }

    fn sweep(&mut self) {
        let Self { slots, by_hash, collectable, free } = self;
        collectable.retain(|&(number, hash)| {
            if !matches!(&slots[number].owner, Held::Weak(owner) if owner.is_empty()) {
                return true;
            }
            slots[number].links = Vec::new();
            free.push(number);
            if let Entry::Occupied(mut numbers) = by_hash.entry(hash) {
                numbers.get_mut().retain(|other| *other != number);
                if numbers.get().is_empty() {
                    numbers.remove();
                }
            }
            false
        });
        // The next sweep is due when the list is full.
        collectable.reserve(collectable.len());
    }
}

fn table<'a>(scope: &'a mut Scope) -> &'a mut Table {
    if scope.get_slot::<Table>().is_none() {
        scope.set_slot(Table::default());
    }
    scope.get_slot_mut().expect("the table was just made")
}

/// Whether any module is alive.
pub(crate) fn exist(scope: &Scope) -> bool {
    let table = scope.get_slot::<Table>();
    table.is_some_and(|table| table.slots.iter().any(|slot| slot.module.get(scope).is_some()))
}

#[derive(Clone, Copy)]
pub struct Record<'s> {
    number: usize,
    module: Module<'s>,
}

impl<'s> FromJs<'s> for Record<'s> {
    fn from_js(scope: &mut Scope<'s, '_>, value: Value<'s>) -> Result<Self> {
        let number = usize::from_js(scope, value)?;
        Self::numbered(scope, number)
    }
}

impl<'s> ToJs<'s> for Record<'s> {
    fn to_js(self, scope: &mut Scope<'s, '_>) -> Result<Value<'s>> {
        self.number.to_js(scope)
    }
}

fn wrong_state(what: &'static str) -> Error {
    Error::plain("ERR_INVALID_STATE", what)
}

impl<'s> Record<'s> {
    pub fn new(
        scope: &mut Scope<'s, '_>,
        module: Module<'s>,
        owner: v8::Local<v8::Object>,
    ) -> Self {
        let slot = Slot {
            module: Held::Strong(v8::Global::new(scope, module)),
            owner: Held::Strong(v8::Global::new(scope, owner)),
            links: Vec::new(),
            next_request: 0,
        };
        Self { number: table(scope).insert(slot, module.get_identity_hash()), module }
    }

    /// Lets the record go with its owner, which must hold the result and the owners of its links.
    pub fn make_collectable(self, scope: &mut Scope<'s, '_>) -> Result<v8::Local<'s, v8::Object>> {
        let keeper = opaque(scope, &[self.module.into()])?;
        let owner = self.owner(scope)?;
        let (module, owner) = (v8::Weak::new(scope, self.module), v8::Weak::new(scope, owner));
        let slot = self.slot(scope);
        (slot.module, slot.owner) = (Held::Weak(module), Held::Weak(owner));
        let table = table(scope);
        if table.collectable.len() == table.collectable.capacity() {
            table.sweep();
        }
        table.collectable.push((self.number, self.module.get_identity_hash()));
        Ok(keeper)
    }

    /// The `exports` must differ from each other.
    pub fn synthetic(
        scope: &mut Scope<'s, '_>,
        name: v8::Local<v8::String>,
        exports: &[v8::Local<v8::String>],
        owner: v8::Local<v8::Object>,
    ) -> Self {
        let module = v8::Module::create_synthetic_module(scope, name, exports, evaluate_synthetic);
        Self::new(scope, module, owner)
    }

    fn numbered(scope: &Scope<'s, '_>, number: usize) -> Result<Self> {
        let slot = scope.get_slot::<Table>().and_then(|table| table.slots.get(number));
        let module = slot.and_then(|slot| slot.module.get(scope));
        Ok(Self { number, module: module.ok_or_else(|| Error::expected("a module record"))? })
    }

    fn of(scope: &Scope<'s, '_>, module: Module<'s>) -> Result<Self> {
        let number = scope.get_slot::<Table>().and_then(|table| {
            let candidates = table.by_hash.get(&module.get_identity_hash())?;
            candidates
                .iter()
                .copied()
                .find(|&number| table.slots[number].module.get(scope) == Some(module))
        });
        Ok(Self { number: number.ok_or_else(|| wrong_state("The module has no record"))?, module })
    }

    fn slot<'a>(self, scope: &'a mut Scope) -> &'a mut Slot {
        &mut table(scope).slots[self.number]
    }

    fn owner(self, scope: &Scope<'s, '_>) -> Result<v8::Local<'s, v8::Object>> {
        let owner = scope.get_slot::<Table>().and_then(|it| it.slots[self.number].owner.get(scope));
        owner.ok_or_else(|| wrong_state("The module has no owner"))
    }

    /// V8 has the compiled text only until the module runs.
    pub fn script(self, scope: &Scope<'s, '_>) -> Option<v8::Local<'s, v8::UnboundModuleScript>> {
        let has_run =
            matches!(self.status(), Status::Evaluating | Status::Evaluated | Status::Errored);
        (self.module.is_source_text_module() && !has_run)
            .then(|| self.module.get_unbound_module_script(scope))
    }

    pub fn status(self) -> Status {
        self.module.get_status()
    }

    fn is_linked(self) -> bool {
        !matches!(self.status(), Status::Uninstantiated | Status::Instantiating)
    }

    fn request(
        self,
        scope: &Scope<'s, '_>,
        index: usize,
    ) -> Option<v8::Local<'s, v8::ModuleRequest>> {
        self.module.get_module_requests().get(scope, index)?.try_cast().ok()
    }

    /// Three values for each import: its specifier, its attributes, and whether it is of a source.
    pub fn requests(self, scope: &mut Scope<'s, '_>) -> Result<Vec<Value<'s>>> {
        let mut fields = Vec::new();
        while let Some(request) = self.request(scope, fields.len() / 3) {
            fields.extend([
                request.get_specifier().into(),
                attributes_object(scope, request.get_import_attributes(), 3)?,
                (request.get_phase() == v8::ModuleImportPhase::kSource).to_js(scope)?,
            ]);
        }
        Ok(fields)
    }

    /// One link for each request.
    pub fn set_links(self, scope: &mut Scope, links: Vec<Link>) {
        self.slot(scope).links = links;
    }

    /// Binds the imports of this module and of all below it.
    pub fn link(self, scope: &mut Scope<'s, '_>) -> Result {
        let linked = self.module.instantiate_module2(scope, resolve_module, resolve_source);
        linked.map(drop).ok_or(Error::Thrown)
    }

    /// Returns a promise.
    pub fn evaluate(self, scope: &mut Scope<'s, '_>) -> Result<Value<'s>> {
        if !self.is_linked() || self.status() == Status::Evaluating {
            return Err(wrong_state("The module is not linked, or is already running"));
        }
        self.module.evaluate(scope).ok_or(Error::Thrown)
    }

    pub fn namespace(self) -> Option<Value<'s>> {
        self.is_linked().then(|| self.module.get_module_namespace())
    }

    pub fn error(self) -> Option<Value<'s>> {
        (self.status() == Status::Errored).then(|| self.module.get_exception())
    }

    pub fn is_graph_async(self) -> bool {
        self.is_linked() && self.module.is_graph_async()
    }

    pub fn has_top_level_await(self) -> bool {
        self.module.has_top_level_await()
    }

    /// Where the modules that hold this one up are waiting.
    pub fn stalled_awaits(self, scope: &mut Scope<'s, '_>) -> Vec<v8::Local<'s, v8::Message>> {
        if !self.module.is_source_text_module() {
            return Vec::new();
        }
        let stalled = self.module.get_stalled_top_level_await_message(scope);
        stalled.into_iter().map(|(_, message)| message).collect()
    }

    pub fn set_export(
        self,
        scope: &mut Scope<'s, '_>,
        name: v8::Local<'s, v8::String>,
        value: Value<'s>,
    ) -> Result {
        if !self.module.is_synthetic_module() {
            return Err(wrong_state("Only a synthetic module has its exports set"));
        }
        self.module.set_synthetic_module_export(scope, name, value).map(drop).ok_or(Error::Thrown)
    }

    fn link_for(
        self,
        scope: &mut Scope<'s, '_>,
        specifier: v8::Local<'s, v8::String>,
        attributes: v8::Local<'s, v8::FixedArray>,
        wants_source: bool,
    ) -> Result<Link> {
        let slot = self.slot(scope);
        let (start, count) = (slot.next_request, slot.links.len());
        let index = (0..count).map(|step| (start + step) % count).find(|&index| {
            self.request(scope, index).is_some_and(|request| {
                request.get_specifier() == specifier
                    && request.get_import_attributes() == attributes
                    && (request.get_phase() == v8::ModuleImportPhase::kSource) == wants_source
            })
        });
        let index = index.ok_or_else(|| wrong_state("An import has not been loaded"))?;
        let slot = self.slot(scope);
        slot.next_request = index + 1;
        Ok(slot.links[index].clone())
    }
}

fn resolve_module<'s>(
    context: v8::Local<'s, v8::Context>,
    specifier: v8::Local<'s, v8::String>,
    attributes: v8::Local<'s, v8::FixedArray>,
    referrer: Module<'s>,
) -> Option<Module<'s>> {
    v8::callback_scope!(unsafe scope, context);
    let module =
        (|| match Record::of(scope, referrer)?.link_for(scope, specifier, attributes, false)? {
            Link::Record(number) => Ok(Record::numbered(scope, number)?.module),
            Link::Source(_) => Err(Error::expected("a module record")),
        })();
    or_throw(scope, module)
}

fn resolve_source<'s>(
    context: v8::Local<'s, v8::Context>,
    specifier: v8::Local<'s, v8::String>,
    attributes: v8::Local<'s, v8::FixedArray>,
    referrer: Module<'s>,
) -> Option<v8::Local<'s, v8::Object>> {
    v8::callback_scope!(unsafe scope, context);
    let source =
        (|| match Record::of(scope, referrer)?.link_for(scope, specifier, attributes, true)? {
            Link::Source(object) => Ok(v8::Local::new(scope, object)),
            Link::Record(_) => Err(Error::expected("a source object")),
        })();
    or_throw(scope, source)
}

fn evaluate_synthetic<'s>(
    context: v8::Local<'s, v8::Context>,
    module: Module<'s>,
) -> Option<Value<'s>> {
    v8::callback_scope!(unsafe scope, context);
    let promise = (|| {
        let owner = Record::of(scope, module)?.owner(scope)?;
        call_method(scope, owner, key!(scope, "evaluate"), &[])?;
        let resolver = v8::PromiseResolver::new(scope).ok_or(Error::Thrown)?;
        resolver.resolve(scope, v8::undefined(scope).into()).ok_or(Error::Thrown)?;
        Ok(resolver.get_promise(scope).into())
    })();
    or_throw(scope, promise)
}

pub(super) extern "C" fn initialize_meta(
    context: v8::Local<v8::Context>,
    module: v8::Local<v8::Module>,
    meta: v8::Local<v8::Object>,
) {
    v8::callback_scope!(unsafe scope, context);
    let (module, meta) = (v8::Local::new(scope, module), v8::Local::new(scope, meta));
    let outcome = Record::of(scope, module).and_then(|record| {
        let owner = record.owner(scope)?;
        call_method(scope, owner, key!(scope, "initializeMeta"), &[meta.into()])
    });
    or_throw(scope, outcome);
}
