//! The async scopes that an addon's callbacks run in. The other half is `lib/node/process/addons`.

use std::cell::Cell;

use engine::{Scope, key};
use runtime::with_scope;

use crate::abi::{Array, OrStatus, Out, Owned, Result, Status, Val, ensure};
use crate::env::{self, Env};
use crate::{functions, objects};

thread_local! {
    static OPEN_SCOPES: Cell<usize> = const { Cell::new(0) };
}

/// An async resource with its id and context. Empty if it was made after JavaScript had stopped.
#[derive(Default)]
pub struct AsyncContext(Option<v8::Global<v8::Value>>);

impl AsyncContext {
    pub fn new(env: &Env, scope: &mut Scope, resource: Val, name: Val) -> Result<Self> {
        let name = name.get()?;
        v8::tc_scope!(let scope, scope);
        let resource = match resource.optional() {
            Some(given) if !given.is_null_or_undefined() => objects::object(scope, resource)?,
            _ => v8::Object::new(scope),
        };
        let name = if name.is_string() {
            name
        } else {
            name.to_string(scope).ok_or(Status::StringExpected)?.into()
        };
        let context = env.call_host(scope, key!(scope, "create"), &[resource.into(), name]);
        Ok(Self(context.map(|context| v8::Global::new(scope, context))))
    }

    /// Tells the hooks from the loop, since this may be called during a garbage collection.
    pub fn destroy(&self, env: &'static Env) {
        let Some(context) = self.0.clone() else { return };
        let tell = move || {
            with_scope(|scope| {
                env.call_host(scope, key!(scope, "destroy"), &[v8::Local::new(scope, &context)]);
            });
        };
        if env.is_collecting.get() { runtime::event_loop().defer(tell) } else { tell() }
    }

    /// Returns the number of open scopes.
    fn open(&self, env: &Env, scope: &Scope) -> usize {
        let context = self.0.as_ref().map(|context| v8::Local::new(scope, context));
        gyre_addon_open_scope();
        env.call_host(scope, key!(scope, "enter"), context.as_slice());
        OPEN_SCOPES.get()
    }

    /// Runs a callback from the loop. The addon may free this context meanwhile.
    pub fn run(&self, env: &Env, body: impl FnOnce(&mut Scope)) {
        with_scope(|scope| {
            self.open(env, scope);
            env.call_addon(|| body(scope));
            env.report_exception(scope);
            close(env, scope);
        });
    }
}

fn close(env: &Env, scope: &Scope) {
    env.call_host(scope, key!(scope, "leave"), &[]);
    gyre_addon_close_scope(env.has_exception());
}

#[unsafe(no_mangle)]
extern "C" fn gyre_addon_open_scope() {
    OPEN_SCOPES.set(OPEN_SCOPES.get() + 1);
}

#[unsafe(no_mangle)]
extern "C" fn gyre_addon_close_scope(has_failed: bool) {
    if OPEN_SCOPES.get() == 1 && !has_failed {
        engine::with_open_scope(|scope| env::drain(scope));
    }
    OPEN_SCOPES.set(OPEN_SCOPES.get().saturating_sub(1));
}

/// An addon may pass no context.
fn open(env: &Env, scope: &Scope, context: Owned<AsyncContext>) -> usize {
    context.get().unwrap_or(&AsyncContext::default()).open(env, scope)
}

api! {
    value fn napi_async_init(
        env, scope, resource: Val, name: Val, result: Out<Owned<AsyncContext>>,
    ) {
        result.check()?;
        result.set(Owned::new(AsyncContext::new(env, scope, resource, name)?))
    }

    basic fn napi_async_destroy(env, _, context: Owned<AsyncContext>) {
        context.take()?.destroy(env);
        Ok(())
    }

    value fn napi_open_callback_scope(
        env, scope, _resource: Val, context: Owned<AsyncContext>, result: Out<usize>,
    ) {
        result.check()?;
        result.set(open(env, scope, context))
    }

    value fn napi_close_callback_scope(env, scope, position: usize) {
        ensure(position != 0, Status::InvalidArg)?;
        ensure(position == OPEN_SCOPES.get(), Status::CallbackScopeMismatch)?;
        close(env, scope);
        Ok(())
    }

    value fn napi_make_callback(
        env, scope, context: Owned<AsyncContext>, receiver: Val, callee: Val, count: usize,
        arguments: Array<Val>, result: Out<Val>,
    ) {
        env.check_can_run()?;
        let arguments = arguments.values(count)?;
        callee.optional().filter(|it| it.is_function()).required()?;
        open(env, scope, context);
        let outcome = env.script(|scope| {
            result.offer(functions::call(scope, receiver, callee, arguments)?);
            Ok(())
        });
        close(env, scope);
        outcome
    }
}
