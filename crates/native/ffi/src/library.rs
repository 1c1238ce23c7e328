//! The libraries that this thread has open. One stays open until the program closes it, since C may
//! hold its addresses where the garbage collector does not look.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_void};
use std::rc::Rc;

use engine::{Error, Result, Scope, binding};
use runtime::{Key, Table};

use crate::callback::Callback;
use crate::check_permission;
use crate::types::to_address;

/// A call in progress holds it, so that closing does not unload code that is running.
pub struct Library {
    handle: *mut c_void,
    /// By the address that C calls.
    pub callbacks: RefCell<BTreeMap<*mut c_void, Rc<Callback>>>,
}

impl Drop for Library {
    fn drop(&mut self) {
        // SAFETY: the handle is from `dlopen`, and this is its last use.
        unsafe { libc::dlclose(self.handle) };
    }
}

thread_local! {
    static OPEN: RefCell<Table<Rc<Library>>> = const { RefCell::new(Table::new()) };
}

pub fn find(key: Key) -> Result<Rc<Library>> {
    check_permission()?;
    OPEN.with_borrow(|open| open.get(key).cloned())
        .ok_or_else(|| Error::plain("ERR_FFI_LIBRARY_CLOSED", "Library is closed"))
}

/// Takes the dynamic linker's last complaint.
fn failure_of(call: &str) -> Result {
    // SAFETY: it has no preconditions.
    let message = unsafe { libc::dlerror() };
    if message.is_null() {
        return Ok(());
    }
    // SAFETY: the message lasts until this thread's next call of the linker.
    let message = unsafe { CStr::from_ptr(message) }.to_string_lossy();
    Err(Error::plain("ERR_FFI_CALL_FAILED", format!("{call} failed: {message}")))
}

/// An empty path means the process itself.
#[binding]
fn open(path: CString) -> Result<Key> {
    check_permission()?;
    let path = if path.is_empty() { std::ptr::null() } else { path.as_ptr() };
    // SAFETY: the program has asked to run this library's code.
    let handle = unsafe { libc::dlopen(path, libc::RTLD_LAZY) };
    if handle.is_null() {
        failure_of("dlopen")?;
    }
    // They flush what the library prints through C's streams.
    evloop::sys::identity::enable_exit_handlers();
    let library = Rc::new(Library { handle, callbacks: RefCell::default() });
    Ok(OPEN.with_borrow_mut(|open| open.insert(library)))
}

#[binding]
fn close(_scope: &mut Scope, key: Key) {
    // Outside the borrow, since the library's destructors may call back.
    drop(OPEN.with_borrow_mut(|open| open.remove(key)));
}

#[binding]
fn check_open(key: Key) -> Result {
    find(key).map(drop)
}

#[binding]
fn find_symbol<'s>(
    scope: &mut Scope<'s, '_>,
    key: Key,
    name: CString,
) -> Result<v8::Local<'s, v8::BigInt>> {
    let library = find(key)?;
    // A symbol may be null, so only a new complaint tells of a failure.
    _ = failure_of("dlsym");
    // SAFETY: the library is open.
    let symbol = unsafe { libc::dlsym(library.handle, name.as_ptr()) };
    failure_of("dlsym")?;
    Ok(to_address(scope, symbol))
}
