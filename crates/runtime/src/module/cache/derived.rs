//! What the cache keeps of a module besides its bytecode.

use engine::Scope;

use super::log::{self, log};
use super::saving::Candidate;
use super::{Found, Held, Kind, STATE, Subject, precompile, with_bytes};

pub enum Derivation {
    ExportNames,
    WithoutTypes,
}

/// What `compute` makes of this text of `file`, a path or a URL, from the cache if it is there. It
/// runs no JavaScript.
pub fn derive<'s, E>(
    scope: &mut Scope<'s, '_>,
    derivation: Derivation,
    text: v8::Local<'s, v8::String>,
    file: v8::Local<'s, v8::String>,
    compute: impl FnOnce(&mut Scope) -> Result<Vec<u8>, E>,
) -> Result<Vec<u8>, E> {
    let kind = match derivation {
        Derivation::ExportNames => Kind::ExportNames,
        Derivation::WithoutTypes => Kind::StrippedTypeScript,
    };
    let subject = Subject { kind, name: file.to_rust_string_lossy(scope) };
    if precompile::is_under_way() {
        let bytes = compute(scope)?;
        precompile::add(scope, kind, &subject.name, text, bytes.clone());
        return Ok(bytes);
    }
    STATE.with_borrow_mut(|state| {
        if let Some(Found::Bytes(bytes)) = state.shipped(scope, kind, &subject.name, text) {
            return Ok(bytes.to_vec());
        }
        let key = state.key(scope, kind, &subject.name, text);
        let (Some(key), Some((cache, _))) = (key, &mut state.open) else { return compute(scope) };
        if let Some(bytes) = log::reading(cache, key, &subject).map(|it| it.bytecode.to_vec()) {
            cache.release(key);
            log!("retrieving transpile cache for {subject}...success");
            log::unchanged(&subject);
            return Ok(bytes);
        }
        log!("no transpile cache for {subject}");
        let bytes = compute(scope)?;
        log!("saving transpilation cache for {subject}");
        let (origin, length) = (state.origin_of(key), text.length());
        let code = Held::Bytes(bytes.clone());
        let candidate =
            Candidate { key, subject, origin, length, effort_due: 0, programs: 0, code };
        state.candidates.insert(key.place(), candidate);
        Ok(bytes)
    })
}

/// Lets the bytecode of `text` be saved if its `origin` is what the file holds.
pub fn note_origin<'s>(
    scope: &mut Scope<'s, '_>,
    text: v8::Local<'s, v8::String>,
    origin: v8::Local<'s, v8::String>,
) {
    let [text, origin] = [text, origin]
        .map(|it| with_bytes(scope, it, |bytes, _| bytecode_cache::fingerprint(bytes)));
    STATE.with_borrow_mut(|state| state.origins.insert(text, origin));
}
