//! The functions that a program has put in the place of the resolver's system calls.

use std::cell::RefCell;

use engine::{Error, FromJs, Result, Scope, ToJs, Value};
use resolver::Kind;

/// See `lib/node/module/patches.js`.
pub struct Patches {
    object: v8::Global<v8::Object>,
    /// Once a patch has thrown, no other is called.
    failure: RefCell<Option<Error>>,
}

impl Patches {
    pub fn new(scope: &mut Scope, object: v8::Local<v8::Object>) -> Self {
        Self { object: v8::Global::new(scope, object), failure: RefCell::default() }
    }

    /// Fails if a patch did, which makes the search's own answer void.
    pub fn outcome(&self) -> Result {
        self.failure.take().map_or(Ok(()), Err)
    }

    /// `None` if there is no such method, or if it has failed.
    fn call<T: for<'s> FromJs<'s>>(&self, method: &str, path: &str) -> Option<T> {
        if self.failure.borrow().is_some() {
            return None;
        }
        let answer = engine::with_scope(|scope| {
            let (object, name) = (v8::Local::new(scope, &self.object), method.to_js(scope)?);
            let method = object.get(scope, name).ok_or(Error::Thrown)?;
            let Ok(method) = method.try_cast::<v8::Function>() else { return Ok(None) };
            let path: Value = path.to_js(scope)?;
            let answer = method.call(scope, object.into(), &[path]).ok_or(Error::Thrown)?;
            T::from_js(scope, answer).map(Some)
        });
        answer.unwrap_or_else(|error| {
            self.failure.replace(Some(error));
            None
        })
    }
}

impl resolver::Patches for Patches {
    fn kind(&self, path: &str) -> Option<Kind> {
        Some(match self.call::<i32>("kind", path)? {
            0 => Kind::File,
            1 => Kind::Folder,
            _ => Kind::Missing,
        })
    }

    fn package_in(&self, folder: &str) -> Option<Option<String>> {
        self.call("packageIn", folder)
    }

    fn real_path(&self, path: &str) -> String {
        self.call("realPath", path).unwrap_or_else(|| path.to_owned())
    }
}
