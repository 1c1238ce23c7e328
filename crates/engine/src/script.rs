//! Compiling the standard library's files.

use v8::script_compiler::{CachedData, CompileOptions, NoCacheReason, Source, compile_function};

use crate::key::internalize;
use crate::{Dialect, Error, Result, Scope};

/// Source text that lives as long as the process, so that V8 need not copy it.
pub struct StaticScript {
    pub name: String,
    pub text: &'static str,
    /// Known beforehand, because looking would read the whole text from disk.
    pub is_ascii: bool,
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
        let text = if self.is_ascii {
            v8::String::new_external_onebyte_static(scope, self.text.as_bytes())
        } else {
            v8::String::new(scope, self.text)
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
