//! Edges sorted into square bins, so that a point need look only at those near it.

use std::ops::Range;

use ndarray::Array2;

use super::edges::{Edge, passing};
use crate::error::{Error, Result};
use crate::geometry::shape::{Bounds, distance, dot, minus, offset_from, plus, scaled};
use crate::grid::Point;

/// The bins grow so that there are no more than about this many.
const MOST_BINS: f64 = 250_000.0;
/// Of all the bins' lists together. It bounds the memory, and the work that a site may meet.
const MOST_LISTED: usize = 4_000_000;
/// In bins. It keeps their middles off the round coordinates at which users put edges.
const STAGGER: Point = [0.137_035, 0.271_828];
/// In bins, from the middle: the places that are tried as a bin's anchor.
const ANCHORS: [Point; 5] = [[0.0, 0.0], [0.31, 0.17], [-0.19, 0.33], [-0.29, -0.23], [0.13, -0.37]];

#[derive(Clone, Debug, Default)]
pub struct Bin {
    /// A point of the bin that is clear of the edges, and its winding number.
    pub anchor: Point,
    pub winding: i32,
    /// Those of the grid's list that come within its reach of the bin.
    pub edges: Range<usize>,
    /// No edge is nearer than this to the bin, unless it is among those.
    pub clearance: f64,
}

/// Every coordinate is an f32, so that a GPU has the very same shape.
#[derive(Debug)]
pub struct EdgeGrid {
    pub corner: Point,
    pub bin_size: f64,
    /// Indexed `[y, x]`.
    pub bins: Array2<Bin>,
    pub edges: Vec<Edge>,
    pub reach: f64,
}

pub fn as_f32(point: Point) -> Point {
    point.map(|coordinate| f64::from(coordinate as f32))
}

impl EdgeGrid {
    /// Every edge within `reach` of a point is in the list of the point's bin.
    pub fn new(edges: &[Edge], reach: f64) -> Result<EdgeGrid> {
        let edges = Vec::from_iter(edges.iter().map(|edge| edge.map(as_f32)));
        let bounds = Bounds::of(edges.iter().flatten().copied().chain([[0.0; 2]]));
        let [width, height] = bounds.size().map(|length| length + 2.0 * reach);
        let bin_size = (reach / 2.0).max((width * height / MOST_BINS).sqrt()).ceil();
        let corner = as_f32(minus(minus(bounds.min, [reach; 2]), scaled(STAGGER, bin_size)));
        let [columns, rows] = [width, height].map(|length| (length / bin_size) as usize + 2);
        let bins = Array2::from_elem((rows, columns), Bin::default());
        let mut grid = EdgeGrid { corner, bin_size, bins, edges: Vec::new(), reach };
        grid.list(&edges)?;
        grid.count_windings(&edges);
        grid.move_anchors_off_edges();
        grid.measure_clearances();
        Ok(grid)
    }

    /// `None` for a point that is beyond the reach of every edge, and outside them.
    #[inline]
    pub fn bin_at(&self, point: Point) -> Option<&Bin> {
        let [x, y] = minus(point, self.corner).map(|offset| offset / self.bin_size);
        if x >= 0.0 && y >= 0.0 { self.bins.get([y as usize, x as usize]) } else { None }
    }

    #[inline]
    pub fn edges_of(&self, bin: &Bin) -> &[Edge] {
        &self.edges[bin.edges.clone()]
    }

    /// `point` lies in `bin`.
    #[inline]
    pub fn winding_at(&self, bin: &Bin, point: Point) -> i32 {
        let way = minus(point, bin.anchor);
        let passed = self.edges_of(bin).iter().filter_map(|edge| passing(edge, bin.anchor, way));
        bin.winding + passed.filter(|at| (0.0..1.0).contains(&at.along)).map(|at| at.winding).sum::<i32>()
    }

    fn middle(&self, [column, row]: [usize; 2]) -> Point {
        plus(self.corner, [column, row].map(|index| (index as f64 + 0.5) * self.bin_size))
    }

