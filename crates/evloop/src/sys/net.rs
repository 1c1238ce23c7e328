//! Stream sockets: addresses, binding, connecting, accepting and options.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::{mem, ptr};

use super::{check, own, retry};
use crate::errno::{Errno, Result};

/// An IP or Unix socket address, as the kernel takes it.
#[derive(Clone, Copy)]
pub struct Address {
    pub(super) storage: libc::sockaddr_storage,
    pub(super) length: libc::socklen_t,
}

impl Address {
    /// A path, or a name in the abstract namespace if it starts with a zero byte.
    pub fn unix(path: &[u8]) -> Result<Self> {
        let mut address = libc::sockaddr_un { sun_family: libc::AF_UNIX as _, sun_path: [0; 108] };
        let cut_short = path.first().is_none_or(|&first| first != 0 && path.contains(&0));
        if cut_short || path.len() > address.sun_path.len() {
            return Err(Errno::EINVAL);
        }
        address.sun_path.iter_mut().zip(path).for_each(|(to, from)| *to = *from as _);
        Ok(Self::new(address, mem::offset_of!(libc::sockaddr_un, sun_path) + path.len()))
    }

    /// `None` for a Unix address.
    pub fn to_ip(&self) -> Option<SocketAddr> {
        match self.family() {
            libc::AF_INET => {
                // SAFETY: the family says what the storage holds.
                let v4 = unsafe { &*self.as_ptr().cast::<libc::sockaddr_in>() };
                let ip = Ipv4Addr::from(v4.sin_addr.s_addr.to_ne_bytes());
                Some(SocketAddrV4::new(ip, u16::from_be(v4.sin_port)).into())
            }
            libc::AF_INET6 => {
                // SAFETY: the family says what the storage holds.
                let v6 = unsafe { &*self.as_ptr().cast::<libc::sockaddr_in6>() };
                let (ip, port) = (Ipv6Addr::from(v6.sin6_addr.s6_addr), u16::from_be(v6.sin6_port));
                Some(SocketAddrV6::new(ip, port, v6.sin6_flowinfo, v6.sin6_scope_id).into())
            }
            _ => None,
        }
    }

    pub(super) fn new<T>(address: T, length: usize) -> Self {
        const { assert!(size_of::<T>() <= size_of::<libc::sockaddr_storage>()) };
        // SAFETY: all zeros is a valid storage, which is large and aligned enough for any address.
        unsafe {
            let mut storage: libc::sockaddr_storage = mem::zeroed();
            ptr::from_mut(&mut storage).cast::<T>().write(address);
            Self { storage, length: length as _ }
        }
    }

    fn family(&self) -> i32 {
        self.storage.ss_family.into()
    }

    pub(super) fn as_ptr(&self) -> *const libc::sockaddr {
        ptr::from_ref(&self.storage).cast()
    }
}

impl From<SocketAddr> for Address {
    fn from(address: SocketAddr) -> Self {
        match address {
            SocketAddr::V4(v4) => {
                let address = libc::sockaddr_in {
                    sin_family: libc::AF_INET as _,
                    sin_port: v4.port().to_be(),
                    sin_addr: libc::in_addr { s_addr: u32::from_ne_bytes(v4.ip().octets()) },
                    sin_zero: [0; 8],
                };
                Self::new(address, size_of_val(&address))
            }
            SocketAddr::V6(v6) => {
                let address = libc::sockaddr_in6 {
                    sin6_family: libc::AF_INET6 as _,
                    sin6_port: v6.port().to_be(),
                    sin6_flowinfo: v6.flowinfo(),
                    sin6_addr: libc::in6_addr { s6_addr: v6.ip().octets() },
                    sin6_scope_id: v6.scope_id(),
                };
                Self::new(address, size_of_val(&address))
            }
        }
    }
}

/// Reads an IP address. An IPv6 address may end in `%` and an interface's name or number.
pub fn parse_ip(text: &str, port: u16) -> Result<SocketAddr> {
    let (ip, zone) = text.split_once('%').unwrap_or((text, ""));
    let mut address = SocketAddr::new(ip.parse().map_err(|_| Errno::EINVAL)?, port);
    if let SocketAddr::V6(v6) = &mut address
        && !zone.is_empty()
    {
        let name = std::ffi::CString::new(zone).map_err(|_| Errno::EINVAL)?;
        // SAFETY: `name` is a valid C string.
        let index = || unsafe { libc::if_nametoindex(name.as_ptr()) };
        v6.set_scope_id(zone.parse().unwrap_or_else(|_| index()));
    }
    Ok(address)
}

