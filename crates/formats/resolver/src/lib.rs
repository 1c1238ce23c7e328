//! Finds the file behind a `require()` or an `import`, with Node's rules and errors.
//!
//! What was found on the file system is remembered until [`Resolver::end_load`], which the loader
//! calls when its outermost load returns; only parsed `package.json` files outlive that. A file that
//! was missing is looked for again each time, and a failure is never reported from memory.

mod commonjs;
mod disk;
mod error;
mod esm;
pub mod file_url;
mod package;
mod path;
mod subpaths;

use std::rc::Rc;

pub use disk::{Kind, Patches};
pub use error::{Error, ErrorClass, Result, Warning};
pub use esm::Resolved;
pub use package::{Package, PackageType};
pub use path::node_modules_paths;

/// What the command line says about resolution.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The conditions that hold besides `default` and `import` or `require`.
    pub conditions: Vec<String>,
    pub preserve_symlinks: bool,
    pub preserve_symlinks_main: bool,
    /// The names that mean a built-in module without the `node:` prefix.
    pub builtins: Vec<String>,
}

pub struct Resolver {
    options: Rc<Options>,
    overriding_conditions: Option<Vec<String>>,
    disk: disk::Disk,
    warnings: Vec<Warning>,
}

impl Resolver {
    pub fn new(options: Options) -> Self {
        Self {
            options: Rc::new(options),
            overriding_conditions: None,
            disk: disk::Disk::default(),
            warnings: Vec::new(),
        }
    }

    /// A resolver for one search, which asks `patches`. Those may use this one meanwhile.
    pub fn patched(&self, patches: Rc<dyn Patches>) -> Self {
        Self {
            options: self.options.clone(),
            overriding_conditions: self.overriding_conditions.clone(),
            disk: self.disk.patched(patches),
            warnings: Vec::new(),
        }
    }

    /// While there are some, only these conditions and `default` hold.
    pub fn override_conditions(&mut self, conditions: Option<Vec<String>>) {
        self.overriding_conditions = conditions;
    }

    /// Forgets what the file system answered.
    pub fn end_load(&mut self) {
        self.disk.forget();
    }

    /// The deprecations met since the last call.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        std::mem::take(&mut self.warnings)
    }

    /// The `package.json` in `folder`.
    pub fn package_in(&mut self, folder: &str) -> Result<Option<Rc<Package>>> {
        self.confirmed(|resolver| resolver.disk.package_in(folder), Option::is_some)
    }

    /// The nearest `package.json` above `file`, short of a `node_modules` folder.
    pub fn package_scope(&mut self, file: &str) -> Result<Option<Rc<Package>>> {
        self.disk.package_scope(path::parent(file))
    }

    /// Runs `search`, and once more with nothing remembered unless it `found` something.
    fn confirmed<T>(
        &mut self,
        search: impl Fn(&mut Self) -> Result<T>,
        found: impl Fn(&T) -> bool,
    ) -> Result<T> {
        let remembered = self.disk.remembers();
        let warned = self.warnings.len();
        let outcome = search(self);
        if !remembered || outcome.as_ref().is_ok_and(found) {
            return outcome;
        }
        self.disk.forget();
        self.warnings.truncate(warned);
        search(self)
    }

    /// The name by which the existing `file` is loaded.
    fn identify(&mut self, file: &str, is_main: bool) -> String {
        let Options { preserve_symlinks, preserve_symlinks_main, .. } = *self.options;
        let preserve = if is_main { preserve_symlinks_main } else { preserve_symlinks };
        let file = path::join("/", file);
        if preserve { file } else { self.disk.real_path(&file) }
    }

    fn warn(&mut self, code: &'static str, message: String) {
        self.warnings.push(Warning { code, message });
    }
}
