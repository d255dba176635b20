//! The ranks of a job, and the messages between them. Nothing else names mpi.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use mpi::environment::{Threading, Universe};
use mpi::topology::SimpleCommunicator;
use mpi::traits::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::machine::{SHARE, Share};
use crate::study::sweep::{Crew, Facts};

const MESSAGE: i32 = 0;
/// Halos, by the way that they travel.
const HALO: [i32; 2] = [1, 2];
/// A rank that has waited this long sleeps between looks, and leaves its core to the first rank's output.
const EAGER: Duration = Duration::from_micros(500);

#[derive(Clone)]
pub struct Team {
    rank: usize,
    size: usize,
    /// Whether others count on this rank to go on.
    working: Arc<AtomicBool>,
    /// Whether the ranks have failed to agree, which they all know.
    parted: Arc<AtomicBool>,
}

fn world() -> SimpleCommunicator {
    SimpleCommunicator::world()
}

pub fn encoded(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).unwrap_or_default()
}

pub fn decoded<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    serde_json::from_slice(bytes).map_err(|cause| {
        Error::machine(format!("the ranks do not understand each other: {cause}"))
            .help("run the same lbm on every node")
    })
}

impl Team {
    /// MPI lasts until the second value is dropped. Only this thread may use the team.
    ///
    /// `tasks` is how many processes the launcher has started.
    pub fn join(tasks: usize) -> Result<(Team, Universe)> {
        let (session, _) =
            mpi::initialize_with_threading(Threading::Funneled).ok_or_else(|| Error::machine("MPI did not start"))?;
        let (world, status) = (world(), std::fs::read_to_string("/proc/self/status").unwrap_or_default());
        // A library that does not know the launcher makes each task a job of its own, and all write the same files.
        if world.size() as usize != tasks {
            let finding = format!("the launcher has started {tasks} tasks, but MPI sees {}", world.size());
            return Err(Error::machine(finding).help(
                "use the mpirun of the MPI library that lbm was built with, or srun --mpi=pmix; or set \
                 NINEFOLD_NO_MPI=1 to run one case a task",
            ));
        }
        // Ranks that the launcher has bound to the same cores share those out.
        let node = world.split_shared(world.rank());
        let cores =
            crc32fast::hash(status.lines().find(|line| line.starts_with("Cpus_allowed_list")).unwrap_or("").as_bytes());
        let mut all = vec![0u32; node.size() as usize];
        node.all_gather_into(&cores, &mut all[..]);
        SHARE.get_or_init(|| Share {
            turn: node.rank() as usize,
            rivals: all.iter().filter(|theirs| **theirs == cores).count(),
        });
        // This fails only if the pool is in use already, and then it is merely larger.
        let _ = rayon::ThreadPoolBuilder::new().num_threads(crate::machine::cores()).build_global();
        let team = Team { rank: world.rank() as usize, size: tasks, working: Arc::default(), parted: Arc::default() };
        Ok((team, session))
    }

    pub(super) fn part(&self) {
        self.parted.store(true, Ordering::Relaxed);
    }

    pub(super) fn has_parted(&self) -> bool {
        self.parted.load(Ordering::Relaxed)
    }

    pub fn is_working(&self) -> bool {
        self.working.load(Ordering::Relaxed)
    }

    /// If `work` fails, the team stays marked as working, and must be aborted.
    pub(super) fn jointly<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.working.store(true, Ordering::Relaxed);
        work().inspect(|_| self.working.store(false, Ordering::Relaxed))
    }

    pub fn abort(&self, status: u8) -> ! {
        world().abort(i32::from(status))
    }

    pub(super) fn send(&self, rank: usize, bytes: &[u8]) {
        world().process_at_rank(rank as i32).send_with_tag(bytes, MESSAGE);
    }

    pub(super) fn receive(&self, rank: usize) -> Vec<u8> {
        let (world, start) = (world(), Instant::now());
        let source = world.process_at_rank(rank as i32);
        while source.immediate_probe_with_tag(MESSAGE).is_none() {
            if start.elapsed() < EAGER { std::thread::yield_now() } else { std::thread::sleep(EAGER / 5) }
        }
        source.receive_vec_with_tag(MESSAGE).0
    }

    /// Sends `edges` to the ranks below and above in the ring, and does `meanwhile` until `halos` hold theirs.
    pub(super) fn exchange(
        &self,
        edges: &[Vec<u8>; 2],
        halos: &mut [Vec<u8>; 2],
        meanwhile: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let world = world();
        let neighbours = [self.size - 1, 1].map(|step| world.process_at_rank(((self.rank + step) % self.size) as i32));
        mpi::request::multiple_scope(4, |scope, requests| {
            for (side, halo) in halos.iter_mut().enumerate() {
                halo.resize(edges[side].len(), 0);
                requests.add(neighbours[side].immediate_receive_into_with_tag(scope, &mut halo[..], HALO[1 - side]));
                requests.add(neighbours[side].immediate_send_with_tag(scope, &edges[side][..], HALO[side]));
            }
            let outcome = meanwhile();
            requests.wait_all(&mut Vec::new());
            outcome
        })
    }
}

impl Crew for Team {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.size
    }

    fn agree(&self, facts: Facts) -> Result<()> {
        self.meet(Ok(facts))
    }

    fn work(&self, work: &dyn Fn() -> Result<()>) -> Result<()> {
        self.jointly(work).map_err(|error| error.about(format!("rank {}", self.rank)))
    }
}
