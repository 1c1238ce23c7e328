//! An open database, and the rules that keep re-entrant callbacks away from freed memory.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashSet;
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::sync::{Arc, Mutex, PoisonError};

use engine::{Error, ExternalSize, Native, Result, Scope, Value};
use libsqlite3_sys as ffi;

use crate::backup::Backups;
use crate::error::{SqliteError, invalid_state};

pub type Callbacks<'s> = v8::Local<'s, v8::Array>;

/// What a connection holds besides its pages.
const BASE_SIZE: usize = 128 << 10;

thread_local! {
    /// Closed when the runtime ends, which moves their write-ahead logs into the files.
    static LIVE: RefCell<Option<HashSet<*const Connection>>> = const { RefCell::new(None) };
}

/// What has to be freed before its connection is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Child {
    Statement(*mut ffi::sqlite3_stmt),
    Session(*mut ffi::sqlite3_session),
}

#[derive(Default)]
pub struct Connection {
    /// Null once closed.
    raw: Cell<*mut ffi::sqlite3>,
    /// How many calls are on the stack. While there is one, nothing that SQLite may be using is freed.
    depth: Cell<u32>,
    callbacks: Cell<Option<Callbacks<'static>>>,
    /// Those of the callbacks that this call has used. Reading the array takes as long as calling.
    callees: RefCell<Vec<(u32, v8::Global<v8::Function>)>>,
    /// An exception is pending, so no more JavaScript may run until the call returns.
    has_thrown: Cell<bool>,
    children: RefCell<HashSet<Child>>,
    /// Children that were given up during a call.
    orphans: RefCell<Vec<Child>>,
    /// Goes up when all statements are finalised at once.
    pub epoch: Cell<u32>,
    /// SQLite's own locks are off. This one is taken only once a backup may be on another thread.
    pub backups: OnceCell<Arc<Mutex<Backups>>>,
    pub hooks: crate::hooks::Hooks,
    size: ExternalSize,
}

impl Connection {
    /// Takes over a handle, even one that failed to open.
    pub fn adopt(raw: *mut ffi::sqlite3) -> Native<Self> {
        let connection = Native::new(Self::default());
        connection.size.set(BASE_SIZE);
        connection.raw.set(raw);
        LIVE.with_borrow_mut(|live| {
            let live = live.get_or_insert_with(|| {
                runtime::at_exit(close_all);
                HashSet::new()
            });
            live.insert(&raw const *connection);
        });
        connection
    }

    pub fn as_context(&self) -> *mut c_void {
        (&raw const *self).cast_mut().cast()
    }

    pub fn is_open(&self) -> bool {
        !self.raw.get().is_null()
    }

    pub fn is_in_callback(&self) -> bool {
        self.depth.get() > 0
    }

    /// Turns the result code of a call on this connection into an error.
    #[inline]
    pub fn check(&self, code: c_int) -> Result {
        if code == ffi::SQLITE_OK {
            return Ok(());
        }
        // SAFETY: the handle is null or open.
        Err(unsafe { SqliteError::of_call(self.raw.get(), code) }.into())
    }

    /// For calls that run no SQL. The handle is open, and this thread's alone, until `work` returns.
    #[inline]
    pub fn inspect<R>(&self, work: impl FnOnce(*mut ffi::sqlite3) -> Result<R>) -> Result<R> {
        if !self.is_open() {
            return Err(invalid_state("database is not open"));
        }
        let depth = self.depth.get();
        let backups = self.backups.get().filter(|_| depth == 0);
        let _turn = backups.map(|backups| backups.lock().unwrap_or_else(PoisonError::into_inner));
        self.depth.set(depth + 1);
        let outcome = work(self.raw.get());
        if depth == 0 {
            self.free_orphans();
        }
        self.depth.set(depth);
        outcome
    }

    /// Like [`Self::inspect`], for calls that may run SQL, and `callbacks` with it.
    #[inline]
    pub fn enter<R>(
        &self,
        callbacks: Option<Callbacks>,
        work: impl FnOnce(*mut ffi::sqlite3) -> Result<R>,
    ) -> Result<R> {
        if self.hooks.is_authorizing.get() {
            return Err(invalid_state("database cannot be accessed from an authorizer callback"));
        }
        self.inspect(|db| {
            // SAFETY: the handle is taken out again before its scope ends.
            let lent = unsafe {
                std::mem::transmute::<Option<Callbacks>, Option<Callbacks<'static>>>(callbacks)
            };
            let outer = self.callbacks.replace(lent);
            self.callees.borrow_mut().clear();
            let outcome = work(db);
            self.callees.borrow_mut().clear();
            self.callbacks.set(outer);
            self.size.set(BASE_SIZE + cached_bytes(db));
            if self.has_thrown.take() { Err(Error::Thrown) } else { outcome }
        })
    }

