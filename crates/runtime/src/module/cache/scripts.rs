//! The cache for what `vm` compiles. Test runners and loaders compile a file's text that way, once
//! for each context. Other programs compile endless texts that are in no file, which cost nothing here.

use std::cell::RefCell;
use std::collections::HashSet;

use bytecode_cache::fingerprint;
use engine::modules::context::Context;
use engine::modules::{Code, Compiled, Script};
use engine::{FromJs, Result, Scope};

use super::{Handle, Held, Kind, origin};

const MOST_REMEMBERED: usize = 16 << 10;

type JsString<'s> = v8::Local<'s, v8::String>;

thread_local! {
    /// The names and lengths of texts that V8 has compiled under a shared token, and so will find
    /// by itself.
    static COMPILED: RefCell<HashSet<u64>> = RefCell::default();
}

/// Whether the code's import token is one that other code has too.
#[derive(Clone, Copy, PartialEq)]
pub enum Token {
    Shared,
    Own,
}

fn is_worth_a_look(scope: &mut Scope, kind: Kind, code: Code, token: Token) -> bool {
    let (name, length) = (code.name.to_rust_string_lossy(scope), code.text.length());
    let Some(path) = origin::path_of(&name) else { return false };
    let is_new = token == Token::Own
        || COMPILED.with_borrow_mut(|compiled| {
            if compiled.len() == MOST_REMEMBERED {
                compiled.clear();
            }
            compiled.insert(fingerprint(name.as_bytes()) ^ kind.variant() ^ ((length as u64) << 32))
        });
    is_new && origin::might_hold(&path, length)
}

/// The cache stands aside for code that brings its own bytecode.
fn compile<'s, T: Copy>(
    scope: &mut Scope<'s, '_>,
    (kind, code, token): (Kind, Code<'s, '_>, Token),
    compile: impl FnOnce(&mut Scope<'s, '_>, Code<'s, '_>) -> Result<Compiled<T>>,
    hold: impl FnOnce(&mut Scope<'s, '_>, T) -> Option<Held>,
) -> Result<Compiled<T>> {
    if code.bytecode.is_some() || !is_worth_a_look(scope, kind, code, token) {
        return compile(scope, code);
    }
    let value = super::compile(scope, kind, code, code.name, compile, hold)?;
    Ok(Compiled { value, used_bytecode: false })
}

pub fn script<'s>(
    scope: &mut Scope<'s, '_>,
    code: Code<'s, '_>,
    token: Token,
) -> Result<Compiled<Script<'s>>> {
    let hold = |scope: &mut Scope<'s, '_>, Script(script)| {
        Some(Held::Script(match token {
            Token::Shared => Handle::strong(scope, script),
            Token::Own => Handle::weak(scope, script),
        }))
    };
    compile(scope, (Kind::Script, code, token), |scope, code| code.script(scope), hold)
}

pub fn function<'s>(
    scope: &mut Scope<'s, '_>,
    code: Code<'s, '_>,
    token: Token,
    parameters: &[JsString<'s>],
) -> Result<Compiled<v8::Local<'s, v8::Function>>> {
    let names: Vec<_> = parameters.iter().map(|it| it.to_rust_string_lossy(scope)).collect();
    let kind = Kind::Function(fingerprint(names.join(",").as_bytes()));
    let hold = |scope: &mut Scope<'s, '_>, function| {
        if token == Token::Own {
            // The callback of its token keeps it for as long as any of its code is alive.
            return Some(Held::Function(Handle::weak(scope, function)));
        }
        // A twin shares all its code with the function, and does not keep that one's context alive.
        let global = engine::main_context().global(scope).into();
        Context::from_js(scope, global).ok()?.enter(scope, |scope| {
            v8::tc_scope!(let scope, scope);
            let twin = code.function(scope, parameters, &[]).ok()?.value;
            Some(Held::Function(Handle::strong(scope, twin)))
        })
    };
    compile(scope, (kind, code, token), |scope, code| code.function(scope, parameters, &[]), hold)
}

/// A module always has a token of its own.
pub fn module<'s>(
    scope: &mut Scope<'s, '_>,
    code: Code<'s, '_>,
) -> Result<Compiled<v8::Local<'s, v8::Module>>> {
    let hold = |scope: &mut Scope<'s, '_>, module: v8::Local<'s, v8::Module>| {
        let script = module.get_unbound_module_script(scope);
        Some(Held::Module(Handle::weak(scope, script)))
    };
    compile(scope, (Kind::Module, code, Token::Own), |scope, code| code.module(scope), hold)
}
