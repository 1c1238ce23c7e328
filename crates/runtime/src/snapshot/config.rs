//! The file that `--build-snapshot-config` names.

use serde_json::Value;

pub struct Config {
    pub builder: String,
    pub without_code_cache: bool,
}

pub fn read(file: &str) -> Result<Config, String> {
    let text = std::fs::read_to_string(file)
        .map_err(|error| format!("Cannot read snapshot configuration from {file}: {error}"))?;
    let fields: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| format!("Cannot parse JSON from {file}: {error}"))?;
    let builder = fields["builder"].as_str().filter(|name| !name.is_empty());
    let builder =
        builder.ok_or(format!("\"builder\" field of {file} is not a non-empty string"))?;
    let without_code_cache = fields.get("withoutCodeCache").map_or(Some(false), Value::as_bool);
    let without_code_cache = without_code_cache
        .ok_or(format!("\"withoutCodeCache\" field of {file} is not a boolean"))?;
    Ok(Config { builder: builder.to_owned(), without_code_cache })
}