    /// Runs `body` for one of SQLite's callbacks. An error is thrown by the call that caused it.
    /// `None` if `body` failed, or if JavaScript may not run now.
    pub fn call_back<R>(
        &self,
        index: u32,
        body: impl for<'s> FnOnce(&mut Scope<'s, '_>, Callee<'s>) -> Result<R>,
    ) -> Option<R> {
        let callbacks = self.callbacks.get().filter(|_| !self.has_thrown.get())?;
        engine::with_scope(|scope| {
            let function = self.callee(scope, callbacks, index);
            let outcome = function.ok_or(Error::Thrown).and_then(|it| body(scope, Callee(it)));
            outcome
                .map_err(|error| {
                    error.throw(scope);
                    self.has_thrown.set(true);
                })
                .ok()
        })
    }

    #[inline]
    fn callee<'s>(
        &self,
        scope: &mut Scope<'s, '_>,
        callbacks: Callbacks,
        index: u32,
    ) -> Option<v8::Local<'s, v8::Function>> {
        if let Some((_, function)) = self.callees.borrow().iter().find(|(it, _)| *it == index) {
            return Some(v8::Local::new(scope, function));
        }
        let function = callbacks.get_index(scope, index)?.try_cast::<v8::Function>().ok()?;
        self.callees.borrow_mut().push((index, v8::Global::new(scope, function)));
        Some(function)
    }

    pub fn keep(&self, child: Child) {
        self.children.borrow_mut().insert(child);
    }

    /// Frees a child now, or when the outermost call returns. It runs no JavaScript.
    pub fn release(&self, child: Child) {
        drop(self.inspect(|_| {
            self.orphans.borrow_mut().push(child);
            Ok(())
        }));
    }

    #[inline]
    fn free_orphans(&self) {
        while let Some(child) = { self.orphans.borrow_mut().pop() } {
            self.free(child);
        }
    }

    fn free(&self, child: Child) {
        if !self.children.borrow_mut().remove(&child) {
            return;
        }
        // SAFETY: it was in the set, so it is alive, and no call is using it.
        unsafe {
            match child {
                Child::Statement(statement) => _ = ffi::sqlite3_finalize(statement),
                Child::Session(session) => ffi::sqlite3session_delete(session),
            }
        }
    }

    /// Only for the outermost call.
    pub fn finalize_statements(&self) {
        self.epoch.set(self.epoch.get() + 1);
        let children = self.children.borrow().clone();
        let statements = children.into_iter().filter(|it| matches!(it, Child::Statement(_)));
        statements.for_each(|statement| self.free(statement));
    }

    pub fn close(&self) -> Result {
        if self.is_in_callback() {
            return Err(invalid_state("database cannot be closed while in a callback"));
        }
        if let Some(backups) = self.backups.get() {
            backups.lock().unwrap_or_else(PoisonError::into_inner).clear();
        }
        self.inspect(|db| {
            self.finalize_statements();
            let sessions = self.children.borrow().clone();
            sessions.into_iter().for_each(|session| self.free(session));
            // SAFETY: it is open, and nothing uses it after this.
            unsafe {
                ffi::sqlite3_trace_v2(db, 0, None, null_mut());
                self.check(ffi::sqlite3_close(db))?;
            }
            self.raw.set(null_mut());
            self.size.set(0);
            Ok(())
        })
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if self.is_open() {
            drop(self.close());
        }
        let address = &raw const *self;
        _ = LIVE.try_with(|live| live.borrow_mut().as_mut().map(|live| live.remove(&address)));
    }
}

/// The pages in memory, which for `:memory:` are the whole database.
fn cached_bytes(open_database: *mut ffi::sqlite3) -> usize {
    let (figure, mut bytes) = (ffi::SQLITE_DBSTATUS_CACHE_USED, 0);
    // SAFETY: it is open, and this thread's alone.
    unsafe { ffi::sqlite3_db_status(open_database, figure, &mut bytes, &mut 0, 0) };
    bytes as usize
}

fn close_all() {
    for connection in LIVE.take().unwrap_or_default() {
        // SAFETY: a connection leaves the set when it is dropped, and closing drops none.
        let connection = unsafe { &*connection };
        // A step of a backup that has been asked for is still to run.
        if !connection.is_in_callback() && !connection.has_backups() {
            drop(connection.close());
        }
    }
}

/// One of the functions that JavaScript lent.
#[derive(Clone, Copy)]
pub struct Callee<'s>(v8::Local<'s, v8::Function>);

impl<'s> Callee<'s> {
    pub fn call(self, scope: &mut Scope<'s, '_>, arguments: &[Value<'s>]) -> Result<Value<'s>> {
        let receiver = v8::undefined(scope).into();
        self.0.call(scope, receiver, arguments).ok_or(Error::Thrown)
    }
}

/// What SQLite keeps for a function or a table that JavaScript implements.
pub struct Registration {
    connection: *const Connection,
    /// Of the first of its callbacks.
    pub index: u32,
    pub uses_big_ints: bool,
}

impl Registration {
    pub fn new(connection: &Connection, index: u32, uses_big_ints: bool) -> Self {
        Self { connection, index, uses_big_ints }
    }

    pub fn connection(&self) -> &Connection {
        // SAFETY: SQLite drops it on closing, which the connection does before it is freed.
        unsafe { &*self.connection }
    }
}

/// SQLite's destructor for a `Box<T>`.
pub unsafe extern "C" fn drop_boxed<T>(boxed: *mut c_void) {
    // SAFETY: it was registered together with such a box, and is called once.
    drop(unsafe { Box::from_raw(boxed.cast::<T>()) });
}
