//! `--permission`. A binding that reaches outside the process calls [`check`] before it acts.
//!
//! The crate `permission` holds the rules. While the option is off, a check is one branch.

mod setup;

use std::cell::{Cell, RefCell};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use engine::{Error, Exception, Scope, ToJs, Value, binding, key, with_scope};
use evloop::Errno;
pub use permission::Access;
use permission::{Grants, normalize};
pub use setup::pass_on;
pub(crate) use setup::{Policy, start};

/// Stands for a refusal where failures travel as numbers. `lib/core/errors/system.js` names it.
const DENIED: Errno = Errno::new(4200);

engine::constants!(Refusal { DENIED = DENIED.code() });

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Off,
    /// Refusals are published, and have no other effect.
    Audit,
    Enforce,
}

static PUBLISH: engine::Root<v8::Function> = engine::Root::new();

thread_local! {
    static MODE: Cell<Mode> = const { Cell::new(Mode::Off) };
    static GRANTS: RefCell<Grants> = RefCell::default();
    static IS_PUBLISHING: Cell<bool> = const { Cell::new(false) };
}

/// `ERR_ACCESS_DENIED`.
#[derive(Debug)]
pub struct Denied(Box<Refusal>);

#[derive(Debug)]
struct Refusal {
    message: String,
    title: &'static str,
    resource: String,
}

impl Exception for Denied {
    fn to_value<'s>(&self, scope: &mut Scope<'s, '_>) -> Option<Value<'s>> {
        let Refusal { message, title, resource } = &*self.0;
        let error = Error::plain("ERR_ACCESS_DENIED", message.clone()).to_value(scope)?;
        let details = [(key!(scope, "permission"), *title), (key!(scope, "resource"), resource)];
        for (name, text) in details {
            let text = text.to_js(scope).ok()?;
            error.cast::<v8::Object>().create_data_property(scope, name.into(), text)?;
        }
        Some(error)
    }
}

impl From<Denied> for Errno {
    fn from(_: Denied) -> Self {
        DENIED
    }
}

#[inline]
pub fn is_enforced() -> bool {
    MODE.get() == Mode::Enforce
}

/// Refuses what has not been granted. `resource` is a path for files, and else only describes.
///
/// A refusal is published first, which runs the program's subscribers: hold no `RefCell` and none
/// of the program's buffers across this call.
#[inline]
pub fn check(access: Access, resource: impl AsRef<OsStr>) -> Result<(), Denied> {
    if MODE.get() == Mode::Off { Ok(()) } else { judge(access, resource.as_ref()) }
}

#[cold]
fn judge(access: Access, resource: &OsStr) -> Result<(), Denied> {
    if is_granted(access, resource.as_ref()) {
        return Ok(());
    }
    let (names, resource) = (access.names(), resource.to_string_lossy().into_owned());
    publish(names.scope, names.title, &resource, false);
    let message = format!(
        "Access to this API has been restricted. Use {} to manage permissions.",
        names.option
    );
    refuse(Refusal { message, title: names.title, resource })
}

/// For what could reach any file, and so needs each of these accesses as a whole.
#[inline]
pub fn check_whole(accesses: &[Access], message: &str) -> Result<(), Denied> {
    if MODE.get() == Mode::Off || accesses.iter().all(|&it| inquire(it, Path::new(""))) {
        return Ok(());
    }
    refuse(Refusal { message: message.to_owned(), title: "", resource: String::new() })
}

fn refuse(refusal: Refusal) -> Result<(), Denied> {
    if is_enforced() { Err(Denied(Box::new(refusal))) } else { Ok(()) }
}

/// Whether [`check`] would pass. For work of gyre's own that can be left undone: it tells nobody.
#[inline]
pub fn allows(access: Access, path: &Path) -> bool {
    !is_enforced() || is_granted(access, path)
}

/// Like [`check`] for a whole access, where no JavaScript may run: it tells nobody.
#[inline]
pub fn check_quietly(access: Access) -> evloop::Result<()> {
    if allows(access, Path::new("")) { Ok(()) } else { Err(DENIED) }
}

/// `None` for an empty path, which stands for all, and for one whose working folder is gone.
fn locate(path: &Path) -> Option<PathBuf> {
    if path.as_os_str().is_empty() {
        return None;
    }
    let base = if path.is_absolute() { PathBuf::new() } else { std::env::current_dir().ok()? };
    Some(normalize(&base, path))
}

fn is_granted(access: Access, path: &Path) -> bool {
    GRANTS.with_borrow(|grants| {
        grants.allows(access, None)
            || access.has_paths() && grants.allows(access, locate(path).as_deref())
    })
}

/// Like [`is_granted`], and publishes a refusal.
fn inquire(access: Access, path: &Path) -> bool {
    let is_granted = is_granted(access, path);
    if !is_granted {
        let names = access.names();
        publish(names.scope, names.title, &path.to_string_lossy(), false);
    }
    is_granted
}

fn publish(scope_name: &str, title: &str, resource: &str, is_drop: bool) {
    // What a subscriber is refused in turn is not published, or it would never end.
    if IS_PUBLISHING.replace(true) {
        return;
    }
    with_scope(|scope| {
        let publish = PUBLISH.get(scope)?;
        let message = (scope_name, title, resource, is_drop).to_js(scope).ok()?;
        publish.call(scope, v8::undefined(scope).into(), &[message]).map(drop)
    });
    IS_PUBLISHING.set(false);
}

/// Whether the command line has an option of the permission model.
#[binding]
fn is_mentioned() -> bool {
    MODE.get() != Mode::Off || setup::has_stray_grant(&crate::host::options())
}

/// Has `publisher([scope, title, resource, isDrop])` told of each refusal and each drop.
/// Returns false if the model is off.
#[binding]
fn connect(scope: &mut Scope, publisher: v8::Local<v8::Function>) -> bool {
    PUBLISH.set(scope, publisher);
    MODE.get() != Mode::Off
}

#[binding]
fn enforces() -> bool {
    is_enforced()
}

#[binding]
fn has(_scope: &mut Scope, name: &str, reference: PathBuf) -> bool {
    let accesses = Access::in_scope(name);
    !accesses.is_empty() && accesses.into_iter().all(|access| inquire(access, &reference))
}

/// Throws as a binding that needs this scope would.
#[binding]
fn demand(_scope: &mut Scope, name: &str, resource: PathBuf) -> Result<(), Denied> {
    Access::in_scope(name).into_iter().try_for_each(|access| check(access, &resource))
}

#[binding]
fn revoke(_scope: &mut Scope, name: &str, reference: PathBuf) {
    let path = locate(&reference);
    for access in Access::in_scope(name) {
        GRANTS.with_borrow_mut(|grants| grants.revoke(access, path.as_deref()));
        let names = access.names();
        publish(names.scope, names.title, &reference.to_string_lossy(), true);
    }
}
