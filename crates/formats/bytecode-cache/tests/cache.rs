use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use gyre_bytecode_cache::{Cache, Saved};
use tempfile::TempDir;

const LIMIT: u64 = 1 << 20;

fn open(home: &TempDir) -> Cache {
    Cache::new(home.path().join("caché/gyre"), "build", LIMIT)
}

fn save(cache: &Cache, modules: &[(&str, &str, &[u8])]) {
    let keyed = modules.iter().map(|(file, source, bytecode)| {
        (
            cache.key(file, 0, source.as_bytes()),
            Saved { bytecode: bytecode.to_vec(), effort: 7, programs: 1 },
        )
    });
    cache.writer().unwrap().save(keyed, |_, _| {});
}

fn get(mut cache: Cache, file: &str, source: &str) -> Option<Vec<u8>> {
    cache.find(cache.key(file, 0, source.as_bytes())).ok().map(|saved| saved.bytecode.to_vec())
}

fn packs(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|file| !file.ends_with("ledger-3")).collect()
}

#[test]
fn bytecode_is_keyed_by_build_name_variant_and_content() {
    let home = TempDir::new().unwrap();
    assert_eq!(get(open(&home), "/app/a.js", "one"), None);
    assert!(!open(&home).folder().exists(), "reading creates nothing");
    save(&open(&home), &[("/app/a.js", "one", b"code")]);

    assert_eq!(get(open(&home), "/app/a.js", "one").unwrap(), b"code");
    assert_eq!(get(open(&home), "/app/a.js", "two"), None);
    assert_eq!(get(open(&home), "/app/b.js", "one"), None);
    let mut cache = open(&home);
    assert_eq!(cache.find(cache.key("/app/a.js", 0, b"one")).unwrap().effort, 7);
    assert!(cache.find(cache.key("/app/a.js", 1, b"one")).is_err());
    assert_eq!(get(Cache::new(cache.folder().into(), "other", LIMIT), "/app/a.js", "one"), None);
}

#[test]
fn a_package_has_one_pack_which_later_runs_extend() {
    let home = TempDir::new().unwrap();
    let (a, b) = ("/node_modules/@s/p/a.js", "/node_modules/@s/p/lib/b.js");
    save(&open(&home), &[(a, "old", b"A1")]);
    save(&open(&home), &[(b, "", b"B")]);
    save(&open(&home), &[(a, "new", b"A2")]);
    assert_eq!(packs(open(&home).folder()).len(), 1);
    assert_eq!(get(open(&home), a, "new").unwrap(), b"A2");
    assert_eq!(get(open(&home), b, "").unwrap(), b"B");
    save(&open(&home), &[("/node_modules/@s/q/a.js", "", b"Q")]);
    assert_eq!(packs(open(&home).folder()).len(), 2);
}

#[test]
fn no_damage_yields_other_bytecode() {
    let home = TempDir::new().unwrap();
    save(&open(&home), &[("/a.js", "a", b"first bytecode"), ("/b.js", "b", b"second")]);
    let pack = &packs(open(&home).folder())[0];
    let intact = fs::read(pack).unwrap();
    for at in 0..intact.len() {
        let mut flipped = intact.clone();
        flipped[at] ^= 0x81;
        for damaged in [&flipped[..], &intact[..at]] {
            fs::write(pack, damaged).unwrap();
            let found = get(open(&home), "/a.js", "a");
            assert!(found.is_none_or(|bytecode| bytecode == b"first bytecode"), "at {at}");
        }
    }
    save(&open(&home), &[("/a.js", "a", b"healed")]);
    assert_eq!(get(open(&home), "/a.js", "a").unwrap(), b"healed");
}

#[test]
fn what_others_could_have_written_is_not_used() {
    let home = TempDir::new().unwrap();
    save(&open(&home), &[("/a.js", "a", b"code")]);
    let folder = open(&home).folder().to_owned();
    let pack = &packs(&folder)[0];
    assert_eq!(fs::metadata(&folder).unwrap().permissions().mode() & 0o777, 0o700);

    let elsewhere = home.path().join("elsewhere");
    fs::copy(pack, &elsewhere).unwrap();
    fs::set_permissions(pack, Permissions::from_mode(0o666)).unwrap();
    assert_eq!(get(open(&home), "/a.js", "a"), None);
    fs::remove_file(pack).unwrap();
    symlink(&elsewhere, pack).unwrap();
    assert_eq!(get(open(&home), "/a.js", "a"), None);
    fs::set_permissions(&folder, Permissions::from_mode(0o777)).unwrap();
    assert!(open(&home).writer().is_none());
}

#[test]
fn a_failed_write_leaves_nothing_behind() {
    let home = TempDir::new().unwrap();
    save(&open(&home), &[("/a.js", "a", b"code")]);
    let pack = &packs(open(&home).folder())[0];
    fs::remove_file(pack).unwrap();
    fs::create_dir(pack).unwrap();
    save(&open(&home), &[("/a.js", "a", b"code")]);
    assert_eq!(packs(open(&home).folder()).len(), 1);

    fs::write(home.path().join("file"), "").unwrap();
    assert!(Cache::new(home.path().join("file/gyre"), "build", LIMIT).writer().is_none());
}

#[test]
fn the_folder_stays_within_its_limit_and_spares_other_files() {
    let home = TempDir::new().unwrap();
    save(&open(&home), &[]);
    let notes = open(&home).folder().join("notes.txt");
    fs::write(&notes, "").unwrap();
    for index in 0..100 {
        save(&open(&home), &[(&format!("/{index}/a.js"), "", &[0; 30_000])]);
        let files = packs(open(&home).folder());
        let size: u64 = files.iter().map(|file| fs::metadata(file).unwrap().len()).sum();
        assert!(size <= LIMIT, "{size} bytes");
    }
    assert!(get(open(&home), "/99/a.js", "").is_some());
    assert!(notes.exists());
}

#[test]
fn a_pack_is_kept_in_memory_until_all_its_entries_have_been_used() {
    let home = TempDir::new().unwrap();
    save(&open(&home), &[("/a.js", "", b"A"), ("/b.js", "", b"B")]);
    let mut cache = open(&home);
    let [a, b] = ["/a.js", "/b.js"].map(|file| cache.key(file, 0, b""));
    assert!(cache.find(a).is_ok());
    fs::remove_file(cache.file_of(a)).unwrap();
    cache.release(a);
    assert!(cache.find(b).is_ok());
    cache.release(b);
    assert!(cache.find(b).is_err());
}
