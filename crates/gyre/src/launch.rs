//! What is decided once, before any of the program runs.

use std::ffi::{CString, OsString};
use std::io::ErrorKind;

use evloop::Errno;
use gyre_native_sea::{Application, Recipe};
use runtime::options::{Options, Variables, config_file};
use runtime::process::environment::{self, Environment, is_elevated, setting};
use runtime::snapshot::fail;

/// What a supervisor tells the processes that it starts.
const INSTRUCTIONS: [&str; 3] = ["GYRE_CLUSTER_SIZE", "GYRE_CLUSTER_TIMEOUT", "GYRE_WATCH_FD"];

pub struct Launch {
    pub options: Options,
    /// `OPENSSL_CONF`
    pub openssl_file: Option<OsString>,
    /// The single executable to build.
    pub recipe: Option<Recipe>,
}

/// Reads the options, and applies those that concern the whole process.
pub fn configure(command_line: &[String]) -> Result<Launch, String> {
    let (application, words) = (Application::embedded(), command_line.get(1..).unwrap_or_default());
    let parse = |variables: &Variables| match application {
        Some(application) => application.options(command_line, variables),
        None => Options::parse(words, variables),
    };
    if is_elevated() {
        for name in INSTRUCTIONS {
            Environment::Process.set(name, None);
        }
    }
    let mut variables = Variables::of(&Environment::Process);
    // The doctor has to start in order to report on them.
    if application.is_none() && words.first().is_some_and(|word| word.starts_with("--doctor")) {
        variables.node_options.clear();
    }
    let mut options = parse(&variables)?;
    if options.has("--config-file") {
        let file = options.value("--config-file").unwrap_or(config_file::DEFAULT_NAME);
        variables.configured = read_config_file(file)?;
        options = parse(&variables)?;
    }
    environment::start_tracing(&options);

    // An env file does not choose these.
    let extra_authorities = setting("NODE_EXTRA_CA_CERTS");
    let openssl_file = setting("OPENSSL_CONF");
    let icu_folder = setting("NODE_ICU_DATA");
    // A supervisor leaves the files to each run, which would otherwise inherit their old values.
    if !options.supervises() && (options.has("--env-file") || options.has("--env-file-if-exists")) {
        let found = read_env_files(&options)?;
        if let Some((_, value)) = found.iter().rfind(|(name, _)| name == "NODE_OPTIONS")
            && setting("NODE_OPTIONS").is_none()
        {
            variables.node_options.clone_from(value);
            options = parse(&variables)?;
        }
        Environment::Process.fill_in(found);
    }

    gyre_native_tls::locate_authorities(extra_authorities);
    gyre_native_tracing::configure(&options);
    runtime::locate_bytecode_cache();
    let icu_folder = options.value("--icu-data-dir").map(OsString::from).or(icu_folder);
    if let Some(Ok(folder)) = icu_folder.map(|it| CString::new(it.into_encoded_bytes())) {
        engine::set_icu_data_folder(&folder);
    }
    gyre_native_crypto::set_up_secure_heap(
        options.value("--secure-heap"),
        options.value("--secure-heap-min"),
    )?;

    let mut flags = Vec::from_iter(engine::flag_for_memory(runtime::host::usable_memory()));
    flags.extend(v8_flags(&options)?);
    let recipe = Recipe::named_by(&options).map(|read| read.unwrap_or_else(|it| fail(it, 1)));
    if let Some(recipe) = &recipe {
        // Its bytecode has to suit the flags that it will run with.
        flags.extend(v8_flags(&recipe.options()?)?);
    }
    match engine::set_flags(&flags).first() {
        Some(unknown) => Err(format!("bad option: {unknown}")),
        None => Ok(Launch { options, openssl_file, recipe }),
    }
}

fn v8_flags(options: &Options) -> Result<Vec<String>, String> {
    let mut flags = options.v8_flags.clone();
    if options.has("--v8-options") {
        flags.push("--help".into());
    }
    if options.has("--disallow-code-generation-from-strings") {
        flags.push("--disallow-code-generation-from-strings".into());
    }
    if options.has("--experimental-shadow-realm") {
        flags.push("--harmony-shadow-realm".into());
    }
    if let Some(share) = options.value("--max-old-space-size-percentage") {
        flags.push(format!("--max-old-space-size={}", megabytes_in(share)?));
    }
    Ok(flags)
}

/// A percentage of the memory that the process may use.
fn megabytes_in(share: &str) -> Result<u64, String> {
    let percent = share.parse::<f64>().ok().filter(|&it| it > 0.0 && it <= 100.0);
    let percent = percent.ok_or_else(|| {
        format!(
            "--max-old-space-size-percentage must be greater than 0 and up to 100. Got: {share}"
        )
    })?;
    let megabytes = (runtime::host::usable_memory() >> 20) as f64;
    // V8 takes zero for no limit.
    Ok(((megabytes * percent / 100.0) as u64).max(1))
}

fn read_config_file(file: &str) -> Result<Vec<String>, String> {
    let text = std::fs::read(file).map_err(|error| {
        let reason = Errno::from(error).reason();
        eprintln!("Cannot read configuration from {file}: {reason}");
        format!("{file}: not found")
    })?;
    config_file::parse(file, &text).map_err(|problem| {
        eprintln!("{problem}");
        format!("{file}: invalid content")
    })
}

fn read_env_files(options: &Options) -> Result<Vec<(String, String)>, String> {
    let mut files = Vec::new();
    for (option, is_required) in [("--env-file", true), ("--env-file-if-exists", false)] {
        files.extend(options.list(option).iter().map(|file| (file, is_required)));
    }
    // Later files override earlier ones, whichever option names them.
    files.sort_by_key(|(file, _)| options.exec_argv.iter().rposition(|word| word.ends_with(*file)));

    let mut variables = Vec::new();
    for (file, is_required) in files {
        match environment::read_file(file.as_ref()) {
            Ok(found) => variables.extend(found),
            Err(error) if error.kind() != ErrorKind::NotFound => {
                return Err(format!("{file}: {error}"));
            }
            Err(_) if is_required => return Err(format!("{file}: not found")),
            Err(_) => eprintln!("{file} not found. Continuing without it."),
        }
    }
    Ok(variables)
}
