//! How much main memory this process could still take: the least that any of its limits leaves.

/// In bytes.
pub fn available_memory() -> u64 {
    let free = free_in_system();
    #[cfg(target_os = "linux")]
    let free = free.min(linux::left_by_limits());
    free
}

fn free_in_system() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let mut free = system.available_memory();
    if cfg!(target_os = "macos") {
        // There sysinfo takes the compressed pages off the free ones, which never counted them.
        free = free.max(system.total_memory().saturating_sub(system.used_memory()));
    }
    // Zero means that the platform does not tell.
    if free == 0 { u64::MAX } else { free }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs::read_to_string;
    use std::path::Path;

    use rlimit::Resource;

    /// How one version of control groups names things.
    struct Hierarchy {
        /// In `/proc/self/cgroup`.
        controller: &'static str,
        /// Under `/sys/fs/cgroup`.
        folder: &'static str,
        limit_file: &'static str,
        /// In `memory.stat`: what the group and those below it hold, without the cache of files, which gives way.
        use_key: &'static str,
    }

    const VERSION_1: Hierarchy =
        Hierarchy { controller: "memory", folder: "memory", limit_file: "memory.limit_in_bytes", use_key: "total_rss" };
    const VERSION_2: Hierarchy = Hierarchy { controller: "", folder: "", limit_file: "memory.max", use_key: "anon" };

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

    /// The number after `key`, in a table of one name and one number a line.
    fn value_of(table: &str, key: &str) -> Option<u64> {
        let mut words = table.lines().map(str::split_whitespace).find(|words| words.clone().next() == Some(key))?;
        words.nth(1)?.parse().ok()
    }

    fn left_by_ulimit(resource: Resource, status: &str, use_key: &str) -> Option<u64> {
        let limit = resource.get_soft().ok().filter(|limit| *limit != rlimit::INFINITY)?;
        Some(limit.saturating_sub(1024 * value_of(status, use_key).unwrap_or(0)))
    }

    /// A batch system sets its limit on the job's group, which lies somewhere above that of the process.
    fn left_by_groups(root: &Path, membership: &str) -> Option<u64> {
        let left = |hierarchy: &Hierarchy| {
            let own = hierarchy.group_in(membership)?;
            let groups = own.ancestors().map(|group| root.join(hierarchy.folder).join(group));
            groups.filter_map(|group| hierarchy.left_in(&group)).min()
        };
        [VERSION_1, VERSION_2].iter().filter_map(left).min()
    }

    impl Hierarchy {
        /// Each line of `membership` is a number, some controllers and a path, with colons between.
        fn group_in<'a>(&self, membership: &'a str) -> Option<&'a Path> {
            membership.lines().find_map(|line| {
                let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
                let is_ours = controllers.split(',').any(|controller| controller == self.controller);
                is_ours.then(|| Path::new(path.trim_start_matches('/')))
            })
        }

        /// `None` if the group has no limit, or lies outside what a container shows.
        fn left_in(&self, group: &Path) -> Option<u64> {
            let limit: u64 = read_to_string(group.join(self.limit_file)).ok()?.trim().parse().ok()?;
            let statistics = read_to_string(group.join("memory.stat")).unwrap_or_default();
            Some(limit.saturating_sub(value_of(&statistics, self.use_key).unwrap_or(0)))
        }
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
}
