//! Files held in memory, which give the same tar archive for any user, umask, time and order.

use anyhow::Result;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use tar::{Builder, EntryType, Header};

/// The start of 2000, as in the other archives.
const MODIFIED: u64 = 946_684_800;

enum Node {
    Folder { mode: u32, owner: u64 },
    File { mode: u32, content: Vec<u8> },
    Link { target: PathBuf },
}

/// Paths are relative. What has no other owner is root's.
#[derive(Default)]
pub struct Tree(BTreeMap<PathBuf, Node>);

impl Tree {
    pub fn folder(&mut self, path: &str, mode: u32, owner: u64) {
        self.add(path, Node::Folder { mode, owner });
    }

    pub fn file(&mut self, path: &str, content: impl Into<Vec<u8>>) {
        self.add(path, Node::File { mode: 0o644, content: content.into() });
    }

    pub fn program(&mut self, path: &str, content: impl Into<Vec<u8>>) {
        self.add(path, Node::File { mode: 0o755, content: content.into() });
    }

    pub fn link(&mut self, path: &str, target: &str) {
        self.add(path, Node::Link { target: target.into() });
    }

    fn add(&mut self, path: &str, node: Node) {
        for above in Path::new(path).ancestors().skip(1).filter(|it| it.file_name().is_some()) {
            self.0.entry(above.into()).or_insert(Node::Folder { mode: 0o755, owner: 0 });
        }
        self.0.insert(path.into(), node);
    }

    pub fn into_tar(self) -> Result<Vec<u8>> {
        let mut tar = Builder::new(Vec::new());
        for (path, node) in self.0 {
            let mut header = Header::new_ustar();
            let (kind, mode, owner, content) = match node {
                Node::Folder { mode, owner } => (EntryType::Directory, mode, owner, Vec::new()),
                Node::File { mode, content } => (EntryType::Regular, mode, 0, content),
                Node::Link { target } => {
                    header.set_link_name(target)?;
                    (EntryType::Symlink, 0o777, 0, Vec::new())
                }
            };
            header.set_entry_type(kind);
            header.set_mode(mode);
            header.set_uid(owner);
            header.set_gid(owner);
            header.set_mtime(MODIFIED);
            header.set_size(content.len().try_into()?);
            tar.append_data(&mut header, path, &content[..])?;
        }
        Ok(tar.into_inner()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_the_same_bytes_in_any_order_with_each_folder_before_its_files() {
        let (mut one, mut other) = (Tree::default(), Tree::default());
        one.folder("home/user", 0o700, 7);
        one.file("home/user/notes", "text");
        other.file("home/user/notes", "text");
        other.folder("home/user", 0o700, 7);
        let bytes = one.into_tar().unwrap();
        assert_eq!(bytes, other.into_tar().unwrap());

        let mut archive = tar::Archive::new(&bytes[..]);
        let listed = archive.entries().unwrap().map(|entry| {
            let header = entry.unwrap().header().clone();
            assert_eq!(header.mtime().unwrap(), MODIFIED);
            let (mode, owner) = (header.mode().unwrap(), header.uid().unwrap());
            format!("{} {mode:o} {owner}", header.path().unwrap().display())
        });
        let expected = ["home 755 0", "home/user 700 7", "home/user/notes 644 0"];
        assert_eq!(listed.collect::<Vec<_>>(), expected);
    }
}
