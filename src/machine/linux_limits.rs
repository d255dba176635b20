//! The limits that Linux sets on one process's memory: those of its control groups, and of `ulimit`.

use std::fs::read_to_string;
use std::path::Path;

use rlimit::Resource;

/// How one version of control groups names things.
struct CgroupVersion {
    /// The memory controller's name in `/proc/self/cgroup`.
    controller: &'static str,
    /// Its folder under `/sys/fs/cgroup`.
    folder: &'static str,
    limit_file: &'static str,
    /// In `memory.stat`: what the group and those below it hold, without the cache of files, which gives way.
    use_key: &'static str,
}

const VERSION_1: CgroupVersion =
    CgroupVersion { controller: "memory", folder: "memory", limit_file: "memory.limit_in_bytes", use_key: "total_rss" };
const VERSION_2: CgroupVersion =
    CgroupVersion { controller: "", folder: "", limit_file: "memory.max", use_key: "anon" };

/// The bytes that the tightest limit leaves, or `u64::MAX` if there is none.
pub fn left_by_limits() -> u64 {
    let membership = read_to_string("/proc/self/cgroup").unwrap_or_default();
    let status = read_to_string("/proc/self/status").unwrap_or_default();
    let limits = [
        left_by_groups(Path::new("/sys/fs/cgroup"), &membership),
        left_by_ulimit(Resource::AS, &status, "VmSize:"),
        left_by_ulimit(Resource::DATA, &status, "VmData:"),
    ];
    limits.into_iter().flatten().min().unwrap_or(u64::MAX)
}

fn left_by_ulimit(resource: Resource, status: &str, use_key: &str) -> Option<u64> {
    let limit = resource.get_soft().ok()?;
    if limit == rlimit::INFINITY {
        return None;
    }
    let used_kibibytes = value_of(status, use_key).unwrap_or(0);
    Some(limit.saturating_sub(1024 * used_kibibytes))
}

/// `membership` is the text of `/proc/self/cgroup`.
fn left_by_groups(root: &Path, membership: &str) -> Option<u64> {
    [VERSION_1, VERSION_2].iter().filter_map(|version| version.left_by_groups(root, membership)).min()
}

impl CgroupVersion {
    /// A batch system sets its limit on the job's group, which lies somewhere above that of the process.
    fn left_by_groups(&self, root: &Path, membership: &str) -> Option<u64> {
        let folder = root.join(self.folder);
        let own_group = membership.lines().find_map(|line| self.group_in(line))?;
        own_group.ancestors().filter_map(|group| self.left_in(&folder.join(group))).min()
    }

    /// The line is `number:controllers:path`. `None` if it is about other controllers.
    fn group_in<'a>(&self, line: &'a str) -> Option<&'a Path> {
        let (_number, rest) = line.split_once(':')?;
        let (controllers, path) = rest.split_once(':')?;
        let is_ours = controllers.split(',').any(|controller| controller == self.controller);
        is_ours.then(|| Path::new(path.trim_start_matches('/')))
    }

    /// `None` if the group has no limit, or lies outside what a container shows.
    fn left_in(&self, group: &Path) -> Option<u64> {
        let limit = read_to_string(group.join(self.limit_file)).ok()?;
        let limit: u64 = limit.trim().parse().ok()?;
        let statistics = read_to_string(group.join("memory.stat")).unwrap_or_default();
        let used = value_of(&statistics, self.use_key).unwrap_or(0);
        Some(limit.saturating_sub(used))
    }
}

/// The number after `key`, in a table of one name and one number a line.
fn value_of(table: &str, key: &str) -> Option<u64> {
    for line in table.lines() {
        let mut words = line.split_whitespace();
        if words.next() == Some(key) {
            return words.next()?.parse().ok();
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn left(membership: &str, files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (name, contents) in files {
            let path = root.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, contents).unwrap();
        }
        left_by_groups(root.path(), membership)
    }

    #[test]
    fn the_limit_of_a_batch_job_is_found_above_the_process() {
        let version_2 = [
            ("jobs/memory.max", "9000\n"),
            ("jobs/job_7/memory.max", "5000\n"),
            ("jobs/job_7/memory.stat", "anon_thp 1\nanon 1200\nfile 3000\n"),
            ("jobs/job_7/step_0/memory.max", "max\n"),
            ("jobs/job_8/memory.max", "10\n"),
        ];
        assert_eq!(left("0::/jobs/job_7/step_0\n", &version_2), Some(3800));
        assert_eq!(left("0::/\n", &version_2), None);
        let version_1 = [
            ("memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("memory/job_7/memory.limit_in_bytes", "5000\n"),
            ("memory/job_7/memory.stat", "rss 5\ntotal_cache 3000\ntotal_rss 1000\n"),
        ];
        assert_eq!(left("5:cpu,cpuacct:/other\n4:memory:/job_7/task_0\n0::/\n", &version_1), Some(4000));
    }

    #[test]
    fn a_container_shows_its_own_group_as_the_root() {
        assert_eq!(left("4:memory:/docker/abc\n", &[("memory/memory.limit_in_bytes", "700\n")]), Some(700));
        assert_eq!(left("0::/\n", &[("memory.max", "700\n"), ("memory.stat", "anon 100\n")]), Some(600));
    }
}
