//! Every option that is not V8's.

use Takes::{List, Nothing, Optional, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    Nothing,
    Value,
    /// A value only if one is attached with `=`.
    Optional,
    /// A value each time it is given.
    List,
}

pub struct Spec {
    pub name: &'static str,
    pub takes: Takes,
    pub help: &'static str,
}

macro_rules! specs {
    ($($name:literal $takes:ident $help:literal,)*) => {
        &[$(Spec { name: $name, takes: $takes, help: $help }),*]
    };
}

#[rustfmt::skip]
pub const OPTIONS: &[Spec] = specs![
    "--abort-on-uncaught-exception" Nothing "abort, for a core file, on an uncaught exception",
    "--allow-addons" Nothing "with --permission, allow native addons",
    "--allow-child-process" Nothing "with --permission, allow child processes",
    "--allow-ffi" Nothing "with --permission, grant the scope 'ffi'",
    "--allow-fs-read" List "with --permission, allow reading this path, or * for all",
    "--allow-fs-write" List "with --permission, allow writing this path, or * for all",
    "--allow-inspector" Nothing "with --permission, allow the inspector",
    "--allow-net" Nothing "with --permission, allow the network",
    "--allow-openssl-store" Nothing "with --permission, grant the scope 'openssl.store'",
    "--allow-wasi" Nothing "with --permission, allow WASI",
    "--allow-worker" Nothing "with --permission, allow worker threads",
    "--as-node" Nothing "run the command that follows with `node` meaning gyre",
    "--build-sea" Value "build the single executable that this JSON file describes",
    "--build-snapshot" Nothing "run the script, and save its heap to the --snapshot-blob",
    "--build-snapshot-config" Value "like --build-snapshot, with the script that this JSON file names",
    "--check" Nothing "check the script's syntax without running it",
    "--cluster" Optional "run the server on this many processes (default: the CPUs allowed)",
    "--cluster-blocked-timeout" Value "milliseconds until a blocked process is replaced (default: 60000)",
    "--cluster-status" Value "serve readiness, liveness and metrics at this [host:]port",
    "--cluster-timeout" Value "milliseconds to give a process to start or drain (default: 25000)",
    "--completion-bash" Nothing "print a script that makes Bash complete these options",
    "--conditions" List "another condition for exports and imports",
    "--config-file" Optional "read options from this file (default: node.config.json)",
    "--cpu-prof" Nothing "write a CPU profile at exit",
    "--cpu-prof-dir" Value "the folder of the CPU profile",
    "--cpu-prof-interval" Value "microseconds between CPU samples (default: 1000)",
    "--cpu-prof-name" Value "the file name of the CPU profile",
    "--diagnostic-dir" Value "the folder of profiles and heap snapshots",
    "--disable-proto" Value "'delete' Object.prototype.__proto__, or make it 'throw'",
    "--disable-sigusr1" Nothing "do not start the inspector on SIGUSR1, or tracing on SIGURG",
    "--disable-warning" List "silence warnings of this code or type",
    "--disallow-code-generation-from-strings" Nothing "make eval and new Function throw",
    "--dns-result-order" Value "ipv4first, ipv6first or verbatim",
    "--doctor" Optional "say whether the project in this folder is ready for gyre (--json for CI)",
    "--enable-source-maps" Nothing "show original positions in stack traces",
    "--entry-url" Nothing "take the script's name as a URL",
    "--env-file" List "set variables from this file",
    "--env-file-if-exists" List "set variables from this file, if there is one",
    "--eval" Value "run this code",
    "--experimental-eventsource" Nothing "add the global EventSource",
    "--experimental-import-meta-resolve" Nothing "let import.meta.resolve take a parent URL",
    "--experimental-import-text" Nothing "allow imports with the type 'text'",
    "--experimental-inspector-network-resource" Nothing "let debuggers load what the program offers",
    "--experimental-loader" List "register this module's loader hooks first",
    "--experimental-network-inspection" Nothing "show the program's requests to debuggers",
    "--experimental-print-required-tla" Nothing "show the top-level await that stops a require",
    "--experimental-sea-config" Value "like --build-sea, but write only the blob for another tool to inject",
    "--experimental-shadow-realm" Nothing "add the global ShadowRealm",
    "--experimental-storage-inspection" Nothing "show Web Storage to debuggers",
    "--experimental-strip-private-modules" Nothing "run the TypeScript of private packages too",
    "--experimental-test-coverage" Nothing "report the code coverage of tests",
    "--experimental-test-module-mocks" Nothing "allow mock.module in node:test",
    "--experimental-test-tag-filter" List "run only the tests whose tags match, as in 'db && !slow'",
    "--experimental-vm-modules" Nothing "allow modules and import() callbacks in vm",
    "--experimental-worker-inspection" Nothing "show workers to debuggers, as targets",
    "--expose-internals" Nothing "let process.binding('native:fs') give gyre's own bindings",
    "--flush-timeout" Value "milliseconds that exit waits for a stalled reader (default: 10000)",
    "--force-node-api-uncaught-exceptions-policy" Nothing "let addons' callbacks throw",
    "--frozen-intrinsics" Nothing "freeze the built-in objects and their prototypes",
    "--heap-prof" Nothing "write a profile of allocations at exit",
    "--heap-prof-dir" Value "the folder of the heap profile",
    "--heap-prof-interval" Value "bytes between heap samples (default: 524288)",
    "--heap-prof-name" Value "the file name of the heap profile",
    "--heapsnapshot-near-heap-limit" Value "write this many heap snapshots as the heap fills",
    "--heapsnapshot-signal" Value "write a heap snapshot on this signal",
    "--help" Nothing "print this text",
    "--icu-data-dir" Value "where ICU looks for data that is not built in",
    "--import" List "import this module first",
    "--input-type" Value "'module' or 'commonjs', perhaps with '-typescript', for --eval and stdin",
    "--insecure-http-parser" Nothing "accept HTTP messages that break the standard",
    "--inspect" Nothing "listen for a debugger; takes =[host:]port",
    "--inspect-brk" Nothing "as --inspect-wait, and pause on the script's first line",
    "--inspect-brk-node" Nothing "as --inspect-brk, and pause in gyre's own start first",
    "--inspect-port" List "[host:]port for debuggers (default: 127.0.0.1:9229)",
    "--inspect-publish-uid" Value "where to show the debugger's URL (default: stderr,http)",
    "--inspect-wait" Nothing "as --inspect, and wait for the debugger",
    "--interactive" Nothing "start the REPL, even if standard input is no terminal",
    "--localstorage-file" Value "the file that keeps localStorage",
    "--max-http-header-size" Value "bytes of HTTP headers to accept (default: 16384)",
    "--max-old-space-size-percentage" Value "limit the old generation to this share of memory",
    "--network-family-autoselection-attempt-timeout" Value "milliseconds to give each address",
    "--no-deprecation" Nothing "silence deprecation warnings",
    "--no-experimental-detect-module" Nothing "do not detect ES modules by their syntax",
    "--no-experimental-ffi" Nothing "remove node:ffi",
    "--no-experimental-global-navigator" Nothing "do not define navigator and Navigator",
    "--no-experimental-repl-await" Nothing "do not allow await at the top of the REPL",
    "--no-experimental-require-module" Nothing "do not let require load ES modules",
    "--no-experimental-sqlite" Nothing "remove node:sqlite",
    "--no-experimental-websocket" Nothing "remove the globals WebSocket and CloseEvent",
    "--no-experimental-webstorage" Nothing "remove localStorage, sessionStorage and Storage",
    "--no-extra-info-on-fatal-exception" Nothing "leave the version out of a fatal error",
    "--no-global-search-paths" Nothing "do not look for modules in global folders",
    "--no-network-family-autoselection" Nothing "connect to a host's first address only",
    "--no-addons" Nothing "refuse native addons, and leave out the node-addons condition",
    "--no-strip-types" Nothing "do not run TypeScript",
    "--no-warnings" Nothing "silence all warnings",
    "--openssl-config" Value "OpenSSL's configuration file, in place of OPENSSL_CONF",
    "--openssl-legacy-provider" Nothing "allow OpenSSL's old algorithms, such as MD4 and RC4",
    "--openssl-shared-config" Nothing "read the section openssl_conf in place of nodejs_conf",
    "--pending-deprecation" Nothing "warn of pending deprecations too",
    "--permission" Nothing "refuse all that no --allow option grants",
    "--permission-audit" Nothing "publish what --permission would refuse, and allow it",
    "--precompile" Nothing "write the script's bytecode cache beside it, without running it",
    "--preserve-symlinks" Nothing "do not resolve symbolic links to modules",
    "--preserve-symlinks-main" Nothing "do not resolve a symbolic link to the script",
    "--print" Nothing "run this code and print its result",
    "--print-binding-types" Nothing "print the typings of the native modules",
    "--process-timeout" Value "after this long, as in 30s, say what runs and exit with 124",
    "--prof-process" Nothing "summarise the log of --prof that follows",
    "--redirect-warnings" Value "append warnings to this file",
    "--report-compact" Nothing "write reports on one line",
    "--report-dir" Value "the folder of reports",
    "--report-exclude-env" Nothing "leave environment variables out of reports",
    "--report-exclude-network" Nothing "leave network interfaces out of reports",
    "--report-filename" Value "the file name of reports, or stdout or stderr",
    "--report-on-fatalerror" Nothing "write a report when the heap is exhausted",
    "--report-on-process-timeout" Nothing "write a report when --process-timeout expires",
    "--report-on-signal" Nothing "write a report on a signal",
    "--report-signal" Value "the signal for --report-on-signal (default: SIGUSR2)",
    "--report-uncaught-exception" Nothing "write a report when an exception ends the program",
    "--require" List "require this module first",
    "--run" Value "run this script of package.json",
    "--secure-heap" Value "bytes of locked memory for OpenSSL's secrets, a power of 2",
    "--secure-heap-min" Value "the smallest allocation from the secure heap (default: 2)",
    "--security-revert" List "undo the fix of this CVE; there is none that can be undone",
    "--snapshot-blob" Value "start from this snapshot, or write to it (default: snapshot.blob)",
    "--test" Nothing "find test files and run them",
    "--test-concurrency" Value "how many test files run at once",
    "--test-coverage-branches" Value "the least percentage of branches to cover",
    "--test-coverage-exclude" List "leave these files out of the coverage report",
    "--test-coverage-functions" Value "the least percentage of functions to cover",
    "--test-coverage-include" List "report the coverage of these files only",
    "--test-coverage-include-all" Nothing "report the files that were never loaded too",
    "--test-coverage-lines" Value "the least percentage of lines to cover",
    "--test-forbid-only" Nothing "fail if a test is marked 'only'",
    "--test-force-exit" Nothing "exit when the tests have ended, whatever is still open",
    "--test-global-setup" Value "a module that exports globalSetup and globalTeardown",
    "--test-isolation" Value "a 'process' for each test file, or 'none'",
    "--test-name-pattern" List "run only the tests whose names match",
    "--test-only" Nothing "run only the tests marked 'only'",
    "--test-random-seed" Value "run tests in the random order that this number gives",
    "--test-randomize" Nothing "run tests in a random order, and print its seed",
    "--test-reporter" List "the format of test results",
    "--test-reporter-destination" List "stdout, stderr or a file, for each reporter",
    "--test-rerun-failures" Value "note passed tests in this file, and do not run them again",
    "--test-shard" Value "run one part of the test files, as in 2/3",
    "--test-skip-pattern" List "skip the tests whose names match",
    "--test-timeout" Value "milliseconds to give each test",
    "--test-udp-no-try-send" Nothing "queue every datagram, as if its socket were full",
    "--test-update-snapshots" Nothing "write snapshots in place of checking them",
    "--throw-deprecation" Nothing "throw deprecation warnings",
    "--title" Value "the process's title",
    "--tls-cipher-list" Value "the default TLS ciphers",
    "--tls-keylog" Value "append the secrets of TLS connections to this file",
    "--tls-max-v1.2" Nothing "make TLS 1.2 the default maximum",
    "--tls-max-v1.3" Nothing "make TLS 1.3 the default maximum (it is)",
    "--tls-min-v1.0" Nothing "make TLS 1.0 the default minimum",
    "--tls-min-v1.1" Nothing "make TLS 1.1 the default minimum",
    "--tls-min-v1.2" Nothing "make TLS 1.2 the default minimum (it is)",
    "--tls-min-v1.3" Nothing "make TLS 1.3 the default minimum",
    "--trace-alive" Nothing "on a signal, list what keeps the process alive",
    "--trace-blocked" Optional "print the stack that holds the loop this many ms (default: 100)",
    "--trace-deprecation" Nothing "print the stack of each deprecation warning",
    "--trace-env" Nothing "print each use of process.env",
    "--trace-env-js-stack" Nothing "as --trace-env, with the stack",
    "--trace-env-native-stack" Nothing "as --trace-env, with the native stack",
    "--trace-event-categories" Value "write trace events of these categories, joined by commas",
    "--trace-event-file-pattern" Value "where trace events go (default: node_trace.${rotation}.log)",
    "--trace-events-enabled" Nothing "write trace events of v8, node and node.async_hooks",
    "--trace-exit" Nothing "print the stack of a call to process.exit",
    "--trace-format" Value "print the reports of tracers as 'text' or as 'json' lines",
    "--trace-loop" Optional "write a timeline of the loop to this HTML file",
    "--trace-promises" Nothing "print the stack wherever a promise is made or settled",
    "--trace-require-module" Value "warn when require loads an ES module: all or no-node-modules",
    "--trace-sigint" Nothing "print the stack when SIGINT ends the program",
    "--trace-sync-io" Nothing "print the stack of synchronous I/O after the first turn",
    "--trace-uncaught" Nothing "print where an uncaught value was thrown",
    "--trace-warnings" Nothing "print the stack of each warning",
    "--track-heap-objects" Nothing "record where objects are made, for heap snapshots",
    "--unhandled-rejections" Value "throw, strict, warn, warn-with-error-code or none",
    "--use-env-proxy" Nothing "send requests by the proxies that HTTP_PROXY and HTTPS_PROXY name",
    "--use-bundled-ca" Nothing "trust Mozilla's root certificates (the default)",
    "--use-largepages" Value "off, on or silent; without effect",
    "--use-openssl-ca" Nothing "trust the system's root certificates in place of Mozilla's",
    "--use-system-ca" Nothing "trust the system's root certificates too",
    "--v8-options" Nothing "print V8's options",
    "--v8-pool-size" Value "threads for V8's background work",
    "--version" Nothing "print the version of Node.js that gyre stands in for",
    "--watch" Nothing "run again when a loaded file changes",
    "--watch-kill-signal" Value "the signal that ends a run (default: SIGTERM)",
    "--watch-path" List "run again when anything here changes",
    "--watch-preserve-output" Nothing "do not clear the screen between runs",
    "--zero-fill-buffers" Nothing "make Buffer.allocUnsafe fill with zeros",
];

