//! The environment variables that stand for options.

use crate::process::environment::Environment;

/// Each gives its option if it is `1`.
const SWITCHES: [(&str, &str); 5] = [
    ("NODE_PENDING_DEPRECATION", "--pending-deprecation"),
    ("NODE_PRESERVE_SYMLINKS", "--preserve-symlinks"),
    ("NODE_PRESERVE_SYMLINKS_MAIN", "--preserve-symlinks-main"),
    ("NODE_USE_ENV_PROXY", "--use-env-proxy"),
    ("NODE_USE_SYSTEM_CA", "--use-system-ca"),
];

/// What they said at one moment. A program that changes them later changes only its children.
#[derive(Clone, Default)]
pub struct Variables {
    pub node_options: String,
    /// The options of `--config-file`, which all others override.
    pub configured: Vec<String>,
    /// Options that `NODE_OPTIONS` and the command line override.
    pub(super) implied: Vec<String>,
}

impl Variables {
    pub fn of(environment: &Environment) -> Self {
        let is_on = |name| environment.setting(name).is_some_and(|value| value == "1");
        let switches = SWITCHES.iter().filter(|(name, _)| is_on(name));
        let mut implied: Vec<_> = switches.map(|(_, option)| option.to_string()).collect();
        let file = environment.setting("NODE_REDIRECT_WARNINGS").filter(|file| !file.is_empty());
        implied.extend(file.map(|file| format!("--redirect-warnings={file}")));
        let node_options = environment.setting("NODE_OPTIONS").unwrap_or_default();
        Self { node_options, configured: Vec::new(), implied }
    }
}
