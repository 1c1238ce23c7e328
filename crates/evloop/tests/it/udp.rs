use std::cell::{Cell, RefCell};
use std::net::UdpSocket;
use std::os::unix::net::UnixDatagram;
use std::rc::Rc;

use gyre_evloop::{Errno, Loop, Result, RunMode, Udp};

const COUNT: u16 = 1000;

type Results = Rc<RefCell<Vec<(u16, Result<()>)>>>;

/// Loopback UDP drops rather than blocks, so a Unix pair stands in for a full send buffer.
fn congested(event_loop: &Loop) -> (Udp, UnixDatagram, Results) {
    let (ours, theirs) = UnixDatagram::pair().unwrap();
    ours.set_nonblocking(true).unwrap();
    theirs.set_nonblocking(true).unwrap();
    let udp = Udp::new(event_loop, ours.into(), |_| {});
    let results = Results::default();
    for number in 0..COUNT {
        let results = results.clone();
        let done = Box::new(move |result| results.borrow_mut().push((number, result)));
        udp.send(&number.to_be_bytes().repeat(1024), None, Some(done));
    }
    assert!(udp.queued().0 > 0 && results.borrow().is_empty());
    (udp, theirs, results)
}

#[test]
fn queued_datagrams_leave_and_report_in_order() {
    let event_loop = Loop::new();
    let (udp, peer, results) = congested(&event_loop);
    let (mut received, mut number) = (Vec::new(), [0; 2]);
    loop {
        let alive = event_loop.run(RunMode::NoWait);
        while peer.recv(&mut number).is_ok() {
            received.push(u16::from_be_bytes(number));
        }
        if !alive {
            break;
        }
    }
    assert!(received.into_iter().eq(0..COUNT));
    assert!(results.take().into_iter().eq((0..COUNT).map(|number| (number, Ok(())))));
    udp.close();
    event_loop.run(RunMode::Default);
    assert!(event_loop.is_empty());
}

#[test]
fn closing_cancels_what_is_queued() {
    let event_loop = Loop::new();
    let (udp, _peer, results) = congested(&event_loop);
    udp.close();
    event_loop.run(RunMode::Default);
    assert_eq!(results.borrow().len(), usize::from(COUNT));
    assert_eq!(results.borrow().last(), Some(&(COUNT - 1, Err(Errno::ECANCELED))));
    assert!(event_loop.is_empty());
}

#[test]
fn a_turn_takes_a_bounded_batch() {
    let event_loop = Loop::new();
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_nonblocking(true).unwrap();
    for _ in 0..100 {
        socket.send_to(b"x", socket.local_addr().unwrap()).unwrap();
    }
    let count = Rc::new(Cell::new(0));
    let counter = count.clone();
    let udp = Udp::new(&event_loop, socket.into(), move |_| counter.update(|count| count + 1));
    udp.start_receiving().unwrap();
    event_loop.run(RunMode::Once);
    assert!((1..100).contains(&count.get()));
    udp.close();
    event_loop.run(RunMode::Default);
    assert!(event_loop.is_empty());
}