pub const ALIASES: &[(&str, &str)] = &[
    ("-c", "--check"),
    ("-C", "--conditions"),
    ("-e", "--eval"),
    ("-h", "--help"),
    ("-i", "--interactive"),
    ("-p", "--print"),
    ("-pe", "--print"),
    ("-r", "--require"),
    ("-v", "--version"),
    ("--loader", "--experimental-loader"),
    ("--report-directory", "--report-dir"),
    ("--debug-port", "--inspect-port"),
    ("--experimental-config-file", "--config-file"),
    ("--experimental-default-config-file", "--config-file"),
    ("--security-reverts", "--security-revert"),
    ("--experimental-test-isolation", "--test-isolation"),
    ("--experimental-strip-types", "--strip-types"),
    ("--no-experimental-strip-types", "--no-strip-types"),
    ("--webstorage", "--experimental-webstorage"),
    ("--no-webstorage", "--no-experimental-webstorage"),
    ("--no-require-module", "--no-experimental-require-module"),
    ("--require-module", "--experimental-require-module"),
    ("--enable-network-family-autoselection", "--network-family-autoselection"),
    ("--no-enable-network-family-autoselection", "--no-network-family-autoselection"),
];

/// The values that an option allows, where it does not allow any.
pub const CHOICES: &[(&str, &[&str])] = &[
    ("--disable-proto", &["delete", "throw"]),
    ("--dns-result-order", &["ipv4first", "ipv6first", "verbatim"]),
    ("--input-type", &["module", "commonjs", "module-typescript", "commonjs-typescript"]),
    ("--test-isolation", &["process", "none"]),
    ("--trace-format", &["text", "json"]),
    ("--trace-require-module", &["all", "no-node-modules"]),
    ("--use-largepages", &["off", "on", "silent"]),
    ("--unhandled-rejections", &["throw", "strict", "warn", "warn-with-error-code", "none"]),
];

