//! Finding and reading the cache that `--precompile` has left in the program's folder.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bytecode_cache::fingerprint;
use bytecode_cache::shipped::{FILE_NAME, Refusal, Shipped};
use engine::modules::Deserialized;
use engine::{Dialect, Scope, binding};

use super::log::log;
use super::place::build_name;
use super::read_ahead::ReadAhead;
use super::{Kind, Subject, origin, with_bytes};
use crate::module::resolution::program_folder;
use crate::permission::{Access, allows, is_enforced};
use crate::process::environment::is_elevated;

static IS_ENABLED: AtomicBool = AtomicBool::new(false);
/// Of the process. Its workers use the same cache.
static MAIN_FILE: OnceLock<String> = OnceLock::new();
/// The folder that has a cache, once one thread has looked.
static FOLDER: OnceLock<Option<PathBuf>> = OnceLock::new();

pub fn enable() {
    IS_ENABLED.store(!is_elevated(), Relaxed);
}

/// The first file that is named stays the main one.
#[binding]
fn note_main_file(file: &str) {
    MAIN_FILE.get_or_init(|| file.to_owned());
}

/// The variant and the content that a text is filed under.
pub fn identify<'s>(
    scope: &mut Scope<'s, '_>,
    kind: Kind,
    text: v8::Local<'s, v8::String>,
) -> (u64, u64) {
    with_bytes(scope, text, |bytes, is_wide| {
        (kind.variant() | u64::from(is_wide), fingerprint(bytes))
    })
}

/// A child process may run a file of another package of the program, so the working folder is
/// looked in too. That is only if it holds the main file: a tool that is run in a stranger's folder
/// must not take its code from there.
fn locate(main: &str) -> Option<PathBuf> {
    let has_cache = |folder: &PathBuf| {
        let file = folder.join(FILE_NAME);
        let exists = file.symlink_metadata().is_ok();
        if !exists {
            log!("not using the precompiled {} because {}", file.display(), Refusal::Missing);
        }
        exists
    };
    let own = program_folder(main);
    if has_cache(&own) {
        return Some(own);
    }
    env::current_dir()
        .ok()
        .filter(|it| *it != own && Path::new(main).starts_with(it) && has_cache(it))
}

pub enum Found<'a> {
    Bytes(&'a [u8]),
    Deserialized(Deserialized),
}

struct Open {
    cache: Shipped,
    file: PathBuf,
    buffer: Vec<u8>,
    read_ahead: Option<ReadAhead>,
}

impl Open {
    fn new(folder: &Path, main: &Path, dialect: Dialect) -> Option<Self> {
        let file = folder.join(FILE_NAME);
        let outcome = match allows(Access::Read, &file) {
            true => Shipped::open(folder, main, &build_name(dialect)).map_err(|it| it.to_string()),
            false => Err("read permission for it is not granted".to_owned()),
        };
        let refuse = |why| log!("not using the precompiled {} because {why}", file.display());
        let cache = outcome.map_err(refuse).ok()?;
        log!("using the precompiled {}", file.display());
        // Entries are read ahead before their own sources are known.
        let is_trusted = !is_enforced() && cache.check_trust(main).is_ok();
        let read_ahead = is_trusted.then(|| ReadAhead::new(dialect)).flatten();
        Some(Self { cache, file, buffer: Vec::new(), read_ahead })
    }

    fn find(
        &mut self,
        scope: &Scope,
        source: &Path,
        (variant, content): (u64, u64),
    ) -> Result<Found<'_>, Refusal> {
        if allows(Access::Write, &self.file) && !allows(Access::Write, source) {
            return Err(Refusal::LessProtected);
        }
        let row = self.cache.find(source, variant, content)?;
        match self.read_ahead.as_mut().and_then(|it| it.take(scope, &self.cache, row)) {
            Some(deserialized) => Ok(Found::Deserialized(deserialized)),
            None => self.cache.contents().bytes_of(row, &mut self.buffer).map(Found::Bytes),
        }
    }
}

/// Has `None` with a dialect in which the cache is of no use.
#[derive(Default)]
pub struct Reader(Option<(Option<Open>, Dialect)>);

impl Reader {
    /// Returns whether there is a cache to use.
    pub fn open(&mut self) -> bool {
        let Some(main) = MAIN_FILE.get().filter(|_| IS_ENABLED.load(Relaxed)) else { return false };
        let Some(folder) = FOLDER.get_or_init(|| locate(main)) else { return false };
        let dialect = Dialect::current();
        self.0.take_if(|(_, opened_in)| *opened_in != dialect);
        let open = || (Open::new(folder, main.as_ref(), dialect), dialect);
        self.0.get_or_insert_with(open).0.is_some()
    }

    /// Frees the descriptor, the memory and the thread until the next module needs them.
    pub fn close(&mut self) {
        self.0.take_if(|(open, _)| open.is_some());
    }

    /// Leaves the remaining modules to the user's cache.
    pub fn give_up(&mut self) {
        self.0 = Some((None, Dialect::current()));
    }

    /// `name` is a path or a URL.
    pub fn find<'s>(
        &mut self,
        scope: &mut Scope<'s, '_>,
        kind: Kind,
        name: &str,
        text: v8::Local<'s, v8::String>,
    ) -> Option<Found<'_>> {
        let (source, identity) = (origin::path_of(name)?, identify(scope, kind, text));
        let found = self.0.as_mut()?.0.as_mut()?.find(scope, source.as_ref(), identity);
        let subject = || Subject { kind, name: name.to_owned() };
        match &found {
            Ok(Found::Bytes(_)) => log!("precompiled {} is used", subject()),
            Ok(Found::Deserialized(_)) => log!("precompiled {} is used, read ahead", subject()),
            Err(why) => log!("precompiled {} is not used because {why}", subject()),
        }
        found.ok()
    }
}
