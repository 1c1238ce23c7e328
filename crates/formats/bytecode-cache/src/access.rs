//! Who may change or read a file, going by its owner and its mode.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;

const GROUP: u32 = 0o070;
const OTHERS: u32 = 0o007;
const READ: u32 = 0o444;
const WRITE: u32 = 0o222;
const SEARCH: u32 = 0o111;
const STICKY: u32 = 0o1000;

/// Someone besides root, who can change anything.
#[derive(Clone, Copy, PartialEq)]
pub enum Writer {
    User(u32),
    Group(u32),
    Anyone,
}

impl Writer {
    /// An owner always counts, since the mode is theirs to change.
    pub fn all_of(file: &Metadata) -> impl Iterator<Item = Self> {
        let may_write = |class| file.mode() & WRITE & class != 0;
        let writers = [
            (file.uid() != 0).then_some(Self::User(file.uid())),
            may_write(GROUP).then_some(Self::Group(file.gid())),
            may_write(OTHERS).then_some(Self::Anyone),
        ];
        writers.into_iter().flatten()
    }

    pub fn can_change(self, file: &Metadata) -> bool {
        Self::all_of(file).any(|writer| writer == self || writer == Self::Anyone)
    }
}

/// Whether it is a folder like `/tmp`, where people can add files but not replace those of others.
pub fn is_shared(folder: &Metadata) -> bool {
    folder.mode() & STICKY != 0 && folder.mode() & WRITE & (GROUP | OTHERS) != 0
}

/// Whether all who may read the file `model` may also read this file, or enter this folder.
pub fn is_as_open(entry: &Metadata, model: &Metadata) -> bool {
    let granted = entry.mode() & if entry.is_dir() { SEARCH } else { READ };
    let needed = model.mode() & READ;
    let serves_group = needed & GROUP == 0 || granted & GROUP != 0 && entry.gid() == model.gid();
    granted & OTHERS != 0 || needed & OTHERS == 0 && serves_group && entry.uid() == model.uid()
}
