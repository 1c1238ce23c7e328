//! Lets the library make the context of each `ShadowRealm`.

use engine::{Scope, binding};

struct Maker(v8::Global<v8::Function>);

/// `make` returns the global object of a new context.
#[binding]
fn serve_shadow_realms(scope: &mut Scope, make: v8::Global<v8::Function>) {
    scope.set_slot(Maker(make));
    scope.set_host_create_shadow_realm_context_callback(create_context);
}

fn create_context<'s>(scope: &mut Scope<'s, '_>) -> Option<v8::Local<'s, v8::Context>> {
    let make = v8::Local::new(scope, &scope.get_slot::<Maker>()?.0);
    let global = make.call(scope, v8::undefined(scope).into(), &[])?;
    global.try_cast::<v8::Object>().ok()?.get_creation_context(scope)
}
