//! The command line and `NODE_OPTIONS`.

pub mod config_file;
mod table;
mod variables;

use std::collections::BTreeMap;
use std::fmt::Write;

use engine::{Result, Scope, ToJs, Value, binding};
use table::{ALIASES, CHOICES, OPTIONS, Spec, Takes};
pub use variables::Variables;

use crate::permission::Policy;
use crate::process::environment::{Environment, is_elevated};

#[derive(Clone, Default)]
pub struct Options {
    values: BTreeMap<&'static str, Vec<String>>,
    /// Whatever we do not know, for V8 to judge.
    pub v8_flags: Vec<String>,
    /// The options as they were typed.
    pub exec_argv: Vec<String>,
    /// The script and its arguments.
    pub arguments: Vec<String>,
    /// Whether the program is the one inside the executable.
    is_application: bool,
    variables: Variables,
    /// What a worker may do, if that is not for its own options to say.
    pub(crate) inherited_policy: Option<Policy>,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    CommandLine,
    Environment,
}

impl Options {
    /// `words` is the command line after the executable. It overrides the `variables`.
    pub fn parse(words: &[String], variables: &Variables) -> Result<Self, String> {
        let mut options = Self { variables: variables.clone(), ..Self::default() };
        options.read(&variables.configured, Source::CommandLine)?;
        options.read(&variables.implied, Source::Environment)?;
        options.read(&split_words(&variables.node_options)?, Source::Environment)?;
        let used = options.read(words, Source::CommandLine)?;
        options.exec_argv = words[..used].to_vec();
        let rest = &words[used..];
        options.arguments = rest.strip_prefix(&["--".to_owned()]).unwrap_or(rest).to_vec();
        for (one, other) in table::EXCLUSIVE {
            if options.has(one)
                && options.has(other)
                && !variables.implied.iter().any(|it| it == other)
            {
                return Err(format!("either {one} or {other} can be used, not both"));
            }
        }
        for head in table::FAMILIES.into_iter().filter(|head| !options.has(head)) {
            if let Some(name) = options.values.keys().find(|name| name.starts_with(head)) {
                return Err(format!("{name} must be used with {head}"));
            }
        }
        for mode in ["--cluster", "--test", "--watch"].into_iter().filter(|mode| options.has(mode))
        {
            if let Some(other) = ["--check", "--eval"].into_iter().find(|it| options.has(it)) {
                return Err(format!("either {mode} or {other} can be used, not both"));
            }
        }
        if let Some(name) = table::SUPERVISORS.iter().find(|it| options.has(it) && is_elevated()) {
            return Err(format!("{name} cannot be used under setuid, setgid or file capabilities"));
        }
        if options.has("--report-on-process-timeout") && !options.has("--process-timeout") {
            return Err("--report-on-process-timeout must be used with --process-timeout".into());
        }
        let has_no_builder =
            options.arguments.is_empty() && !options.has("--build-snapshot-config");
        if options.has("--build-snapshot") && has_no_builder {
            return Err("--build-snapshot must be used with an entry point script".into());
        }
        if let Some(builder) = table::BUILDERS.iter().find(|it| options.has(it))
            && let Some(other) = table::NOT_WITH_BUILDER.split(' ').find(|it| options.has(it))
        {
            return Err(format!("either {builder} or {other} can be used, not both"));
        }
        if options.has("--as-node") && options.arguments.is_empty() {
            return Err("--as-node requires a command".into());
        }
        Ok(options)
    }

    /// The options of a single executable. `words` are all options, and `arguments` none.
    pub fn of_application(
        words: &[String],
        arguments: &[String],
        variables: &Variables,
    ) -> Result<Self, String> {
        let mut options = Self::parse(words, variables)?;
        if let Some(word) = options.arguments.first() {
            return Err(format!("bad option: {word}"));
        }
        if options.has("--cluster") {
            return Err("--cluster cannot be used in a single executable".into());
        }
        options.values.retain(|name, _| {
            !lists(table::NOT_IN_APPLICATION, name) && !table::BUILDERS.contains(name)
        });
        Ok(Self { arguments: arguments.to_vec(), is_application: true, ..options })
    }

