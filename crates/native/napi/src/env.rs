//! `napi_env`, and the two directions of a call: from an addon, and into one.

use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use engine::{Scope, Value};
use runtime::host::{self, Hook};

use crate::abi::{Data, Result, Status};
use crate::finalizers::Finalizers;
use crate::{errors, handle_scopes, teardown};

/// The version of an addon that was built with `NAPI_EXPERIMENTAL`.
pub const EXPERIMENTAL: i32 = i32::MAX;

/// Defines functions of the interface. The word before `fn` says what one may do:
///
/// - `basic` leaves the heap alone, so a finaliser may call it during a collection.
/// - `value` makes and reads values, even while an exception is pending.
/// - `script` may run JavaScript or throw, so it is refused while an exception is pending.
macro_rules! api {
    ($($(#[$note:meta])* $kind:ident fn $name:ident(
        $env:pat, $scope:pat $(, $argument:ident: $type:ty)* $(,)?
    ) $body:block)*) => {$(
        $(#[$note])*
        #[unsafe(no_mangle)]
        extern "C" fn $name(
            env: Option<&'static $crate::env::Env>, $($argument: $type),*
        ) -> $crate::abi::Status {
            let Some(env) = env else { return $crate::abi::Status::InvalidArg };
            env.record(|| env.$kind(|$scope| {
                let $env = env;
                $body
            }))
        }
    )*};
}

/// `napi_extended_error_info`.
#[repr(C)]
pub struct ErrorInfo {
    message: Cell<*const c_char>,
    engine_reserved: Data,
    engine_code: u32,
    status: Cell<Status>,
}

/// One addon on one thread. It is never freed, since addons keep the pointer in their statics.
pub struct Env {
    pub version: i32,
    pub file_url: CString,
    pub finalizers: Finalizers,
    pub instance_data: Cell<Data>,
    /// A finaliser is running inside a garbage collection.
    pub is_collecting: Cell<bool>,
    /// What `lib/node/process/addons` provides.
    host: v8::Global<v8::Object>,
    /// Held back from V8 until the addon returns, because the addon may clear it.
    exception: RefCell<Option<v8::Global<v8::Value>>>,
    last_error: ErrorInfo,
}

pub fn can_run_script() -> bool {
    !host::has_stopped() && !teardown::has_begun()
}

impl Env {
    pub fn new(version: i32, file_url: CString, host: v8::Global<v8::Object>) -> &'static Self {
        let env = Box::leak(Box::new(Self {
            version,
            file_url,
            finalizers: Finalizers::default(),
            instance_data: Cell::new(Data::NULL),
            is_collecting: Cell::new(false),
            host,
            exception: RefCell::new(None),
            last_error: ErrorInfo {
                message: Cell::new(std::ptr::null()),
                engine_reserved: Data::NULL,
                engine_code: 0,
                status: Cell::new(Status::Ok),
            },
        }));
        teardown::enrol(env);
        env
    }

    /// Runs a function of the interface, and keeps its status. A panic must not reach the addon.
    #[inline(always)]
    pub fn record(&self, body: impl FnOnce() -> Result) -> Status {
        let outcome = catch_unwind(AssertUnwindSafe(body));
        let status = outcome.map_or(Status::GenericFailure, Status::from);
        self.last_error.status.set(status);
        status
    }

    pub fn last_error(&self) -> &ErrorInfo {
        self.last_error.message.set(self.last_error.status.get().message());
        &self.last_error
    }

    #[inline]
    pub fn basic(&self, body: impl FnOnce(()) -> Result) -> Result {
        body(())
    }

    #[inline(always)]
    pub fn value(&self, body: impl FnOnce(&mut Scope) -> Result) -> Result {
        if self.is_collecting.get() {
            errors::abort(
                "Finalizer is calling a function that may affect GC state. \
                 Defer the call with node_api_post_finalizer.",
            );
        }
        engine::with_open_scope(body)
    }

    #[inline]
    pub fn script(&self, body: impl FnOnce(&mut Scope) -> Result) -> Result {
        self.value(|scope| {
            self.check_can_run()?;
            v8::tc_scope!(let scope, scope);
            let result = host::as_javascript(|| body(scope));
            if !scope.has_caught() {
                return result;
            }
            if scope.has_terminated() {
                scope.rethrow();
            } else if let Some(exception) = scope.exception() {
                self.throw(scope, exception);
            }
            match result {
                Ok(()) | Err(Status::GenericFailure) => Err(Status::PendingException),
                specific => specific,
            }
        })
    }

    pub fn check_can_run(&self) -> Result {
        if self.has_exception() {
            Err(Status::PendingException)
        } else if can_run_script() {
            Ok(())
        } else {
            Err(if self.version >= 10 { Status::CannotRunJs } else { Status::PendingException })
        }
    }

    pub fn throw(&self, scope: &Scope, exception: Value) {
        self.exception.replace(Some(v8::Global::new(scope, exception)));
    }

    #[inline]
    pub fn has_exception(&self) -> bool {
        self.exception.borrow().is_some()
    }

    pub fn take_exception<'s>(&self, scope: &Scope<'s, '_>) -> Option<Value<'s>> {
        self.exception.take().map(|exception| v8::Local::new(scope, exception))
    }

    /// Runs the addon's code, and closes the handle scopes that it leaves open.
    #[inline]
    pub fn call_addon<R>(&self, body: impl FnOnce() -> R) -> R {
        self.last_error.status.set(Status::Ok);
        handle_scopes::contain(body)
    }

    /// Throws in V8 what the addon left pending, and says whether it left anything.
    pub fn pass_exception_on(&self, scope: &Scope) -> bool {
        let Some(exception) = self.take_exception(scope) else { return false };
        if can_run_script() && !scope.is_execution_terminating() {
            scope.throw_exception(exception);
        }
        true
    }

    /// For callbacks from the loop, which have no caller to catch what the addon left pending.
    pub fn report_exception(&self, scope: &Scope) {
        if let Some(exception) = self.take_exception(scope) {
            raise_uncaught(scope, exception);
        }
    }

    pub fn call_host<'s>(
        &self,
        scope: &Scope<'s, '_>,
        name: v8::Local<v8::String>,
        arguments: &[Value],
    ) -> Option<Value<'s>> {
        if !can_run_script() {
            return None;
        }
        let function = v8::Local::new(scope, &self.host).get(scope, name.into())?;
        host::enter(scope, function.try_cast().ok()?, arguments)
    }
}

pub fn raise_uncaught(scope: &Scope, exception: Value) {
    if can_run_script() {
        Hook::Uncaught.enter(scope, &[exception]);
    }
}

/// Runs ticks and microtasks, unless JavaScript is below on the stack.
pub fn drain(scope: &Scope) {
    if can_run_script() && !host::is_in_javascript() {
        Hook::Drain.enter(scope, &[]);
    }
}
