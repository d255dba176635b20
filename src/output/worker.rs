//! A thread that owns something and does jobs on it in order, behind a short queue.

use std::sync::mpsc::{Receiver, SyncSender, channel, sync_channel};
use std::thread::JoinHandle;

use crate::error::{Error, Result};

/// When this many jobs wait, whoever sends the next one waits too. A job may hold a band of
/// fields, so a longer queue would smooth over a slow disk at the cost of memory.
const QUEUE_LENGTH: usize = 3;

type WorkerJob<State> = Box<dyn FnOnce(&mut State) -> Result<()> + Send>;

pub struct Worker<State> {
    /// `None` once it has stopped.
    thread: Option<WorkerThread<State>>,
}

struct WorkerThread<State> {
    queue: SyncSender<WorkerJob<State>>,
    handle: JoinHandle<Result<()>>,
}

pub fn thread_failure(cause: impl std::fmt::Display) -> Error {
    Error::machine(format!("cannot start a thread, for lack of memory or of processes: {cause}"))
        .help("raise the limits of the job or the shell (ulimit -v and -u)")
}

/// Ends at the first job that fails, or when the queue is closed and empty.
fn do_jobs<State>(mut state: State, jobs: Receiver<WorkerJob<State>>) -> Result<()> {
    for job in jobs {
        job(&mut state)?;
    }
    Ok(())
}

impl<State: Send + 'static> Worker<State> {
    pub fn new(state: State) -> Result<Worker<State>> {
        let (queue, jobs) = sync_channel(QUEUE_LENGTH);
        let handle = std::thread::Builder::new().spawn(move || do_jobs(state, jobs)).map_err(thread_failure)?;
        Ok(Worker { thread: Some(WorkerThread { queue, handle }) })
    }

    /// Queues `job`. Gives the error of an earlier one, if one has failed.
    pub fn send(&mut self, job: impl FnOnce(&mut State) -> Result<()> + Send + 'static) -> Result<()> {
        if let Some(thread) = &self.thread
            && thread.queue.send(Box::new(job)).is_ok()
        {
            return Ok(());
        }
        Err(self.failure())
    }

    /// Waits for all earlier jobs, and for the result of this one.
    pub fn call<T: Send + 'static>(&mut self, job: impl FnOnce(&mut State) -> Result<T> + Send + 'static) -> Result<T> {
        let (reply, answer) = channel();
        self.send(move |state| {
            // The caller waits for this, so it cannot fail.
            let _ = reply.send(job(state)?);
            Ok(())
        })?;
        answer.recv().map_err(|_| self.failure())
    }

    /// Why the thread takes no more jobs.
    fn failure(&mut self) -> Error {
        self.stop().unwrap_or_else(|| Error::machine("an output thread stopped"))
    }
}

impl<State> Worker<State> {
    /// Waits for the jobs in the queue, and gives the error of the one that failed, if any did.
    fn stop(&mut self) -> Option<Error> {
        let WorkerThread { queue, handle } = self.thread.take()?;
        drop(queue);
        let outcome = handle.join().ok()?;
        outcome.err()
    }
}

impl<State> Drop for Worker<State> {
    fn drop(&mut self) {
        self.stop();
    }
}
