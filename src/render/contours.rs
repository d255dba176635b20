//! The lines along which a field has given values, by marching squares between the centres of its pixels.

use std::collections::{BTreeMap, BTreeSet};

use ndarray::Array2;

use crate::picture::Pixel;

/// Two neighbouring pixels, each as `[row, column]`, with the lesser first.
type Edge = [[usize; 2]; 2];

/// For one level: from the edge by which its line enters a square to that by which it leaves.
type Crossings = BTreeMap<Edge, Edge>;

/// `levels` are in rising order. A closed line ends at its first point.
pub fn contours(values: &Array2<f32>, levels: &[f32]) -> Vec<Vec<Pixel>> {
    let mut lines = Vec::new();
    for (level, crossings) in levels.iter().zip(crossings(values, levels)) {
        for edges in joined(crossings) {
            lines.push(edges.into_iter().map(|edge| point_on(edge, values, *level)).collect());
        }
    }
    lines
}

/// Those of each level.
fn crossings(values: &Array2<f32>, levels: &[f32]) -> Vec<Crossings> {
    let levels_below = values.mapv(|value| levels.partition_point(|level| *level < value));
    let mut found = vec![Crossings::new(); levels.len()];
    for row in 1..values.nrows() {
        for column in 1..values.ncols() {
            let corners = [[row - 1, column - 1], [row - 1, column], [row, column], [row, column - 1]];
            let counts = corners.map(|corner| levels_below[corner]);
            let fewest = counts.into_iter().fold(usize::MAX, usize::min);
            let most = counts.into_iter().fold(0, usize::max);
            for (level, crossings) in found.iter_mut().enumerate().take(most).skip(fewest) {
                add_square(crossings, corners, counts.map(|count| count > level));
            }
        }
    }
    found
}

/// Going round the square, a line enters where the values rise through its level, and leaves where they next fall.
/// The square beyond that edge goes round it the other way, so there the line enters.
fn add_square(crossings: &mut Crossings, corners: [[usize; 2]; 4], is_above: [bool; 4]) {
    let edge = |from: usize| {
        let [start, end] = [corners[from % 4], corners[(from + 1) % 4]];
        [start.min(end), start.max(end)]
    };
    for entry in (0..4).filter(|from| !is_above[*from] && is_above[(from + 1) % 4]) {
        if let Some(exit) = (entry + 1..entry + 4).find(|from| !is_above[(from + 1) % 4]) {
            crossings.insert(edge(entry), edge(exit));
        }
    }
}

/// The edges of each line, in order. Those that end at the plot's sides are taken first, from their starts.
fn joined(mut crossings: Crossings) -> Vec<Vec<Edge>> {
    let exits: BTreeSet<Edge> = crossings.values().copied().collect();
    let (on_the_way, starts): (Vec<Edge>, Vec<Edge>) = crossings.keys().partition(|entry| exits.contains(*entry));
    let mut lines = Vec::new();
    for start in starts.into_iter().chain(on_the_way) {
        let line: Vec<Edge> = std::iter::successors(Some(start), |edge| crossings.remove(edge)).collect();
        if line.len() > 1 {
            lines.push(line);
        }
    }
    lines
}

fn point_on([start, end]: Edge, values: &Array2<f32>, level: f32) -> Pixel {
    let share = (level - values[start]) / (values[end] - values[start]);
    let share = if share.is_finite() { share } else { 0.5 };
    [1, 0].map(|axis| start[axis] as f32 + share * (end[axis] - start[axis]) as f32 + 0.5)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cone_has_one_closed_circle_for_each_level_that_fits_and_arcs_for_the_next() {
        let radius = |[x, y]: Pixel| (x - 30.0).hypot(y - 25.0);
        let cone = Array2::from_shape_fn((50, 60), |(y, x)| radius([x as f32 + 0.5, y as f32 + 0.5]));
        let lines = contours(&cone, &[10.0, 20.0, 27.0]);
        assert_eq!(
            lines.iter().map(|line| line.first() == line.last()).collect::<Vec<_>>(),
            [true, true, false, false]
        );
        for (line, level) in lines.iter().zip([10.0, 20.0, 27.0, 27.0]) {
            assert!(line.iter().all(|point| (radius(*point) - level).abs() < 0.02));
        }
    }
}
