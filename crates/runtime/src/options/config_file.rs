//! `--config-file`: options as JSON.

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json};

use super::table::{self, Takes};
use super::{canonical, find, lists, opposite};
use crate::process::NODE_VERSION;

type Object = Map<String, Json>;

pub const DEFAULT_NAME: &str = "node.config.json";

/// Each turns on the option of its name, and holds the options that start with one of these.
const MODES: [(&str, &[&str]); 3] = [
    ("permission", &["--permission", "--allow-"]),
    ("test", &["--test", "--experimental-test-"]),
    ("watch", &["--watch"]),
];

/// The options in the `text` of a `file`, as words of a command line.
pub fn parse(file: &str, text: &[u8]) -> Result<Vec<String>, String> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let root: Json = serde_json::from_slice(text).map_err(|_| format!("Can't parse {file}"))?;
    let root = root.as_object().ok_or(format!("Root value unexpected not an object for {file}"))?;
    let mut words = Vec::new();
    let mut seen = BTreeSet::new();
    for (namespace, members) in for_this_version(root, file)? {
        let prefixes = match (namespace.as_str(), MODES.iter().find(|it| it.0 == namespace)) {
            ("$schema" | "nodeVersion", _) => continue,
            ("nodeOptions", _) => None,
            (_, Some((_, prefixes))) => Some(*prefixes),
            ("testRunner", _) => {
                return Err(
                    r#"the "testRunner" namespace has been removed. Use "test" instead."#.into()
                );
            }
            _ => return Err(format!("Unknown namespace {namespace}")),
        };
        let members =
            members.as_object().ok_or_else(|| unexpected(namespace, file, "an object"))?;
        if prefixes.is_some() && !members.contains_key(namespace) {
            words.push(format!("--{namespace}"));
        }
        for (key, value) in members {
            let name = canonical(&format!("--{key}"));
            if lists(table::V8_IN_ENVIRONMENT, &name) {
                return Err(format!("V8 flag {name} is currently not supported"));
            }
            let is_allowed = match prefixes {
                Some(prefixes) => prefixes.iter().any(|prefix| name.starts_with(prefix)),
                None => !lists(table::COMMAND_LINE_ONLY, &name) && !name.starts_with("--no-"),
            };
            let takes = what_it_takes(&name).filter(|_| is_allowed).ok_or_else(|| {
                format!("Unknown or not allowed option {key} for namespace {namespace}")
            })?;
            words.extend(spell(&name, takes, value).ok_or(format!("Invalid value for {name}"))?);
            if let Some(name) = seen.replace(name) {
                return Err(format!("Option {name} is already defined"));
            }
        }
    }
    Ok(words)
}

fn unexpected(key: &str, file: &str, wanted: &str) -> String {
    format!("\"{key}\" value unexpected for {file} (should be {wanted})")
}

/// The root, or the first of its `configs` that is meant for our major version.
fn for_this_version<'a>(root: &'a Object, file: &str) -> Result<&'a Object, String> {
    let ours = NODE_VERSION.split('.').next().unwrap_or_default();
    let version = |value: &Json, key: &str| {
        value.as_i64().map(|it| it.to_string()).ok_or_else(|| unexpected(key, file, "an integer"))
    };
    let Some(configs) = root.get("configs") else {
        return match root.get("nodeVersion").map(|it| version(it, "nodeVersion")).transpose()? {
            Some(other) if other != ours => Err(format!(
                "\"nodeVersion\" {other} does not match current Node.js version {ours} for {file}"
            )),
            _ => Ok(root),
        };
    };
    if root.keys().any(|key| key != "configs" && key != "$schema") {
        return Err(format!(
            "\"configs\" cannot be mixed with other configuration fields for {file}"
        ));
    }
    let configs = configs.as_array().ok_or_else(|| unexpected("configs", file, "an array"))?;
    for (index, entry) in configs.iter().enumerate() {
        let key = |name| format!("configs[{index}].{name}");
        let member =
            |name| entry.get(name).ok_or(format!("\"{}\" is required for {file}", key(name)));
        if version(member("nodeVersion")?, &key("nodeVersion"))? == ours {
            let config = member("config")?.as_object();
            return config.ok_or_else(|| unexpected(&key("config"), file, "an object"));
        }
    }
    Err(format!("No config found for current Node.js version {ours} in \"configs\" for {file}"))
}

fn what_it_takes(name: &str) -> Option<Takes> {
    match find(name).or_else(|| find(&opposite(name))) {
        Some(spec) => Some(spec.takes),
        None => lists(table::WITHOUT_EFFECT, name).then_some(Takes::Nothing),
    }
}

fn spell(name: &str, takes: Takes, value: &Json) -> Option<Vec<String>> {
    let with = |text: &str| format!("{name}={text}");
    match (value, takes) {
        (Json::Bool(true), Takes::Nothing | Takes::Optional) => Some(vec![name.into()]),
        (Json::Bool(false), Takes::Nothing) => Some(vec![opposite(name)]),
        (_, Takes::Nothing) => None,
        (Json::String(text), _) => Some(vec![with(text)]),
        (Json::Number(number), _) => Some(vec![with(&number.as_u64()?.to_string())]),
        (Json::Array(items), Takes::List) => items.iter().map(|it| it.as_str().map(with)).collect(),
        _ => None,
    }
}
