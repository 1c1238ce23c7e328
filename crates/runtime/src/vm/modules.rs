//! The module records of `vm`, which live in any context and are collected.

use engine::modules::context::Context;
use engine::modules::records::Record;
use engine::{Bytes, Error, Result, Scope, Value, binding};

use super::limits::Limits;
use super::{JsString, Source};
use crate::module::cached;

type Object<'s> = v8::Local<'s, v8::Object>;

/// The record, what its owner must hold, and whether its cached data was used.
#[binding]
fn compile_text_module<'s>(
    scope: &mut Scope<'s, '_>,
    owner: Object<'s>,
    source: Source<'s>,
    context: Option<Context<'s>>,
) -> Result<(Record<'s>, Object<'s>, bool)> {
    let context = context.unwrap_or(Context::current(scope));
    let compiled = context.enter(scope, |scope| cached::module(scope, source.code()))?;
    let record = Record::new(scope, compiled.value, owner);
    Ok((record, record.make_collectable(scope)?, compiled.used_bytecode))
}

/// The record, and what its owner must hold.
#[binding]
fn create_exports_module<'s>(
    scope: &mut Scope<'s, '_>,
    owner: Object<'s>,
    identifier: JsString<'s>,
    names: Vec<v8::Local<'s, v8::String>>,
    context: Option<Context<'s>>,
) -> Result<(Record<'s>, Object<'s>)> {
    let context = context.unwrap_or(Context::current(scope));
    let record = context.enter(scope, |scope| Record::synthetic(scope, identifier, &names, owner));
    Ok((record, record.make_collectable(scope)?))
}

/// Undefined once the module has run.
#[binding]
fn module_cached_data<'s>(scope: &mut Scope<'s, '_>, record: Record<'s>) -> Option<Bytes> {
    Some(Bytes(record.script(scope)?.create_code_cache()?.to_vec()))
}

#[binding]
fn link_in_context<'s>(
    scope: &mut Scope<'s, '_>,
    record: Record<'s>,
    context: Option<Context<'s>>,
) -> Result {
    context.unwrap_or(Context::current(scope)).enter(scope, |scope| record.link(scope))
}

/// Returns a promise.
#[binding]
fn evaluate_in_context<'s>(
    scope: &mut Scope<'s, '_>,
    record: Record<'s>,
    context: Option<Context<'s>>,
    timeout: Option<u32>,
    breaks_on_sigint: bool,
) -> Result<Value<'s>> {
    let context = context.unwrap_or(Context::current(scope));
    Limits { timeout, breaks_on_sigint }.run(scope, |scope| {
        let outcome = context.enter(scope, |scope| record.evaluate(scope))?;
        if !context.owns_microtasks() {
            return Ok(outcome);
        }
        // To await the context's own promise would take a turn of its queue, which nobody gives.
        let resolver = v8::PromiseResolver::new(scope).ok_or(Error::Thrown)?;
        resolver.resolve(scope, outcome).ok_or(Error::Thrown)?;
        let promise = resolver.get_promise(scope);
        context.run_own_microtasks(scope);
        Ok(promise.into())
    })
}
