//! `--run`: runs a script of the nearest package.json, without starting V8.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use evloop::sys::foreground;
use serde_json::{Map, Value};

use crate::search_path;

/// Tells whether the script succeeded, or else why it did not start.
pub fn run(name: &str, arguments: &[String]) -> Result<bool, String> {
    let start = env::current_dir().map_err(|error| error.to_string())?;
    let folder = start.ancestors().find(|folder| folder.join("package.json").is_file());
    let folder = folder
        .ok_or_else(|| format!("Can't find package.json for directory {}", start.display()))?;
    let manifest = folder.join("package.json");

    let mut line = find_script(&manifest, name)?;
    for argument in arguments {
        line += &format!(" '{}'", argument.replace('\'', r"'\''"));
    }
    let tools = start.ancestors().map(|folder| folder.join("node_modules/.bin"));
    let ending = search_path::with_first(tools.filter(|tools| tools.is_dir())).and_then(|path| {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &line]).current_dir(folder).env("PATH", path);
        shell.env("NODE_RUN_SCRIPT_NAME", name).env("NODE_RUN_PACKAGE_JSON_PATH", &manifest);
        foreground::run(&mut shell)
    });
    ending.map(|status| status.success()).map_err(|error| format!("Can't run \"{name}\": {error}"))
}

fn find_script(manifest: &Path, name: &str) -> Result<String, String> {
    let file = manifest.display();
    let text =
        fs::read_to_string(manifest).map_err(|error| format!("Can't read {file}: {error}"))?;
    let fields: Map<String, Value> = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| format!("Can't parse {file}: {error}"))?;
    let scripts = fields.get("scripts").and_then(Value::as_object);
    let scripts = scripts.ok_or_else(|| format!("Can't find \"scripts\" field in {file}"))?;
    match scripts.get(name) {
        Some(Value::String(line)) => Ok(line.clone()),
        Some(_) => Err(format!("Script \"{name}\" is unexpectedly not a string for {file}")),
        None => {
            let listed =
                |(name, line): (_, &Value)| Some(format!("\n  {name}: {}", line.as_str()?));
            let list: String = scripts.iter().filter_map(listed).collect();
            Err(format!("Missing script: \"{name}\" for {file}\n\nAvailable scripts are:{list}"))
        }
    }
}
