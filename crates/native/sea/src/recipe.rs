//! The configuration file.

use runtime::options::{Options, Variables};
use serde_json::{Map, Value};

use crate::blob::{Extension, Format, Settings};

pub struct Recipe {
    pub(crate) file: String,
    pub(crate) settings: Settings,
    pub(crate) output: String,
    /// Whether the output is an executable, or only the blob.
    pub(crate) is_injected: bool,
    pub(crate) executable: Option<String>,
    pub(crate) has_code_cache: bool,
    /// Keys, and their files.
    pub(crate) assets: Vec<(String, String)>,
}

impl Recipe {
    /// The one that the command line asks to build.
    pub fn named_by(options: &Options) -> Option<Result<Self, String>> {
        let file = options.value("--build-sea").or(options.value("--experimental-sea-config"))?;
        Some(Self::read(file, options.has("--build-sea")))
    }

    /// Those that the application will start with.
    pub fn options(&self) -> Result<Options, String> {
        Options::of_application(&self.settings.exec_argv, &[], &Variables::default())
    }

    pub(crate) fn inputs(&self) -> impl Iterator<Item = &String> {
        self.assets.iter().map(|(_, file)| file).chain([&self.file, &self.settings.main])
    }

    fn read(file: &str, is_injected: bool) -> Result<Self, String> {
        let text = crate::build::read(file, "single executable configuration from")?;
        let map = serde_json::from_slice(crate::script::without_bom(&text))
            .map_err(|error| format!("Cannot parse JSON from {file}: {error}"))?;
        let fields = Fields { file, map };

        let settings = Settings {
            main: fields.required_name("main")?,
            format: match fields.text("mainFormat")? {
                None | Some("commonjs") => Format::CommonJs,
                Some("module") => Format::Module,
                _ => {
                    return Err(
                        fields.fault("mainFormat", r#"must be one of "commonjs" or "module""#)
                    );
                }
            },
            is_snapshot: fields.flag("useSnapshot")?,
            is_quiet: fields.flag("disableExperimentalSEAWarning")?,
            exec_argv: fields.get("execArgv", "an array of strings", texts)?.unwrap_or_default(),
            extension: match fields.text("execArgvExtension")? {
                None | Some("env") => Extension::Environment,
                Some("none") => Extension::None,
                Some("cli") => Extension::CommandLine,
                _ => {
                    let rule = r#"must be one of "none", "env", or "cli""#;
                    return Err(fields.fault("execArgvExtension", rule));
                }
            },
        };
        if settings.is_snapshot && settings.format == Format::Module {
            return Err(
                r#""mainFormat": "module" is not supported when "useSnapshot" is true"#.into()
            );
        }
        if fields.flag("useVfs")? || fields.map.contains_key("vfsArchive") {
            return Err(fields.fault("useVfs", "needs node:vfs, which is not built in gyre yet"));
        }
        Ok(Self {
            file: file.to_owned(),
            settings,
            output: fields.required_name("output")?,
            is_injected,
            executable: fields.name("executable")?,
            has_code_cache: fields.flag("useCodeCache")?,
            assets: fields.get("assets", "a map of strings", named_texts)?.unwrap_or_default(),
        })
    }
}

struct Fields<'a> {
    file: &'a str,
    map: Map<String, Value>,
}

impl Fields<'_> {
    fn fault(&self, field: &str, rule: &str) -> String {
        format!("\"{field}\" field of {} {rule}", self.file)
    }

    fn get<'v, T>(
        &'v self,
        field: &str,
        kind: &str,
        convert: impl FnOnce(&'v Value) -> Option<T>,
    ) -> Result<Option<T>, String> {
        let fault = || self.fault(field, &format!("is not {kind}"));
        self.map.get(field).map(|value| convert(value).ok_or_else(fault)).transpose()
    }

    fn flag(&self, field: &str) -> Result<bool, String> {
        Ok(self.get(field, "a Boolean", Value::as_bool)?.unwrap_or(false))
    }

    fn text(&self, field: &str) -> Result<Option<&str>, String> {
        self.get(field, "a string", Value::as_str)
    }

    fn name(&self, field: &str) -> Result<Option<String>, String> {
        self.get(field, "a non-empty string", |value| text(value).filter(|it| !it.is_empty()))
    }

    fn required_name(&self, field: &str) -> Result<String, String> {
        self.name(field)?.ok_or_else(|| self.fault(field, "is not a non-empty string"))
    }
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

fn texts(value: &Value) -> Option<Vec<String>> {
    value.as_array()?.iter().map(text).collect()
}

fn named_texts(value: &Value) -> Option<Vec<(String, String)>> {
    value.as_object()?.iter().map(|(key, value)| Some((key.clone(), text(value)?))).collect()
}