/// Options that may have an address attached, which counts as an `--inspect-port`.
pub const WITH_ADDRESS: &str = "--inspect --inspect-brk --inspect-brk-node --inspect-wait";

/// The options whose names go on from one of these are refused without it.
pub const FAMILIES: [&str; 3] = ["--cluster", "--cpu-prof", "--heap-prof"];

/// Refused in `NODE_OPTIONS`, which every child inherits.
pub const COMMAND_LINE_ONLY: &str = "--as-node --build-sea --build-snapshot \
    --build-snapshot-config --check --experimental-sea-config --cluster --cluster-timeout --cluster-blocked-timeout --cluster-status \
    --completion-bash --config-file --doctor --env-file --env-file-if-exists --eval \
    --expose-internals --help --interactive --precompile --print --print-binding-types --process-timeout \
    --prof-process --report-on-process-timeout --run --security-revert --test --v8-options \
    --version";

/// A worker has the main thread's, and cannot be given others.
pub const PROCESS_WIDE: &str = "--disable-proto --icu-data-dir --openssl-config \
    --openssl-legacy-provider --openssl-shared-config --secure-heap --secure-heap-min --title \
    --tls-cipher-list --use-bundled-ca --use-largepages --use-openssl-ca --v8-pool-size \
    --zero-fill-buffers";

