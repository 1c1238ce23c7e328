//! An isolate with its main context. A thread has one at most.

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::pin::Pin;
use std::ptr::NonNull;

use crate::snapshot::{self, Snapshot};
use crate::{Scope, Tasks, registry, root};

thread_local! {
    /// A scope in the main context, for the length of `in_main_context`. It only names the isolate
    /// and the context, and is cheaper to copy than to make.
    static MAIN: Cell<Option<NonNull<v8::CallbackScope<'static>>>> = const { Cell::new(None) };
}

/// The id that an inspector gives to the first context that it is shown.
const FIRST_CONTEXT_ID: i32 = 1;

unsafe extern "C" {
    /// `v8::debug::SetContextId`, which the crate does not wrap.
    #[link_name = "_ZN2v85debug12SetContextIdENS_5LocalINS_7ContextEEEi"]
    fn set_debug_id(context: v8::Local<v8::Context>, id: i32);
    /// `v8::Isolate::SetStackLimit`, likewise.
    #[link_name = "_ZN2v87Isolate13SetStackLimitEm"]
    fn set_stack_limit(isolate: v8::UnsafeRawIsolatePtr, limit: usize);
}

/// Bounds on the heap, in bytes.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    /// What the process may use. V8 derives the limits that are not given from it.
    pub memory: u64,
    pub old_generation: Option<usize>,
    pub young_generation: Option<usize>,
    /// The young generation's size at first. It grows and shrinks with what survives.
    pub initial_young_generation: Option<usize>,
    pub code_range: Option<usize>,
    /// How much of the thread's stack JavaScript may use.
    pub stack: Option<usize>,
}

pub struct Engine {
    isolate: Option<v8::OwnedIsolate>,
    from_snapshot: bool,
}

impl Engine {
    pub fn new(snapshot: Option<Snapshot>, limits: Limits) -> Self {
        Self::with_isolate(snapshot, limits, |params| {
            v8::Isolate::new(match snapshot {
                Some(Snapshot::Library(_)) => {
                    params.external_references(registry::core_references().into())
                }
                Some(Snapshot::Program(_)) => {
                    snapshot::set_restoring(true);
                    params.external_references(registry::all_references().into())
                }
                None => params,
            })
        })
    }

    pub(crate) fn with_isolate(
        snapshot: Option<Snapshot>,
        limits: Limits,
        create: impl FnOnce(v8::CreateParams) -> v8::OwnedIsolate,
    ) -> Self {
        let mut params = v8::CreateParams::default()
            .array_buffer_allocator(crate::allocator::counting())
            .counter_lookup_callback(crate::counters::locate)
            .heap_limits_from_system_memory(limits.memory, 0);
        if let Some(bytes) = limits.old_generation {
            params = params.set_max_old_generation_size_in_bytes(bytes);
        }
        if let Some(bytes) = limits.young_generation {
            params = params.set_max_young_generation_size_in_bytes(bytes);
        }
        if let Some(bytes) = limits.initial_young_generation {
            params = params.set_initial_young_generation_size_in_bytes(bytes);
        }
        if let Some(bytes) = limits.code_range {
            params = params.set_code_range_size_in_bytes(bytes);
        }
        if let Some(Snapshot::Library(blob) | Snapshot::Program(blob)) = snapshot {
            params = params.snapshot_blob(blob.into());
        }
        let mut isolate = create(params);
        isolate.set_microtasks_policy(v8::MicrotasksPolicy::Explicit);
        crate::collector::install(&mut isolate);
        // Not among the parameters, where V8 replaces it with that of `--stack-size` as it starts.
        if let Some(bytes) = limits.stack {
            let limit = (&raw const limits).addr().saturating_sub(bytes);
            // SAFETY: V8 only compares with the address. The caller's thread has that much stack.
            unsafe { set_stack_limit(isolate.as_raw_isolate_ptr(), limit) };
        }
        Self { isolate: Some(isolate), from_snapshot: snapshot.is_some() }
    }

    pub fn isolate(&mut self) -> &mut v8::Isolate {
        self.isolate.as_mut().expect("the isolate lives until the engine is dropped")
    }

