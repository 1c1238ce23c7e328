//! What V8 offers for following async work.

use engine::{Scope, binding};

/// Holds `getContinuationPreservedEmbedderData` and its setter, which V8's compilers inline.
#[binding]
fn engine_extras<'s>(scope: &mut Scope<'s, '_>) -> v8::Local<'s, v8::Object> {
    scope.get_current_context().get_extras_binding_object(scope)
}

#[binding]
fn set_promise_hooks(
    scope: &mut Scope,
    init: Option<v8::Global<v8::Function>>,
    before: Option<v8::Global<v8::Function>>,
    after: Option<v8::Global<v8::Function>>,
    settled: Option<v8::Global<v8::Function>>,
) {
    engine::modules::context::set_promise_hooks(scope, [init, before, after, settled]);
}
