//! The time and memory that the process uses, and may use.

use std::fs::read_to_string;
use std::num::NonZero;

use super::control_group::MemoryLimit;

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

/// What a control group allows, if it sets a limit.
pub fn memory_limit() -> Option<u64> {
    MemoryLimit::find().map(|limit| limit.bytes)
}

/// The machine's memory or, if that is less, the part of the limit for each of `processes`.
pub fn usable_memory(processes: NonZero<u64>) -> u64 {
    let machine = setting(libc::_SC_PHYS_PAGES) * setting(libc::_SC_PAGESIZE);
    memory_limit().map_or(machine, |limit| (limit / processes).min(machine))
}

/// How much more the process could have now.
pub fn available_memory() -> u64 {
    let in_machine = || {
        let table = read_to_string("/proc/meminfo").ok()?;
        let line = table.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
        Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
    };
    let in_group = MemoryLimit::find().and_then(|limit| limit.remainder());
    in_machine().into_iter().chain(in_group).min().unwrap_or(0)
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

/// The bytes that the main thread's stack may grow to.
pub fn stack_limit() -> u64 {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the call is given a valid `rlimit`.
    unsafe { libc::getrlimit(libc::RLIMIT_STACK, &mut limit) };
    limit.rlim_cur
}

/// Returns the C library's free pages to the system. V8's compilers leave megabytes there.
pub fn trim_c_heap() {
    // SAFETY: the call takes no pointer.
    unsafe { libc::malloc_trim(0) };
}
