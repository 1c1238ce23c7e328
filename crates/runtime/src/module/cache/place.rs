//! Where the cache is, and whether it may be used.

use std::borrow::Cow;
use std::env;
use std::fs::{self, DirBuilder};
use std::os::unix::fs::DirBuilderExt;
use std::path::{self, Path, PathBuf};
use std::sync::OnceLock;

use bytecode_cache::{Cache, portable_name};
use engine::{Dialect, Scope, binding};

use super::STATE;
use super::log::{self, log};
use crate::permission::{Access, allows};
use crate::process::environment::{is_elevated, setting};

const DISK_LIMIT: u64 = 512 << 20;

static USUAL: OnceLock<Place> = OnceLock::new();

pub struct Place {
    base: PathBuf,
    folder: PathBuf,
    /// By Node's variable or function. Then even the smallest program is cached.
    pub is_asked_for: bool,
    /// Whether files are known by the way from `base` to them, so that both can move together.
    is_portable: bool,
}

/// Fixes the cache's place at launch, before the program can change the variables or its folder.
pub fn locate_bytecode_cache() {
    log::start();
    let variable = |name| setting(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    if variable("NODE_DISABLE_COMPILE_CACHE").is_some() {
        log!("Disabled by NODE_DISABLE_COMPILE_CACHE.");
        return;
    }
    super::shipped::enable();
    let asked_for = variable("NODE_COMPILE_CACHE");
    let is_asked_for = asked_for.is_some();
    let is_portable =
        is_asked_for && setting("NODE_COMPILE_CACHE_PORTABLE").is_some_and(|it| it == "1");
    let base = asked_for
        .or_else(|| variable("XDG_CACHE_HOME").filter(|folder| folder.is_absolute()))
        .or_else(|| Some(variable("HOME")?.join(".cache")));
    if let Some(place) = base.and_then(|base| Place::new(&base, is_asked_for, is_portable)) {
        USUAL.get_or_init(|| place);
    }
}

pub fn usual() -> Option<&'static Place> {
    USUAL.get()
}

/// Bytecode is good only in a process that has the same name for its build.
pub fn build_name(dialect: Dialect) -> String {
    // Bytecode refers to the snapshot's read-only heap.
    let snapshot = crate::host::library::snapshot().map_or(0, <[u8]>::len);
    let (version, arch) = (env!("CARGO_PKG_VERSION"), env::consts::ARCH);
    format!("{version} {arch} {snapshot} {}", dialect.name())
}

impl Place {
    fn new(base: &Path, is_asked_for: bool, is_portable: bool) -> Option<Self> {
        let base = path::absolute(base).ok()?;
        Some(Self { folder: base.join("gyre/bytecode"), base, is_asked_for, is_portable })
    }

    pub fn is_permitted(&self) -> bool {
        let needs = [(Access::Write, "write"), (Access::Read, "read")];
        let lacking = needs.into_iter().find(|(access, _)| !allows(*access, &self.folder));
        if let Some((_, access)) = lacking {
            let folder = self.folder.display();
            log!("Skipping compile cache because {access} permission for {folder} is not granted");
        }
        lacking.is_none()
    }

    pub fn open(&self, dialect: Dialect) -> Cache {
        // A folder that was asked for is there from the start, whether or not anything is saved.
        if let Some(ours) = self.folder.parent()
            && self.is_asked_for
            && allows(Access::Write, ours)
        {
            _ = fs::create_dir_all(&self.base).and(DirBuilder::new().mode(0o700).create(ours));
        }
        Cache::new(self.folder.clone(), &build_name(dialect), DISK_LIMIT)
    }

    /// What the cache knows the path or URL `file` as.
    pub fn name_of<'a>(&self, file: &'a str) -> Cow<'a, str> {
        if !self.is_portable {
            return file.into();
        }
        let path = PathBuf::from(super::origin::path_of(file).unwrap_or_default());
        portable_name(&self.base, &path).map_or(file.into(), Cow::Owned)
    }
}

/// Undefined unless the cache has been asked for.
#[binding]
fn bytecode_folder() -> Option<String> {
    STATE.with_borrow(|state| {
        let place = state.place().filter(|it| it.is_asked_for && it.is_permitted())?;
        Some(place.folder.to_string_lossy().into_owned())
    })
}

/// The folder that bytecode is kept below at present, if it can be saved there.
#[binding]
fn bytecode_base() -> Option<String> {
    STATE.with_borrow_mut(|state| {
        state.cache()?.0.writer()?;
        Some(state.place()?.base.to_string_lossy().into_owned())
    })
}

/// From now on, bytecode is kept below `base`.
#[binding]
fn move_bytecode(scope: &mut Scope, base: PathBuf, is_portable: bool) {
    let Some(place) = Place::new(&base, true, is_portable).filter(|_| !is_elevated()) else {
        return;
    };
    STATE.with_borrow_mut(|state| {
        if state.place().is_none_or(|old| old.base != place.base || is_portable) {
            // The next run looks for what has been loaded so far in the old place.
            state.flush(scope);
            state.close();
        }
        state.chosen_place = Some(place);
    });
}
