//! The processes that share out a sweep.

use std::collections::BTreeMap;

use crate::error::Result;

/// What must be the same in every process, under names that a message can show.
pub type Facts = BTreeMap<String, String>;

pub trait Crew {
    fn rank(&self) -> usize;

    fn size(&self) -> usize;

    /// Waits for all of them. It fails for each if one has given up, or if their `facts` differ.
    fn agree(&self, facts: Facts) -> Result<()>;

    /// Does long work, at whose failure the others are stopped instead of waited for.
    fn work(&self, work: &dyn Fn() -> Result<()>) -> Result<()>;
}

pub struct Alone;

impl Crew for Alone {
    fn rank(&self) -> usize {
        0
    }

    fn size(&self) -> usize {
        1
    }

    fn agree(&self, _facts: Facts) -> Result<()> {
        Ok(())
    }

    fn work(&self, work: &dyn Fn() -> Result<()>) -> Result<()> {
        work()
    }
}
