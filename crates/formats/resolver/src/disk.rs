//! The file system, and what is remembered of it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs;
use std::io::ErrorKind::{InvalidInput, IsADirectory, NotADirectory, NotFound};
use std::rc::Rc;

use crate::error::{Error, Result};
use crate::package::Package;
use crate::path;

/// What a path leads to, through symbolic links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Anything but a folder: a program may come from a pipe.
    File,
    Folder,
    Missing,
}

/// A program's own view of the file system.
pub trait Patches {
    /// `None` leaves the answer to the disk.
    fn kind(&self, path: &str) -> Option<Kind>;

    /// The JSON of the package in `folder`, if there is one. `None` leaves the answer to the disk.
    fn package_in(&self, folder: &str) -> Option<Option<String>>;

    fn real_path(&self, path: &str) -> String;
}

#[derive(Clone, Copy)]
struct Entry {
    kind: Kind,
    is_link: bool,
}

impl Entry {
    /// One system call tells both what the entry is and whether its name is its real one.
    fn probe(path: &str) -> Self {
        let own = fs::symlink_metadata(path);
        let is_link = own.as_ref().is_ok_and(fs::Metadata::is_symlink);
        let kind = match if is_link { fs::metadata(path) } else { own } {
            Ok(target) if target.is_dir() => Kind::Folder,
            Ok(_) => Kind::File,
            Err(_) => Kind::Missing,
        };
        Self { kind, is_link }
    }
}

#[derive(Default)]
struct Recent {
    entries: HashMap<String, Entry>,
    real_folders: HashMap<String, String>,
    /// By folder: the package that governs it.
    scopes: HashMap<String, Option<Rc<Package>>>,
}

#[derive(Default)]
pub struct Disk {
    recent: Recent,
    /// By file. A module's format must not change while the program runs.
    packages: Rc<RefCell<HashMap<String, Rc<Package>>>>,
    patches: Option<Rc<dyn Patches>>,
}

impl Disk {
    pub fn patched(&self, patches: Rc<dyn Patches>) -> Self {
        Self { recent: Recent::default(), packages: self.packages.clone(), patches: Some(patches) }
    }

    pub fn forget(&mut self) {
        self.recent = Recent::default();
    }

    pub fn remembers(&self) -> bool {
        !(self.recent.entries.is_empty() && self.recent.scopes.is_empty())
    }

    pub fn kind(&mut self, path: &str) -> Kind {
        let patched = self.patches.as_ref().and_then(|patches| patches.kind(path));
        patched.unwrap_or_else(|| self.entry(path).kind)
    }

    pub fn is_file(&mut self, path: &str) -> bool {
        self.kind(path) == Kind::File
    }

    fn entry(&mut self, path: &str) -> Entry {
        if let Some(&entry) = self.recent.entries.get(path) {
            return entry;
        }
        let entry = Entry::probe(path);
        // The program may create it, and the next search must not settle for a later candidate.
        if entry.kind != Kind::Missing {
            self.recent.entries.insert(path.to_owned(), entry);
        }
        entry
    }

    /// The normal, absolute and existing `path` without symbolic links.
    pub fn real_path(&mut self, path: &str) -> String {
        if let Some(patches) = &self.patches {
            return patches.real_path(path);
        }
        if path == "/" {
            return path.to_owned();
        }
        if self.entry(path).is_link {
            // A link to a pipe, such as /dev/stdin, has no real path.
            let real = fs::canonicalize(path);
            return real
                .map_or_else(|_| path.to_owned(), |real| real.to_string_lossy().into_owned());
        }
        let folder = path::parent(path);
        if !self.recent.real_folders.contains_key(folder) {
            let real = self.real_path(folder);
            self.recent.real_folders.insert(folder.to_owned(), real);
        }
        path::child(&self.recent.real_folders[folder], path::name(path))
    }

    pub fn package_in(&mut self, folder: &str) -> Result<Option<Rc<Package>>> {
        let Some(json) = self.patches.as_ref().and_then(|patches| patches.package_in(folder))
        else {
            return self.read_package(folder);
        };
        let file = path::child(folder, "package.json");
        json.map(|json| parse(&file, json.as_bytes())).transpose()
    }

    fn read_package(&mut self, folder: &str) -> Result<Option<Rc<Package>>> {
        let file = path::child(folder, "package.json");
        if let Some(package) = self.packages.borrow().get(&file) {
            return Ok(Some(package.clone()));
        }
        let json = match fs::read(&file) {
            Ok(json) => json,
            // The last is for a name with a NUL.
            Err(error)
                if matches!(
                    error.kind(),
                    NotFound | NotADirectory | IsADirectory | InvalidInput
                ) =>
            {
                return Ok(None);
            }
            Err(error) => return Err(Error::unreadable_config(&file, &error)),
        };
        let package = parse(&file, &json)?;
        self.packages.borrow_mut().insert(file, package.clone());
        Ok(Some(package))
    }

    pub fn package_scope(&mut self, folder: &str) -> Result<Option<Rc<Package>>> {
        if let Some(scope) = self.recent.scopes.get(folder) {
            return Ok(scope.clone());
        }
        let mut scope = None;
        for folder in path::ancestors(folder).take_while(|it| path::name(it) != "node_modules") {
            if let Some(known) = self.recent.scopes.get(folder) {
                scope.clone_from(known);
                break;
            }
            scope = self.read_package(folder)?;
            if scope.is_some() {
                break;
            }
        }
        self.recent.scopes.insert(folder.to_owned(), scope.clone());
        Ok(scope)
    }
}

fn parse(file: &str, json: &[u8]) -> Result<Rc<Package>> {
    Package::parse(file, json).map(Rc::new).ok_or_else(|| Error::invalid_config(file, "."))
}
