//! Facts about the machine and the user.

use std::ffi::OsString;
use std::net::IpAddr;

use engine::{Bytes, Result, binding};
use evloop::sys::machine::{self, InterfaceAddress};

use crate::SystemError;

#[binding]
fn names() -> Vec<String> {
    machine::names().into()
}

#[binding]
fn host_name() -> String {
    machine::host_name()
}

#[binding]
fn glibc_version() -> String {
    machine::glibc_version()
}

#[binding]
fn total_memory() -> f64 {
    machine::total_memory()
}

#[binding]
fn free_memory() -> f64 {
    machine::free_memory()
}

#[binding]
fn uptime() -> f64 {
    machine::uptime()
}

#[binding]
fn load_average() -> Vec<f64> {
    machine::load_average().into()
}

#[binding]
fn available_parallelism() -> u32 {
    evloop::sys::usage::parallelism()
}

/// The process's own, whatever a worker's `process.env` holds.
#[binding]
fn home_variable() -> Option<OsString> {
    std::env::var_os("HOME")
}

#[binding]
fn cpus() -> Vec<(String, u64, [f64; 5])> {
    machine::cpus().into_iter().map(|cpu| (cpu.model, cpu.megahertz, cpu.times)).collect()
}

#[binding]
fn priority(pid: i32) -> Result<i32> {
    Ok(machine::priority(pid).map_err(|errno| SystemError::new(errno, "uv_os_getpriority"))?)
}

#[binding]
fn set_priority(pid: i32, priority: i32) -> Result<()> {
    let result = machine::set_priority(pid, priority);
    Ok(result.map_err(|errno| SystemError::new(errno, "uv_os_setpriority"))?)
}

#[binding]
fn user() -> Result<(u32, u32, [Bytes; 3])> {
    let user = machine::user().map_err(|errno| SystemError::new(errno, "uv_os_get_passwd"))?;
    Ok((user.uid, user.gid, user.texts.map(Bytes)))
}

/// The name, address, netmask and hardware address; whether it is loopback; the prefix; the scope.
type Interface = ([String; 4], bool, u32, u32);

fn describe(found: InterfaceAddress) -> Interface {
    let prefix = match found.netmask {
        IpAddr::V4(mask) => mask.to_bits().leading_ones(),
        IpAddr::V6(mask) => mask.to_bits().leading_ones(),
    };
    let mac = found.mac.map(|byte| format!("{byte:02x}")).join(":");
    let texts = [found.name, found.address.to_string(), found.netmask.to_string(), mac];
    (texts, found.is_loopback, prefix, found.scope)
}

#[binding]
fn interfaces() -> Result<Vec<Interface>> {
    let found = machine::interface_addresses();
    let found = found.map_err(|errno| SystemError::new(errno, "uv_interface_addresses"))?;
    Ok(found.into_iter().map(describe).collect())
}