/// The inverse of [`parse_ip`].
pub fn format_ip(address: &SocketAddr) -> String {
    let SocketAddr::V6(v6) = address else { return address.ip().to_string() };
    if v6.scope_id() == 0 {
        return v6.ip().to_string();
    }
    let mut name = [0u8; libc::IF_NAMESIZE];
    // SAFETY: `name` has the size that the call requires. On failure it stays empty.
    unsafe { libc::if_indextoname(v6.scope_id(), name.as_mut_ptr().cast()) };
    match std::ffi::CStr::from_bytes_until_nul(&name) {
        Ok(name) if !name.is_empty() => format!("{}%{}", v6.ip(), name.to_string_lossy()),
        _ => format!("{}%{}", v6.ip(), v6.scope_id()),
    }
}

/// A non-blocking stream socket of the family of `address`.
pub fn socket_for(address: &Address) -> Result<OwnedFd> {
    let kind = libc::SOCK_STREAM | libc::SOCK_NONBLOCK | libc::SOCK_CLOEXEC;
    // SAFETY: the call takes no pointer and returns a new descriptor.
    unsafe { own(libc::socket(address.family(), kind, 0)) }
}

#[derive(Clone, Copy, Default)]
pub struct BindOptions {
    pub ipv6_only: bool,
    pub reuse_port: bool,
}

/// Like [`socket_for`], and bound to `address`.
pub fn bind(address: &Address, options: BindOptions) -> Result<OwnedFd> {
    let socket = socket_for(address)?;
    let fd = socket.as_raw_fd();
    if address.family() != libc::AF_UNIX {
        set_option(fd, libc::SOL_SOCKET, libc::SO_REUSEADDR, 1)?;
    }
    if address.family() == libc::AF_INET6 {
        set_option(fd, libc::IPPROTO_IPV6, libc::IPV6_V6ONLY, options.ipv6_only as i32)?;
    }
    if options.reuse_port {
        set_option(fd, libc::SOL_SOCKET, libc::SO_REUSEPORT, 1)?;
    }
    // SAFETY: `address` is valid for its length.
    check(unsafe { libc::bind(fd, address.as_ptr(), address.length) })?;
    Ok(socket)
}

pub(crate) fn listen(fd: RawFd, backlog: i32) -> Result<()> {
    // SAFETY: the call takes no pointer.
    check(unsafe { libc::listen(fd, backlog) }).map(drop)
}

/// Skips connections that failed while they waited.
pub(crate) fn accept(fd: RawFd) -> Result<OwnedFd> {
    let flags = libc::SOCK_NONBLOCK | libc::SOCK_CLOEXEC;
    loop {
        // SAFETY: the null pointers ask for no address, and the call returns a new descriptor.
        let result = unsafe { own(libc::accept4(fd, ptr::null_mut(), ptr::null_mut(), flags)) };
        // accept(2) lists the network errors that Linux passes on from the new socket.
        let Err(
            libc::EINTR
            | libc::ECONNABORTED
            | libc::EPROTO
            | libc::ENOPROTOOPT
            | libc::ENETDOWN
            | libc::ENETUNREACH
            | libc::ENONET
            | libc::EHOSTDOWN
            | libc::EHOSTUNREACH,
        ) = result.as_ref().map_err(|errno| errno.raw())
        else {
            return result;
        };
    }
}

/// Starts connecting. The socket becomes writable once [`take_error`] can tell the outcome.
pub(crate) fn connect(fd: RawFd, address: &Address) -> Result<()> {
    // SAFETY: `address` is valid for its length.
    match retry(|| unsafe { libc::connect(fd, address.as_ptr(), address.length) }) {
        Ok(_) | Err(Errno::EINPROGRESS) => Ok(()),
        Err(errno) => Err(errno),
    }
}

