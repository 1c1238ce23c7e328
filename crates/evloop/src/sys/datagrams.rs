//! Sending and receiving datagrams.

use std::net::SocketAddr;
use std::os::fd::RawFd;
use std::ptr;

use super::net::Address;
use super::retry;
use crate::errno::{Errno, Result};

/// No datagram is larger.
pub const LARGEST: usize = 1 << 16;

pub fn send(fd: RawFd, bytes: &[u8], to: Option<SocketAddr>) -> Result<()> {
    let to = to.map(Address::from);
    let (address, length) = to.as_ref().map_or((ptr::null(), 0), |to| (to.as_ptr(), to.length));
    // SAFETY: both `bytes` and the address are valid for their lengths.
    retry(|| unsafe { libc::sendto(fd, bytes.as_ptr().cast(), bytes.len(), 0, address, length) })
        .map(drop)
}

/// Takes the next datagram into `room`, and returns it with its sender.
pub fn receive(fd: RawFd, room: &mut [u8]) -> Result<(&[u8], SocketAddr)> {
    let mut sender = Address::new((), size_of::<libc::sockaddr_storage>());
    let (address, length) = ((&raw mut sender.storage).cast(), &raw mut sender.length);
    // SAFETY: both `room` and the address are valid for writing their lengths.
    let size = retry(|| unsafe {
        libc::recvfrom(
            fd,
            room.as_mut_ptr().cast(),
            room.len(),
            libc::MSG_DONTWAIT,
            address,
            length,
        )
    })?;
    Ok((&room[..size as usize], sender.to_ip().ok_or(Errno::EINVAL)?))
}
