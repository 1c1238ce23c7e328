//! Compiling the standard library's files.

use std::sync::OnceLock;

use v8::OneByteConst;
use v8::script_compiler::{CachedData, CompileOptions, NoCacheReason, Source, compile_function};

use crate::key::internalize;
use crate::{Dialect, Error, Result, Scope};

/// Source text that lives as long as the process.
pub enum StaticText {
    /// V8 reads it in place.
    Ascii(OneByteConst),
    Other(&'static str),
}

impl StaticText {
    pub fn new(text: &'static str) -> Self {
        // SAFETY: it has just been checked.
        if text.is_ascii() { unsafe { Self::ascii(text) } } else { Self::Other(text) }
    }

    /// # Safety
    /// The text is ASCII. To look would read all of it from disk.
    pub const unsafe fn ascii(text: &'static str) -> Self {
        // SAFETY: the caller's promise.
        Self::Ascii(unsafe { v8::String::create_external_onebyte_const_unchecked(text.as_bytes()) })
    }
}

static SHARED: OnceLock<Vec<&StaticText>> = OnceLock::new();

/// A snapshot refers to these by their places in the list, and has no copy of them.
pub fn share_with_snapshots(texts: Vec<&'static StaticText>) {
    SHARED.get_or_init(|| texts);
}

pub(crate) fn external_references() -> impl Iterator<Item = v8::ExternalReference> {
    SHARED.get().into_iter().flatten().filter_map(|text| match text {
        StaticText::Ascii(resource) => {
            Some(v8::ExternalReference { pointer: std::ptr::from_ref(resource).cast_mut().cast() })
        }
        StaticText::Other(_) => None,
    })
}

pub struct StaticScript {
    pub name: String,
    pub text: &'static StaticText,
    pub parameters: &'static [&'static str],
}

impl StaticScript {
    /// Compiles the text as a function's body. `bytecode` is in the usual [`Dialect`].
    pub fn compile<'s>(
        &self,
        scope: &mut Scope<'s, '_>,
        bytecode: &[u8],
    ) -> Result<v8::Local<'s, v8::Function>> {
        if bytecode.is_empty() {
            return self.compile_with(scope, None, CompileOptions::NoCompileOptions);
        }
        // In another dialect it is for V8 to say, which overlooks a few flags of its own accord.
        let dialect = Dialect::current();
        let bytecode = if dialect.is_usual() { dialect.adopt(bytecode) } else { bytecode.into() };
        self.compile_with(scope, Some(&bytecode), CompileOptions::ConsumeCodeCache)
    }

    /// Compiles the inner functions too, which V8 would leave until their first call.
    pub fn compile_eagerly<'s>(
        &self,
        scope: &mut Scope<'s, '_>,
    ) -> Result<v8::Local<'s, v8::Function>> {
        self.compile_with(scope, None, CompileOptions::EagerCompile)
    }

    fn compile_with<'s>(
        &self,
        scope: &mut Scope<'s, '_>,
        bytecode: Option<&[u8]>,
        options: CompileOptions,
    ) -> Result<v8::Local<'s, v8::Function>> {
        let text = match self.text {
            StaticText::Ascii(resource) => v8::String::new_from_onebyte_const(scope, resource),
            StaticText::Other(text) => v8::String::new(scope, text),
        };
        let text = text.ok_or_else(Error::string_too_long)?;
        let name = internalize(scope, &self.name).into();
        let origin =
            v8::ScriptOrigin::new(scope, name, 0, 0, true, -1, None, false, false, false, None);
        let mut source = match bytecode {
            Some(bytes) => {
                Source::new_with_cached_data(text, Some(&origin), CachedData::new(bytes))
            }
            None => Source::new(text, Some(&origin)),
        };
        let parameters: Vec<_> = self.parameters.iter().map(|it| internalize(scope, it)).collect();
        compile_function(scope, &mut source, &parameters, &[], options, NoCacheReason::NoReason)
            .ok_or(Error::Thrown)
    }
}
