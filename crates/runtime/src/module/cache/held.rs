//! What has been compiled, kept until its bytecode is taken.

use engine::Scope;

pub enum Handle<T> {
    Strong(v8::Global<T>),
    /// For code with an `import()` of its own, whose callback may lead to a whole context.
    Weak(v8::Weak<T>),
}

impl<T> Handle<T> {
    pub fn strong(scope: &mut Scope, code: v8::Local<T>) -> Self {
        Self::Strong(v8::Global::new(scope, code))
    }

    pub fn weak(scope: &mut Scope, code: v8::Local<T>) -> Self {
        Self::Weak(v8::Weak::new(scope, code))
    }

    fn open<'s>(&self, scope: &Scope<'s, '_>) -> Option<v8::Local<'s, T>> {
        match self {
            Self::Strong(code) => Some(v8::Local::new(scope, code)),
            Self::Weak(code) => code.to_local(scope),
        }
    }
}

pub enum Held {
    Function(Handle<v8::Function>),
    Script(Handle<v8::UnboundScript>),
    Module(Handle<v8::UnboundModuleScript>),
    Bytes(Vec<u8>),
}

impl Held {
    /// `None` if the code has been collected.
    pub(super) fn bytes(&mut self, scope: &mut Scope) -> Option<&mut Vec<u8>> {
        let data = match self {
            Self::Function(function) => function.open(scope)?.create_code_cache(),
            Self::Script(script) => script.open(scope)?.create_code_cache(),
            Self::Module(script) => script.open(scope)?.create_code_cache(),
            Self::Bytes(bytes) => return Some(bytes),
        };
        *self = Self::Bytes(data?.to_vec());
        self.bytes(scope)
    }

    /// For compiling the same text again. V8 does not need it for the code that is held strongly,
    /// which it finds by its name and its import token.
    pub(super) fn bytecode_to_share(&mut self, scope: &mut Scope) -> Option<&[u8]> {
        use Handle::Strong;
        match self {
            Self::Function(Strong(_)) | Self::Script(Strong(_)) | Self::Module(Strong(_)) => None,
            _ => self.bytes(scope).map(|bytes| &**bytes),
        }
    }
}
