//! A thread that owns something and does jobs on it in order, behind a short queue.

use std::sync::mpsc::{SyncSender, channel, sync_channel};
use std::thread::JoinHandle;

use crate::error::{Error, Result};

/// When this many jobs wait, whoever sends the next one waits too.
const QUEUE: usize = 3;

type Job<S> = Box<dyn FnOnce(&mut S) -> Result<()> + Send>;
type Thread = JoinHandle<Result<()>>;

pub struct Worker<S> {
    running: Option<(SyncSender<Job<S>>, Thread)>,
}

impl<S: Send + 'static> Worker<S> {
    pub fn new(mut state: S) -> Result<Worker<S>> {
        let (sender, jobs) = sync_channel::<Job<S>>(QUEUE);
        let thread = std::thread::Builder::new().spawn(move || jobs.into_iter().try_for_each(|job| job(&mut state)));
        let thread = thread.map_err(|cause| {
            Error::machine(format!("cannot start a thread, for lack of memory or of processes: {cause}"))
                .help("raise the limits of the job or the shell (ulimit -v and -u)")
        })?;
        Ok(Worker { running: Some((sender, thread)) })
    }

    /// Gives the error of an earlier job, if one has failed.
    pub fn send(&mut self, job: impl FnOnce(&mut S) -> Result<()> + Send + 'static) -> Result<()> {
        let sent = self.running.as_ref().is_some_and(|(sender, _)| sender.send(Box::new(job)).is_ok());
        if sent { Ok(()) } else { Err(self.failure()) }
    }

    /// Waits for all earlier jobs, and for the result of this one.
    pub fn call<T: Send + 'static>(&mut self, job: impl FnOnce(&mut S) -> Result<T> + Send + 'static) -> Result<T> {
        let (reply, answer) = channel();
        self.send(move |state| job(state).map(|result| drop(reply.send(result))))?;
        answer.recv().map_err(|_| self.failure())
    }

    fn failure(&mut self) -> Error {
        self.stop().unwrap_or_else(|| Error::machine("an output thread stopped"))
    }
}

impl<S> Worker<S> {
    fn stop(&mut self) -> Option<Error> {
        let (sender, thread) = self.running.take()?;
        drop(sender);
        thread.join().ok()?.err()
    }
}

impl<S> Drop for Worker<S> {
    fn drop(&mut self) {
        self.stop();
    }
}
