//! Further contexts, for `node:vm`. JavaScript knows each by its global object.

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
        if let Some(forwarding) = forwarding {
            forwarding.start(context.global(scope));
        }
        Ok(Self(context))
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
        if self.0.get_slot::<OwnsMicrotasks>().is_some()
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
