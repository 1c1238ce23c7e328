//! What an addon asks of the process, read from its file: none of its code runs.

use std::ffi::{CStr, CString, OsStr};
use std::fs::File;
use std::os::unix::ffi::OsStrExt;

use engine::{Result, binding};
use object::LittleEndian;
use object::elf::{DT_NEEDED, FileHeader64, SHT_DYNSYM, VER_NDX_GLOBAL};
use object::read::elf::{FileHeader, SectionHeader, Sym};
use object::read::{ReadCache, StringTable};
use runtime::permission::{Access, check};

use crate::cpp;

pub struct Imports {
    symbols: Vec<Symbol>,
    libraries: Vec<String>,
}

struct Symbol {
    name: CString,
    /// It is not weak, and has no version, which would tie it to a library.
    is_asked_of_host: bool,
}

impl Imports {
    /// `None` for a file that cannot be read, is damaged, or is no 64-bit ELF file.
    pub fn read(path: &CStr) -> Option<Self> {
        let file = &ReadCache::new(File::open(OsStr::from_bytes(path.to_bytes())).ok()?);
        let sections = FileHeader64::parse(file).ok()?.sections(LittleEndian, file).ok()?;
        let table = sections.symbols(LittleEndian, file, SHT_DYNSYM).ok()?;
        // In one read, and not one for each name.
        let names = sections.section(table.string_section()).ok()?.data(LittleEndian, file).ok()?;
        // In a damaged table every name could be as long as all of them.
        let mut room = names.len().saturating_mul(16);
        let names = StringTable::new(names, 0, names.len() as u64);
        let mut name_at = |offset| {
            let name = names.get(offset).ok()?;
            room = room.checked_sub(name.len())?;
            CString::new(name).ok()
        };

        let versions = sections.gnu_versym(LittleEndian, file).ok()?.map_or(&[][..], |it| it.0);
        let mut symbols = Vec::new();
        let undefined = table.iter().enumerate().filter(|(_, it)| it.is_undefined(LittleEndian));
        for (index, symbol) in undefined.skip_while(|(index, _)| *index == 0) {
            let has_version =
                versions.get(index).is_some_and(|it| it.0.get(LittleEndian) > VER_NDX_GLOBAL);
            symbols.push(Symbol {
                name: name_at(symbol.st_name(LittleEndian))?,
                is_asked_of_host: !symbol.is_weak() && !has_version,
            });
        }

        let mut libraries = Vec::new();
        let dynamic = sections.dynamic_table(LittleEndian, file).ok()?;
        for entry in dynamic.iter().filter(|it| it.tag == DT_NEEDED) {
            libraries.push(name_at(entry.val.try_into().ok()?)?.to_string_lossy().into_owned());
        }
        Some(Self { symbols, libraries })
    }

    /// Another V8's layouts are compiled into such an addon, so not even its constructors may run.
    pub fn is_for_other_v8(&self) -> bool {
        let names = || self.symbols.iter().map(|it| it.name.to_bytes());
        names().any(cpp::is_symbol) && !names().any(|it| it == env!("ABI_SYMBOL").as_bytes())
    }

    fn missing(&self) -> impl Iterator<Item = &CStr> {
        let asked = self.symbols.iter().filter(|it| it.is_asked_of_host).map(|it| &*it.name);
        // SAFETY: the name is a C string, and the address is only compared.
        asked.filter(|name| unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) }.is_null())
    }
}

/// The interface of `symbol`, if it is one that gyre has a part of. An addon that needs more of
/// such an interface is refused.
pub fn partial_interface(symbol: &str) -> Option<&'static str> {
    if cpp::is_symbol(symbol.as_bytes()) || symbol.contains("5cppgc") {
        Some("the C++ interface")
    } else {
        symbol.starts_with("uv_").then_some("libuv's interface")
    }
}

/// Whether the addon is for another V8, the libraries that it links, and the symbols that this
/// process lacks: those for which it is refused, and the rest.
type Verdict = (bool, Vec<String>, Vec<String>, Vec<String>);

/// Gives nothing for a file that cannot be read as an addon.
#[binding]
fn examine(path: CString) -> Result<Option<Verdict>> {
    check(Access::Read, &*path.to_string_lossy())?;
    Ok(Imports::read(&path).map(|imports| {
        let missing = imports.missing().map(|name| name.to_string_lossy().into_owned());
        let (refused, others) = missing.partition(|name| partial_interface(name).is_some());
        (imports.is_for_other_v8(), imports.libraries, refused, others)
    }))
}