    /// The bins along `axis` that overlap the coordinates from `low` to `high`.
    fn bins_between(&self, axis: usize, low: f64, high: f64) -> Range<usize> {
        let count = [self.bins.ncols(), self.bins.nrows()][axis];
        let index = |coordinate: f64| ((coordinate - self.corner[axis]) / self.bin_size) as usize;
        index(low)..(index(high) + 1).min(count)
    }

    fn list(&mut self, edges: &[Edge]) -> Result<()> {
        let from_middle = self.reach + self.bin_size * std::f64::consts::FRAC_1_SQRT_2;
        let mut lists: Array2<Vec<Edge>> = Array2::default(self.bins.dim());
        let mut listed = 0;
        for edge in edges {
            let Bounds { min, max } = Bounds::of(*edge);
            for row in self.bins_between(1, min[1] - self.reach, max[1] + self.reach) {
                for column in self.bins_between(0, min[0] - self.reach, max[0] + self.reach) {
                    if distance(offset_from(edge, self.middle([column, row])), [0.0; 2]) <= from_middle {
                        lists[[row, column]].push(*edge);
                        listed += 1;
                    }
                }
            }
            if listed > MOST_LISTED {
                return Err(Error::input("this outline has too much detail for a case with moving bodies")
                    .help("simplify it, or use a picture with fewer pixels"));
            }
        }
        for (bin, list) in self.bins.iter_mut().zip(lists) {
            bin.edges = self.edges.len()..self.edges.len() + list.len();
            self.edges.extend(list);
        }
        Ok(())
    }

    /// At the middle of each bin, by walking along its row from the left.
    fn count_windings(&mut self, edges: &[Edge]) {
        let mut gains = Array2::from_elem(self.bins.dim(), 0);
        for edge in edges {
            let Bounds { min, max } = Bounds::of(*edge);
            for row in self.bins_between(1, min[1], max[1]) {
                if let Some(at) = passing(edge, self.middle([0, row]), [self.bin_size, 0.0]) {
                    gains[[row, at.along.ceil() as usize]] += at.winding;
                }
            }
        }
        gains.accumulate_axis_inplace(ndarray::Axis(1), |before, sum| *sum += before);
        for ((row, column), winding) in gains.indexed_iter() {
            self.bins[[row, column]].anchor = self.middle([column, row]);
            self.bins[[row, column]].winding = *winding;
        }
    }

    /// In f32, an anchor beside an edge might seem to lie on its other side.
    fn move_anchors_off_edges(&mut self) {
        let mut bins = self.bins.clone();
        for bin in bins.iter_mut().filter(|bin| !bin.edges.is_empty()) {
            let room = |point: &Point| {
                let offsets = self.edges_of(bin).iter().map(|edge| offset_from(edge, *point));
                offsets.map(|offset| dot(offset, offset)).fold(f64::INFINITY, f64::min)
            };
            let candidates = ANCHORS.map(|offset| as_f32(plus(bin.anchor, scaled(offset, self.bin_size))));
            let roomiest = candidates.into_iter().max_by(|one, other| room(one).total_cmp(&room(other)));
            let anchor = roomiest.unwrap_or(bin.anchor);
            bin.winding = self.winding_at(bin, anchor);
            bin.anchor = anchor;
        }
        self.bins = bins;
    }

    /// From the number of bins to the nearest that has edges, as a king walks.
    fn measure_clearances(&mut self) {
        let (rows, columns) = self.bins.dim();
        let mut steps = self.bins.map(|bin| if bin.edges.is_empty() { rows + columns } else { 0 });
        // One sweep from each of two opposite corners.
        for _ in 0..2 {
            for (row, column) in ndarray::indices((rows, columns)) {
                let [below, left] = [row, column].map(|index| index.wrapping_sub(1));
                let earlier = [[row, left], [below, left], [below, column], [below, column + 1]];
                let fewest = earlier.into_iter().filter_map(|bin| steps.get(bin)).map(|steps| steps + 1).min();
                steps[[row, column]] = steps[[row, column]].min(fewest.unwrap_or(usize::MAX));
            }
            steps.invert_axis(ndarray::Axis(0));
            steps.invert_axis(ndarray::Axis(1));
        }
        for (bin, steps) in self.bins.iter_mut().zip(&steps) {
            bin.clearance = self.reach + steps.saturating_sub(1) as f64 * self.bin_size;
        }
    }
}
