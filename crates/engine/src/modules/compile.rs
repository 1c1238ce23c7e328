//! Compiling a program's text as a script, a function body or a module.

use v8::script_compiler::{self as compiler, CachedData, CompileOptions, NoCacheReason, Source};

use super::deserialize::{Deserialized, was_in_memory};
use crate::{Error, FromJs, Result, Scope, ToJs, Value, key};

/// Text to compile, and where it is from.
#[derive(Clone, Copy)]
pub struct Code<'s, 'b> {
    pub text: v8::Local<'s, v8::String>,
    pub name: v8::Local<'s, v8::String>,
    pub line_offset: i32,
    pub column_offset: i32,
    /// Passed to the host with each `import()` that the code makes.
    pub import_token: Option<v8::Local<'s, v8::Symbol>>,
    /// From an earlier compilation of the same text. V8 falls back on the text if it rejects it.
    pub bytecode: Option<&'b [u8]>,
    /// In place of `bytecode`, for a module or a function without extensions.
    pub deserialized: Option<&'b Deserialized>,
    /// Whether to compile the inner functions too, which V8 would leave until their first call.
    pub is_eager: bool,
}

pub struct Compiled<T> {
    pub value: T,
    pub used_bytecode: bool,
}

impl<'s> Code<'s, '_> {
    pub fn new(text: v8::Local<'s, v8::String>, name: v8::Local<'s, v8::String>) -> Self {
        Self {
            text,
            name,
            line_offset: 0,
            column_offset: 0,
            import_token: None,
            bytecode: None,
            deserialized: None,
            is_eager: false,
        }
    }

    pub fn script(self, scope: &mut Scope<'s, '_>) -> Result<Compiled<Script<'s>>> {
        self.compile(scope, false, |scope, source, options| {
            compiler::compile_unbound_script(scope, source, options, NoCacheReason::NoReason)
                .map(Script)
        })
    }

    /// The `extensions` are in scope, as in a `with` statement.
    pub fn function(
        self,
        scope: &mut Scope<'s, '_>,
        parameters: &[v8::Local<v8::String>],
        extensions: &[v8::Local<v8::Object>],
    ) -> Result<Compiled<v8::Local<'s, v8::Function>>> {
        if let Some(value) = self.deserialized.and_then(|_| self.deserialized_function(scope)) {
            return Ok(Compiled { value, used_bytecode: true });
        }
        Self { deserialized: None, ..self }.compile(scope, false, |scope, source, options| {
            let reason = NoCacheReason::NoReason;
            compiler::compile_function(scope, source, parameters, extensions, options, reason)
        })
    }

    /// V8 hands the body out as a script, and a script in a context is a function. Had it not used
    /// the bytecode, that would be a real script.
    fn deserialized_function(
        self,
        scope: &mut Scope<'s, '_>,
    ) -> Option<v8::Local<'s, v8::Function>> {
        v8::tc_scope!(let scope, scope);
        let compiled = self.compile(scope, false, |scope, source, options| {
            compiler::compile_unbound_script(scope, source, options, NoCacheReason::NoReason)
                .filter(|_| !was_in_memory(source))
        });
        let script = compiled.ok().filter(|it| it.used_bytecode)?.value;
        let bound = script.bind_to_current_context(scope);
        // SAFETY: both are handles of a `JSFunction`.
        Some(unsafe {
            std::mem::transmute::<v8::Local<v8::Script>, v8::Local<v8::Function>>(bound)
        })
    }

    pub fn module(self, scope: &mut Scope<'s, '_>) -> Result<Compiled<v8::Local<'s, v8::Module>>> {
        self.compile(scope, true, |scope, source, options| {
            compiler::compile_module2(scope, source, options, NoCacheReason::NoReason)
        })
    }

    fn compile<T>(
        self,
        scope: &mut Scope<'s, '_>,
        is_module: bool,
        compile: impl FnOnce(&mut Scope<'s, '_>, &mut Source, CompileOptions) -> Option<T>,
    ) -> Result<Compiled<T>> {
        // Never empty: V8 would reuse such code, if it came from bytecode, under any other token.
        let host_options = v8::PrimitiveArray::new(scope, 1);
        if let Some(token) = self.import_token {
            host_options.set(scope, 0, token.into());
        }
        let (name, line, column) = (self.name.into(), self.line_offset, self.column_offset);
        let origin = v8::ScriptOrigin::new(
            scope,
            name,
            line,
            column,
            true,
            -1,
            None,
            false,
            false,
            is_module,
            Some(host_options.into()),
        );
        let bytecode = self.deserialized.map(|it| &*it.bytecode).or(self.bytecode);
        let (mut source, options) =
            match bytecode.filter(|bytes| i32::try_from(bytes.len()).is_ok()) {
                Some(bytes) => (
                    Source::new_with_cached_data(self.text, Some(&origin), CachedData::new(bytes)),
                    CompileOptions::ConsumeCodeCache,
                ),
                None if self.is_eager => {
                    (Source::new(self.text, Some(&origin)), CompileOptions::EagerCompile)
                }
                None => (Source::new(self.text, Some(&origin)), CompileOptions::NoCompileOptions),
            };
        self.deserialized.inspect(|it| it.hand_over(&mut source));
        let value = compile(scope, &mut source, options).ok_or(Error::Thrown)?;
        Ok(Compiled {
            value,
            used_bytecode: source.get_cached_data().is_some_and(|it| !it.rejected()),
        })
    }
}

/// A script that can run in any context. In JavaScript it is an opaque object.
#[derive(Clone, Copy)]
pub struct Script<'s>(pub v8::Local<'s, v8::UnboundScript>);

impl<'s> Script<'s> {
    /// Runs it in the current context.
    pub fn run(self, scope: &mut Scope<'s, '_>) -> Result<Value<'s>> {
        self.0.bind_to_current_context(scope).run(scope).ok_or(Error::Thrown)
    }
}

fn script_brand<'s>(scope: &mut Scope<'s, '_>) -> v8::Local<'s, v8::Private> {
    let name = key!(scope, "Script");
    v8::Private::for_api(scope, Some(name))
}

impl<'s> ToJs<'s> for Script<'s> {
    fn to_js(self, scope: &mut Scope<'s, '_>) -> Result<Value<'s>> {
        let fields = [script_brand(scope).into(), self.0.into()];
        Ok(super::opaque(scope, &fields)?.into())
    }
}

impl<'s> FromJs<'s> for Script<'s> {
    fn from_js(scope: &mut Scope<'s, '_>, value: Value<'s>) -> Result<Self> {
        let brand = script_brand(scope);
        let object = v8::Local::<v8::Object>::from_js(scope, value)?;
        match [0, 1].map(|index| object.get_internal_field(scope, index)) {
            [Some(first), Some(script)] if first == brand => {
                // SAFETY: only `to_js` sets this brand, and it puts a script beside it.
                Ok(Self(unsafe { v8::Local::cast_unchecked(script) }))
            }
            _ => Err(Error::expected("a script")),
        }
    }
}
