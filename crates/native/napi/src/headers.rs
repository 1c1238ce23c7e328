//! The headers that addons compile against. The executable carries them packed, and writes them to
//! the user's cache when a build tool asks where they are.

use std::fs::{self, DirBuilder};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::{env, io};

use engine::binding;
use evloop::sys::identity;
use runtime::permission::{Access, allows};
use runtime::process::NODE_VERSION;
use runtime::process::environment::setting;
use zlib_rs::InflateConfig;

use crate::load::{MODULE_VERSION, VERSION};
use crate::uv;

/// Each file's name and text, with a zero after both. `build/main.rs` packs them.
static PACKED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/headers.zlib"));
const LENGTH: usize = include!(concat!(env!("OUT_DIR"), "/headers-length.rs"));

/// Returns the folder that holds `include/node`, or nothing if no place can be written to.
/// `config` is `process.config` as JSON.
#[binding]
fn provide_headers(config: String) -> Option<String> {
    let generated = [
        ("config.gypi", config),
        ("node_version.h", node_version_header()),
        ("uv/version.h", uv_version_header()),
    ];
    let mut hasher = DefaultHasher::new();
    (PACKED, &generated).hash(&mut hasher);
    let name = format!("{:016x}", hasher.finish());
    homes().into_iter().flatten().find_map(|home| {
        let is_allowed = allows(Access::Read, &home) && allows(Access::Write, &home);
        // Makefiles cannot name such a path.
        let is_plain = !home.to_string_lossy().contains(char::is_whitespace);
        let prefix = home.join(&name);
        (is_allowed && is_plain && provide(&home, &prefix, &generated).is_ok()).then_some(())?;
        prefix.into_os_string().into_string().ok()
    })
}

fn user() -> u32 {
    identity::credentials()[1]
}

fn homes() -> [Option<PathBuf>; 2] {
    let folder = |name| setting(name).map(PathBuf::from).filter(|it| it.is_absolute());
    let cache = folder("XDG_CACHE_HOME").or_else(|| Some(folder("HOME")?.join(".cache")));
    let temporary = env::temp_dir().join(format!("gyre-headers-{}", user()));
    [cache.map(|cache| cache.join("gyre/headers")), std::path::absolute(temporary).ok()]
}

fn provide(home: &Path, prefix: &Path, generated: &[(&str, String)]) -> io::Result<()> {
    // Whoever can write there chooses what is compiled.
    DirBuilder::new().recursive(true).mode(0o700).create(home)?;
    let found = fs::symlink_metadata(home)?;
    if !found.is_dir() || found.uid() != user() || found.mode() & 0o022 != 0 {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    if prefix.exists() {
        return Ok(());
    }
    let partial = evloop::sys::fs::make_temp_dir(&home.join("partial-"))
        .map_err(|_| io::Error::other("no folder"))?;
    let outcome = unpack(&partial.join("include/node"), generated)
        .and_then(|()| fs::rename(&partial, prefix));
    _ = fs::remove_dir_all(&partial);
    // Another process may have been quicker.
    if prefix.exists() { Ok(()) } else { outcome }
}

fn unpack(folder: &Path, generated: &[(&str, String)]) -> io::Result<()> {
    let mut room = vec![0; LENGTH];
    let (bytes, _) = zlib_rs::decompress_slice(&mut room, PACKED, InflateConfig::default());
    let parts: Vec<_> = str::from_utf8(bytes).map_err(io::Error::other)?.split('\0').collect();
    let packed = parts.chunks_exact(2).map(|pair| (pair[0], pair[1]));
    for (name, text) in packed.chain(generated.iter().map(|(name, text)| (*name, &**text))) {
        let file = folder.join(name);
        fs::create_dir_all(file.parent().unwrap_or(folder))?;
        fs::write(file, text)?;
    }
    Ok(())
}

fn node_version_header() -> String {
    let [major, minor, patch] = version_numbers(NODE_VERSION);
    format!(
        "#pragma once\n\n\
         #define NODE_MAJOR_VERSION {major}\n\
         #define NODE_MINOR_VERSION {minor}\n\
         #define NODE_PATCH_VERSION {patch}\n\
         #define NODE_VERSION_STRING \"{NODE_VERSION}\"\n\
         #define NODE_VERSION \"v{NODE_VERSION}\"\n\
         #define NODE_VERSION_IS_RELEASE 1\n\
         #define NODE_VERSION_AT_LEAST(major, minor, patch) \\\n  \
           ((major) * 1000000 + (minor) * 1000 + (patch) <= {major}{minor:03}{patch:03})\n\
         #define NODE_MODULE_VERSION {MODULE_VERSION}\n\
         #define NODE_MODULE_INITIALIZER node_register_module_v{MODULE_VERSION}\n\
         #define NODE_API_SUPPORTED_VERSION_MAX {VERSION}\n\
         #define NODE_STRINGIFY_HELPER(text) #text\n\
         #define NODE_STRINGIFY(text) NODE_STRINGIFY_HELPER(text)\n"
    )
}

fn uv_version_header() -> String {
    let [major, minor, patch] = version_numbers(&uv::VERSION.to_string_lossy());
    format!(
        "#pragma once\n\n\
         #define UV_VERSION_MAJOR {major}\n\
         #define UV_VERSION_MINOR {minor}\n\
         #define UV_VERSION_PATCH {patch}\n\
         #define UV_VERSION_HEX 0x{major:02x}{minor:02x}{patch:02x}\n"
    )
}

pub fn version_numbers(version: &str) -> [u32; 3] {
    let mut parts = version.split('.').flat_map(str::parse);
    std::array::from_fn(|_| parts.next().unwrap_or_default())
}
