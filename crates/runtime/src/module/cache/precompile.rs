//! `--precompile`: while it is under way, all that the loader compiles goes in the program's own
//! cache. `lib/tools/precompile` finds the modules.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use bytecode_cache::shipped::{Draft, FILE_NAME, Product, Refusal, Shipped};
use engine::{Dialect, Error, Result, Scope, binding};

use super::place::build_name;
use super::{Kind, origin, shipped};
use crate::module::resolution::program_folder;
use crate::permission::{Access, check};

thread_local! {
    static WORK: RefCell<Option<Work>> = const { RefCell::new(None) };
}

struct Work {
    main: PathBuf,
    folder: PathBuf,
    draft: Draft,
    /// Whether the draft took each file.
    outcomes: BTreeMap<String, Result<(), Refusal>>,
}

pub fn is_under_way() -> bool {
    WORK.with_borrow(Option::is_some)
}

/// `bytes` is what was made of this text of `name`, a path or a URL.
pub fn add<'s>(
    scope: &mut Scope<'s, '_>,
    kind: Kind,
    name: &str,
    text: v8::Local<'s, v8::String>,
    bytes: Vec<u8>,
) {
    let (variant, content) = shipped::identify(scope, kind, text);
    WORK.with_borrow_mut(|work| {
        if let (Some(work), Some(source)) = (work, origin::path_of(name)) {
            let is_bytecode = matches!(kind, Kind::CommonJs | Kind::Module);
            let product =
                if is_bytecode { Product::Bytecode(bytes) } else { Product::Other(bytes) };
            let outcome = work.draft.add(source.as_ref(), variant, content, product);
            work.outcomes.insert(source, outcome);
        }
    });
}

fn failure(message: String) -> Error {
    Error::plain("ERR_OPERATION_FAILED", message)
}

/// Returns the file that the cache will be.
#[binding]
fn begin_precompiling(main: &str) -> Result<String> {
    let folder = program_folder(main);
    let file = folder.join(FILE_NAME);
    check(Access::Write, &file)?;
    let draft = Draft::new(&folder, main.as_ref())
        .map_err(|error| failure(format!("cannot read {main}: {}", error.kind())))?;
    WORK.set(Some(Work { main: main.into(), folder, draft, outcomes: BTreeMap::new() }));
    Ok(file.to_string_lossy().into_owned())
}

/// Says that the modules so far load each other at once, and that the next may load much later.
#[binding]
fn end_precompiled_batch() {
    WORK.with_borrow_mut(|work| work.iter_mut().for_each(|it| it.draft.end_batch()));
}

/// Writes the cache. Returns its size, and the files that it will not serve, each with the reason.
#[binding]
fn finish_precompiling() -> Result<(f64, Vec<(String, String)>)> {
    let Work { main, folder, draft, outcomes } =
        WORK.take().ok_or_else(|| failure("nothing is being precompiled".into()))?;
    let (file, build) = (folder.join(FILE_NAME), build_name(Dialect::current()));
    let unwritten = |error: io::Error| format!("cannot write {}: {}", file.display(), error.kind());
    let size = draft.write(&build).map_err(unwritten).map_err(failure)?;
    let unused = |why| format!("{} will not be used where it is, because {why}", file.display());
    let cache = Shipped::open(&folder, &main, &build).map_err(unused).map_err(failure)?;
    let refused = outcomes.into_iter().filter_map(|(source, outcome)| {
        let why = outcome.and_then(|()| cache.check_trust(source.as_ref())).err()?;
        Some((source, why.to_string()))
    });
    Ok((size as f64, refused.collect()))
}
