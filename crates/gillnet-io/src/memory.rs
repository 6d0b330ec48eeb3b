//! Refuses a job that cannot fit in memory, before the kernel ends it without a word.

use rlimit::Resource;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::Error;

/// Gigabytes that stand in for what the system reports.
const OVERRIDE: &str = "GILLNET_MEMORY_GB";
/// A job smaller than this is not worth the time that asking takes.
const TRIFLE: u64 = 8 << 20;

/// What a job takes at the least.
#[derive(Clone, Copy, Debug)]
pub struct Need<'a> {
    pub job: &'a str,
    pub count: u64,
    /// What is counted, in the plural.
    pub things: &'a str,
    pub bytes_each: u64,
    /// How to make the job smaller.
    pub remedy: &'a str,
}

impl Need<'_> {
    pub fn check(self) -> Result<(), Error> {
        if self.count * self.bytes_each < TRIFLE { Ok(()) } else { self.check_against(free_memory()) }
    }

    pub(crate) fn check_against(self, free: u64) -> Result<(), Error> {
        let Self { job, count, things, bytes_each, remedy } = self;
        if count * bytes_each <= free {
            return Ok(());
        }
        let [needed, left] = [count * bytes_each, free].map(size);
        let cause =
            format!("{job} needs at least {needed} of memory for {} {things}, and {left} is free", about(count));
        let fitting = about(free / bytes_each);
        Err(Error::new(cause)
            .hint(format!("at most {fitting} {things} would fit; {remedy}, or set {OVERRIDE} to try anyway")))
    }
}

/// The bytes that this process can still take: the least that the machine, its container and `ulimit` allow.
pub(crate) fn free_memory() -> u64 {
    if let Some(gigabytes) = std::env::var(OVERRIDE).ok().and_then(|text| text.parse::<f64>().ok()) {
        return (gigabytes * 1e9) as u64;
    }
    let (Ok(mut system), pid) = (System::new(), sysinfo::Pid::from_u32(std::process::id())) else { return u64::MAX };
    system.refresh_memory();
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[pid]),
        false,
        ProcessRefreshKind::nothing().with_memory(),
    );
    let Some(process) = system.process(pid) else { return u64::MAX };
    // A container's own count of free memory leaves out its file cache, which gives way.
    let container =
        process.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss) + limits.free_swap);
    let ulimit = Resource::AS.get_soft().ok().map(|limit| limit.saturating_sub(process.memory()));
    container.into_iter().chain(ulimit).fold(system.available_memory() + system.free_swap(), u64::min)
}

fn size(bytes: u64) -> String {
    if bytes < 1_000_000_000 { format!("{} MB", bytes / 1_000_000) } else { format!("{:.1} GB", bytes as f64 / 1e9) }
}

fn about(count: u64) -> String {
    if count < 1_000_000 { count.to_string() } else { format!("{:.1} million", count as f64 / 1e6) }
}
