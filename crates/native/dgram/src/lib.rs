//! `require('native:dgram')`. A failure is returned as a negative errno.
//!
//! Nothing is held for a batch and no datagram is read ahead, so a listener may block, close its
//! socket or hand it on.

use std::cell::RefCell;
use std::net::SocketAddr;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};

use engine::{Result, Scope, ToJs, Value, array_buffer_from, binding, key, object};
use evloop::sys::descriptor::{self, Class};
use evloop::sys::net::{self, format_ip, parse_ip};
use evloop::sys::udp::{self, BindOptions, Membership, Setting};
use evloop::{Datagram, Done, Errno, Udp};
use runtime::permission::{Access, check, check_quietly};
use runtime::stream::{self, OrErrno};
use runtime::{Callback, Key, Table, event_loop, with_scope};

thread_local! {
    static SOCKETS: RefCell<Table<Socket>> = const { RefCell::new(Table::new()) };
}

engine::constants!(Setting {
    broadcast = Setting::Broadcast,
    ttl = Setting::TimeToLive,
    multicastTtl = Setting::MulticastTimeToLive,
    multicastLoopback = Setting::MulticastLoopback,
    receiveBuffer = Setting::ReceiveBuffer,
    sendBuffer = Setting::SendBuffer,
});

const SETTINGS: [Setting; 6] = [
    Setting::Broadcast,
    Setting::TimeToLive,
    Setting::MulticastTimeToLive,
    Setting::MulticastLoopback,
    Setting::ReceiveBuffer,
    Setting::SendBuffer,
];

struct Socket {
    udp: Udp,
    ipv6: bool,
    always_queues: bool,
}

impl Socket {
    /// Reads an address of the socket's own family.
    fn address(&self, ip: &str, port: u32) -> evloop::Result<SocketAddr> {
        let address = parse_ip(ip, port as u16)?;
        if address.is_ipv6() == self.ipv6 { Ok(address) } else { Err(Errno::EINVAL) }
    }

    /// Port 0 stands for the connected peer.
    fn destination(&self, ip: &str, port: u32) -> evloop::Result<Option<SocketAddr>> {
        (port != 0).then(|| self.address(ip, port)).transpose()
    }
}

fn with_socket<T>(key: Key, act: impl FnOnce(&Socket) -> evloop::Result<T>) -> evloop::Result<T> {
    SOCKETS.with_borrow(|sockets| act(sockets.get(key).ok_or(Errno::EBADF)?))
}

fn status(key: Key, act: impl FnOnce(&Socket, RawFd) -> evloop::Result<()>) -> i32 {
    stream::status(with_socket(key, |socket| act(socket, socket.udp.fd()?)))
}

/// Like [`status`], for what reaches the network at `ip`.
fn reach(key: Key, ip: &str, act: impl FnOnce(&Socket, RawFd) -> evloop::Result<()>) -> i32 {
    check(Access::Net, ip).map_or_else(|denied| Errno::from(denied).code(), |()| status(key, act))
}

#[binding]
fn open(ipv6: bool, owner: Callback) -> OrErrno<Key> {
    OrErrno(udp::socket(ipv6).and_then(|socket| register(socket, owner)))
}

/// Takes over a socket's descriptor.
#[binding]
fn adopt(fd: i32, owner: Callback) -> OrErrno<Key> {
    OrErrno(descriptor::set_nonblocking(fd).and_then(|()| register(descriptor::take(fd)?, owner)))
}

/// Node's name for what a descriptor is.
#[binding]
fn type_of(fd: i32) -> &'static str {
    match descriptor::classify(fd) {
        Ok(Class::Udp) => "UDP",
        Ok(Class::Tcp) => "TCP",
        Ok(Class::File) => "FILE",
        Ok(Class::Terminal) => "TTY",
        Ok(Class::Pipe | Class::UnixStream) => "PIPE",
        Ok(Class::Unknown) | Err(_) => "UNKNOWN",
    }
}

fn register(socket: OwnedFd, owner: Callback) -> evloop::Result<Key> {
    let ipv6 = evloop::sys::net::is_ipv6(socket.as_raw_fd())?;
    let udp = Udp::new(&event_loop(), socket, receiver(owner));
    let always_queues = runtime::host::options().has("--test-udp-no-try-send");
    Ok(SOCKETS.with_borrow_mut(|sockets| sockets.insert(Socket { udp, ipv6, always_queues })))
}