    /// Runs `body` in the main context. It is given the function that the snapshot kept, if any.
    pub fn run<R>(
        &mut self,
        body: impl for<'s> FnOnce(&mut Scope<'s, '_>, Option<v8::Local<'s, v8::Function>>) -> R,
    ) -> R {
        let from_snapshot = self.from_snapshot;
        v8::scope!(let scope, self.isolate());
        let context = if from_snapshot {
            v8::Context::from_snapshot(scope, 0, Default::default()).expect("the snapshot is ours")
        } else {
            v8::Context::new(scope, Default::default())
        };
        snapshot::set_restoring(false);
        let scope = &mut v8::ContextScope::new(scope, context);
        // A script notes this id when it is compiled, and an inspector that starts later is blind to
        // those without one.
        // SAFETY: the handle is live, and is passed as one pointer on both sides.
        unsafe { set_debug_id(context, FIRST_CONTEXT_ID) };
        let kept = from_snapshot.then(|| scope.get_context_data_from_snapshot_once(0).ok());
        crate::error::settle_shapes(scope);
        in_main_context(context, || body(scope, kept.flatten()))
    }

    /// `end` has to dispose of the isolate. `None` if that has been done.
    pub(crate) fn end_with<R>(&mut self, end: impl FnOnce(v8::OwnedIsolate) -> R) -> Option<R> {
        let isolate = self.isolate.take()?;
        let tasks = Tasks::of(&isolate);
        root::release_all();
        // Before, while tasks can still reach their isolate, and after, for those posted meanwhile.
        tasks.discard();
        let result = end(isolate);
        tasks.discard();
        Some(result)
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.end_with(drop);
    }
}

fn in_main_context<R>(context: v8::Local<v8::Context>, body: impl FnOnce() -> R) -> R {
    // SAFETY: the caller has a handle scope open.
    let storage = std::pin::pin!(unsafe { v8::CallbackScope::new(context) });
    // SAFETY: a `PinnedRef` is a pointer. The longer lifetime ends below, before the storage does.
    MAIN.set(Some(unsafe {
        std::mem::transmute::<v8::PinnedRef<_>, NonNull<v8::CallbackScope>>(storage.init())
    }));
    let result = body();
    MAIN.set(None);
    result
}

/// Whether a scope can be opened. Not so while it is [`Locked`], or the engine is torn down.
pub(crate) fn is_running() -> bool {
    MAIN.get().is_some()
}

const NO_SCOPE: &str = "a scope opens only inside the engine, and not while its heap is borrowed";

/// Until this is dropped no scope can be opened, so only one that is open already can allocate.
pub(crate) struct Locked(NonNull<v8::CallbackScope<'static>>);

impl Locked {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self(MAIN.take().expect(NO_SCOPE))
    }
}

impl Drop for Locked {
    #[inline(always)]
    fn drop(&mut self) {
        MAIN.set(Some(self.0));
    }
}

/// This thread's main context. Keep it no longer than the current call.
#[inline]
pub fn main_context<'s>() -> v8::Local<'s, v8::Context> {
    // SAFETY: the handle belongs to the scope of `Engine::run`, which outlasts every call.
    with_open_scope(|scope| unsafe { scope.get_current_context().extend_lifetime_unchecked() })
}

/// Opens a handle scope in this thread's main context. For callbacks from the loop.
#[inline]
pub fn with_scope<R>(body: impl FnOnce(&mut Scope) -> R) -> R {
    with_open_scope(|scope| {
        v8::scope!(let scope, scope);
        body(scope)
    })
}

/// Like [`with_scope`], but handles go to the innermost scope that is open, and outlive `body`.
#[inline(always)]
pub fn with_open_scope<R>(body: impl FnOnce(&mut Scope) -> R) -> R {
    let main = MAIN.get().expect(NO_SCOPE);
    // SAFETY: see `MAIN`. V8 does not know of such a scope, so a copy at any address serves, and
    // there is nothing to close.
    unsafe {
        let mut copy = ManuallyDrop::new(main.read());
        body(&mut v8::PinnedRef::from(Pin::new_unchecked(&mut *copy)))
    }
}