pub(crate) fn take_error(fd: RawFd) -> Result<()> {
    match option(fd, libc::SOL_SOCKET, libc::SO_ERROR)? {
        0 => Ok(()),
        number => Err(Errno::new(number)),
    }
}

pub(crate) fn shutdown_writing(fd: RawFd) -> Result<()> {
    // SAFETY: the call takes no pointer.
    check(unsafe { libc::shutdown(fd, libc::SHUT_WR) }).map(drop)
}

pub fn local_address(fd: RawFd) -> Result<Address> {
    address_by(libc::getsockname, fd)
}

pub fn peer_address(fd: RawFd) -> Result<Address> {
    address_by(libc::getpeername, fd)
}

type NameCall = unsafe extern "C" fn(i32, *mut libc::sockaddr, *mut libc::socklen_t) -> i32;

fn address_by(call: NameCall, fd: RawFd) -> Result<Address> {
    let mut address = Address::new((), size_of::<libc::sockaddr_storage>());
    // SAFETY: the storage is valid for writing `length` bytes.
    check(unsafe { call(fd, ptr::from_mut(&mut address.storage).cast(), &mut address.length) })?;
    Ok(address)
}

pub fn set_no_delay(fd: RawFd, enabled: bool) -> Result<()> {
    set_option(fd, libc::IPPROTO_TCP, libc::TCP_NODELAY, enabled as i32)
}

/// When and how a silent peer is probed. A zero leaves that setting as it is.
#[derive(Clone, Copy)]
pub struct KeepAlive {
    pub idle_seconds: i32,
    pub interval_seconds: i32,
    pub probes: i32,
}

pub fn set_keep_alive(fd: RawFd, keep_alive: Option<KeepAlive>) -> Result<()> {
    set_option(fd, libc::SOL_SOCKET, libc::SO_KEEPALIVE, keep_alive.is_some() as i32)?;
    let Some(KeepAlive { idle_seconds, interval_seconds, probes }) = keep_alive else {
        return Ok(());
    };
    [
        (libc::TCP_KEEPIDLE, idle_seconds),
        (libc::TCP_KEEPINTVL, interval_seconds),
        (libc::TCP_KEEPCNT, probes),
    ]
    .into_iter()
    .filter(|(_, value)| *value > 0)
    .try_for_each(|(name, value)| set_option(fd, libc::IPPROTO_TCP, name, value))
}

/// Makes closing the socket send a reset.
pub fn reset_on_close(fd: RawFd) -> Result<()> {
    set_option(fd, libc::SOL_SOCKET, libc::SO_LINGER, libc::linger { l_onoff: 1, l_linger: 0 })
}

pub fn type_of_service(fd: RawFd) -> Result<i32> {
    match option(fd, libc::SOL_SOCKET, libc::SO_DOMAIN)? {
        libc::AF_INET6 => option(fd, libc::IPPROTO_IPV6, libc::IPV6_TCLASS),
        _ => option(fd, libc::IPPROTO_IP, libc::IP_TOS),
    }
}

pub fn set_type_of_service(fd: RawFd, value: i32) -> Result<()> {
    if option(fd, libc::SOL_SOCKET, libc::SO_DOMAIN)? == libc::AF_INET6 {
        set_option(fd, libc::IPPROTO_IPV6, libc::IPV6_TCLASS, value)?;
    }
    // An IPv6 socket uses this one for an IPv4 peer.
    set_option(fd, libc::IPPROTO_IP, libc::IP_TOS, value)
}

pub(crate) fn option(fd: RawFd, level: i32, name: i32) -> Result<i32> {
    let (mut value, mut length) = (0, size_of::<i32>() as libc::socklen_t);
    // SAFETY: `value` is valid for writing `length` bytes.
    check(unsafe {
        libc::getsockopt(fd, level, name, ptr::from_mut(&mut value).cast(), &mut length)
    })?;
    Ok(value)
}

pub(crate) fn set_option<T>(fd: RawFd, level: i32, name: i32, value: T) -> Result<()> {
    let (pointer, length) = (ptr::from_ref(&value).cast(), size_of::<T>() as libc::socklen_t);
    // SAFETY: `value` is valid for reading `length` bytes.
    check(unsafe { libc::setsockopt(fd, level, name, pointer, length) }).map(drop)
}
