//! The threads and the memory for drawing. All the runs of a process share them, however many a sweep has at once.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Condvar, LazyLock, Mutex, PoisonError};

use super::in_order::lock;
use crate::error::Result;
use crate::machine::{cores, drawing_memory};
use crate::output::thread_failure;

/// One core in so many is left to the solver's thread and the GPU's driver, so that drawing does not delay a pass.
const CORES_PER_SPARED_CORE: usize = 8;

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
}

impl WaitingJobs {
    fn push(&mut self, kind: JobKind, job: Job) {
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

fn draw_when_rung(rings: &Mutex<Receiver<()>>, waiting: &Mutex<WaitingJobs>) {
    while lock(rings).recv().is_ok() {
        let next = lock(waiting).take_next();
        if let Some(job) = next {
            job();
        }
    }
}

impl Studio {
    pub fn new(threads: usize, most_bytes: u64) -> Result<Arc<Studio>> {
        let (bell, rings) = channel();
        let rings = Arc::new(Mutex::new(rings));
        let studio = Studio { bell, waiting: Arc::default(), most_bytes, bytes: Tally::default() };
        for _ in 0..threads {
            let rings = Arc::clone(&rings);
            let waiting = Arc::clone(&studio.waiting);
            let builder = std::thread::Builder::new().name("drawing".to_owned());
            builder.spawn(move || draw_when_rung(&rings, &waiting)).map_err(thread_failure)?;
        }
        Ok(Arc::new(studio))
    }

    /// That of this process. The first call starts its threads.
    pub fn shared() -> Result<Arc<Studio>> {
        static SHARED: LazyLock<Result<Arc<Studio>>> =
            LazyLock::new(|| Studio::new(cores() - cores() / CORES_PER_SPARED_CORE, drawing_memory()));
        SHARED.clone()
    }

    /// Waits until there is room for `bytes`, or nothing else is being drawn. The frame counts as `unfinished` until
    /// its booking is dropped.
    pub fn book(self: &Arc<Self>, bytes: u64, unfinished: &Arc<Tally>) -> Booking {
        self.bytes.add_when(bytes, |held| held == 0 || held + bytes <= self.most_bytes);
        unfinished.add_when(1, |_| true);
        Booking { studio: Arc::clone(self), bytes, unfinished: Arc::clone(unfinished) }
    }

    /// Jobs of one kind start in the order in which they come. Their parallel loops use the shared pool.
    pub fn start(&self, kind: JobKind, job: impl FnOnce() + Send + 'static) {
        lock(&self.waiting).push(kind, Box::new(job));
        // The threads listen for as long as there is a bell.
        _ = self.bell.send(());
    }
}

impl Drop for Booking {
    fn drop(&mut self) {
        self.studio.bytes.subtract(self.bytes);
        self.unfinished.subtract(1);
    }
}
