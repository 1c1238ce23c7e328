//! A UDP socket on a random port, which serves one query at a time and closes when dropped.

use std::cell::{Cell, RefCell};
use std::net::SocketAddr;
use std::os::fd::AsRawFd;
use std::rc::{Rc, Weak};

use evloop::sys::udp;
use evloop::{Loop, Udp};

use crate::query::Query;

/// A new socket costs more than a query, but a port must not last long enough to be found out.
const MOST_QUERIES: u32 = 8;

pub struct Socket {
    udp: Udp,
    server: SocketAddr,
    local: Option<SocketAddr>,
    query: Rc<RefCell<Weak<Query>>>,
    queries: Cell<u32>,
}

impl Socket {
    /// It is connected, so the kernel lets only the server's datagrams through.
    pub fn open(
        event_loop: &Loop,
        server: SocketAddr,
        local: Option<SocketAddr>,
    ) -> evloop::Result<Self> {
        let fd = udp::socket(server.is_ipv6())?;
        if let Some(local) = local {
            udp::bind(fd.as_raw_fd(), local, udp::BindOptions::default())?;
        }
        udp::connect(fd.as_raw_fd(), Some(server))?;
        let query = Rc::<RefCell<Weak<Query>>>::default();
        let current = query.clone();
        let udp = Udp::new(event_loop, fd, move |event| {
            let query = current.borrow().upgrade();
            query.inspect(|query| query.on_datagram(event));
        });
        let socket = Self { udp, server, local, query, queries: Cell::new(0) };
        socket.udp.start_receiving(true)?;
        Ok(socket)
    }

    pub fn can_serve(&self, server: SocketAddr, local: Option<SocketAddr>) -> bool {
        (self.server, self.local) == (server, local) && self.queries.get() < MOST_QUERIES
    }

    /// What comes in from now on goes to `query`.
    pub fn send(&self, query: &Rc<Query>, message: &[u8]) {
        self.query.replace(Rc::downgrade(query));
        self.queries.update(|count| count + 1);
        self.udp.send(message, None, None);
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.udp.close();
    }
}
