//! Adds a note to an ELF executable, in a segment that the kernel maps with the rest.
//!
//! Nothing in the file moves. Its table of segments has no room for more, so a longer copy goes at
//! the end, in front of the note.

use std::fmt;

use object::elf::{FileHeader64, PF_R, PT_LOAD, PT_NOTE, PT_PHDR, ProgramHeader64};
use object::read::elf::{FileHeader, NoteIterator, ProgramHeader};
use object::{NativeEndian, U32, U64, pod};

type Header = FileHeader64<NativeEndian>;
type Segment = ProgramHeader64<NativeEndian>;

const ENDIAN: NativeEndian = NativeEndian {};
/// The largest that Linux has on the processors that gyre runs on.
const PAGE: usize = 64 << 10;
const NOTE_ALIGNMENT: usize = 4;
const CONTENT_ALIGNMENT: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Error {
    NotElf,
    Exists,
    TooLarge,
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::NotElf => "it is no 64-bit ELF executable",
            Self::Exists => "the note already exists",
            Self::TooLarge => "a note cannot hold 4 GB or more",
        })
    }
}

/// The content of the note of this name, among the `notes` of one segment.
pub fn find<'a>(notes: &'a [u8], alignment: u64, name: &str) -> Option<&'a [u8]> {
    let notes = NoteIterator::<Header>::new(ENDIAN, alignment, notes).ok()?;
    notes.map_while(Result::ok).find(|it| it.name() == name.as_bytes()).map(|it| it.desc())
}

pub fn is_elf(file: &[u8]) -> bool {
    segments_of(file).is_some()
}

/// Once the file is loaded, `content` is aligned to 8.
pub fn add(file: &mut Vec<u8>, name: &str, content: &[u8]) -> Result<(), Error> {
    let mut segments = segments_of(file).ok_or(Error::NotElf)?.to_vec();
    let has_note = |it: &Segment| {
        it.p_type(ENDIAN) == PT_NOTE
            && it
                .data(ENDIAN, &**file)
                .is_ok_and(|all| find(all, it.p_align(ENDIAN), name).is_some())
    };
    if segments.iter().any(has_note) {
        return Err(Error::Exists);
    }
    let head = note_head(name, content.len().try_into().or(Err(Error::TooLarge))?);

    // Before 5.18, Linux takes the table's offset in the file for its offset in memory.
    let loads = || segments.iter().filter(|it| it.p_type(ENDIAN) == PT_LOAD);
    let base = loads().map(|it| it.p_vaddr(ENDIAN)).min().ok_or(Error::NotElf)?;
    let ends = loads().map(|it| (it.p_vaddr(ENDIAN) - base + it.p_memsz(ENDIAN)) as usize);
    let table_start = ends.fold(file.len(), usize::max).next_multiple_of(PAGE);
    let table_end = table_start + (segments.len() + 2) * size_of::<Segment>();
    let content_start = (table_end + head.len()).next_multiple_of(CONTENT_ALIGNMENT);
    let note_start = content_start - head.len();
    let end = content_start + content.len().next_multiple_of(NOTE_ALIGNMENT);

    let segment = |kind, start: usize, end: usize, alignment: usize| Segment {
        p_type: U32::new(ENDIAN, kind),
        p_flags: U32::new(ENDIAN, PF_R),
        p_offset: U64::new(ENDIAN, start as u64),
        p_vaddr: U64::new(ENDIAN, base + start as u64),
        p_paddr: U64::new(ENDIAN, base + start as u64),
        p_filesz: U64::new(ENDIAN, (end - start) as u64),
        p_memsz: U64::new(ENDIAN, (end - start) as u64),
        p_align: U64::new(ENDIAN, alignment as u64),
    };
    for own in segments.iter_mut().filter(|it| it.p_type(ENDIAN) == PT_PHDR) {
        *own = segment(PT_PHDR, table_start, table_end, align_of::<u64>());
    }
    let page = segments.iter().map(|it| it.p_align(ENDIAN) as usize).fold(1, usize::max).min(PAGE);
    segments.push(segment(PT_LOAD, table_start, end, page));
    segments.push(segment(PT_NOTE, note_start, end, NOTE_ALIGNMENT));

    let (header, _) = pod::from_bytes_mut::<Header>(file).or(Err(Error::NotElf))?;
    header.e_phoff.set(ENDIAN, table_start as u64);
    header.e_phnum.set(ENDIAN, segments.len() as u16);
    file.reserve_exact(end - file.len());
    let table = pod::bytes_of_slice(&segments);
    for (start, bytes) in [(table_start, table), (note_start, &head), (content_start, content)] {
        file.resize(start, 0);
        file.extend_from_slice(bytes);
    }
    file.resize(end, 0);
    Ok(())
}

fn segments_of(file: &[u8]) -> Option<&[Segment]> {
    let header = Header::parse(file).ok()?;
    header.program_headers(header.endian().ok()?, file).ok()
}

fn note_head(name: &str, content_length: u32) -> Vec<u8> {
    let fields = [name.len() as u32 + 1, content_length, 0].map(u32::to_ne_bytes);
    let mut head = [fields.as_flattened(), name.as_bytes(), &[0]].concat();
    head.resize(head.len().next_multiple_of(NOTE_ALIGNMENT), 0);
    head
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With one segment, which is longer in memory than in the file.
    fn executable() -> Vec<u8> {
        let mut file = vec![0; size_of::<Header>() + size_of::<Segment>()];
        file[..7].copy_from_slice(b"\x7fELF\x02\x01\x01");
        let (header, rest) = pod::from_bytes_mut::<Header>(&mut file).unwrap();
        header.e_phoff.set(ENDIAN, size_of::<Header>() as u64);
        header.e_phentsize.set(ENDIAN, size_of::<Segment>() as u16);
        header.e_phnum.set(ENDIAN, 1);
        let (segment, _) = pod::from_bytes_mut::<Segment>(rest).unwrap();
        segment.p_type.set(ENDIAN, PT_LOAD);
        segment.p_memsz.set(ENDIAN, PAGE as u64 + 1);
        file
    }

    #[test]
    fn a_note_of_any_length_is_found_aligned_and_beyond_all_else() {
        for (name, length) in ["A", "FOUR"].into_iter().flat_map(|it| (1..10).map(move |n| (it, n)))
        {
            let (mut file, content) = (executable(), vec![7; length]);
            add(&mut file, name, &content).unwrap();
            let [_, load, note] = segments_of(&file).unwrap() else { panic!("three segments") };
            assert_eq!(load.p_vaddr(ENDIAN), 2 * PAGE as u64);
            let found = find(note.data(ENDIAN, &*file).unwrap(), 4, name).unwrap();
            assert_eq!(found, content);
            assert_eq!((found.as_ptr().addr() - file.as_ptr().addr()) % 8, 0);
        }
    }

    #[test]
    fn a_second_note_of_a_name_and_other_files_are_refused() {
        let mut file = executable();
        add(&mut file, "A", b"1").unwrap();
        assert_eq!(add(&mut file, "A", b"2"), Err(Error::Exists));
        assert_eq!(add(&mut b"#!/bin/sh".to_vec(), "A", b"1"), Err(Error::NotElf));
    }
}
