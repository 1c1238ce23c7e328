//! How a binding fails.

use std::borrow::Cow;

use crate::{Scope, Value, key};

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// A failure on its way to becoming a JavaScript exception.
#[derive(Debug)]
pub enum Error {
    /// V8 already has an exception pending, or is terminating.
    Thrown,
    Raised(Box<dyn Exception>),
}

/// A Rust error that knows its JavaScript form.
pub trait Exception: std::fmt::Debug + Send + 'static {
    /// `None` means that building the value threw in turn.
    fn to_value<'s>(&self, scope: &mut Scope<'s, '_>) -> Option<Value<'s>>;
}

impl<E: Exception> From<E> for Error {
    fn from(exception: E) -> Self {
        Self::Raised(Box::new(exception))
    }
}

impl Error {
    /// An `Error` with this `code`. An empty code is left off.
    pub fn plain(code: &'static str, message: impl Into<Cow<'static, str>>) -> Self {
        Coded { kind: Kind::Plain, code, message: message.into() }.into()
    }

    pub fn type_error(code: &'static str, message: impl Into<Cow<'static, str>>) -> Self {
        Coded { kind: Kind::Type, code, message: message.into() }.into()
    }

    pub fn range_error(code: &'static str, message: impl Into<Cow<'static, str>>) -> Self {
        Coded { kind: Kind::Range, code, message: message.into() }.into()
    }

    /// An argument is not what the signature asks for, such as "a string".
    #[cold]
    pub fn expected(what: &str) -> Self {
        Self::type_error("ERR_INVALID_ARG_TYPE", format!("argument must be {what}"))
    }

    #[cold]
    pub fn string_too_long() -> Self {
        let limit = v8::String::MAX_LENGTH;
        let message = format!("Cannot create a string longer than {limit:#x} characters");
        Self::plain("ERR_STRING_TOO_LONG", message)
    }

    #[cold]
    pub fn out_of_memory() -> Self {
        Self::range_error("ERR_MEMORY_ALLOCATION_FAILED", "Array buffer allocation failed")
    }

    /// The value to throw or to pass to a callback. `None` if an exception is pending.
    pub fn to_value<'s>(&self, scope: &mut Scope<'s, '_>) -> Option<Value<'s>> {
        match self {
            Self::Thrown => None,
            Self::Raised(exception) => exception.to_value(scope),
        }
    }

    #[cold]
    pub fn throw(self, scope: &mut Scope) {
        if let Some(value) = self.to_value(scope) {
            scope.throw_exception(value);
        }
    }
}

#[derive(Debug)]
enum Kind {
    Plain,
    Type,
    Range,
}

#[derive(Debug)]
struct Coded {
    kind: Kind,
    code: &'static str,
    message: Cow<'static, str>,
}

impl Exception for Coded {
    fn to_value<'s>(&self, scope: &mut Scope<'s, '_>) -> Option<Value<'s>> {
        let message = v8::String::new(scope, &self.message).unwrap_or(v8::String::empty(scope));
        let error = match self.kind {
            Kind::Plain => v8::Exception::error(scope, message),
            Kind::Type => v8::Exception::type_error(scope, message),
            Kind::Range => v8::Exception::range_error(scope, message),
        };
        if !self.code.is_empty() {
            let (name, code) = (key!(scope, "code"), v8::String::new(scope, self.code)?);
            error.try_cast::<v8::Object>().ok()?.create_data_property(
                scope,
                name.into(),
                code.into(),
            )?;
        }
        Some(error)
    }
}

/// Makes an error of each kind, to live as long as `scope`. A fast call throws such errors for a
/// wrong argument or a panic. With their shapes settled, making one deoptimises nothing.
pub(crate) fn settle_shapes(scope: &mut Scope) {
    for kind in [Kind::Plain, Kind::Type, Kind::Range] {
        Coded { kind, code: "ERR", message: "".into() }.to_value(scope);
    }
}
