//! Further contexts, for `node:vm`. JavaScript knows each by its global object.

use std::ffi::c_void;
use std::rc::Rc;

use super::interceptors::Forwarding;
use crate::{Error, FromJs, Result, Scope, ToJs, Value};

pub struct Settings<'s> {
    /// The object that the context's global variables live on. Without one the global is ordinary.
    pub sandbox: Option<v8::Local<'s, v8::Object>>,
    pub allows_eval: bool,
    pub allows_wasm: bool,
    /// Whether it has a microtask queue of its own, which is drained after each script.
    pub owns_microtasks: bool,
}

/// Marks in a context's slots.
struct ForbidsWasm;
struct OwnsMicrotasks;

/// For `init`, `before`, `after` and `settled`.
pub type PromiseHooks = [Option<v8::Global<v8::Function>>; 4];

/// V8 keeps promise hooks by context, and programs mean them for the whole thread.
#[derive(Default)]
struct Family {
    contexts: Vec<v8::Weak<v8::Context>>,
    hooks: PromiseHooks,
}

fn family<'a>(scope: &'a mut Scope) -> &'a mut Family {
    if scope.get_slot::<Family>().is_none() {
        scope.set_slot(Family::default());
    }
    scope.get_slot_mut().expect("the family was just made")
}

/// Lets go of the hooks and of the other contexts. The main context keeps its own hooks.
pub(crate) fn release_family(scope: &mut Scope) {
    scope.remove_slot::<Family>();
}

/// Sets the hooks of the current context and of all that [`Context::new`] makes.
pub fn set_promise_hooks(scope: &mut Scope, hooks: PromiseHooks) {
    family(scope).hooks = hooks;
    Context::current(scope).take_promise_hooks(scope);
    let contexts = std::mem::take(&mut family(scope).contexts);
    for context in &contexts {
        if let Some(context) = context.to_local(scope) {
            Context(context).take_promise_hooks(scope);
        }
    }
    family(scope).contexts = contexts;
}

/// `Intl.v8BreakIterator` is no standard, and Node does not have it.
fn remove_break_iterator(scope: &mut Scope) {
    let (intl, member) = (crate::key!(scope, "Intl"), crate::key!(scope, "v8BreakIterator"));
    let intl = scope.get_current_context().global(scope).get(scope, intl.into());
    if let Some(Ok(intl)) = intl.map(|it| it.try_cast::<v8::Object>()) {
        intl.delete(scope, member.into());
    }
}

/// `v8::MeasureMemoryExecution::kLazy`: in the next full collection.
const WHEN_COLLECTING: i32 = 2;

// The crate wraps neither. V8's libc++ passes a `unique_ptr` as a plain pointer.
unsafe extern "C" {
    #[link_name = "_ZN2v821MeasureMemoryDelegate7DefaultEPNS_7IsolateENS_5LocalINS_7ContextEEENS3_INS_7Promise8ResolverEEENS_17MeasureMemoryModeE"]
    fn default_delegate(
        isolate: v8::UnsafeRawIsolatePtr,
        context: v8::Local<v8::Context>,
        resolver: v8::Local<v8::PromiseResolver>,
        is_detailed: i32,
    ) -> *mut c_void;
    #[link_name = "_ZN2v87Isolate13MeasureMemoryENSt4__Cr10unique_ptrINS_21MeasureMemoryDelegateENS1_14default_deleteIS3_EEEENS_22MeasureMemoryExecutionE"]
    fn request_measurement(
        isolate: v8::UnsafeRawIsolatePtr,
        delegate: *mut c_void,
        execution: i32,
    ) -> bool;
}

