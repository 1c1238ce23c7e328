//! Whether a text may be saved. Bytecode holds the strings of its source, and a loader may have
//! decrypted those, or put a secret among them.

use std::fs::OpenOptions;
use std::io::Read;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};

use bytecode_cache::fingerprint;

use super::{Kind, Subject};
use crate::permission::{Access, allows};

/// How much longer than its file a script may be.
const LONGEST_WRAPPER: u64 = 1024;

/// The path that a path or a URL stands for.
pub fn path_of(name: &str) -> Option<String> {
    match name.starts_with('/') {
        true => Some(name.to_owned()),
        false => resolver::file_url::to_bare_path(name),
    }
}

/// Whether there is a file at `path` whose size suits a text of this length.
pub fn might_hold(path: &str, length: usize) -> bool {
    let suits = |size: u64| (size / 3..=size + LONGEST_WRAPPER).contains(&(length as u64));
    allows(Access::Read, path.as_ref())
        && std::fs::metadata(path).is_ok_and(|it| it.is_file() && suits(it.len()))
}

/// Whether the subject's file holds the text with this fingerprint. A file that is only in memory,
/// as mounted secrets are, counts if it is on the cache's own `device`.
pub(super) fn is_on_disk(subject: &Subject, content: u64, device: u64) -> bool {
    let path = path_of(&subject.name).filter(|path| allows(Access::Read, path.as_ref()));
    path.and_then(|it| read(&it, device)).is_some_and(|bytes| match subject.kind {
        Kind::Script => of_script(&String::from_utf8_lossy(&bytes)) == content,
        _ => decodes_to(&bytes, content),
    })
}

/// The fingerprint that [`is_on_disk`] takes for a script, which may be a file's text in a wrapper.
pub fn of_script(text: &str) -> u64 {
    fingerprint(core_of(text).as_bytes())
}

/// A text without the heads of the functions that it starts with, and the brackets that it ends
/// with. A wrapper that has anything else, such as a value, is part of the core.
fn core_of(text: &str) -> &str {
    let mut text = text.trim_start_matches('\u{feff}');
    while let Some(body) = after_head(text) {
        text = body;
    }
    text.trim_start().trim_end_matches(|it: char| it.is_whitespace() || "});".contains(it))
}

/// What follows the likes of `(function (a, b) {`, `async (a) => {` and `({"name": function (a) {`.
fn after_head(text: &str) -> Option<&str> {
    let mut text = text.trim_start();
    if let Some(member) = text.strip_prefix("({\"") {
        (_, text) = member.split_once("\":").filter(|(name, _)| !name.contains('"'))?;
    }
    let is_in_head = |it: char| it.is_ascii_alphanumeric() || " \t\n_$(),=>".contains(it);
    let body = text.trim_start_matches(is_in_head);
    let head = text[..text.len() - body.len()].trim_end();
    let head = head.strip_suffix("=>").unwrap_or(head).trim_end();
    (head.ends_with(')') && !head.contains('=')).then_some(body.strip_prefix('{')?)
}

fn read(path: &str, device: u64) -> Option<Vec<u8>> {
    // Opening a pipe or a device would be noticed at its other end.
    let metadata = std::fs::metadata(path).ok().filter(|it| it.is_file() && it.nlink() > 0)?;
    let mut file = OpenOptions::new().read(true).custom_flags(libc::O_NONBLOCK).open(path).ok()?;
    if metadata.dev() != device && !evloop::sys::fs::is_persistent(file.as_raw_fd()) {
        return None;
    }
    let mut bytes = Vec::new();
    (metadata.len() <= v8::String::MAX_LENGTH as u64)
        .then(|| file.read_to_end(&mut bytes))?
        .ok()?;
    Some(bytes)
}

/// V8 holds a text in Latin-1 or UTF-16, and the loader may have dropped its byte order mark.
fn decodes_to(bytes: &[u8], content: u64) -> bool {
    if bytes.is_ascii() {
        return fingerprint(bytes) == content;
    }
    let units: Vec<u16> = String::from_utf8_lossy(bytes).encode_utf16().collect();
    let is_match = |units: &[u16]| {
        let narrow: Result<Vec<u8>, _> = units.iter().map(|&unit| unit.try_into()).collect();
        fingerprint(bytemuck::cast_slice(units)) == content
            || narrow.is_ok_and(|narrow| fingerprint(&narrow) == content)
    };
    is_match(&units) || units.strip_prefix(&[0xfeff]).is_some_and(is_match)
}
