use std::cell::{Cell, RefCell};
use std::io::{IoSlice, Read, Write};
use std::os::fd::{IntoRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::rc::Rc;
use std::thread;

use gyre_evloop::sys::descriptor::Class;
use gyre_evloop::sys::stream::Channel;
use gyre_evloop::{ByteStream, Consumer, Done, Errno, Flow, Loop, RunMode, Stream, Timer};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Log, finish};

/// More than a socket or a pipe holds.
const LARGE: usize = 4 << 20;

#[derive(Default)]
pub struct Sink {
    pub bytes: RefCell<Vec<u8>>,
    pub end: Cell<Option<Errno>>,
    /// Each with the number of bytes that came before it.
    descriptors: RefCell<Vec<(usize, OwnedFd)>>,
}

impl Sink {
    pub fn reading(stream: &Stream) -> Rc<Self> {
        let sink = Rc::new(Self::default());
        stream.replace_consumer(Some(sink.clone()));
        stream.start_reading().unwrap();
        sink
    }
}

impl Consumer for Sink {
    fn on_data(&self, bytes: &[u8]) {
        self.bytes.borrow_mut().extend(bytes);
    }

    fn on_end(&self, reason: Errno) {
        assert_eq!(self.end.replace(Some(reason)), None);
    }

    fn on_descriptor(&self, descriptor: OwnedFd) {
        self.descriptors.borrow_mut().push((self.bytes.borrow().len(), descriptor));
    }
}

pub fn logged(log: &Log, name: &'static str) -> Done {
    let log = log.clone();
    Box::new(move |result| log.add(format!("{name} {}", result.map_or_else(Errno::raw, |()| 0))))
}

fn over(event_loop: &Loop, socket: UnixStream) -> Stream {
    Stream::new(event_loop, Channel::socket(socket.into()))
}

fn pair(event_loop: &Loop) -> [Stream; 2] {
    <[_; 2]>::from(UnixStream::pair().unwrap()).map(|socket| over(event_loop, socket))
}

fn write(stream: &Stream, bytes: &[u8]) -> Result<Flow, Errno> {
    stream.write(&[IoSlice::new(bytes)])
}

#[track_caller]
fn close_and_finish(streams: &[&Stream]) {
    streams.iter().for_each(|stream| stream.close());
    finish(streams[0].event_loop());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_sequence_of_writes_arrives_whole_and_in_order(
        writes in prop::collection::vec((prop::collection::vec(0..90_000usize, 0..4), any::<bool>()), 0..12),
    ) {
        let (event_loop, log) = (Loop::new(), Log::default());
        let [writer, reader] = pair(&event_loop);
        let sink = Sink::reading(&reader);
        let mut expected = Vec::new();
        for (sizes, turns) in &writes {
            let parts: Vec<_> = sizes.iter().map(|&size| vec![size as u8; size]).collect();
            writer.write(&parts.iter().map(|part| IoSlice::new(part)).collect::<Vec<_>>()).unwrap();
            writer.when_flushed(logged(&log, "flushed"));
            expected.extend(parts.concat());
            if *turns {
                event_loop.run(RunMode::NoWait);
            }
        }
        writer.shutdown(Box::new(Result::unwrap));
        event_loop.run(RunMode::Default);
        prop_assert!(*sink.bytes.borrow() == expected);
        prop_assert_eq!(sink.end.get(), Some(Errno::EOF));
        prop_assert_eq!(log.take(), vec!["flushed 0"; writes.len()]);
        prop_assert_eq!([writer.bytes_written(), reader.bytes_read()], [expected.len() as u64; 2]);
        close_and_finish(&[&writer, &reader]);
    }
}

#[test]
fn a_queued_write_holds_the_loop_and_is_cancelled_by_close() {
    let (event_loop, log) = (Loop::new(), Log::default());
    let [writer, reader] = pair(&event_loop);
    writer.unref();
    assert_eq!(write(&writer, b"fits"), Ok(Flow::Flushed));
    assert!(!event_loop.is_alive());
    assert_eq!(write(&writer, &vec![0; LARGE]), Ok(Flow::Queued));
    assert!(event_loop.is_alive() && writer.queued_bytes() > 0);
    writer.when_flushed(logged(&log, "write"));
    writer.shutdown(logged(&log, "shutdown"));
    assert_eq!(write(&writer, b"late"), Err(Errno::EPIPE));
    writer.close_then(log.adder("closed"));
    assert_eq!(write(&writer, b"later"), Err(Errno::EBADF));
    assert!(log.take().is_empty());
    close_and_finish(&[&reader]);
    let cancelled = |name| format!("{name} {}", libc::ECANCELED);
    assert_eq!(log.take(), [cancelled("write"), cancelled("shutdown"), "closed".into()]);
}

