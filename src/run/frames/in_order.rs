//! Puts work that threads finish in any order back into its own, without making any of them wait.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What these locks guard stays sound if a thread panics.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A `State` that sees items in the order of their turns, which count from 0.
///
/// A thread that waited here for an earlier turn would be one fewer to draw with.
pub struct InOrder<State, Item> {
    queue: Mutex<Queue<Item>>,
    state: Mutex<State>,
}

struct Queue<Item> {
    next_turn: u64,
    waiting: BTreeMap<u64, Item>,
    /// Whether a thread is serving. It goes on for as long as the next item is there.
    is_attended: bool,
}

impl<State, Item> InOrder<State, Item> {
    pub fn new(state: State) -> Self {
        let queue = Queue { next_turn: 0, waiting: BTreeMap::new(), is_attended: false };
        InOrder { queue: Mutex::new(queue), state: Mutex::new(state) }
    }

    /// Leaves `item`, and serves all whose turn has come, unless another thread is doing so.
    pub fn hand_in(&self, turn: u64, item: Item, serve: impl Fn(&mut State, Item)) {
        let mut queue = lock(&self.queue);
        queue.waiting.insert(turn, item);
        if queue.is_attended {
            return;
        }
        queue.is_attended = true;
        while let Some(item) = queue.take_next() {
            drop(queue);
            serve(&mut self.state(), item);
            queue = lock(&self.queue);
        }
        queue.is_attended = false;
    }

    /// Waits for the item that is being served, so it is not for the threads that hand items in.
    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }
}

impl<Item> Queue<Item> {
    fn take_next(&mut self) -> Option<Item> {
        let item = self.waiting.remove(&self.next_turn)?;
        self.next_turn += 1;
        Some(item)
    }
}
