use std::fs::File;
use std::io::Write;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;

use gyre_evloop::{Errno, Io, Loop, Ready, RunMode};

use crate::{Later, Log, finish};

#[test]
fn only_wanted_conditions_are_reported() {
    let (event_loop, log) = (Loop::new(), Log::default());
    let (ours, mut theirs) = UnixStream::pair().unwrap();
    let seen = log.clone();
    let io = Io::new(&event_loop, ours.as_raw_fd(), move |ready| {
        seen.add(format!("{} {}", ready.is_readable(), ready.is_writable()));
    });
    let turn = |wanted| {
        io.start(wanted).unwrap();
        event_loop.run(RunMode::NoWait);
        log.take()
    };
    assert_eq!(turn(Ready::BOTH), ["false true"]);
    assert!(turn(Ready::READABLE).is_empty());
    theirs.write_all(b"x").unwrap();
    assert_eq!(turn(Ready::READABLE), ["true false"]);
    assert_eq!(turn(Ready::BOTH), ["true true"]);
    io.close();
    assert_eq!(io.start(Ready::READABLE), Err(Errno::EBADF));
    finish(&event_loop);
}

#[test]
fn a_stopped_watcher_of_a_hung_up_socket_does_not_spin() {
    let (event_loop, (ours, theirs)) = (Loop::new(), UnixStream::pair().unwrap());
    let io = Io::new(&event_loop, ours.as_raw_fd(), |_| unreachable!());
    io.start(Ready::READABLE).unwrap();
    io.stop();
    drop(theirs);
    for _ in 0..5 {
        event_loop.defer(|| {});
        event_loop.run(RunMode::NoWait);
    }
    assert!(event_loop.metrics().events <= 1);
    io.close();
    finish(&event_loop);
}

#[test]
fn a_watcher_closed_earlier_in_the_poll_is_not_called() {
    let (event_loop, log) = (Loop::new(), Log::default());
    let (left, right) = UnixStream::pair().unwrap();
    let watchers = Later::with(|all: Later<[Io; 2]>| {
        let all = std::rc::Rc::new(all);
        [&left, &right].map(|socket| {
            let (all, called) = (all.clone(), log.adder("called"));
            Io::new(&event_loop, socket.as_raw_fd(), move |_| {
                called();
                all.get().iter().for_each(Io::close);
            })
        })
    });
    watchers.iter().for_each(|io| io.start(Ready::WRITABLE).unwrap());
    finish(&event_loop);
    assert_eq!(log.take(), ["called"]);
}

#[test]
fn a_regular_file_cannot_be_watched() {
    let (event_loop, file) = (Loop::new(), File::open(std::env::current_exe().unwrap()).unwrap());
    let io = Io::new(&event_loop, file.as_raw_fd(), |_| {});
    assert_eq!(io.start(Ready::READABLE), Err(Errno::EPERM));
    assert!(!event_loop.is_alive());
    io.close();
    finish(&event_loop);
}
