//! The calls that answer from the kernel's caches. They may decline, but never be wrong or wait.

use std::io::Write;
use std::os::fd::AsRawFd;
use std::path::Path;
use std::process::Command;

use gyre_evloop::sys::fs::cached::{self, Attempt};
use gyre_evloop::sys::fs::{self, Removal, Target};

fn in_scratch(test: impl FnOnce(&Path)) {
    let root = fs::make_temp_dir(&std::env::temp_dir().join("gyre-files-")).unwrap();
    test(&root);
    let how =
        Removal { recursive: true, force: false, retries: 0, retry_delay: Default::default() };
    assert!(fs::remove(&root, &how).unwrap());
}

/// The answer once the mount is known, if the caches have one.
fn answer<T>(attempt: impl Fn() -> Attempt<T>) -> Option<fs::Result<T>> {
    attempt()
        .or_else(|miss| {
            miss.learn();
            attempt()
        })
        .ok()
}

#[test]
fn cached_answers_agree_with_blocking_ones() {
    in_scratch(|root| {
        let path = root.join("file");
        for size in [0, 1, 4096, cached::LARGEST_READ, cached::LARGEST_READ + 1] {
            std::fs::write(&path, vec![7; size]).unwrap();
            let bytes = answer(|| cached::read_file(&path));
            assert!(
                bytes.is_none_or(|it| size <= cached::LARGEST_READ && it.unwrap() == vec![7; size])
            );
            let stat = answer(|| cached::stat(&Target::Path(path.clone())));
            assert!(stat.is_none_or(|it| it.unwrap().size == size as u64));
        }
    });
}

#[test]
fn fifos_devices_and_generated_files_are_left_to_the_pool() {
    in_scratch(|root| {
        let fifo = root.join("fifo");
        assert!(Command::new("mkfifo").arg(&fifo).status().unwrap().success());
        for path in [&fifo, Path::new("/dev/zero"), Path::new("/proc/version")] {
            assert!(answer(|| cached::read_file(path)).is_none());
            assert!(answer(|| cached::open(path)).is_none());
        }
    });
}

#[test]
fn an_empty_pipe_is_declined_and_loses_nothing() {
    let (reader, mut writer) = std::io::pipe().unwrap();
    let (fd, mut room) = (reader.as_raw_fd(), [0; 8]);
    assert_eq!(cached::read(fd, &mut room, None), Err(0));
    writer.write_all(b"abc").unwrap();
    let count = cached::read(fd, &mut room, None).or_else(|_| fs::read(fd, &mut room, None));
    assert_eq!(&room[..count.unwrap()], b"abc");
}
