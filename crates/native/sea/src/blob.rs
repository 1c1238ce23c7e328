//! What is embedded: the manifest's length, the manifest, and the parts that it lists.
//!
//! Each is sealed by itself and aligned to 8, so a start reads nothing of an asset that is not used.

use std::ops::Range;

use runtime::seal::{Refusal, seal, seal_onto, unseal};
use serde::{Deserialize, Serialize};

const MANIFEST: &[u8; 8] = b"gyre-sea";
const PART: &[u8; 8] = b"gyrepart";
pub const ALIGNMENT: usize = 8;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Format {
    CommonJs,
    Module,
}

/// Where a user may add options.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Extension {
    None,
    Environment,
    CommandLine,
}

#[derive(Serialize, Deserialize)]
pub struct Settings {
    /// The script's name in stack traces.
    pub main: String,
    pub format: Format,
    pub is_snapshot: bool,
    pub is_quiet: bool,
    pub exec_argv: Vec<String>,
    pub extension: Extension,
}

/// A place among the parts.
pub type Part = Range<usize>;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub settings: Settings,
    /// The script's text, or its snapshot.
    pub program: Part,
    /// It starts with the dialect that it is in.
    pub bytecode: Option<Part>,
    pub assets: Vec<(String, Part)>,
}

#[derive(Default)]
pub struct Draft(Vec<u8>);

impl Draft {
    pub fn add(&mut self, content: &[u8]) -> Part {
        self.add_with(|parts| seal_onto(parts, PART, content))
    }

    pub fn add_sealed(&mut self, sealed: &[u8]) -> Part {
        self.add_with(|parts| parts.extend_from_slice(sealed))
    }

    fn add_with(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Part {
        let start = self.0.len().next_multiple_of(ALIGNMENT);
        self.0.resize(start, 0);
        write(&mut self.0);
        start..self.0.len()
    }

    pub fn finish(mut self, manifest: &Manifest) -> Vec<u8> {
        let sealed = seal(MANIFEST, &serde_json::to_vec(manifest).expect("it has no maps"));
        let mut head = [&sealed.len().to_le_bytes(), &*sealed].concat();
        head.resize(head.len().next_multiple_of(ALIGNMENT), 0);
        self.0.splice(..0, head);
        self.0
    }
}

/// No reference spans them all, since a program may write to an asset.
pub struct Parts(*const [u8]);

// SAFETY: the bytes are never unmapped, and a part is only read until it is handed to JavaScript.
unsafe impl Send for Parts {}
// SAFETY: likewise.
unsafe impl Sync for Parts {}

impl Parts {
    pub fn sealed(&self, part: &Part) -> Result<&'static [u8], Refusal> {
        let start = self.0.cast::<u8>().wrapping_add(part.start);
        // SAFETY: the range is checked first.
        let slice = || unsafe { std::slice::from_raw_parts(start, part.len()) };
        (part.end <= self.0.len()).then(slice).ok_or(Refusal::Damaged)
    }

    pub fn get(&self, part: &Part) -> Result<&'static [u8], Refusal> {
        unseal(PART, self.sealed(part)?).or(Err(Refusal::Damaged))
    }
}

pub fn open(blob: &'static [u8]) -> Result<(Manifest, Parts), Refusal> {
    let (length, rest) = blob.split_first_chunk().ok_or(Refusal::OtherKind)?;
    let sealed = rest.get(..usize::from_le_bytes(*length)).ok_or(Refusal::OtherKind)?;
    let manifest = serde_json::from_slice(unseal(MANIFEST, sealed)?).or(Err(Refusal::Damaged))?;
    let parts = rest.get(sealed.len().next_multiple_of(ALIGNMENT)..).ok_or(Refusal::Damaged)?;
    Ok((manifest, Parts(parts)))
}

/// A copy, if another tool has placed the blob badly.
pub fn aligned(bytes: &'static [u8]) -> &'static [u8] {
    if bytes.as_ptr().addr().is_multiple_of(ALIGNMENT) {
        return bytes;
    }
    let room = vec![0; bytes.len() + ALIGNMENT].leak();
    let start = room.as_ptr().align_offset(ALIGNMENT);
    let copy = &mut room[start..][..bytes.len()];
    copy.copy_from_slice(bytes);
    copy
}
