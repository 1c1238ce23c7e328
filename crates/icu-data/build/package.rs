//! ICU's "common data": a header, a table of contents and the items, in the order of their names.

use std::ffi::CStr;
use std::ops::Range;

use anyhow::{Context, Result};
use object::{Object, ObjectSection, ObjectSymbol};

/// Items start at multiples of this.
const ALIGNMENT: usize = 16;

pub struct Package(pub Vec<u8>);

impl Package {
    /// Takes it from ICU's shared library of data. Only the byte order ties it to a processor.
    pub fn from_library(library: &[u8], name: &str) -> Result<Self> {
        let library = object::File::parse(library)?;
        let symbol = library.dynamic_symbols().find(|symbol| symbol.name() == Ok(name));
        let symbol = symbol.with_context(|| format!("no `{name}` in the library"))?;
        let section = library.section_by_index(symbol.section_index().context("no section")?)?;
        let data = section.data_range(symbol.address(), symbol.size())?.context("no data")?;
        Ok(Self(data.to_vec()))
    }

    pub fn item(&self, name: &str) -> Result<&[u8]> {
        Ok(&self.0[self.find(name)?.1])
    }

    pub fn replace(&mut self, name: &str, mut item: Vec<u8>) -> Result<()> {
        let (index, old) = self.find(name)?;
        item.resize(item.len().next_multiple_of(ALIGNMENT), 0);
        for later in index + 1..self.count() {
            let field = self.entry(later) + 4;
            let moved = u32::try_from(self.word(field) + item.len() - old.len())?;
            self.0[field..][..4].copy_from_slice(&moved.to_le_bytes());
        }
        self.0.splice(old, item);
        Ok(())
    }

    /// An item ends where the next starts, so the last cannot be found.
    fn find(&self, name: &str) -> Result<(usize, Range<usize>)> {
        let follow = |field| self.contents() + self.word(field);
        let index = (0..self.count() - 1).find(|&index| {
            let found = CStr::from_bytes_until_nul(&self.0[follow(self.entry(index))..]);
            found.is_ok_and(|found| found.to_bytes() == name.as_bytes())
        });
        let index = index.with_context(|| format!("no {name} in ICU's data"))?;
        Ok((index, follow(self.entry(index) + 4)..follow(self.entry(index + 1) + 4)))
    }

    /// Where the table of contents starts. Its offsets count from there.
    fn contents(&self) -> usize {
        u16::from_le_bytes([self.0[0], self.0[1]]).into()
    }

    fn count(&self) -> usize {
        self.word(self.contents())
    }

    /// Where an item's two offsets are: its name's, then its data's.
    fn entry(&self, index: usize) -> usize {
        self.contents() + 4 + 8 * index
    }

    fn word(&self, at: usize) -> usize {
        u32::from_le_bytes(*self.0[at..].first_chunk().expect("the package is whole")) as usize
    }
}
