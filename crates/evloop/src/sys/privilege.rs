//! Whether the process has rights that whoever started it may lack.

/// By setuid, setgid or file capabilities. The right to bind low ports alone does not count: it is
/// commonly given to a runtime, and opens no file.
pub fn is_elevated() -> bool {
    // SAFETY: it takes a plain number.
    if unsafe { libc::getauxval(libc::AT_SECURE) } == 0 {
        return false;
    }
    const CAP_NET_BIND_SERVICE: u64 = 1 << 10;
    let [user, effective_user, group, effective_group] = super::identity::credentials();
    user != effective_user
        || group != effective_group
        || permitted_capabilities() != Some(CAP_NET_BIND_SERVICE)
}

fn permitted_capabilities() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    u64::from_str_radix(status.lines().find_map(|line| line.strip_prefix("CapPrm:\t"))?, 16).ok()
}