#[test]
fn a_queued_write_fails_when_the_peer_leaves() {
    let (event_loop, log) = (Loop::new(), Log::default());
    let [writer, reader] = pair(&event_loop);
    write(&writer, &vec![0; LARGE]).unwrap();
    writer.when_flushed(logged(&log, "write"));
    reader.close();
    event_loop.run(RunMode::Default);
    assert_eq!(log.take(), [format!("write {}", libc::EPIPE)]);
    assert_eq!(writer.queued_bytes(), 0);
    close_and_finish(&[&writer]);
}

#[test]
fn reads_go_to_the_current_consumer_and_wait_while_stopped() {
    let event_loop = Loop::new();
    let [writer, reader] = pair(&event_loop);
    let send = |text: &[u8]| {
        write(&writer, text).unwrap();
        event_loop.defer(|| {});
        event_loop.run(RunMode::NoWait);
    };
    let (first, second) = (Sink::reading(&reader), Rc::new(Sink::default()));
    send(b"a");
    let previous = reader.replace_consumer(Some(second.clone()));
    send(b"b");
    reader.stop_reading();
    send(b"c");
    reader.replace_consumer(previous);
    reader.start_reading().unwrap();
    send(b"d");
    assert_eq!((first.bytes.take(), second.bytes.take()), (b"acd".into(), b"b".into()));
    close_and_finish(&[&writer, &reader]);
    assert_eq!(Rc::strong_count(&first), 1);
}

#[test]
fn a_flooding_peer_cannot_starve_a_timer() {
    struct Refill(UnixStream);
    impl Consumer for Refill {
        fn on_data(&self, _: &[u8]) {
            while (&self.0).write(&[0; 1 << 16]).is_ok() {}
        }
        fn on_end(&self, _: Errno) {}
    }
    let (event_loop, (ours, theirs)) = (Loop::new(), UnixStream::pair().unwrap());
    theirs.set_nonblocking(true).unwrap();
    let (stream, refill) = (over(&event_loop, ours), Refill(theirs));
    refill.on_data(&[]);
    stream.replace_consumer(Some(Rc::new(refill)));
    stream.start_reading().unwrap();
    let flooded = stream.clone();
    let timer = Timer::new(&event_loop, move || flooded.stop_reading());
    timer.start(5);
    event_loop.run(RunMode::Once);
    event_loop.run(RunMode::Default);
    assert!(stream.bytes_read() > 0);
    timer.close();
    close_and_finish(&[&stream]);
}

#[test]
fn a_blocking_pipe_is_used_without_blocking() {
    let (event_loop, (source, target)) = (Loop::new(), std::io::pipe().unwrap());
    let [reader, writer] = [source.into_raw_fd(), target.into_raw_fd()]
        .map(|fd| Stream::new(&event_loop, Channel::adopt(fd, Class::Pipe)));
    let sink = Sink::reading(&reader);
    assert_eq!(write(&writer, &vec![7; LARGE]), Ok(Flow::Queued));
    let flushed = writer.clone();
    writer.when_flushed(Box::new(move |_| flushed.close()));
    event_loop.run(RunMode::Default);
    assert_eq!((sink.bytes.borrow().len(), sink.end.get()), (LARGE, Some(Errno::EOF)));
    close_and_finish(&[&reader]);
}

#[test]
fn turning_blocking_on_sends_the_queue_first() {
    let (event_loop, (ours, mut theirs)) = (Loop::new(), UnixStream::pair().unwrap());
    let stream = over(&event_loop, ours);
    assert_eq!(write(&stream, &vec![1; LARGE]), Ok(Flow::Queued));
    let reader = thread::spawn(move || {
        let mut bytes = Vec::new();
        theirs.read_to_end(&mut bytes).map(|_| bytes).unwrap()
    });
    stream.set_blocking(true).unwrap();
    assert_eq!(write(&stream, &vec![2; LARGE]), Ok(Flow::Flushed));
    close_and_finish(&[&stream]);
    assert!(reader.join().unwrap() == [vec![1; LARGE], vec![2; LARGE]].concat());
}

#[test]
fn descriptors_arrive_no_later_than_their_bytes() {
    let event_loop = Loop::new();
    let [writer, reader] = pair(&event_loop);
    reader.receive_descriptors();
    let sink = Sink::reading(&reader);
    let mut kept = Vec::new();
    for _ in 0..2 {
        let (ours, sent) = UnixStream::pair().unwrap();
        writer.write_with_descriptor(&vec![0; LARGE], sent.into()).unwrap();
        kept.push(ours);
    }
    writer.shutdown(Box::new(Result::unwrap));
    event_loop.run(RunMode::Default);

    let received = sink.descriptors.take();
    assert_eq!((received.len(), sink.bytes.borrow().len()), (2, 2 * LARGE));
    for (index, (bytes_before, descriptor)) in received.into_iter().enumerate() {
        assert!(bytes_before <= index * LARGE);
        UnixStream::from(descriptor).write_all(&[index as u8]).unwrap();
        let mut echo = [9];
        kept[index].read_exact(&mut echo).unwrap();
        assert_eq!(echo, [index as u8]);
    }
    close_and_finish(&[&writer, &reader]);
}
