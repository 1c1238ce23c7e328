//! Lets the library make the context of each `ShadowRealm`.

use engine::{Root, Scope, binding};

static MAKE: Root<v8::Function> = Root::new();

/// `make` returns the global object of a new context.
#[binding]
fn serve_shadow_realms(scope: &mut Scope, make: v8::Local<v8::Function>) {
    MAKE.set(scope, make);
    scope.set_host_create_shadow_realm_context_callback(create_context);
}

fn create_context<'s>(scope: &mut Scope<'s, '_>) -> Option<v8::Local<'s, v8::Context>> {
    let global = MAKE.get(scope)?.call(scope, v8::undefined(scope).into(), &[])?;
    global.try_cast::<v8::Object>().ok()?.get_creation_context(scope)
}
