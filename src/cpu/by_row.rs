//! A list that is looked up by ranges of rows.

use std::ops::Range;

/// Items in the order of their rows.
pub struct ByRow<T> {
    pub items: Vec<T>,
    /// The first item of each row, up to the last that has any.
    starts: Vec<usize>,
}

impl<T> Default for ByRow<T> {
    fn default() -> ByRow<T> {
        ByRow { items: Vec::new(), starts: vec![0] }
    }
}

impl<T> ByRow<T> {
    /// Rows must come in rising order.
    pub fn push(&mut self, row: usize, item: T) {
        let count = self.items.len();
        self.starts.resize(self.starts.len().max(row + 1), count);
        self.items.push(item);
    }

    pub fn indices(&self, rows: Range<usize>) -> Range<usize> {
        let start = |row: usize| self.starts.get(row).copied().unwrap_or(self.items.len());
        start(rows.start)..start(rows.end)
    }

    pub fn in_rows(&self, rows: Range<usize>) -> &[T] {
        &self.items[self.indices(rows)]
    }
}
