//! The points of the lines so far, sorted into square bins so that those near a place are found at once.

use ndarray::Array2;

use crate::picture::Pixel;

#[derive(Clone, Copy)]
pub struct TracedPoint {
    pub at: Pixel,
    /// The index of its line.
    pub line: usize,
    /// Its steps from the line's seed. They are negative upstream.
    pub steps: i32,
}

pub struct Occupancy {
    /// Indexed `[row, column]`, with a border of empty bins all round.
    bins: Array2<Vec<TracedPoint>>,
    bin_size: f32,
}

impl Occupancy {
    /// For a plot of `size`. No search may reach further than `bin_size`.
    pub fn new(size: [usize; 2], bin_size: f32) -> Occupancy {
        // One bin is for what is left over, and two are the border.
        let [columns, rows] = size.map(|pixels| (pixels as f32 / bin_size) as usize + 3);
        Occupancy { bins: Array2::default((rows, columns)), bin_size }
    }

    /// The number of bins across and down.
    pub fn bin_counts(&self) -> [usize; 2] {
        [self.bins.ncols(), self.bins.nrows()]
    }

    pub fn insert(&mut self, point: TracedPoint) {
        let bin = self.bin_of(point.at);
        if let Some(points) = self.bins.get_mut(bin) {
            points.push(point);
        }
    }

    /// All points within a bin's size of `place`, and some more.
    pub fn near(&self, place: Pixel) -> impl Iterator<Item = &TracedPoint> {
        bins_around(self.bin_of(place)).filter_map(|bin| self.bins.get(bin)).flatten()
    }

    /// Forgets the points of `line` that are near `place`.
    pub fn remove_near(&mut self, place: Pixel, line: usize) {
        for bin in bins_around(self.bin_of(place)) {
            if let Some(points) = self.bins.get_mut(bin) {
                points.retain(|point| point.line != line);
            }
        }
    }

    fn bin_of(&self, [x, y]: Pixel) -> [usize; 2] {
        [(y / self.bin_size) as usize + 1, (x / self.bin_size) as usize + 1]
    }
}

/// A bin and its eight neighbours.
fn bins_around([row, column]: [usize; 2]) -> impl Iterator<Item = [usize; 2]> {
    (row - 1..row + 2).flat_map(move |row| [[row, column - 1], [row, column], [row, column + 1]])
}
