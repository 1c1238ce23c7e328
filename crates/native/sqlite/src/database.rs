//! Opening a database, and the calls on it as a whole.

use std::ffi::{CStr, CString, c_int};
use std::ptr::{null, null_mut};

use engine::{Error, HeldBytes, Native, Result, Scope, Value, binding};
use libsqlite3_sys as ffi;

use crate::connection::Connection;
use crate::error::{SqliteError, copy_text, invalid_state};
use crate::values::{bytes_at, bytes_to_js};
use crate::{access, hooks};

#[binding]
fn version() -> &'static str {
    ffi::SQLITE_VERSION.to_str().unwrap_or_default()
}

/// The handle has to be closed, even if the code is a failure.
pub fn open_handle(path: &CStr, is_read_only: bool) -> (*mut ffi::sqlite3, c_int) {
    crate::memory::configure();
    let access = match is_read_only {
        true => ffi::SQLITE_OPEN_READONLY,
        false => ffi::SQLITE_OPEN_READWRITE | ffi::SQLITE_OPEN_CREATE,
    };
    let flags = access | ffi::SQLITE_OPEN_URI | ffi::SQLITE_OPEN_NOMUTEX;
    let mut db = null_mut();
    // SAFETY: the pointers are valid for the call.
    let code = unsafe { ffi::sqlite3_open_v2(path.as_ptr(), &mut db, flags, null()) };
    (db, code)
}

#[binding]
fn open(path: CString, is_read_only: bool, timeout_ms: i32) -> Result<Native<Connection>> {
    access::check_open(&path, is_read_only)?;
    let (db, code) = open_handle(&path, is_read_only);
    let connection = Connection::adopt(db);
    connection.check(code)?;
    // SAFETY: it has opened.
    unsafe { ffi::sqlite3_busy_timeout(db, timeout_ms) };
    hooks::use_authorizer(connection.clone(), false)?;
    Ok(connection)
}

#[binding]
fn close(connection: Native<Connection>) -> Result {
    connection.close()
}

#[binding]
fn configure(connection: Native<Connection>, setting: &str, is_on: bool) -> Result {
    let setting = match setting {
        "defensive" => ffi::SQLITE_DBCONFIG_DEFENSIVE,
        "extensions" => ffi::SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION,
        "foreignKeys" => ffi::SQLITE_DBCONFIG_ENABLE_FKEY,
        "quotedStringsInSchema" => ffi::SQLITE_DBCONFIG_DQS_DDL,
        "quotedStringsInQueries" => ffi::SQLITE_DBCONFIG_DQS_DML,
        _ => return Err(Error::expected("a setting")),
    };
    connection.enter(None, |db| {
        // SAFETY: each of these settings takes an integer and an optional pointer to one.
        connection.check(unsafe {
            ffi::sqlite3_db_config(db, setting, c_int::from(is_on), null_mut::<c_int>())
        })
    })
}

/// Returns the limit as it was. A negative value changes nothing.
#[binding]
fn limit(connection: Native<Connection>, which: i32, value: i32) -> Result<i32> {
    // SAFETY: it is open, and SQLite checks the numbers.
    connection.inspect(|db| Ok(unsafe { ffi::sqlite3_limit(db, which, value) }))
}

#[binding]
fn is_in_transaction(connection: Native<Connection>) -> Result<bool> {
    // SAFETY: it is open.
    connection.inspect(|db| Ok(unsafe { ffi::sqlite3_get_autocommit(db) } == 0))
}

#[binding]
fn location(connection: Native<Connection>, schema: CString) -> Result<Option<String>> {
    // SAFETY: it is open, and the name is copied at once.
    connection.inspect(|db| Ok(unsafe { copy_text(ffi::sqlite3_db_filename(db, schema.as_ptr())) }))
}

#[binding]
fn exec<'s>(
    _scope: &mut Scope<'s, '_>,
    connection: Native<Connection>,
    callbacks: v8::Local<'s, v8::Array>,
    mut sql: String,
) -> Result {
    sql.push('\0');
    connection.enter(Some(callbacks), |db| {
        // SAFETY: it is open, and the text ends in a NUL.
        let code =
            unsafe { ffi::sqlite3_exec(db, sql.as_ptr().cast(), None, null_mut(), null_mut()) };
        connection.check(code)
    })
}

#[binding]
fn load_extension<'s>(
    _scope: &mut Scope<'s, '_>,
    connection: Native<Connection>,
    callbacks: v8::Local<'s, v8::Array>,
    path: CString,
    entry_point: Option<CString>,
) -> Result {
    let entry_point = entry_point.as_deref().map_or(null(), CStr::as_ptr);
    // SAFETY: it is open, and the message is ours to free.
    connection.enter(Some(callbacks), |db| unsafe {
        let mut message = null_mut();
        let code = ffi::sqlite3_load_extension(db, path.as_ptr(), entry_point, &mut message);
        let text = copy_text(message).unwrap_or_default();
        ffi::sqlite3_free(message.cast());
        if code == ffi::SQLITE_OK {
            Ok(())
        } else {
            Err(Error::plain("ERR_LOAD_SQLITE_EXTENSION", text))
        }
    })
}

#[binding]
fn serialize<'s>(
    scope: &mut Scope<'s, '_>,
    connection: Native<Connection>,
    callbacks: v8::Local<'s, v8::Array>,
    schema: CString,
) -> Result<Value<'s>> {
    // SAFETY: it is open, and the image has `size` bytes and is ours to free.
    connection.enter(Some(callbacks), |db| unsafe {
        let mut size = 0;
        let image = ffi::sqlite3_serialize(db, schema.as_ptr(), &mut size, 0);
        if image.is_null() && size != 0 {
            let code = ffi::sqlite3_errcode(db).max(ffi::SQLITE_ERROR);
            return Err(SqliteError::of_call(db, code).into());
        }
        let copy = bytes_to_js(scope, bytes_at(image.cast(), size as usize));
        ffi::sqlite3_free(image.cast());
        copy
    })
}

#[binding]
fn deserialize<'s>(
    _scope: &mut Scope<'s, '_>,
    connection: Native<Connection>,
    callbacks: v8::Local<'s, v8::Array>,
    schema: CString,
    image: HeldBytes,
) -> Result {
    if connection.is_in_callback() {
        return Err(invalid_state("database cannot be deserialized while in a callback"));
    }
    if connection.has_backups() {
        return Err(invalid_state("database cannot be deserialized during a backup"));
    }
    connection.inspect(|_| {
        connection.finalize_statements();
        Ok(())
    })?;
    // SAFETY: the copy has room for the image, and SQLite frees it.
    connection.enter(Some(callbacks), |db| unsafe {
        let copy = ffi::sqlite3_malloc64(image.len() as u64).cast::<u8>();
        if copy.is_null() {
            return Err(SqliteError::from_code(ffi::SQLITE_NOMEM).into());
        }
        copy.copy_from_nonoverlapping(image.as_ptr(), image.len());
        let flags = ffi::SQLITE_DESERIALIZE_FREEONCLOSE | ffi::SQLITE_DESERIALIZE_RESIZEABLE;
        let size = image.len() as i64;
        connection.check(ffi::sqlite3_deserialize(db, schema.as_ptr(), copy, size, size, flags))
    })
}
