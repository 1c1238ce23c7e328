//! The executable: reads the command line, starts V8 and hands over to the runtime.

mod allocator;
mod as_node;
mod build_id;
mod cycle_clock;
mod launch;
mod library;
mod openssl_errors;
mod package_script;
mod pages;
mod relocations;
mod search_path;
mod training;
mod young;

use std::io::Write;
use std::process::exit;

use gyre_native_child_process as _;
use gyre_native_dgram as _;
use gyre_native_dns as _;
use gyre_native_ffi as _;
use gyre_native_http as _;
use gyre_native_http2 as _;
use gyre_native_inspector as _;
use gyre_native_napi as _;
use gyre_native_net as _;
use gyre_native_sea::Application;
use gyre_native_sqlite as _;
use gyre_native_tracing as _;
use gyre_native_typescript as _;
use gyre_native_url_pattern as _;
use gyre_native_v8 as _;
use gyre_native_wasi as _;
use gyre_native_worker as _;
use gyre_native_zlib as _;
use launch::Launch;
use runtime::options::{self, Options};
use runtime::process::environment::setting;
use runtime::process::{GYRE_VERSION, NODE_VERSION};

/// Node's exit code for a command line that it does not accept.
const INVALID_ARGUMENT: i32 = 9;
const UNKNOWN_REVERT: i32 = 12;

fn main() {
    relocations::release();
    // SAFETY: nothing has started a thread yet.
    if let Err(error) = unsafe { evloop::sys::foreground::leave_process_1() } {
        eprintln!("gyre: cannot start a process below process 1: {error}");
        exit(1);
    }
    runtime::host::set_allocator_trim(|| mimalloc::collect(true));
    runtime::seal::set_build_id(build_id::get());
    runtime::process::start_clock();
    let words = Vec::from_iter(std::env::args_os().map(|word| word.to_string_lossy().into_owned()));
    let program = words.first().map_or("", String::as_str);
    let Launch { options, openssl_file, recipe } =
        launch::configure(&words).unwrap_or_else(|problem| {
            eprintln!("{program}: {problem}");
            exit(INVALID_ARGUMENT)
        });
    if let Some(name) = options.value("--security-revert") {
        eprintln!("{program}: Error: Attempt to revert an unknown CVE [{name}]");
        exit(UNKNOWN_REVERT);
    }
    if let Some(text) = information(&options) {
        // A reader that has gone is no error.
        _ = std::io::stdout().write_all(text.as_bytes());
        return;
    }
    if options.has("--as-node") {
        // The command's words go on as they came, which need not be UTF-8.
        let words: Vec<_> = std::env::args_os().collect();
        as_node::run(&words[words.len() - options.arguments.len()..]);
    }
    if let Some(name) = options.value("--run") {
        let outcome = package_script::run(name, &options.arguments);
        exit(i32::from(outcome.inspect_err(|problem| eprintln!("{problem}")) != Ok(true)));
    }

    runtime::performance::Milestone::NodeStart.reach();
    if let Err(problem) = gyre_native_crypto::configure_library(&options, openssl_file) {
        eprintln!("{program}: OpenSSL configuration error:\n{problem}");
        exit(problem.exit_code());
    }
    evloop::sys::signal::ignore_file_size_limit();
    evloop::sys::usage::allow_all_descriptors();
    evloop::set_pool_size_source(|| setting("UV_THREADPOOL_SIZE")?.to_str()?.parse().ok());
    let threads = options.value("--v8-pool-size").and_then(|size| size.parse().ok());
    engine::initialize(threads.unwrap_or_else(|| evloop::sys::usage::processors().min(4)));
    if cfg!(feature = "training") {
        runtime::at_exit(training::write_counts);
    }
    library::of_this_build().install();
    if let Some(recipe) = recipe {
        gyre_native_sea::build(recipe, options);
    }
    if options.builds_snapshot() {
        runtime::snapshot::build(options);
    }
    let snapshot = Application::embedded().and_then(Application::snapshot);
    let snapshot = snapshot.or_else(|| runtime::snapshot::Snapshot::named_by(&options));
    runtime::host::run_main(options, snapshot)
}

/// What to print in place of running a program.
fn information(options: &Options) -> Option<String> {
    if options.has("--version") {
        Some(format!("v{NODE_VERSION}\n"))
    } else if options.has("--completion-bash") {
        Some(options::bash_completion())
    } else if options.has("--help") {
        Some(format!(
            "gyre {GYRE_VERSION}, a drop-in replacement for Node.js {NODE_VERSION}\n\n\
             Usage: gyre [options] [script.js | -e code | -] [arguments]\n\n\
             Options:\n{}\n\
             Other options go to V8. NODE_OPTIONS holds options for every run.\n",
            options::describe()
        ))
    } else {
        options
            .has("--print-binding-types")
            .then(|| engine::registry::typings() + &options::typings())
    }
}