/// These instruct their processes by variables, which an elevated process does not obey.
pub const SUPERVISORS: [&str; 3] = ["--cluster", "--watch", "--watch-path"];

/// The options of V8 that `NODE_OPTIONS` may hold.
pub const V8_IN_ENVIRONMENT: &str = "--expose-gc --interpreted-frames-native-stack --jitless \
    --max-heap-size --max-old-space-size --max-semi-space-size --perf-basic-prof \
    --perf-basic-prof-only-functions --perf-prof --perf-prof-unwinding-info --stack-trace-limit";

/// Each runs a builder script, or may.
pub const BUILDERS: [&str; 4] =
    ["--build-sea", "--experimental-sea-config", "--build-snapshot", "--build-snapshot-config"];

/// These choose what to run, so a single executable passes over them.
pub const NOT_IN_APPLICATION: &str = "--as-node --check --doctor --eval --experimental-loader \
    --import --interactive --precompile --print --prof-process --run --snapshot-blob --test \
    --watch --watch-path";

/// These run something else, or would bind every process that starts from the snapshot.
pub const NOT_WITH_BUILDER: &str = "--check --cluster --eval --frozen-intrinsics --interactive \
    --permission --permission-audit --test --watch --watch-path";

/// Pairs that cannot be given together.
pub const EXCLUSIVE: &[(&str, &str)] = &[
    ("--check", "--eval"),
    ("--cluster", "--run"),
    ("--cluster", "--test"),
    ("--cluster", "--watch"),
    ("--cluster", "--watch-path"),
    ("--process-timeout", "--inspect"),
    ("--process-timeout", "--inspect-brk"),
    ("--process-timeout", "--inspect-wait"),
    ("--process-timeout", "--run"),
    ("--tls-min-v1.3", "--tls-max-v1.2"),
    ("--use-openssl-ca", "--use-bundled-ca"),
    ("--use-openssl-ca", "--use-system-ca"),
];

/// Accepted, also with `no-`: each is the default by now, or tunes a part that gyre does not have.
pub const WITHOUT_EFFECT: &str = "--async-context-frame --debug-arraybuffer-allocations \
    --disable-wasm-trap-handler --enable-etw-stack-walking --es-module-specifier-resolution \
    --experimental-abortcontroller --experimental-addon-modules --experimental-fetch \
    --experimental-global-customevent \
    --experimental-global-navigator --experimental-global-webcrypto --experimental-json-modules \
    --experimental-modules --experimental-report \
    --experimental-specifier-resolution \
    --experimental-top-level-await --experimental-wasi-unstable-preview1 \
    --experimental-wasm-modules \
    --experimental-worker --force-async-hooks-checks --force-context-aware --http-parser \
    --napi-modules --node-memory-debug --node-snapshot --worker-snapshot";

/// Node's options that start with one of these are refused: to run without them would mislead.
pub const NOT_BUILT: &str = "--allow-fs-vfs --bench --enable-fips --experimental- \
    --force-fips --test --trace-tls --vfs-load";