fn receiver(owner: Callback) -> impl FnMut(evloop::Result<Datagram<'_>>) {
    let mut last_sender: Option<SocketAddr> = None;
    move |event| {
        with_scope(|scope| match event {
            Ok(Datagram { bytes, mut sender }) => {
                let port = sender.port();
                sender.set_port(0);
                // JavaScript keeps the last address, which spares a string for most datagrams.
                let address = (last_sender != Some(sender)).then(|| format_ip(&sender));
                if let (Ok(bytes), Ok(port), Ok(address)) =
                    (array_buffer_from(scope, bytes), port.to_js(scope), address.to_js(scope))
                {
                    last_sender = Some(sender);
                    owner.call(scope, key!(scope, "onMessage"), &[bytes.into(), port, address]);
                }
            }
            Err(errno) => {
                let errno = v8::Integer::new(scope, errno.code()).into();
                owner.call(scope, key!(scope, "onError"), &[errno]);
            }
        });
    }
}

#[binding]
fn bind(
    key: Key,
    ip: &str,
    port: u32,
    ipv6_only: bool,
    reuse_address: bool,
    reuse_port: bool,
) -> i32 {
    let options = BindOptions { ipv6_only, reuse_address, reuse_port };
    reach(key, ip, |socket, fd| udp::bind(fd, socket.address(ip, port)?, options))
}

#[binding]
fn start_receiving(key: Key) -> i32 {
    reach(key, "", |socket, _| socket.udp.start_receiving())
}

/// Port 0 disconnects.
#[binding]
fn connect(key: Key, ip: &str, port: u32) -> i32 {
    reach(key, ip, |socket, fd| udp::connect(fd, socket.destination(ip, port)?))
}

/// Fails only if `ip` is no address. How the sending went is not told.
#[binding]
fn send(key: Key, bytes: &[u8], ip: &str, port: u32) -> i32 {
    start_send(key, bytes, ip, port, None)
}

/// Like `send`, and unless that fails, completes `request` with 0 or an errno.
#[binding]
fn send_then(key: Key, bytes: &[u8], ip: &str, port: u32, request: Callback) -> i32 {
    start_send(key, bytes, ip, port, Some(Box::new(|result| stream::report(request, result))))
}

fn start_send(key: Key, bytes: &[u8], ip: &str, port: u32, done: Option<Done>) -> i32 {
    // The caller has borrowed the bytes, so no subscriber may run: this refusal is not published.
    if let Err(errno) = check_quietly(Access::Net) {
        return errno.code();
    }
    stream::status(with_socket(key, |socket| {
        let send = if socket.always_queues { Udp::enqueue } else { Udp::send };
        send(&socket.udp, bytes, socket.destination(ip, port)?, done);
        Ok(())
    }))
}

/// The datagrams that wait to be sent, and their bytes.
#[binding]
fn queued(key: Key) -> (usize, usize) {
    with_socket(key, |socket| Ok(socket.udp.queued())).unwrap_or_default()
}

#[binding]
fn address<'s>(scope: &mut Scope<'s, '_>, key: Key, of_peer: bool) -> Result<Value<'s>> {
    let call = if of_peer { net::peer_address } else { net::local_address };
    match with_socket(key, |socket| call(socket.udp.fd()?)?.to_ip().ok_or(Errno::EINVAL)) {
        Ok(address) => object!(scope, {
            "address": format_ip(&address),
            "family": if address.is_ipv6() { "IPv6" } else { "IPv4" },
            "port": address.port(),
        }),
        Err(errno) => errno.code().to_js(scope),
    }
}

#[binding]
fn descriptor(key: Key) -> i32 {
    with_socket(key, |socket| socket.udp.fd()).unwrap_or_else(Errno::code)
}

fn setting(index: usize) -> evloop::Result<Setting> {
    SETTINGS.into_iter().find(|&it| it as usize == index).ok_or(Errno::EINVAL)
}

#[binding]
fn get_setting(key: Key, index: usize) -> i32 {
    with_socket(key, |socket| setting(index)?.get(socket.udp.fd()?)).unwrap_or_else(Errno::code)
}

#[binding]
fn set_setting(key: Key, index: usize, value: i32) -> i32 {
    status(key, |_, fd| setting(index)?.set(fd, value))
}

#[binding]
fn set_multicast_interface(key: Key, interface: &str) -> i32 {
    status(key, |_, fd| udp::set_multicast_interface(fd, parse_ip(interface, 0)?))
}

#[binding]
fn set_membership(
    key: Key,
    joined: bool,
    group: &str,
    interface: Option<String>,
    source: Option<String>,
) -> i32 {
    let parse = |ip: Option<String>| ip.map(|ip| parse_ip(&ip, 0)).transpose();
    status(key, |_, fd| {
        let (interface, source) = (parse(interface)?, parse(source)?);
        Membership { group: parse_ip(group, 0)?, source, interface }.set(fd, joined)
    })
}

#[binding]
fn set_ref(key: Key, referenced: bool) {
    SOCKETS.with_borrow(|sockets| sockets.get(key).map(|socket| socket.udp.set_ref(referenced)));
}

#[binding]
fn close(key: Key) {
    if let Some(socket) = SOCKETS.with_borrow_mut(|sockets| sockets.remove(key)) {
        socket.udp.close();
    }
}
