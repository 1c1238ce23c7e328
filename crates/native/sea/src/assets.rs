//! Assets stay in the executable's pages, and each is checked when it is first used.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::{LazyLock, Mutex, PoisonError};

use engine::{Error, Result, Scope, binding};

use crate::Application;
use crate::blob::{self, Part};

enum Asset {
    Unchecked(Part),
    /// An address and a length. JavaScript may write there.
    Open(usize, usize),
}

static ASSETS: LazyLock<Mutex<BTreeMap<&str, Asset>>> = LazyLock::new(|| {
    let assets = Application::embedded().into_iter().flat_map(|it| &it.manifest.assets);
    Mutex::new(assets.map(|(key, part)| (&**key, Asset::Unchecked(part.clone()))).collect())
});

fn open(key: &str) -> Result<(usize, usize)> {
    let application = Application::required()?;
    let mut assets = ASSETS.lock().unwrap_or_else(PoisonError::into_inner);
    let asset = assets.get_mut(key).ok_or_else(|| {
        let message = format!("Cannot find asset {key} for the single executable application");
        Error::plain("ERR_SINGLE_EXECUTABLE_APPLICATION_ASSET_NOT_FOUND", message)
    })?;
    let part = match asset {
        Asset::Open(address, length) => return Ok((*address, *length)),
        Asset::Unchecked(part) => part,
    };
    let bytes = application.parts.get(part).map(blob::aligned).map_err(|refusal| {
        Error::plain("ERR_OPERATION_FAILED", format!("The embedded asset {key} {refusal}"))
    })?;
    // SAFETY: they are in the blob's own segment, or on the heap.
    unsafe { evloop::sys::memory::allow_writes(bytes) }.map_err(|_| Error::out_of_memory())?;
    let (address, length) = (bytes.as_ptr().expose_provenance(), bytes.len());
    *asset = Asset::Open(address, length);
    Ok((address, length))
}

#[binding]
fn raw_asset<'s>(scope: &mut Scope<'s, '_>, key: String) -> Result<v8::Local<'s, v8::ArrayBuffer>> {
    unsafe extern "C" fn keep(_: *mut c_void, _: usize, _: *mut c_void) {}
    let (address, length) = open(&key)?;
    let start = std::ptr::with_exposed_provenance_mut(address);
    // SAFETY: the bytes are writable, last as long as the process, and are no longer read by Rust.
    let store = unsafe {
        v8::ArrayBuffer::new_backing_store_from_ptr(start, length, keep, std::ptr::null_mut())
    };
    Ok(v8::ArrayBuffer::with_backing_store(scope, &store.make_shared()))
}

#[binding]
fn asset_keys() -> Result<Vec<&'static str>> {
    Ok(Application::required()?.manifest.assets.iter().map(|(key, _)| &**key).collect())
}
