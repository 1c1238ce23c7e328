//! The format of a pack, in little-endian 64-bit words:
//!
//! ```text
//! MAGIC, count
//! count × { name, content, effort, programs, offset, length, checksum }, sorted by name
//! bytecode, each piece starting on a word, as V8 wants it
//! ```

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Saved;

const MAGIC: [u8; 8] = *b"gyrepk04";
const WORD: usize = 8;
const HEADER: usize = 2 * WORD;
const ROW: usize = 7 * WORD;

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub name: u64,
    pub content: u64,
    pub saved: Saved<&'a [u8]>,
}

impl Entry<'_> {
    /// V8 trusts the bytecode it is given, so damage has to be caught here.
    fn checksum(&self) -> u64 {
        xxh3_64_with_seed(self.saved.bytecode, self.name ^ self.content.rotate_left(32))
    }
}

/// Any bytes make a pack: what is damaged is simply not in it.
#[derive(Default)]
pub struct Pack(pub Vec<u8>);

impl Pack {
    pub fn entry(&self, name: u64) -> Option<Entry<'_>> {
        let rows = self.rows()?;
        self.verified(&rows[rows.binary_search_by_key(&name, |row| words(row)[0]).ok()?])
    }

    pub fn count(&self) -> usize {
        self.rows().map_or(0, <[_]>::len)
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.rows().into_iter().flatten().filter_map(|row| self.verified(row))
    }

    fn rows(&self) -> Option<&[[u8; ROW]]> {
        let (count, rest) = self.0.strip_prefix(&MAGIC)?.split_first_chunk()?;
        rest.as_chunks().0.get(..u64::from_le_bytes(*count) as usize)
    }

    fn verified(&self, row: &[u8; ROW]) -> Option<Entry<'_>> {
        let [name, content, effort, programs, offset, length, checksum] = words(row);
        let bytecode = self.0.get(offset as usize..)?.get(..length as usize)?;
        Some(Entry { name, content, saved: Saved { bytecode, effort, programs } })
            .filter(|entry| entry.checksum() == checksum)
    }
}

fn words(row: &[u8; ROW]) -> [u64; ROW / WORD] {
    std::array::from_fn(|index| u64::from_le_bytes(row.as_chunks().0[index]))
}

/// Of entries with the same name, the last is kept.
pub fn encode<'a>(entries: impl Iterator<Item = Entry<'a>>) -> Vec<u8> {
    let entries: BTreeMap<_, _> = entries.map(|entry| (entry.name, entry)).collect();
    let padded = |entry: &Entry| entry.saved.bytecode.len().next_multiple_of(WORD);
    let mut offset = HEADER + ROW * entries.len();
    let mut bytes = Vec::with_capacity(offset + entries.values().map(padded).sum::<usize>());
    bytes.extend(MAGIC);
    bytes.extend((entries.len() as u64).to_le_bytes());
    for entry in entries.values() {
        let (start, length) = (offset as u64, entry.saved.bytecode.len() as u64);
        let Saved { effort, programs, .. } = entry.saved;
        for word in [entry.name, entry.content, effort, programs, start, length, entry.checksum()] {
            bytes.extend(word.to_le_bytes());
        }
        offset += padded(entry);
    }
    for entry in entries.values() {
        bytes.extend(entry.saved.bytecode);
        bytes.resize(bytes.len().next_multiple_of(WORD), 0);
    }
    bytes
}
