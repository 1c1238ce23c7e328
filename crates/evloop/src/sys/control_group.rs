//! The memory and processor time that Linux's control groups, of version 1 or 2, allow this process.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// Version 1 has no word for "no limit", and gives a number above this.
const UNLIMITED: u64 = 1 << 62;

const MEMBERSHIPS: &str = "/proc/self/cgroup";
const ROOT: &str = "/sys/fs/cgroup";

struct Version {
    mount: &'static str,
    limits: &'static [&'static str],
    usage: &'static str,
}

const VERSION_1: Version = Version {
    mount: "/sys/fs/cgroup/memory",
    limits: &["memory.limit_in_bytes"],
    usage: "memory.usage_in_bytes",
};
const VERSION_2: Version =
    Version { mount: ROOT, limits: &["memory.max", "memory.high"], usage: "memory.current" };

/// The tightest limit on this process, which may be that of a group above its own.
pub struct MemoryLimit {
    pub bytes: u64,
    usage_file: PathBuf,
}

impl MemoryLimit {
    pub fn find() -> Option<Self> {
        let memberships = read_short(Path::new(MEMBERSHIPS))?;
        let (version, group) = match membership(&memberships, "memory") {
            Some((_, group)) => (VERSION_1, group),
            None => (VERSION_2, membership(&memberships, "")?.1),
        };
        let limits = folders(Path::new(version.mount), group).filter_map(|folder| {
            let bytes = version.limits.iter().filter_map(|it| figure(&folder.join(it))).min()?;
            (bytes < UNLIMITED).then(|| Self { bytes, usage_file: folder.join(version.usage) })
        });
        limits.min_by_key(|limit| limit.bytes)
    }

    /// What the processes under the limit have not used yet.
    pub fn remainder(&self) -> Option<u64> {
        Some(self.bytes.saturating_sub(figure(&self.usage_file)?))
    }
}

/// How many whole processors the tightest quota on this process amounts to.
pub fn processor_quota() -> Option<u32> {
    let memberships = read_short(Path::new(MEMBERSHIPS))?;
    let quota = match membership(&memberships, "cpu") {
        Some((controllers, group)) => folders(&Path::new(ROOT).join(controllers), group)
            .filter_map(|folder| {
                let time = figure(&folder.join("cpu.cfs_quota_us"))?;
                time.checked_div(figure(&folder.join("cpu.cfs_period_us"))?)
            })
            .min(),
        None => folders(Path::new(ROOT), membership(&memberships, "")?.1)
            .filter_map(|folder| {
                let text = read_short(&folder.join("cpu.max"))?;
                let (time, period) = text.trim().split_once(' ')?;
                time.parse::<u64>().ok()?.checked_div(period.parse().ok()?)
            })
            .min(),
    };
    quota?.try_into().ok()
}

/// Reads lines of `ID:CONTROLLERS:/PATH`. Version 2, whose list is empty, counts unless version 1
/// has the controller.
fn membership<'a>(memberships: &'a str, controller: &str) -> Option<(&'a str, &'a str)> {
    let mut lines = memberships.lines().filter_map(|line| line.split_once(':')?.1.split_once(":/"));
    lines.find(|(controllers, _)| controllers.split(',').any(|it| it == controller))
}

/// A group's folder and those above it. A container may have its own group mounted as the root, and
/// then only that is found.
fn folders(mount: &Path, group: &str) -> impl Iterator<Item = PathBuf> {
    Path::new(group).ancestors().map(move |it| mount.join(it))
}

fn figure(file: &Path) -> Option<u64> {
    read_short(file)?.trim().parse().ok()
}

/// The kernel gives these files in one read.
fn read_short(file: &Path) -> Option<String> {
    let mut room = [0; 4096];
    let size = File::open(file).ok()?.read(&mut room).ok()?;
    Some(String::from_utf8_lossy(&room[..size]).into_owned())
}
