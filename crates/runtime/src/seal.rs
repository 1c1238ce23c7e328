//! Stamps what only this build may read, such as a snapshot. V8 trusts such data blindly.
//!
//! A sealed payload follows its kind, a hash of the build's id and a hash of itself, of 8 bytes each.

use std::fmt;
use std::sync::OnceLock;

use bytecode_cache::fingerprint;

static BUILD_ID: OnceLock<&[u8]> = OnceLock::new();

/// `id` differs between any two builds of the executable.
pub fn set_build_id(id: &'static [u8]) {
    BUILD_ID.get_or_init(|| id);
}

/// It is displayed as the end of a sentence about the file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    OtherKind,
    OtherBuild,
    OtherFlags,
    Damaged,
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::OtherKind => "is damaged, or was not made by gyre",
            Self::OtherBuild => "was made by another build of gyre",
            Self::OtherFlags => "was made with other V8 flags",
            Self::Damaged => "is damaged",
        })
    }
}

fn build() -> [u8; 8] {
    fingerprint(BUILD_ID.get().copied().unwrap_or_default()).to_le_bytes()
}

pub fn is_this_build(executable: &[u8]) -> bool {
    BUILD_ID.get().is_some_and(|id| memchr::memmem::find(executable, id).is_some())
}

/// The payload keeps an alignment of 8.
pub fn seal(kind: &[u8; 8], payload: &[u8]) -> Vec<u8> {
    let mut sealed = Vec::new();
    seal_onto(&mut sealed, kind, payload);
    sealed
}

pub fn seal_onto(out: &mut Vec<u8>, kind: &[u8; 8], payload: &[u8]) {
    out.extend([*kind, build(), fingerprint(payload).to_le_bytes()].as_flattened());
    out.extend_from_slice(payload);
}

pub fn unseal<'a>(kind: &[u8; 8], bytes: &'a [u8]) -> Result<&'a [u8], Refusal> {
    let rest = bytes.strip_prefix(kind).ok_or(Refusal::OtherKind)?;
    let (maker, rest) = rest.split_first_chunk().ok_or(Refusal::Damaged)?;
    let (hash, payload) = rest.split_first_chunk().ok_or(Refusal::Damaged)?;
    if *maker != build() {
        return Err(Refusal::OtherBuild);
    }
    (*hash == fingerprint(payload).to_le_bytes()).then_some(payload).ok_or(Refusal::Damaged)
}

#[cfg(test)]
mod tests {
    use super::{Refusal, seal, unseal};

    const KIND: &[u8; 8] = b"gyretest";

    #[test]
    fn any_change_is_refused_for_its_cause() {
        let sealed = seal(KIND, b"payload");
        assert_eq!(unseal(KIND, &sealed), Ok(&b"payload"[..]));
        for index in 0..sealed.len() {
            assert!(unseal(KIND, &sealed[..index]).is_err());
            let mut changed = sealed.clone();
            changed[index] ^= 1;
            let cause = match index {
                0..8 => Refusal::OtherKind,
                8..16 => Refusal::OtherBuild,
                _ => Refusal::Damaged,
            };
            assert_eq!(unseal(KIND, &changed), Err(cause));
        }
    }
}
