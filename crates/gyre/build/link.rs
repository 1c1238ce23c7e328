//! How the executable is linked. Most of the choices shorten its start.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// Shared libraries that are linked statically, with the archives that stand in for them.
const STATIC: [(&str, &str); 2] =
    [("libstdc++.so", "-l:libstdc++-weak.a"), ("libgcc_s.so", "-l:libgcc_eh.a -l:libgcc.a")];

/// What addons may link to. No other symbol is exported.
const EXPORTED: &[&str] = &[
    // The C functions of `crates/native/napi`.
    "napi_*",
    "node_api_*",
    "uv_*",
    "gyre_addon_*",
    // V8's public classes and functions. A capital tells them from the modules of the `v8` crate,
    // and V8's own build has hidden those that are not public.
    "_ZN2v8[0-9][A-Z]*",
    "_ZN2v8[0-9][0-9][A-Z]*",
    "_ZNK2v8[0-9][A-Z]*",
    "_ZNK2v8[0-9][0-9][A-Z]*",
    "_ZTVN2v8[0-9][0-9][A-Z]*",
    // What the inline functions of its headers call.
    "_ZN2v812api_internal*",
    "_ZN2v88internal9Internals*",
    "_ZN2v88internal18ShouldThrowOnError*",
    "_ZN2v88internal22VerifyHandleIsNonEmpty*",
    "_ZN2v88internal23StrongRootAllocatorBase*",
    "_ZN2v88internal35IsolateFromNeverReadOnlySpaceObject*",
    "_ZN2v88internal*TracedReferenceE*",
];

/// Functions whose callers the linker sends to ours.
const WRAPPED: [&str; 4] = [
    // See `src/cycle_clock.rs`.
    "_ZN4absl13base_internal19NominalCPUFrequencyEv",
    // See `src/pages.rs`.
    "_ZN2v84base13PageAllocator13AllocatePagesEPvmmNS_13PageAllocator10PermissionE",
    // See `src/young.rs`.
    "_ZN2v88internal17SemiSpaceNewSpace4GrowEm",
    // See `src/openssl_errors.rs`.
    "ERR_get_error_all",
];

/// What the C++ ABI gives one name in every runtime, so that V8's libc++ and the system's libstdc++
/// both define it: the support for exceptions and type information, and the standard exceptions.
const IN_BOTH_RUNTIMES: &[&str] = &[
    "__cxa_*",
    "__dynamic_cast",
    "__gxx_personality_v0",
    "_ZN10__cxxabiv1*",
    "_ZNSt9type_info*",
    // Members of the exception classes.
    "_ZN*St*exception*",
    "_ZN*St*bad_*",
    "_ZN*St*_error*",
    "_ZNSt12out_of_range*",
    "_ZNSt16invalid_argument*",
    // The functions of <exception> and <new>.
    "_ZSt*_exception*",
    "_ZSt*terminate*",
    "_ZSt*unexpected*",
    "_ZSt*_new_handler*",
    "_ZSt17__throw_bad_allocv",
    "_ZSt7nothrow",
];

pub fn arguments() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let pass = |argument: &str| println!("cargo::rustc-link-arg-bins={argument}");

    for pattern in EXPORTED {
        pass(&format!("-Wl,--export-dynamic-symbol={pattern}"));
    }

    for argument in crate::wrap::arguments(&WRAPPED, &out.join("wrapped.ld"))? {
        pass(&argument);
    }

    // See `xtask/src/startup_order.rs`. Only lld takes the list, and Rust links with it here.
    if env::var("TARGET").is_ok_and(|target| target == "x86_64-unknown-linux-gnu") {
        pass(concat!(
            "-Wl,--symbol-ordering-file=",
            env!("CARGO_MANIFEST_DIR"),
            "/build/startup-order.txt"
        ));
        pass("-Wl,--no-warn-symbol-ordering");
    }

    // See the files of these names in `src/`.
    pass("-Wl,--build-id");
    for (name, section) in [("build_id", ".note.gnu.build-id"), ("relocations", ".rela.dyn")] {
        pass(&format!("-Wl,--defsym=gyre_{name}_start=ADDR({section})"));
        pass(&format!("-Wl,--defsym=gyre_{name}_end=ADDR({section})+SIZEOF({section})"));
    }

    // Rust's standard library and the C++ crates ask for these by their shared names, so linker
    // scripts of those names come first on the search path.
    let folder = out.join("static");
    fs::create_dir_all(&folder)?;
    weaken_cxx_library(&folder.join("libstdc++-weak.a"))?;
    for (shared, archives) in STATIC {
        fs::write(folder.join(shared), format!("GROUP({archives})\n"))?;
    }
    println!("cargo::rustc-link-search=native={}", folder.display());
    Ok(())
}

/// Copies the libstdc++ of the C++ crates' compiler, with [`IN_BOTH_RUNTIMES`] as weak symbols.
/// V8's are then used, as they would be with the shared library. Any other clash fails the link.
fn weaken_cxx_library(copy: &Path) -> io::Result<()> {
    let mut compiler = cc::Build::new().cpp(true).get_compiler().to_command();
    let library = output_of(compiler.arg("-print-file-name=libstdc++.a"))?;
    let weaken = IN_BOTH_RUNTIMES.iter().map(|pattern| format!("--weaken-symbol={pattern}"));
    output_of(
        Command::new("objcopy").arg("--wildcard").args(weaken).arg(library.trim()).arg(copy),
    )?;
    Ok(())
}

fn output_of(command: &mut Command) -> io::Result<String> {
    let name = command.get_program().display().to_string();
    let failure = |why: String| io::Error::other(format!("`{name}` failed: {why}"));
    let output = command.output().map_err(|error| failure(error.to_string()))?;
    if !output.status.success() {
        return Err(failure(String::from_utf8_lossy(&output.stderr).into_owned()));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
