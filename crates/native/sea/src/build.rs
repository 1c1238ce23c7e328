//! `--build-sea` and `--experimental-sea-config`.

use std::path::Path;
use std::{fs, io};

use engine::Engine;
use engine::snapshot::{Bytecode, Snapshot};
use evloop::Errno;
use evloop::sys::fs::{replace_executable, replace_file};
use runtime::host::{exit_process, library, main_limits};
use runtime::options::Options;

use crate::blob::{Draft, Manifest};
use crate::injection::inject;
use crate::{Recipe, script};

/// Writes the recipe's output, and ends the process.
pub fn build(recipe: Recipe, options: Options) -> ! {
    if let Err(problem) = write_output(recipe, options) {
        runtime::snapshot::fail(problem, 1);
    }
    exit_process(0)
}

fn reason(error: io::Error) -> String {
    Errno::from(error).reason()
}

pub(crate) fn read(file: &str, role: &str) -> Result<Vec<u8>, String> {
    fs::read(file).map_err(|error| format!("Cannot read {role} {file}: {}", reason(error)))
}

fn write_output(recipe: Recipe, options: Options) -> Result<(), String> {
    let (file, output) = (recipe.file.clone(), recipe.output.clone());
    // Before a builder script can change the working folder.
    let path = std::path::absolute(&output).map_err(reason)?;
    if let Some(input) = recipe.inputs().find(|input| is_same_file(input, &output)) {
        return Err(format!("The output {output} would replace its input {input}"));
    }
    if !recipe.is_injected {
        replace_file(&path, &make_blob(recipe, options)?)
            .map_err(|error| format!("Cannot write output to {output}: {}", reason(error)))?;
        eprintln!("Wrote single executable preparation blob to {output}");
        return Ok(());
    }
    let source = recipe.executable.clone().map_or_else(std::env::current_exe, |it| Ok(it.into()));
    let source = source.map_err(reason)?;
    let mut executable = read_executable(&source)?;
    let source = source.to_string_lossy();
    inject(&mut executable, &source, &make_blob(recipe, options)?)?;
    replace_executable(&path, &executable)
        .map_err(|error| format!("Couldn't write output executable {output}: {}", reason(error)))?;
    // A reader that has gone is no error.
    let done = format!("Generated single executable {source} + {file} -> {output}\n");
    _ = io::Write::write_all(&mut io::stdout(), done.as_bytes());
    Ok(())
}

fn is_same_file(one: &str, other: &str) -> bool {
    matches!([one, other].map(fs::canonicalize), [Ok(one), Ok(other)] if one == other)
}

fn read_executable(path: &Path) -> Result<Vec<u8>, String> {
    fs::read(path)
        .map_err(|error| format!("Couldn't stat executable {}: {}", path.display(), reason(error)))
}

fn make_blob(recipe: Recipe, mut options: Options) -> Result<Vec<u8>, String> {
    let Recipe { settings, has_code_cache, assets, .. } = recipe;
    let text = read(&settings.main, "main script")?;
    let text = script::without_bom(&text);
    let mut draft = Draft::default();
    let add_asset = |(key, file): (String, String)| Ok((key, draft.add(&read(&file, "asset")?)));
    let assets = assets.into_iter().map(add_asset).collect::<Result<_, String>>()?;

    let mut bytecode = None;
    let program = if settings.is_snapshot {
        if has_code_cache {
            eprintln!(r#""useCodeCache" is redundant when "useSnapshot" is true"#);
        }
        options.arguments = vec![settings.main.clone()];
        draft.add_sealed(&runtime::snapshot::make(options, Bytecode::Keep))
    } else {
        if has_code_cache {
            let heap = library::snapshot().map(Snapshot::Library);
            let mut engine = Engine::new(heap, main_limits(&options));
            let made = engine.run(|scope, _| script::make_bytecode(scope, &settings, text))?;
            bytecode = Some(draft.add(&made));
        }
        draft.add(text)
    };
    Ok(draft.finish(&Manifest { settings, program, bytecode, assets }))
}