/// Collects garbage, and promises V8's report of what the contexts hold. A task delivers it.
pub fn measure_memory<'s>(scope: &mut Scope<'s, '_>, is_detailed: bool) -> Result<Value<'s>> {
    let resolver = v8::PromiseResolver::new(scope).ok_or(Error::Thrown)?;
    let context = scope.get_current_context();
    // SAFETY: the handles are live, and V8 takes the delegate over.
    unsafe {
        let isolate = scope.as_raw_isolate_ptr();
        let delegate = default_delegate(isolate, context, resolver, is_detailed.into());
        request_measurement(isolate, delegate, WHEN_COLLECTING);
    }
    scope.low_memory_notification();
    Ok(resolver.get_promise(scope).into())
}

#[derive(Clone, Copy)]
pub struct Context<'s>(v8::Local<'s, v8::Context>);

impl<'s> Context<'s> {
    pub fn new(scope: &mut Scope<'s, '_>, settings: Settings<'s>) -> Result<Self> {
        let forwarding =
            settings.sandbox.map(|sandbox| Forwarding::new(scope, sandbox)).transpose()?;
        let queue = settings
            .owns_microtasks
            .then(|| v8::MicrotaskQueue::new(scope, v8::MicrotasksPolicy::Explicit));
        let options = v8::ContextOptions {
            global_template: forwarding.as_ref().map(|forwarding| forwarding.template(scope)),
            global_object: None,
            // The context keeps the queue alive.
            microtask_queue: queue.as_deref().map(|queue| std::ptr::from_ref(queue).cast_mut()),
        };
        let context = v8::Context::new(scope, options);
        context.set_security_token(scope.get_current_context().get_security_token(scope));
        context.set_allow_generation_from_strings(settings.allows_eval);
        if !settings.allows_wasm {
            context.set_slot(Rc::new(ForbidsWasm));
            scope.set_allow_wasm_code_generation_callback(allows_wasm);
        }
        if settings.owns_microtasks {
            context.set_slot(Rc::new(OwnsMicrotasks));
        }
        Self(context).enter(scope, remove_break_iterator);
        if let Some(forwarding) = forwarding {
            forwarding.start(context.global(scope));
        }
        let member = v8::Weak::new(scope, context);
        let contexts = &mut family(scope).contexts;
        contexts.retain(|context| !context.is_empty());
        contexts.push(member);
        Self(context).take_promise_hooks(scope);
        Ok(Self(context))
    }

    fn take_promise_hooks(self, scope: &mut Scope<'s, '_>) {
        let hooks = family(scope).hooks.clone();
        let [init, before, after, settled] = hooks.map(|it| Some(v8::Local::new(scope, it?)));
        self.enter(scope, |scope| scope.set_promise_hooks(init, before, after, settled));
    }

    pub fn owns_microtasks(self) -> bool {
        self.0.get_slot::<OwnsMicrotasks>().is_some()
    }

    pub fn current(scope: &Scope<'s, '_>) -> Self {
        Self(scope.get_current_context())
    }

    pub fn enter<T>(
        self,
        scope: &mut Scope<'s, '_>,
        body: impl FnOnce(&mut Scope<'s, '_>) -> T,
    ) -> T {
        body(&mut v8::ContextScope::new(scope, self.0))
    }

    /// Drains the context's microtasks, if it has a queue of its own.
    pub fn run_own_microtasks(self, scope: &mut Scope) {
        if self.owns_microtasks()
            && let Some(queue) = self.0.get_microtask_queue()
        {
            queue.perform_checkpoint(scope);
        }
    }
}

extern "C" fn allows_wasm(context: v8::Local<v8::Context>, _: v8::Local<v8::String>) -> bool {
    context.get_slot::<ForbidsWasm>().is_none()
}

impl<'s> ToJs<'s> for Context<'s> {
    fn to_js(self, scope: &mut Scope<'s, '_>) -> Result<Value<'s>> {
        Ok(self.0.global(scope).into())
    }
}

impl<'s> FromJs<'s> for Context<'s> {
    fn from_js(scope: &mut Scope<'s, '_>, value: Value<'s>) -> Result<Self> {
        let global = v8::Local::<v8::Object>::from_js(scope, value)?;
        global
            .get_creation_context(scope)
            .map(Self)
            .ok_or_else(|| Error::expected("a global object"))
    }
}
