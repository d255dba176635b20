//! The ranks of an MPI job, and how bytes travel between them. Nothing else names the crate `mpi`.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use bytemuck::Pod;
use mpi::environment::{Threading, Universe};
use mpi::topology::SimpleCommunicator;
use mpi::traits::*;

use crate::error::{Error, Result};
use crate::machine::{MachineShare, set_machine_share};

/// The rank that runs the schedule, prints, and writes every file.
pub const FIRST_RANK: usize = 0;

const MESSAGE_TAG: i32 = 0;
// With two ranks, each is both of the other's neighbours, so only the tag tells the two halos apart.
const DOWNWARD_TAG: i32 = 1;
const UPWARD_TAG: i32 = 2;

/// A rank that has waited this long for a message sleeps between looks, and leaves its core to the first
/// rank's output. Until then it only yields, since most messages come at once.
const BUSY_WAIT: Duration = Duration::from_micros(500);
/// Short beside the wait so far, so that sleeping delays a message by little.
const SLEEP_BETWEEN_LOOKS: Duration = Duration::from_micros(100);

/// MPI lasts until this is dropped, which waits for the other ranks.
pub struct MpiSession {
    pub job: MpiJob,
    _universe: Universe,
}

/// This process's place in the job. Only the thread that started the session may use it.
#[derive(Clone)]
pub struct MpiJob {
    pub(super) rank: usize,
    pub(super) size: usize,
    is_needed: Arc<AtomicBool>,
    has_disagreed: Arc<AtomicBool>,
}

/// Some rows at each end of a slab, as its solver stores them.
#[derive(Default)]
pub struct EndRows {
    pub lower: Vec<u8>,
    pub upper: Vec<u8>,
}

/// What a rank does for the halos while it computes. MPI moves a large message only during its own calls.
#[derive(Clone, Copy, PartialEq)]
pub enum HaloCare {
    /// Nothing, as the computation is over sooner than a thread would pay.
    LeftAlone,
    /// It computes on another thread, and calls MPI now and then until they have arrived.
    Attended,
}

fn world() -> SimpleCommunicator {
    SimpleCommunicator::world()
}

impl MpiSession {
    /// `tasks` is how many processes the launcher has started.
    pub fn start(tasks: usize) -> Result<MpiSession> {
        let Some((universe, _)) = mpi::initialize_with_threading(Threading::Funneled) else {
            return Err(Error::machine("MPI did not start"));
        };
        require_one_job(tasks)?;
        share_out_the_node();
        let job = MpiJob {
            rank: world().rank() as usize,
            size: tasks,
            is_needed: Arc::default(),
            has_disagreed: Arc::default(),
        };
        Ok(MpiSession { job, _universe: universe })
    }
}

/// A library that does not know the launcher makes each task a job of its own, and all write the same files.
fn require_one_job(tasks: usize) -> Result<()> {
    let size = world().size() as usize;
    if size == tasks {
        return Ok(());
    }
    Err(Error::machine(format!("the launcher has started {tasks} tasks, but MPI sees {size}")).help(
        "use the mpirun of the MPI library that lbm was built with, or srun --mpi=pmix; or set \
         NINEFOLD_NO_MPI=1 to run one case a task",
    ))
}

/// Ranks on one node take its GPUs in turn, and those that are bound to the same cores share those out.
fn share_out_the_node() {
    let node = world().split_shared(world().rank());
    let own_cores = checksum_of_allowed_cores();
    let mut cores_of_each = vec![0u32; node.size() as usize];
    node.all_gather_into(&own_cores, &mut cores_of_each[..]);
    let processes_on_same_cores = cores_of_each.iter().filter(|cores| **cores == own_cores).count();
    set_machine_share(MachineShare { local_rank: node.rank() as usize, processes_on_same_cores });
    // This fails only if the pool is in use already, and then it is merely larger.
    let _ = rayon::ThreadPoolBuilder::new().num_threads(crate::machine::cores()).build_global();
}

/// Where the system does not list them, every rank gets the same checksum, as if none were bound.
fn checksum_of_allowed_cores() -> u32 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let list = status.lines().find(|line| line.starts_with("Cpus_allowed_list"));
    crc32fast::hash(list.unwrap_or("").as_bytes())
}

impl MpiJob {
    /// Whether other ranks count on this one to go on. If it cannot, it must abort the job.
    pub fn is_needed(&self) -> bool {
        self.is_needed.load(Ordering::Relaxed)
    }

