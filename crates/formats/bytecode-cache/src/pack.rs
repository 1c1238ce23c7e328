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
pub const HEADER: usize = 2 * WORD;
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

/// Where an entry's bytecode is, and what to expect of it.
#[derive(Clone, Copy)]
pub struct Row {
    pub name: u64,
    pub content: u64,
    pub(crate) effort: u64,
    programs: u64,
    pub offset: u64,
    pub length: u64,
    checksum: u64,
}

impl Row {
    fn parse(row: &[u8; ROW]) -> Self {
        let [name, content, effort, programs, offset, length, checksum] =
            std::array::from_fn(|index| u64::from_le_bytes(row.as_chunks().0[index]));
        Self { name, content, effort, programs, offset, length, checksum }
    }

    pub(crate) fn verified(self, bytecode: &[u8]) -> Option<Entry<'_>> {
        let Self { name, content, effort, programs, .. } = self;
        Some(Entry { name, content, saved: Saved { bytecode, effort, programs } })
            .filter(|entry| entry.checksum() == self.checksum)
    }
}

/// Any bytes make a pack: what is damaged is simply not in it.
#[derive(Default)]
pub struct Pack(pub Vec<u8>);

impl Pack {
    /// How many bytes of a pack with this header come before its bytecode.
    pub fn table_size(header: &[u8]) -> Option<usize> {
        let count = u64::from_le_bytes(*header.strip_prefix(&MAGIC)?.first_chunk()?);
        (count as usize).checked_mul(ROW)?.checked_add(HEADER)
    }

    pub fn row(&self, name: u64) -> Option<Row> {
        let rows = self.rows()?;
        Some(Row::parse(&rows[rows.binary_search_by_key(&name, |it| Row::parse(it).name).ok()?]))
    }

    pub fn entry(&self, name: u64) -> Option<Entry<'_>> {
        self.verified(self.row(name)?)
    }

    pub fn count(&self) -> usize {
        self.rows().map_or(0, <[_]>::len)
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.all_rows().filter_map(|row| self.verified(row))
    }

    pub fn all_rows(&self) -> impl Iterator<Item = Row> {
        self.rows().into_iter().flatten().map(Row::parse)
    }

    fn rows(&self) -> Option<&[[u8; ROW]]> {
        Some(self.0.get(HEADER..Self::table_size(&self.0)?)?.as_chunks().0)
    }

    fn verified(&self, row: Row) -> Option<Entry<'_>> {
        row.verified(self.0.get(row.offset as usize..)?.get(..row.length as usize)?)
    }
}

/// Of entries with the same name, the last is kept. The bytecode stays in the order given.
pub fn encode<'a>(entries: impl Iterator<Item = Entry<'a>>) -> Vec<u8> {
    let by_name: BTreeMap<_, _> = entries.enumerate().map(|it| (it.1.name, it)).collect();
    let mut in_order: Vec<_> = by_name.into_values().enumerate().collect();
    in_order.sort_unstable_by_key(|(_, (turn, _))| *turn);
    let mut bytes = [MAGIC, (in_order.len() as u64).to_le_bytes()].concat();
    bytes.resize(HEADER + ROW * in_order.len(), 0);
    for (row, (_, entry)) in in_order {
        let Saved { bytecode, effort, programs } = entry.saved;
        let (offset, length) = (bytes.len() as u64, bytecode.len() as u64);
        let words = [entry.name, entry.content, effort, programs, offset, length, entry.checksum()];
        bytes[HEADER + ROW * row..][..ROW]
            .copy_from_slice(words.map(u64::to_le_bytes).as_flattened());
        bytes.extend(bytecode);
        bytes.resize(bytes.len().next_multiple_of(WORD), 0);
    }
    bytes
}
