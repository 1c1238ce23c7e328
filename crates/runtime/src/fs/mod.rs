//! Files. An operation's last argument is a request: given one, it works off the loop's thread and
//! settles the request; given none, it works at once and returns the result.
//! The hottest ones have a separate `_now` binding, which V8 can call without leaving its code.

mod directory;
mod dispatch;
mod entries;
mod leftovers;
mod metadata;
mod outcome;
mod permit;
mod recent_writes;
mod transfer;
mod watch;

use std::path::PathBuf;

use engine::{Error, FromJs, Result, Scope, Value};
use evloop::sys::fs::{Failure, Target};

use crate::SystemError;

/// A path or a descriptor.
struct Subject(Target);

impl Subject {
    fn following(self, follow: bool) -> Target {
        match self.0 {
            Target::Path(path) if !follow => Target::Link(path),
            target => target,
        }
    }
}

impl<'s> FromJs<'s> for Subject {
    fn from_js(scope: &mut Scope<'s, '_>, value: Value<'s>) -> Result<Self> {
        Ok(Self(if value.is_number() {
            Target::Descriptor(i32::from_js(scope, value)?)
        } else {
            Target::Path(PathBuf::from_js(scope, value)?)
        }))
    }
}

pub(crate) fn to_error(failure: Failure) -> Error {
    let mut error = SystemError::new(failure.errno, failure.call);
    if let Some(path) = failure.path {
        error = error.path(path);
    }
    if let Some(dest) = failure.dest {
        error = error.dest(dest);
    }
    error.into()
}