    /// The options of a worker: these, less those that say what to run, or else its own. Its
    /// `environment` counts only if the program gave it options or variables.
    pub fn of_worker(
        &self,
        own: Option<Vec<String>>,
        environment: &Environment,
        has_own_variables: bool,
    ) -> Result<Self, String> {
        let inherited = own.is_none();
        let mut variables = match inherited && !has_own_variables {
            true => self.variables.clone(),
            false => Variables::of(environment),
        };
        if inherited {
            variables.configured.clone_from(&self.variables.configured);
        }
        let mut options = Self::parse(own.as_ref().unwrap_or(&self.exec_argv), &variables)?;
        let is_process_wide = |word: &&String| {
            let name = word.split('=').next().unwrap_or_default();
            lists(table::PROCESS_WIDE, name) && !self.exec_argv.contains(word)
                || options.v8_flags.contains(word) && !self.v8_flags.contains(word)
        };
        if let Some(word) = options.exec_argv.iter().find(is_process_wide) {
            return Err(word.clone());
        }
        options.values.retain(|name, _| {
            !lists(table::COMMAND_LINE_ONLY, name) && !lists(table::PROCESS_WIDE, name)
        });
        let shared = self.values.iter().filter(|(name, _)| lists(table::PROCESS_WIDE, name));
        options.values.extend(shared.map(|(name, values)| (*name, values.clone())));
        // It waits for a debugger only if it was told to itself, or debuggers are shown workers.
        if !options.has("--experimental-worker-inspection") {
            let is_own = |name| own.iter().flatten().any(|word| word.starts_with(name));
            for name in ["--inspect-brk", "--inspect-wait"].into_iter().filter(|it| !is_own(*it)) {
                options.values.remove(name);
            }
        }
        options.arguments.clear();
        if inherited || !options.exec_argv.iter().any(|word| word == "--permission") {
            options.inherited_policy = Policy::current();
        }
        Ok(options)
    }

    /// Whether this process only starts others, which run the program.
    pub fn supervises(&self) -> bool {
        table::SUPERVISORS.iter().any(|name| self.has(name))
    }

    pub fn builds_snapshot(&self) -> bool {
        self.has("--build-snapshot") || self.has("--build-snapshot-config")
    }

    pub fn has(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.list(name).last().map(String::as_str)
    }

    pub fn list(&self, name: &str) -> &[String] {
        self.values.get(name).map_or(&[], Vec::as_slice)
    }

    /// Reads options up to the first word that is none. Returns how many words that took.
    fn read(&mut self, words: &[String], source: Source) -> Result<usize, String> {
        let mut rest = words;
        while let [word, after @ ..] = rest {
            if word == "--" && source == Source::Environment {
                return Err(not_in_environment(word));
            }
            if !word.starts_with('-') || word == "-" || word == "--" {
                break;
            }
            rest = after;
            self.read_one(word, &mut rest, source)?;
            // The options after it are its own.
            if self.has("--prof-process") || self.has("--doctor") {
                break;
            }
        }
        Ok(words.len() - rest.len())
    }

