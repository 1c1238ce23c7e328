//! Saving the heap, for a later process to start from.
//!
//! The library's snapshot is made as gyre is built. A program's starts from that one and leaves its
//! read-only heap as it is, which all the isolates of a process share. So workers still start from
//! the library's, and the embedded bytecode stays valid.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub use v8::FunctionCodeHandling as Bytecode;

use crate::modules::{context, records};
use crate::{Engine, Limits, Scope, registry, root};

// The head of V8's data, as `SnapshotImpl` lays it out.
/// Bytecode names its read-only heap by this number.
const READ_ONLY_CHECKSUM: Range<usize> = 12..16;
/// Where the bare context starts, and where the main one does.
const CONTEXT_OFFSETS: Range<usize> = 88..96;

static IS_RESTORING: AtomicBool = AtomicBool::new(false);

/// Whether V8 is reading a program's snapshot, and so fills each page that it takes.
pub fn is_restoring() -> bool {
    IS_RESTORING.load(Relaxed)
}

pub(crate) fn set_restoring(is_so: bool) {
    IS_RESTORING.store(is_so, Relaxed);
}

/// What V8 still reads of a snapshot once the main context is there: the head and the bare context.
pub fn lasting_parts(blob: &[u8]) -> [Range<usize>; 2] {
    let (offsets, _) = blob[CONTEXT_OFFSETS].as_chunks();
    let [bare, main] = [0, 1].map(|index| u32::from_le_bytes(offsets[index]) as usize);
    [0..CONTEXT_OFFSETS.end, bare..main]
}

/// It is aligned to 8 bytes.
#[derive(Clone, Copy)]
pub enum Snapshot {
    Library(&'static [u8]),
    Program(&'static [u8]),
}

/// What a heap has that a snapshot cannot hold.
#[derive(Debug)]
pub enum Obstacle {
    Context,
    Module,
    /// By their Rust types.
    Natives(BTreeSet<&'static str>),
    /// Rust or V8 holds a handle to something.
    Handle,
    /// Every process would have the same hash seed.
    FixedSeed,
}

type Natives = Vec<(v8::Weak<v8::Object>, &'static str)>;

thread_local! {
    /// `None` unless the heap is to be saved.
    static NATIVES: RefCell<Option<Natives>> = const { RefCell::new(None) };
}

#[inline]
pub(crate) fn note_native(scope: &mut Scope, object: v8::Local<v8::Object>, kind: &'static str) {
    NATIVES.with_borrow_mut(|natives| {
        if let Some(natives) = natives {
            natives.push((v8::Weak::new(scope, object), kind));
        }
    });
}

/// An engine whose heap is to be saved. Only [`Builder::finish`] may end it.
pub struct Builder {
    pub engine: Engine,
    base: Option<&'static [u8]>,
}

impl Builder {
    pub fn of_library(limits: Limits) -> Self {
        Self::new(None, limits, registry::core_references())
    }

    /// `base` is the library's snapshot, if this build has one.
    pub fn of_program(base: Option<&'static [u8]>, limits: Limits) -> Self {
        crate::change_flags("--no-extensible-ro-snapshot");
        Self::new(base, limits, registry::all_references())
    }

    fn new(
        base: Option<&'static [u8]>,
        limits: Limits,
        references: Vec<v8::ExternalReference>,
    ) -> Self {
        NATIVES.set(Some(Vec::new()));
        let engine = Engine::with_isolate(base.map(Snapshot::Library), limits, |params| {
            v8::Isolate::snapshot_creator(Some(references.into()), Some(params))
        });
        Self { engine, base }
    }

    /// Call it after [`keep`].
    pub fn finish(mut self, bytecode: Bytecode) -> Result<Vec<u8>, Obstacle> {
        let blob = self.engine.end_with(|isolate| isolate.create_blob(bytecode));
        let blob = blob.flatten().expect("V8 makes a snapshot");
        if !blob.can_be_rehashed() {
            return Err(Obstacle::FixedSeed);
        }
        let mut blob = blob.to_vec();
        // The two read-only heaps differ only in their hashes, which each process renews.
        if let Some(base) = self.base {
            blob[READ_ONLY_CHECKSUM].copy_from_slice(&base[READ_ONLY_CHECKSUM]);
        }
        Ok(blob)
    }
}

/// Puts the main context into the snapshot, with the function that `Engine::run` will be given.
/// No JavaScript may run afterwards.
pub fn keep(scope: &mut Scope, kept: v8::Local<v8::Function>) -> Result<(), Obstacle> {
    context::release_family(scope);
    root::release_all();
    scope.low_memory_notification();
    find_obstacle(scope).map_or(Ok(()), Err)?;

    // The default context stays bare: it is what `vm` contexts start from.
    let (bare, main) = (v8::Context::new(scope, Default::default()), scope.get_current_context());
    scope.set_default_context(bare);
    scope.add_context_data(main, kept);
    scope.add_context(main);
    Ok(())
}

/// V8 would abort on each of these.
fn find_obstacle(scope: &mut Scope) -> Option<Obstacle> {
    let natives = NATIVES.take().into_iter().flatten();
    let natives: BTreeSet<_> = natives.filter(|it| !it.0.is_empty()).map(|it| it.1).collect();
    let heap = scope.get_heap_statistics();
    if heap.number_of_native_contexts() > 1 {
        Some(Obstacle::Context)
    } else if records::exist(scope) {
        Some(Obstacle::Module)
    } else if !natives.is_empty() {
        Some(Obstacle::Natives(natives))
    } else {
        (heap.used_global_handles_size() > 0).then_some(Obstacle::Handle)
    }
}