    /// Does work that other ranks wait for. If it fails, this rank stays marked as needed.
    pub(super) fn while_needed<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.is_needed.store(true, Ordering::Relaxed);
        let value = work()?;
        self.is_needed.store(false, Ordering::Relaxed);
        Ok(value)
    }

    /// Whether the ranks have failed to agree, which they then all know.
    pub(super) fn has_disagreed(&self) -> bool {
        self.has_disagreed.load(Ordering::Relaxed)
    }

    pub(super) fn note_disagreement(&self) {
        self.has_disagreed.store(true, Ordering::Relaxed);
    }

    /// Ends every rank at once.
    pub fn abort(&self, status: u8) -> ! {
        world().abort(i32::from(status))
    }

    /// Every rank but the first.
    pub(super) fn other_ranks(&self) -> Range<usize> {
        FIRST_RANK + 1..self.size
    }

    /// Each of `own`, added up over all the ranks. They must all ask at once.
    pub(super) fn sums_of(&self, own: &[i64]) -> Vec<i64> {
        let mut sums = vec![0; own.len()];
        if !own.is_empty() {
            world().all_reduce_into(own, &mut sums[..], mpi::collective::SystemOperation::sum());
        }
        sums
    }

    pub(super) fn send(&self, rank: usize, bytes: &[u8]) {
        world().process_at_rank(rank as i32).send_with_tag(bytes, MESSAGE_TAG);
    }

    /// For the first rank.
    pub(super) fn send_to_others(&self, bytes: &[u8]) {
        for rank in self.other_ranks() {
            self.send(rank, bytes);
        }
    }

    pub(super) fn receive(&self, rank: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.receive_into(rank, &mut bytes);
        bytes
    }

    /// Replaces `values`. Their memory is kept if it has the right size, since fresh memory costs more than the copy.
    pub(super) fn receive_into<T: Pod>(&self, rank: usize, values: &mut Vec<T>) {
        let world = world();
        let source = world.process_at_rank(rank as i32);
        let start = Instant::now();
        let status = loop {
            match source.immediate_probe_with_tag(MESSAGE_TAG) {
                Some(status) => break status,
                None if start.elapsed() < BUSY_WAIT => std::thread::yield_now(),
                None => std::thread::sleep(SLEEP_BETWEEN_LOOKS),
            }
        };
        let length = (status.count(u8::equivalent_datatype()) as usize).div_ceil(size_of::<T>());
        if values.len() != length {
            *values = bytemuck::zeroed_vec(length);
        }
        source.receive_into_with_tag(bytemuck::cast_slice_mut::<T, u8>(values), MESSAGE_TAG);
    }

    /// For the first rank: one message from each of the others, in their order.
    pub(super) fn receive_from_others(&self) -> Vec<Vec<u8>> {
        self.other_ranks().map(|rank| self.receive(rank)).collect()
    }

    /// Sends `edges` to the ranks below and above in the ring, and does `meanwhile` until `halos` hold theirs.
    pub(super) fn exchange(
        &self,
        edges: &EndRows,
        halos: &mut EndRows,
        care: HaloCare,
        meanwhile: impl FnOnce() -> Result<()> + Send,
    ) -> Result<()> {
        let world = world();
        let below = world.process_at_rank(((self.rank + self.size - 1) % self.size) as i32);
        let above = world.process_at_rank(((self.rank + 1) % self.size) as i32);
        halos.lower.resize(edges.lower.len(), 0);
        halos.upper.resize(edges.upper.len(), 0);
        mpi::request::multiple_scope(4, |scope, transfers| {
            transfers.add(below.immediate_receive_into_with_tag(scope, &mut halos.lower[..], UPWARD_TAG));
            transfers.add(below.immediate_send_with_tag(scope, &edges.lower[..], DOWNWARD_TAG));
            transfers.add(above.immediate_receive_into_with_tag(scope, &mut halos.upper[..], DOWNWARD_TAG));
            transfers.add(above.immediate_send_with_tag(scope, &edges.upper[..], UPWARD_TAG));
            // The transfers borrow the buffers, so they must end even if the work has failed.
            if care == HaloCare::LeftAlone {
                let outcome = meanwhile();
                transfers.wait_all(&mut Vec::new());
                return outcome;
            }
            std::thread::scope(|threads| {
                let work = threads.spawn(meanwhile);
                while !transfers.test_all(&mut Vec::new()) {
                    // The cores are the computation's for as long as it lasts.
                    if !work.is_finished() {
                        std::thread::sleep(SLEEP_BETWEEN_LOOKS);
                    }
                }
                work.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
    }
}
