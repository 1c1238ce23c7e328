//! The time and memory that the process uses, and may use.

use std::fs::read_to_string;

/// Processor times in microseconds, then the counts of `getrusage` in its order.
pub fn resources(of_thread: bool) -> [i64; 16] {
    let who = if of_thread { libc::RUSAGE_THREAD } else { libc::RUSAGE_SELF };
    // SAFETY: all zeros are a valid `rusage`, which the call fills in.
    let it = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(who, &mut usage);
        usage
    };
    let micros = |time: libc::timeval| time.tv_sec * 1_000_000 + time.tv_usec;
    #[rustfmt::skip]
    let all = [
        micros(it.ru_utime), micros(it.ru_stime), it.ru_maxrss, it.ru_ixrss, it.ru_idrss,
        it.ru_isrss, it.ru_minflt, it.ru_majflt, it.ru_nswap, it.ru_inblock, it.ru_oublock,
        it.ru_msgsnd, it.ru_msgrcv, it.ru_nsignals, it.ru_nvcsw, it.ru_nivcsw,
    ];
    all
}

fn setting(name: libc::c_int) -> u64 {
    // SAFETY: it takes a plain number.
    unsafe { libc::sysconf(name) }.max(0) as u64
}

/// In bytes. The peak stands in when no descriptor is left to read the present figure with.
pub fn resident_memory() -> u64 {
    let pages = || read_to_string("/proc/self/statm").ok()?.split(' ').nth(1)?.parse::<u64>().ok();
    pages().map_or_else(|| resources(false)[2] as u64 * 1024, |it| it * setting(libc::_SC_PAGESIZE))
}

/// A figure of this process's memory control group, from the file of version 2 or of version 1.
fn control_group_figure(version_2: &str, version_1: &str) -> Option<u64> {
    let groups = read_to_string("/proc/self/cgroup").ok()?;
    let (root, group, file) = match groups.lines().find_map(|line| line.split_once(":memory:")) {
        Some((_, group)) => ("/sys/fs/cgroup/memory", group, version_1),
        None => {
            ("/sys/fs/cgroup", groups.lines().find_map(|it| it.strip_prefix("0::"))?, version_2)
        }
    };
    // A container may have its own group mounted as the root.
    let read = |group| read_to_string(format!("{root}{group}/{file}"));
    read(group).or_else(|_| read("")).ok()?.trim().parse().ok()
}

/// What a control group allows, if it sets a limit.
pub fn memory_limit() -> Option<u64> {
    control_group_figure("memory.max", "memory.limit_in_bytes").filter(|limit| *limit < 1 << 62)
}

/// The machine's memory, or the limit if that is less.
pub fn usable_memory() -> u64 {
    let machine = setting(libc::_SC_PHYS_PAGES) * setting(libc::_SC_PAGESIZE);
    memory_limit().map_or(machine, |limit| limit.min(machine))
}

/// How much more the process could have now.
pub fn available_memory() -> u64 {
    let in_machine = || {
        let table = read_to_string("/proc/meminfo").ok()?;
        let line = table.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
        Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
    };
    let in_group = || {
        let used = control_group_figure("memory.current", "memory.usage_in_bytes")?;
        Some(memory_limit()?.saturating_sub(used))
    };
    in_machine().into_iter().chain(in_group()).min().unwrap_or(0)
}

/// The processors that this thread may run on.
pub fn processors() -> u32 {
    // SAFETY: all zeros are an empty set, and the call is given the set's true size.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::sched_getaffinity(0, size_of::<libc::cpu_set_t>(), &mut set);
        libc::CPU_COUNT(&set).max(1) as u32
    }
}

/// Raises the soft limit on open descriptors, often 1,024, to the hard one.
pub fn allow_all_descriptors() {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: both calls are given a valid `rlimit`.
    unsafe {
        if libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) == 0 && limit.rlim_cur < limit.rlim_max
        {
            limit.rlim_cur = limit.rlim_max;
            libc::setrlimit(libc::RLIMIT_NOFILE, &limit);
        }
    }
}
