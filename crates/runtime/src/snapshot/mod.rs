//! A program's own start-up snapshot: `--build-snapshot` and `--snapshot-blob`.
//!
//! The file is sealed, and holds a hash of the flags that shape bytecode, then V8's data.

mod config;

use std::ffi::c_int;

use bytecode_cache::fingerprint;
use engine::modules::Code;
use engine::snapshot::{Bytecode, Obstacle};
use engine::{Dialect, Scope, binding, key};
use evloop::sys::fs::MappedFile;

use crate::host::{exit_process, saving};
use crate::options::Options;
use crate::seal::{Refusal, seal, unseal};

const KIND: &[u8; 8] = b"gyresnap";
const DEFAULT_FILE: &str = "snapshot.blob";
/// Node's exit code for a snapshot that cannot be made or used.
const SNAPSHOT_FAILURE: i32 = 14;

pub struct Snapshot {
    heap: &'static [u8],
    /// With the place of `heap` in it.
    file: Option<(MappedFile, usize)>,
}

/// Stands for the flags that shape bytecode.
pub fn dialect() -> [u8; 8] {
    fingerprint(Dialect::current().name().as_bytes()).to_le_bytes()
}

impl Snapshot {
    /// V8 must have started. `bytes` is aligned to 8.
    pub fn open(bytes: &'static [u8]) -> Result<Self, Refusal> {
        let heap = unseal(KIND, bytes)?.strip_prefix(&dialect()).ok_or(Refusal::OtherFlags)?;
        Ok(Self { heap, file: None })
    }

    /// The one that `--snapshot-blob` names. Ends the process if it cannot be used.
    pub fn named_by(options: &Options) -> Option<Self> {
        let file = options.value("--snapshot-blob")?;
        let mapped = MappedFile::open(file.as_ref())
            .unwrap_or_else(|error| fail(format!("Cannot open {file}: {error}"), SNAPSHOT_FAILURE));
        // SAFETY: only V8 keeps an address in it, and `release` keeps what V8 reads.
        let bytes = unsafe { mapped.bytes() };
        let Self { heap, .. } = Self::open(bytes).unwrap_or_else(|refusal| {
            let problem = format!("Failed to load the startup snapshot: {file} {refusal}.");
            fail(format!("{problem} Build it again."), SNAPSHOT_FAILURE)
        });
        Some(Self { heap, file: Some((mapped, bytes.len() - heap.len())) })
    }

    pub(crate) fn heap(&self) -> engine::snapshot::Snapshot {
        engine::snapshot::Snapshot::Program(self.heap)
    }

    /// For when the main context is there. A deployment may then write over the file.
    pub(crate) fn release(self) {
        let Some((file, start)) = self.file else { return };
        let parts = engine::snapshot::lasting_parts(self.heap);
        if let Err(error) = file.detach(&parts.map(|part| start + part.start..start + part.end)) {
            fail(format!("Failed to load the startup snapshot: {error}"), SNAPSHOT_FAILURE);
        }
    }
}

/// Ends the process.
pub fn fail(problem: String, code: i32) -> ! {
    eprintln!("{problem}");
    exit_process(code)
}

/// Runs the builder script, writes its snapshot and ends the process.
pub fn build(mut options: Options) -> ! {
    let mut bytecode = Bytecode::Keep;
    if let Some(file) = options.value("--build-snapshot-config") {
        let config = config::read(file).unwrap_or_else(|problem| fail(problem, 1));
        options.arguments.insert(0, config.builder);
        bytecode = if config.without_code_cache { Bytecode::Clear } else { bytecode };
    }
    let file = options.value("--snapshot-blob").unwrap_or(DEFAULT_FILE).to_owned();
    let sealed = make(options, bytecode);
    if let Err(error) = evloop::sys::fs::replace_file(file.as_ref(), &sealed) {
        fail(format!("Cannot open {file} for writing a snapshot: {error}"), SNAPSHOT_FAILURE);
    }
    exit_process(0)
}

/// Runs the builder script, and returns what [`Snapshot::open`] takes. A failure ends the process.
pub fn make(options: Options, bytecode: Bytecode) -> Vec<u8> {
    let dialect = dialect();
    v8::V8::set_fatal_error_handler(on_fatal_error);
    let heap = saving::run_builder(options, bytecode).unwrap_or_else(|obstacle| {
        fail(format!("Cannot build the snapshot: {}", explain(obstacle)), SNAPSHOT_FAILURE)
    });
    seal(KIND, &[&dialect[..], &heap].concat())
}

#[binding]
fn compile_builder<'s>(
    scope: &mut Scope<'s, '_>,
    text: v8::Local<'s, v8::String>,
    filename: v8::Local<'s, v8::String>,
) -> engine::Result<v8::Local<'s, v8::Function>> {
    let parameters = [key!(scope, "require"), key!(scope, "__filename"), key!(scope, "__dirname")];
    Ok(Code::new(text, filename).function(scope, &parameters, &[])?.value)
}

/// V8 checks the heap as it saves it, and would abort.
fn on_fatal_error(_file: &str, _line: c_int, message: &str) {
    eprintln!("Cannot build the snapshot: V8 reports: {message}");
    evloop::sys::identity::exit_now(SNAPSHOT_FAILURE)
}

fn explain(obstacle: Obstacle) -> String {
    let held = match obstacle {
        Obstacle::FixedSeed => return "V8 could not give each process its own hash seed.".into(),
        Obstacle::Context => "a vm context".into(),
        Obstacle::Module => "an ES module".into(),
        Obstacle::Natives(kinds) => {
            let modules: std::collections::BTreeSet<_> = kinds.into_iter().map(module_of).collect();
            format!("a native object of {}", Vec::from_iter(modules).join(", "))
        }
        Obstacle::Handle => {
            "a server, socket, child process, watcher or port that is open, or an Intl object"
                .into()
        }
    };
    format!(
        "the program still holds {held}.\nRelease it in v8.startupSnapshot.addSerializeCallback(), \
         or make it in the main function."
    )
}

/// `zlib` for a type with `gyre_native_zlib` in its name, and `fs` for one with `gyre_runtime::fs`.
fn module_of(kind: &'static str) -> &'static str {
    kind.find("gyre_").map_or(kind, |start| engine::registry::module_of(&kind[start..]))
}
