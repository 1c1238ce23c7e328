//! Writes `library.rs`, with the text and bytecode of each file in `lib/` and the snapshot.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use engine::inline::check_layouts;
use engine::script::StaticText;
use engine::snapshot::{self, Builder, Bytecode, Snapshot};
use engine::{Dialect, Engine, Limits, Result, Scope};
use runtime::host::library::{self, File, Library};

pub fn library() -> io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../lib").canonicalize()?;
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    println!("cargo::rerun-if-changed={}", folder.display());

    let mut files = Vec::new();
    collect(&folder, "", &mut files)?;
    files.sort_by_key(|file| file.id);
    let files = &*files.leak();
    Library::Embedded { files, snapshot: None }.install();

    engine::set_flags(&[]);
    engine::initialize(1);
    let limits = Limits { memory: 1 << 32, ..Limits::default() };
    if let Err(mismatch) = Engine::new(None, limits).run(|scope, _| check_layouts(scope)) {
        eprintln!("{mismatch}");
        std::process::exit(1);
    }
    let mut builder = Builder::of_library(limits);
    builder.engine.run(|scope, _| {
        let connect = reporting(scope, library::boot);
        snapshot::keep(scope, connect).expect("the library holds nothing native");
    });
    let snapshot = &*builder.finish(Bytecode::Keep).expect("the heap can be saved").leak();
    fs::write(out.join("snapshot"), snapshot)?;

    // Bytecode is valid only beside the read-only heap that it was made with: the snapshot's.
    let mut engine = Engine::new(Some(Snapshot::Library(snapshot)), limits);
    let (mut table, mut all_text) = (String::new(), String::new());
    for (index, file) in files.iter().enumerate() {
        let function = |scope: &mut Scope| {
            let function = reporting(scope, |scope| file.script().compile_eagerly(scope));
            let bytes = function.create_code_cache().expect("a new function has bytecode").to_vec();
            assert!(
                Dialect::current().adopt(&bytes) == bytes,
                "V8 has moved the hash of its flags"
            );
            bytes
        };
        let bytecode = out.join(format!("{index}.bytecode"));
        fs::write(&bytecode, engine.run(|scope, _| function(scope)))?;
        let (constructor, text) = match &file.text {
            StaticText::Ascii(text) => ("ascii!", text.as_str()),
            StaticText::Other(text) => ("StaticText::Other", *text),
        };
        let (start, length) = (all_text.len(), text.len());
        all_text.push_str(text);
        _ = writeln!(
            table,
            "File {{ id: {:?}, bytecode: aligned!({bytecode:?}), \
             text: {constructor}(TEXT.split_at({start}).1.split_at({length}).0) }},",
            file.id
        );
    }
    // The text is seldom read. In one piece, it shares no page with bytecode.
    let (snapshot, text) = (out.join("snapshot"), out.join("text"));
    fs::write(&text, all_text)?;
    let library = format!(
        "{{ static TEXT: &str = include_str!({text:?}); \
         Library::Embedded {{ files: const {{ &[{table}] }}, snapshot: Some(aligned!({snapshot:?})) }} }}"
    );
    fs::write(out.join("library.rs"), library)
}

fn collect(folder: &Path, prefix: &str, files: &mut Vec<File>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            collect(&entry.path(), &format!("{name}/"), files)?;
        } else if let Some(id) = name.strip_suffix(".js") {
            let text = fs::read_to_string(entry.path())?.leak();
            files.push(File::new(id, text));
        }
    }
    Ok(())
}

/// Fails the build with the place and the stack of anything that `step` throws.
fn reporting<'s, T>(
    scope: &mut Scope<'s, '_>,
    step: impl FnOnce(&mut Scope<'s, '_>) -> Result<T>,
) -> T {
    v8::tc_scope!(let scope, scope);
    step(scope).unwrap_or_else(|error| {
        let place = scope.message().and_then(|message| {
            let file = message.get_script_resource_name(scope)?.to_rust_string_lossy(scope);
            Some(format!("{file}:{}", message.get_line_number(scope)?))
        });
        let stack = scope.stack_trace().map(|stack| stack.to_rust_string_lossy(scope));
        eprintln!("{}\n{}", place.unwrap_or_default(), stack.unwrap_or(format!("{error:?}")));
        std::process::exit(1)
    })
}