    fn read_one(&mut self, word: &str, rest: &mut &[String], source: Source) -> Result<(), String> {
        let (typed, attached) = match word.split_once('=') {
            Some((name, value)) if name.starts_with("--") => (name, Some(value)),
            _ => (word, None),
        };
        let name = canonical(typed);
        if source == Source::Environment && lists(table::COMMAND_LINE_ONLY, &name) {
            return Err(not_in_environment(&word[..typed.len() + usize::from(attached.is_some())]));
        }
        let Some(spec) = find(&name) else { return self.read_other(word, &name, source) };

        let mut next_word = || {
            let value = rest.first().filter(|next| !next.starts_with('-'))?;
            *rest = &rest[1..];
            // A value that starts with a dash is escaped with a backslash.
            Some(value.strip_prefix("\\-").map_or(value.clone(), |tail| format!("-{tail}")))
        };
        let values = self.values.entry(spec.name).or_default();
        if spec.takes == Takes::Optional && attached.is_none() {
            values.clear();
        } else if spec.takes != Takes::Nothing {
            let value = match attached {
                Some("") => return Err(format!("{word} requires an argument")),
                Some(value) => value.to_owned(),
                None => next_word().ok_or_else(|| format!("{word} requires an argument"))?,
            };
            if CHOICES.iter().any(|(of, choices)| *of == name && !choices.contains(&&*value)) {
                return Err(format!("invalid value for {name}"));
            }
            values.push(value);
        } else if name == "--print"
            && let Some(code) = next_word()
        {
            self.values.insert("--eval", vec![code]);
        } else if let Some(address) = attached.filter(|_| lists(table::WITH_ADDRESS, &name)) {
            self.values.entry("--inspect-port").or_default().push(address.to_owned());
        }
        Ok(())
    }

    fn read_other(&mut self, word: &str, name: &str, source: Source) -> Result<(), String> {
        let opposite = opposite(name);
        let is_either = |list| lists(list, name) || lists(list, &opposite);
        if let Some(spec) = find(&opposite) {
            if spec.takes != Takes::Nothing {
                return Err(format!(
                    "{name} is an invalid negation because it is not a boolean option"
                ));
            }
            self.values.remove(spec.name);
        } else if name == "--debug" || name == "--debug-brk" {
            return Err("[DEP0062]: `node --debug` and `node --debug-brk` are invalid. \
                Please use `node --inspect` and `node --inspect-brk` instead."
                .into());
        } else if is_either(table::WITHOUT_EFFECT) {
        } else if table::NOT_BUILT.split(' ').any(|start| name.starts_with(start))
            && !name.starts_with("--experimental-wasm-")
        {
            return Err(format!("{name} is not built in gyre yet"));
        } else if source == Source::CommandLine || is_either(table::V8_IN_ENVIRONMENT) {
            self.v8_flags.push(word.to_owned());
        } else {
            return Err(not_in_environment(word));
        }
        Ok(())
    }
}

fn find(name: &str) -> Option<&'static Spec> {
    OPTIONS.iter().find(|spec| spec.name == name)
}

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

fn canonical(typed: &str) -> String {
    let name = typed.replace('_', "-");
    ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, full)| full.to_string())
}

fn opposite(name: &str) -> String {
    match name.strip_prefix("--no-") {
        Some(positive) => format!("--{positive}"),
        None => format!("--no{}", &name[1..]),
    }
}

fn not_in_environment(option: &str) -> String {
    format!("{option} is not allowed in NODE_OPTIONS")
}

/// Splits at spaces outside double quotes. Inside them, a backslash escapes.
pub fn split_words(text: &str) -> Result<Vec<String>, String> {
    let invalid = |why| format!("invalid value for NODE_OPTIONS ({why})");
    let mut words = vec![String::new()];
    let mut is_quoted = false;
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        let last = words.len() - 1;
        match character {
            '"' => is_quoted = !is_quoted,
            ' ' if !is_quoted => words.push(String::new()),
            '\\' if is_quoted => {
                words[last].push(characters.next().ok_or(invalid("invalid escape"))?)
            }
            other => words[last].push(other),
        }
    }
    words.retain(|word| !word.is_empty());
    if is_quoted { Err(invalid("unterminated string")) } else { Ok(words) }
}

/// The list of options for `--help`.
pub fn describe() -> String {
    let mut text = String::new();
    for spec in OPTIONS {
        let short = ALIASES.iter().find(|(alias, full)| alias.len() == 2 && *full == spec.name);
        let short = short.map(|(alias, _)| format!("{alias}, ")).unwrap_or_default();
        let value = match spec.takes {
            Takes::Nothing => "",
            Takes::Optional => "[=…]",
            Takes::Value | Takes::List => "=…",
        };
        let usage = format!("{short}{}{value}", spec.name);
        let gap = if usage.chars().count() > 30 { format!("\n{:32}", "") } else { String::new() };
        _ = writeln!(text, "  {usage:30}{gap}  {}", spec.help);
    }
    text
}

