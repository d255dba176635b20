//! The threads and the memory for drawing. All the runs of a process share them, however many a sweep has at once.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::in_order::lock;
use crate::error::Result;
use crate::machine::{Threaded, cores, drawing_memory, is_forked};
use crate::output::thread_failure;

/// One core in so many is left to the solver's thread and the GPU's driver, so that drawing does not delay a pass.
const CORES_PER_SPARED_CORE: usize = 8;
/// With a job for more than one thread in so many, sharing out the loops of each would only add waiting.
const THREADS_PER_SHARED_JOB: usize = 4;

/// Its threads sleep while there is nothing to draw, and end with it.
///
/// They are not a pool's. Those take up other frames while they wait for the parts of their own, so an early frame may
/// lie half drawn beneath several later ones, and hold up all that follow it.
pub struct Studio {
    /// It rings once for each job.
    bell: Sender<()>,
    waiting: Arc<Mutex<WaitingJobs>>,
    most_bytes: u64,
    bytes: Tally,
}

type Job = Box<dyn FnOnce() + Send>;

#[derive(Clone, Copy)]
pub enum JobKind {
    /// These go first, as each frees a buffer of the solver's, which would otherwise have to stop and make another.
    Fetch,
    Paint,
}

#[derive(Default)]
struct WaitingJobs {
    fetches: VecDeque<Job>,
    paints: VecDeque<Job>,
    /// These, and those that have started and not ended.
    unfinished: usize,
}

impl WaitingJobs {
    fn push(&mut self, kind: JobKind, job: Job) {
        self.unfinished += 1;
        match kind {
            JobKind::Fetch => self.fetches.push_back(job),
            JobKind::Paint => self.paints.push_back(job),
        }
    }

    fn take_next(&mut self) -> Option<Job> {
        self.fetches.pop_front().or_else(|| self.paints.pop_front())
    }
}

/// A number that threads can wait on to fall.
#[derive(Default)]
pub struct Tally {
    count: Mutex<u64>,
    has_fallen: Condvar,
}

/// One frame's share of the memory, and its place in the count of those that its writer waits for.
pub struct Booking {
    pub studio: Arc<Studio>,
    bytes: u64,
    unfinished: Arc<Tally>,
}

impl Tally {
    /// Adds `amount` once the count `has_room`.
    fn add_when(&self, amount: u64, has_room: impl Fn(u64) -> bool) {
        let count = self.has_fallen.wait_while(lock(&self.count), |count| !has_room(*count));
        *count.unwrap_or_else(PoisonError::into_inner) += amount;
    }

    fn subtract(&self, amount: u64) {
        *lock(&self.count) -= amount;
        self.has_fallen.notify_all();
    }

    pub fn wait_for_zero(&self) {
        self.add_when(0, |count| count == 0);
    }
}

/// What one of a studio's threads holds.
struct Drawer {
    rings: Arc<Mutex<Receiver<()>>>,
    waiting: Arc<Mutex<WaitingJobs>>,
    /// Of one thread, for a job that is to leave the other cores alone.
    own_pool: ThreadPool,
    /// The most jobs whose parallel loops use the shared pool.
    most_shared: usize,
}

impl Drawer {
    fn draw_when_rung(&self) {
        while lock(&self.rings).recv().is_ok() {
            let Some(job) = lock(&self.waiting).take_next() else { continue };
            let is_crowded = lock(&self.waiting).unfinished > self.most_shared;
            if is_crowded {
                self.own_pool.install(job);
            } else {
                job();
            }
            lock(&self.waiting).unfinished -= 1;
        }
    }
}

impl Studio {
    pub fn new(threads: usize, most_bytes: u64) -> Result<Arc<Studio>> {
        let (bell, rings) = channel();
        let rings = Arc::new(Mutex::new(rings));
        let studio = Studio { bell, waiting: Arc::default(), most_bytes, bytes: Tally::default() };
        for _ in 0..threads {
            let drawer = Drawer {
                rings: Arc::clone(&rings),
                waiting: Arc::clone(&studio.waiting),
                own_pool: ThreadPoolBuilder::new().num_threads(1).build().map_err(thread_failure)?,
                most_shared: if is_forked() { 0 } else { threads.div_ceil(THREADS_PER_SHARED_JOB) },
            };
            let builder = std::thread::Builder::new().name("drawing".to_owned());
            builder.spawn(move || drawer.draw_when_rung()).map_err(thread_failure)?;
        }
        Ok(Arc::new(studio))
    }

    /// That of this process. The first call starts its threads.
    pub fn shared() -> Result<Arc<Studio>> {
        static SHARED: Mutex<Option<Threaded<Arc<Studio>>>> = Mutex::new(None);
        let mut shared = lock(&SHARED);
        if let Some(studio) = shared.as_ref().and_then(Threaded::get) {
            return Ok(Arc::clone(studio));
        }
        let studio = Studio::new(cores() - cores() / CORES_PER_SPARED_CORE, drawing_memory())?;
        *shared = Some(Threaded::new(Arc::clone(&studio)));
        Ok(studio)
    }

    /// Waits until there is room for `bytes`, or nothing else is being drawn. The frame counts as `unfinished` until
    /// its booking is dropped.
    pub fn book(self: &Arc<Self>, bytes: u64, unfinished: &Arc<Tally>) -> Booking {
        self.bytes.add_when(bytes, |held| held == 0 || held + bytes <= self.most_bytes);
        unfinished.add_when(1, |_| true);
        Booking { studio: Arc::clone(self), bytes, unfinished: Arc::clone(unfinished) }
    }

    /// Jobs of one kind start in the order in which they come.
    pub fn start(&self, kind: JobKind, job: impl FnOnce() + Send + 'static) {
        lock(&self.waiting).push(kind, Box::new(job));
        // The threads listen for as long as there is a bell.
        _ = self.bell.send(());
    }
}

impl Booking {
    /// Gives back all but `bytes`.
    pub fn reduce_to(&mut self, bytes: u64) {
        let freed = self.bytes.saturating_sub(bytes);
        self.bytes -= freed;
        self.studio.bytes.subtract(freed);
    }
}

impl Drop for Booking {
    fn drop(&mut self) {
        self.studio.bytes.subtract(self.bytes);
        self.unfinished.subtract(1);
    }
}
