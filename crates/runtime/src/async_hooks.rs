//! What V8 offers for following async work.

use std::cell::Cell;

use engine::{Bytes, Root, Scope, binding, watch, with_scope};

use crate::event_loop;
use crate::host::enter;

thread_local! {
    static HAS_COLLECTED: Cell<bool> = const { Cell::new(false) };
}

/// Holds `getContinuationPreservedEmbedderData` and its setter, which V8's compilers inline.
#[binding]
fn engine_extras<'s>(scope: &mut Scope<'s, '_>) -> v8::Local<'s, v8::Object> {
    scope.get_current_context().get_extras_binding_object(scope)
}

/// `report` is called from the loop when `take_collected` has something to give.
#[binding]
fn connect_collection(scope: &mut Scope, report: v8::Local<v8::Function>) {
    static REPORT: Root<v8::Function> = Root::new();
    REPORT.set(scope, report);
    watch::on_first_collected(|| {
        HAS_COLLECTED.set(true);
        event_loop().defer(|| {
            with_scope(|scope| _ = REPORT.get(scope).map(|report| enter(scope, report, &[])));
        });
    });
}

#[binding]
fn watch_collection(isolate: &v8::Isolate, resource: v8::Local<v8::Object>, id: f64) -> usize {
    watch::start(isolate, resource, id)
}

#[binding]
fn cancel_watch(slot: usize) {
    watch::cancel(slot);
}

/// Whether `take_collected` has something to give.
#[binding]
fn has_collected() -> bool {
    HAS_COLLECTED.get()
}

/// The ids of the watched resources that have been collected, as the bytes of floats.
#[binding]
fn take_collected() -> Bytes {
    HAS_COLLECTED.set(false);
    Bytes(watch::take_collected().into_iter().flat_map(f64::to_ne_bytes).collect())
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
