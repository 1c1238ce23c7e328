//! One query on the loop. Each try has a random id, and a socket to itself.

use std::cell::{Cell, OnceCell, RefCell};
use std::io::IoSlice;
use std::net::SocketAddr;
use std::rc::Rc;

use dns::{Error, Question, Reply, Schedule, Try};
use evloop::sys::net;
use evloop::sys::stream::Channel;
use evloop::{ByteStream, Consumer, Datagram, Errno, Stream, Timer};

use crate::resolver::{Answer, Done, Resolver};
use crate::socket::Socket;

enum Transport {
    Udp(Socket),
    Tcp(Stream),
}

pub struct Query {
    resolver: Rc<Resolver>,
    serial: u64,
    question: Question,
    schedule: RefCell<Schedule>,
    timer: Timer,
    transport: Cell<Option<Transport>>,
    /// The present try's server, its time and its message's id.
    server: Cell<usize>,
    timeout: Cell<u64>,
    id: Cell<u16>,
    /// What the timer's firing means.
    on_expiry: Cell<Error>,
    done: Cell<Option<Done>>,
}

impl Query {
    /// Even a failure to start is reported from the loop.
    pub fn start(
        resolver: Rc<Resolver>,
        serial: u64,
        question: Question,
        schedule: Schedule,
        done: Done,
    ) -> Rc<Self> {
        // The query's handles own it, so that it is freed when a worker's loop closes them.
        let owned = Rc::new(OnceCell::<Rc<Self>>::new());
        let owner = owned.clone();
        let timer = Timer::new(&resolver.event_loop, move || {
            if let Some(query) = owner.get() {
                query.retry(query.on_expiry.get());
            }
        });
        let query = Rc::new(Self {
            resolver,
            serial,
            question,
            schedule: RefCell::new(schedule),
            timer,
            transport: Cell::new(None),
            server: Cell::new(0),
            timeout: Cell::new(0),
            id: Cell::new(0),
            on_expiry: Cell::new(Error::Timeout),
            done: Cell::new(Some(done)),
        });
        owned.get_or_init(|| query.clone());
        if !query.try_next() {
            query.expire_in(0, Error::NoServer);
        }
        query
    }

    /// Stops all activity, and hands back the callback.
    pub fn stop(&self) -> Option<Done> {
        self.hang_up();
        self.timer.close();
        self.done.take()
    }

    fn finish(&self, answer: Answer) {
        if let Some(done) = self.stop() {
            self.resolver.release(self.serial);
            done(answer);
        }
    }

    fn retry(self: &Rc<Self>, error: Error) {
        if !self.try_next() {
            self.finish(Err(error));
        }
    }

    fn try_next(self: &Rc<Self>) -> bool {
        let Some(Try { server, timeout }) = self.schedule.borrow_mut().next() else { return false };
        self.server.set(server);
        self.timeout.set(timeout);
        self.send(Self::over_udp);
        true
    }

    fn send(self: &Rc<Self>, transport: fn(&Rc<Self>, SocketAddr, &[u8]) -> evloop::Result<()>) {
        self.hang_up();
        let server = self.resolver.servers()[self.server.get()];
        let sent = getrandom::u32().map_err(|_| Errno::EIO).and_then(|random| {
            self.id.set(random as u16);
            transport(self, server, &self.question.encode(self.id.get()))
        });
        match sent {
            Ok(()) => self.expire_in(self.timeout.get(), Error::Timeout),
            Err(_) => self.expire_in(0, Error::Unreachable),
        }
    }

    fn expire_in(&self, delay: u64, meaning: Error) {
        self.on_expiry.set(meaning);
        // The program may have run for long since the loop last read the clock.
        self.timer.start_at(self.resolver.event_loop.update_time() + delay);
    }

    fn over_udp(self: &Rc<Self>, server: SocketAddr, message: &[u8]) -> evloop::Result<()> {
        let socket = self.resolver.socket_to(server)?;
        socket.send(self, message);
        self.transport.set(Some(Transport::Udp(socket)));
        Ok(())
    }

    pub fn on_datagram(self: &Rc<Self>, event: evloop::Result<Datagram<'_>>) {
        match event {
            Ok(datagram) => self.judge(datagram.bytes, false),
            Err(_) => self.retry(Error::Unreachable),
        }
    }

    fn over_tcp(self: &Rc<Self>, server: SocketAddr, message: &[u8]) -> evloop::Result<()> {
        let socket = match self.resolver.local_address_for(server) {
            Some(local) => net::bind(&local.into(), net::BindOptions::default())?,
            None => net::socket_for(&server.into())?,
        };
        let stream = Stream::new(&self.resolver.event_loop, Channel::socket(socket));
        self.transport.set(Some(Transport::Tcp(stream.clone())));
        let (query, this_stream) = (self.clone(), stream.clone());
        stream.connect(&server.into(), move |result| {
            if result.is_err() && !this_stream.is_closing() {
                query.retry(Error::Unreachable);
            }
        })?;
        stream.replace_consumer(Some(Rc::new(Framing {
            query: self.clone(),
            bytes: RefCell::default(),
        })));
        stream
            .write(&[IoSlice::new(&(message.len() as u16).to_be_bytes()), IoSlice::new(message)])?;
        stream.start_reading()
    }

    fn judge(self: &Rc<Self>, message: &[u8], over_tcp: bool) {
        match self.question.read(self.id.get(), message) {
            Reply::Final(answer) => {
                self.resolver.prefer(self.server.get());
                match self.transport.take() {
                    Some(Transport::Udp(socket)) => {
                        self.resolver.lend(socket, || self.finish(answer))
                    }
                    other => {
                        self.transport.set(other);
                        self.finish(answer);
                    }
                }
            }
            Reply::Unrelated if !over_tcp => {}
            Reply::Truncated if !over_tcp => self.send(Self::over_tcp),
            _ => self.retry(Error::BadResponse),
        }
    }

    fn hang_up(&self) {
        if let Some(Transport::Tcp(stream)) = self.transport.take() {
            stream.close();
        }
    }
}

/// On TCP, a message comes after its length.
struct Framing {
    query: Rc<Query>,
    bytes: RefCell<Vec<u8>>,
}

impl Consumer for Framing {
    fn on_data(&self, chunk: &[u8]) {
        let mut bytes = self.bytes.borrow_mut();
        bytes.extend_from_slice(chunk);
        if let Some((&length, rest)) = bytes.split_first_chunk()
            && let Some(message) = rest.get(..u16::from_be_bytes(length).into())
        {
            self.query.judge(message, true);
        }
    }

    fn on_end(&self, _: Errno) {
        self.query.retry(Error::Unreachable);
    }
}
