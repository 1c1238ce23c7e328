use std::fs;
use std::os::unix::fs::{MetadataExt, chown};
use std::path::{Path, PathBuf};

use gyre_bytecode_cache::shipped::{Draft, FILE_NAME, Product, Refusal, Shipped};
use tempfile::TempDir;

/// Belongs to root, and anyone may read it.
const SYSTEM_FILE: &str = "/etc/passwd";

/// The first of the sources is the main file. Each has its own name for bytecode.
fn ship(folder: &Path, batches: &[&[&Path]]) {
    let mut draft = Draft::new(folder, batches[0][0]).unwrap();
    for batch in batches {
        for source in *batch {
            let bytecode = source.file_name().unwrap().as_encoded_bytes().to_vec();
            draft.add(source, 0, 7, Product::Bytecode(bytecode)).unwrap();
            draft.add(source, 2, 7, Product::Other(b"other".to_vec())).unwrap();
        }
        draft.end_batch();
    }
    draft.write("build").unwrap();
}

fn files<const N: usize>(folder: &TempDir, names: [&str; N]) -> [PathBuf; N] {
    names.map(|name| {
        let file = folder.path().join(name);
        fs::write(&file, "").unwrap();
        file
    })
}

fn get(folder: &TempDir, source: &Path) -> Result<Vec<u8>, Refusal> {
    let cache = Shipped::open(folder.path(), &folder.path().join("a"), "build")?;
    Ok(cache.contents().bytes_of(cache.find(source, 0, 7)?, &mut Vec::new())?.to_vec())
}

#[test]
fn a_users_cache_does_not_stand_in_for_roots_file() {
    let folder = TempDir::new().unwrap();
    let [a] = files(&folder, ["a"]);
    ship(folder.path(), &[&[&a, SYSTEM_FILE.as_ref()]]);
    if a.metadata().unwrap().uid() == 0 {
        assert!(get(&folder, SYSTEM_FILE.as_ref()).is_ok());
        chown(folder.path().join(FILE_NAME), Some(1000), None).unwrap();
        assert_eq!(get(&folder, &a), Err(Refusal::LessProtected));
        // As `COPY --chown` leaves it.
        chown(&a, Some(1000), None).unwrap();
    }
    assert_eq!(get(&folder, &a).unwrap(), b"a");
    assert_eq!(get(&folder, SYSTEM_FILE.as_ref()), Err(Refusal::LessProtected));
}

#[test]
fn no_damage_yields_other_bytecode() {
    let folder = TempDir::new().unwrap();
    let [a, b] = files(&folder, ["a", "b"]);
    ship(folder.path(), &[&[&a, &b]]);
    let pack = folder.path().join(FILE_NAME);
    let intact = fs::read(&pack).unwrap();
    for at in 0..intact.len() {
        let mut flipped = intact.clone();
        flipped[at] ^= 0x81;
        for damaged in [&flipped[..], &intact[..at]] {
            fs::write(&pack, damaged).unwrap();
            assert!(get(&folder, &a).ok().is_none_or(|bytecode| bytecode == b"a"), "at {at}");
        }
    }
}

#[test]
fn what_follows_an_entry_is_the_bytecode_of_its_batch() {
    let folder = TempDir::new().unwrap();
    let [a, b, c, d] = files(&folder, ["a", "b", "c", "d"]);
    ship(folder.path(), &[&[&a, &c, &b], &[&d]]);
    let cache = Shipped::open(folder.path(), &a, "build").unwrap();
    let after = |source, distance| -> Vec<u8> {
        let rows = cache.following(cache.find(source, 0, 7).unwrap(), distance);
        rows.flat_map(|row| cache.contents().bytes_of(row, &mut Vec::new()).unwrap().to_vec())
            .collect()
    };
    assert_eq!(after(&a, 1000), b"cb");
    assert_eq!(after(&a, 20), b"c");
    assert_eq!(after(&b, 1000), b"");
}
