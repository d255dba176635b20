//! Does the same for each variant, on all cores.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::error::Result;
use crate::machine::cores;

/// What `work` gives for each index below `count`, in order, or the error of the first that fails.
///
/// The threads are not a pool's, because variants wait for the work that they share, which uses the pool.
pub fn for_each_index<T: Send>(count: usize, work: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let work_through = || {
        let mut outcomes = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= count {
                return outcomes;
            }
            let outcome = work(index);
            if outcome.is_err() {
                // All earlier ones have been taken up, and no later one matters.
                next.store(count, Ordering::Relaxed);
            }
            outcomes.push((index, outcome));
        }
    };
    let mut outcomes = Vec::new();
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..cores().min(count)).map(|_| scope.spawn(work_through)).collect();
        for thread in threads {
            outcomes.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
    });
    outcomes.sort_by_key(|(index, _)| *index);
    outcomes.into_iter().map(|(_, outcome)| outcome).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;

    #[test]
    fn results_are_in_order_and_the_error_is_the_first() {
        assert_eq!(for_each_index(50, Ok).unwrap(), Vec::from_iter(0..50));
        let fail_from_7 = |index: usize| if index < 7 { Ok(()) } else { Err(Error::input(format!("variant {index}"))) };
        assert!(for_each_index(50, fail_from_7).unwrap_err().to_string().contains("variant 7"));
    }
}
