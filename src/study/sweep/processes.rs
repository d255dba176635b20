//! The processes that share out a sweep.

use std::collections::BTreeMap;

use crate::error::Result;

/// What must be the same in every process, under names that a message can show.
pub type Facts = BTreeMap<String, String>;

/// All the processes of a job, as one of them sees them.
pub trait Processes {
    /// This one's number, from 0.
    fn rank(&self) -> usize;

    fn count(&self) -> usize;

    /// The first one prepares the folder, prints, and gathers the results.
    fn is_first(&self) -> bool {
        self.rank() == 0
    }

    /// Waits for all of them. It fails for each if one has given up, or if their `facts` differ.
    fn agree(&self, facts: Facts) -> Result<()>;

    /// Waits for all of them. It fails for each if one has given up.
    fn wait_for_all(&self) -> Result<()> {
        self.agree(Facts::new())
    }

    /// Does long work, at whose failure the others are stopped instead of waited for.
    fn work_or_stop_all(&self, work: &dyn Fn() -> Result<()>) -> Result<()>;
}

pub struct SingleProcess;

impl Processes for SingleProcess {
    fn rank(&self) -> usize {
        0
    }

    fn count(&self) -> usize {
        1
    }

    fn agree(&self, _facts: Facts) -> Result<()> {
        Ok(())
    }

    fn work_or_stop_all(&self, work: &dyn Fn() -> Result<()>) -> Result<()> {
        work()
    }
}
