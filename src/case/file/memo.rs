//! What the variants of a sweep have worked out from their files and shapes, so that each is done once.

use std::any::{Any, TypeId};
use std::collections::{HashMap, VecDeque};
use std::fmt::{self, Debug};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// Of each type of result. Beyond this the oldest are forgotten, so that a sweep over many large pictures leaves them
/// on the disk. It holds several pictures of 20 megapixels.
const MOST_BYTES: usize = 128 << 20;

/// Threads that want one result at once wait for the first of them. So they must not be a pool's, where a thread may
/// take up a job that waits for the very result which it is making.
pub struct Memo {
    shelves: Mutex<HashMap<TypeId, MemoShelf>>,
    most_bytes: usize,
}

/// The results of one type, by the hash of all that they depend on.
#[derive(Default)]
struct MemoShelf {
    results: HashMap<u64, Arc<OnceLock<Box<dyn Any + Send + Sync>>>>,
    oldest_first: VecDeque<MemoWeight>,
    bytes: usize,
}

struct MemoWeight {
    key: u64,
    bytes: usize,
}

impl MemoShelf {
    /// The newest result stays, however large it is.
    fn add_weight(&mut self, weight: MemoWeight, most_bytes: usize) {
        self.bytes += weight.bytes;
        while self.bytes > most_bytes
            && let Some(oldest) = self.oldest_first.pop_front()
        {
            self.results.remove(&oldest.key);
            self.bytes -= oldest.bytes;
        }
        self.oldest_first.push_back(weight);
    }
}

impl Memo {
    pub fn new() -> Memo {
        Memo { shelves: Mutex::default(), most_bytes: MOST_BYTES }
    }

    /// What `make` gives, or gave for the same `inputs`. Those are compared as `Debug` prints them, which keeps every
    /// bit of a number. `weigh` gives about the bytes that a result holds.
    pub fn get<T: Any + Clone + Send + Sync>(
        &self,
        inputs: impl Debug,
        weigh: impl FnOnce(&T) -> usize,
        make: impl FnOnce() -> T,
    ) -> T {
        let mut hasher = DefaultHasher::new();
        format!("{inputs:?}").hash(&mut hasher);
        let key = hasher.finish();
        let cell = self.on_shelf::<T, _>(|shelf| Arc::clone(shelf.results.entry(key).or_default()));
        let result = cell.get_or_init(|| {
            let result = make();
            let weight = MemoWeight { key, bytes: weigh(&result) };
            self.on_shelf::<T, _>(|shelf| shelf.add_weight(weight, self.most_bytes));
            Box::new(result)
        });
        result.downcast_ref::<T>().expect("a shelf holds results of one type").clone()
    }

    fn on_shelf<T: Any, R>(&self, work: impl FnOnce(&mut MemoShelf) -> R) -> R {
        let mut shelves = self.shelves.lock().unwrap_or_else(PoisonError::into_inner);
        work(shelves.entry(TypeId::of::<T>()).or_default())
    }
}

impl Debug for Memo {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Memo").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_is_made_once_until_newer_ones_crowd_it_out() {
        let memo = Memo { most_bytes: 100, ..Memo::new() };
        let mut made = Vec::new();
        for bytes in [40, 50, 40, 50, 30, 50, 40, 500, 500] {
            let make = || {
                made.push(bytes);
                bytes
            };
            assert_eq!(memo.get(bytes, |bytes: &usize| *bytes, make), bytes);
        }
        assert_eq!(made, [40, 50, 30, 40, 500]);
        assert_eq!(memo.get(500, |_| 0, || "another type"), "another type");
    }
}