/// The TypeScript type of each option's value, as `given` has it.
pub fn typings() -> String {
    let member = |spec: &table::Spec| {
        let value = match spec.takes {
            Takes::Nothing => "true",
            Takes::Value => "string",
            Takes::Optional => "true | string",
            Takes::List => "string[]",
        };
        format!("  '{}': {value};\n", spec.name)
    };
    format!(
        "interface CommandLineOptions {{\n{}}}\n",
        OPTIONS.iter().map(member).collect::<String>()
    )
}

/// A script that makes Bash complete these options, and else the names of files.
pub fn bash_completion() -> String {
    let names: Vec<_> = OPTIONS.iter().map(|spec| spec.name).collect();
    format!(
        "_gyre_options() {{\n  \
           [[ $2 == -* ]] && mapfile -t COMPREPLY < <(compgen -W '{}' -- \"$2\")\n\
         }}\n\
         complete -o default -o bashdefault -F _gyre_options gyre node\n",
        names.join(" ")
    )
}

/// The value of V8's `--stack-trace-limit`.
#[binding]
fn stack_trace_limit() -> Option<i32> {
    let value_of =
        |flag: &String| flag.replace('_', "-").strip_prefix("--stack-trace-limit=")?.parse().ok();
    crate::host::options().v8_flags.iter().rev().find_map(value_of)
}

/// The options that were given, as pairs of a name and `true`, a string or an array.
#[binding]
fn given<'s>(scope: &mut Scope<'s, '_>) -> Vec<(&'static str, Result<Value<'s>>)> {
    let options = crate::host::options();
    let entry = |(name, values): (&&'static str, &Vec<String>)| {
        let value = match (find(name).map(|spec| spec.takes), values.last()) {
            (Some(Takes::List), _) => values.clone().to_js(scope),
            (_, Some(last)) => last.clone().to_js(scope),
            _ => true.to_js(scope),
        };
        (*name, value)
    };
    options.values.iter().map(entry).collect()
}

/// Whether this runtime's heap is to be saved.
#[binding]
fn is_builder() -> bool {
    let options = crate::host::options();
    table::BUILDERS.iter().any(|name| options.has(name))
}

#[binding]
fn is_application() -> bool {
    crate::host::options().is_application
}

#[binding]
fn command_line() -> (Vec<String>, Vec<String>) {
    let options = crate::host::options();
    (options.exec_argv.clone(), options.arguments.clone())
}

/// What a start with these would say: why it is refused, the flags that are left for V8 to judge,
/// and the env files that it reads.
#[binding]
fn judge(words: Vec<String>, node_options: String) -> (Option<String>, Vec<String>, Vec<String>) {
    match Options::parse(&words, &Variables { node_options, ..Variables::default() }) {
        Ok(options) => {
            let files = [options.list("--env-file"), options.list("--env-file-if-exists")].concat();
            (None, options.v8_flags, files)
        }
        Err(problem) => (Some(problem), Vec::new(), Vec::new()),
    }
}

/// The options of `--config-file`, as words of a command line.
#[binding]
fn configured() -> Vec<String> {
    crate::host::options().variables.configured.clone()
}

#[binding]
fn allowed_in_environment() -> Vec<&'static str> {
    let is_allowed = |name: &str| find(name).is_some() && !lists(table::COMMAND_LINE_ONLY, name);
    let ours = OPTIONS.iter().map(|spec| spec.name).filter(|name| is_allowed(name));
    let aliases = ALIASES.iter().filter(|(_, full)| is_allowed(full)).map(|(alias, _)| *alias);
    let others = [table::V8_IN_ENVIRONMENT, table::WITHOUT_EFFECT].map(|names| names.split(' '));
    ours.chain(aliases).chain(others.into_iter().flatten()).collect()
}
