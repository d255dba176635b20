//! Chooses where lines start, and follows each until it comes near another.

use std::collections::VecDeque;

use super::directions::{Directions, distance, moved};
use super::occupancy::{Occupancy, TracedPoint};
use crate::picture::Pixel;

/// In pixels. The directions have no finer detail than this.
pub const STEP: f32 = 1.0;
/// This ends a line that nothing else would, such as one that goes round and round.
const MAX_STEPS: usize = 20_000;
/// A line ends if its unit direction changes by this much in half a step. That is 60°, as at a stagnation point.
const SHARPEST_TURN: f32 = 1.0;
/// A line that comes back this near to its seed is closed. A little over a step, so that it cannot skip past.
const CLOSING_DISTANCE: f32 = 1.2 * STEP;
/// In fewer steps than this, a line is still leaving its seed, and cannot be coming back.
const SHORTEST_LOOP: usize = 8;
/// New seeds are tried beside every so many points of a line. Fewer would cost time, and more would leave gaps.
const STEPS_BETWEEN_SEEDS: usize = 5;

// These are shares of the spacing between lines.
/// A line ends this near to another. Less makes lines longer, and their spacing less even.
const ENDING_GAP: f32 = 0.4;
/// A line this near to its own seed is closing in on it. It is a little more than the gap that ends a line.
const NEAR_OWN_SEED: f32 = 0.45;
/// A seed needs this much space. It is under 1, so that the line beside which it was put does not bar it.
const SEED_GAP: f32 = 0.9;
/// A seed beside the centre of a vortex needs less, so that small vortices get their ring.
const VORTEX_SEED_GAP: f32 = 0.5;
/// Where seeds are tried around the centre of a vortex, until one gives a line.
const VORTEX_SEEDS: [Pixel; 3] = [[0.5, 0.0], [0.0, 0.5], [-0.3, 0.0]];
/// A shorter line that is not closed would look like a speck, and is dropped.
const SHORTEST_LINE: f32 = 2.5;

/// Lines about `spacing` apart that fill the plot. A closed one ends at its first point.
pub fn trace(directions: &Directions, spacing: f32) -> Vec<Vec<Pixel>> {
    let occupancy = Occupancy::new(directions.size(), spacing);
    let mut tracer = Tracer { directions, spacing, occupancy, lines: Vec::new() };
    tracer.add_rings_of_vortices();
    tracer.spread_from(0);
    tracer.fill_empty_regions();
    tracer.lines
}

#[derive(Clone, Copy, PartialEq)]
enum TraceDirection {
    Downstream,
    Upstream,
}

/// The part of a line on one side of its seed, which it does not start with.
struct HalfLine {
    points: Vec<Pixel>,
    is_closed: bool,
}

struct Tracer<'a> {
    directions: &'a Directions,
    spacing: f32,
    /// It also has the points of the line that is being traced, whose index is the length of `lines`.
    occupancy: Occupancy,
    lines: Vec<Vec<Pixel>>,
}

impl Tracer<'_> {
    fn add_rings_of_vortices(&mut self) {
        for centre in self.directions.vortices() {
            for offset in VORTEX_SEEDS {
                if self.try_line(moved(centre, offset, self.spacing), VORTEX_SEED_GAP) {
                    break;
                }
            }
        }
    }

    /// Adds lines on both sides of those from `first` on, and then beside the new ones.
    fn spread_from(&mut self, first: usize) {
        let mut waiting: VecDeque<usize> = (first..self.lines.len()).collect();
        while let Some(line) = waiting.pop_front() {
            for index in (0..self.lines[line].len()).step_by(STEPS_BETWEEN_SEEDS) {
                let point = self.lines[line][index];
                let Some([x, y]) = self.directions.at(point) else { continue };
                for sideways in [-self.spacing, self.spacing] {
                    if self.try_line(moved(point, [-y, x], sideways), SEED_GAP) {
                        waiting.push_back(self.lines.len() - 1);
                    }
                }
            }
        }
    }

    /// Seeds the regions that no line borders, such as closed pores.
    fn fill_empty_regions(&mut self) {
        let [columns, rows] = self.occupancy.bin_counts();
        for row in 0..rows {
            for column in 0..columns {
                let seed = [(column as f32 + 0.5) * self.spacing, (row as f32 + 0.5) * self.spacing];
                if self.try_line(seed, SEED_GAP) {
                    self.spread_from(self.lines.len() - 1);
                }
            }
        }
    }

    /// Adds the line through `seed`, if no other is within `gap` times the spacing and it is long enough.
    /// Says whether it did.
    fn try_line(&mut self, seed: Pixel, gap: f32) -> bool {
        if self.directions.at(seed).is_none() || self.has_point_within(seed, gap * self.spacing) {
            return false;
        }
        let ahead = self.follow(seed, TraceDirection::Downstream);
        let mut line = if ahead.is_closed { Vec::new() } else { self.follow(seed, TraceDirection::Upstream).points };
        line.reverse();
        line.push(seed);
        line.extend(ahead.points);

        if ahead.is_closed || line.len() as f32 * STEP > SHORTEST_LINE * self.spacing {
            self.lines.push(line);
            return true;
        }
        for point in line {
            self.occupancy.remove_near(point, self.lines.len());
        }
        false
    }

    fn follow(&mut self, seed: Pixel, direction: TraceDirection) -> HalfLine {
        let is_downstream = direction == TraceDirection::Downstream;
        let sign = if is_downstream { 1 } else { -1 };
        let mut points = Vec::new();
        let mut here = seed;
        // A line that nears its own seed goes on a little, to see whether it closes. If not, it ends here.
        let mut length_if_open: Option<usize> = None;
        while points.len() < MAX_STEPS {
            let Some(next) = self.step_from(here, sign as f32 * STEP) else { break };
            here = next;
            if is_downstream && points.len() > SHORTEST_LOOP && distance(here, seed) < CLOSING_DISTANCE {
                points.push(seed);
                return HalfLine { points, is_closed: true };
            }
            let point = TracedPoint { at: here, line: self.lines.len(), steps: sign * (points.len() as i32 + 1) };
            if self.is_crowded(point) {
                let is_near_seed = distance(here, seed) <= NEAR_OWN_SEED * self.spacing;
                if !(is_downstream && is_near_seed && points.len() >= SHORTEST_LOOP) {
                    break;
                }
                length_if_open.get_or_insert(points.len());
            } else if length_if_open.is_some() {
                break;
            }
            points.push(here);
            self.occupancy.insert(point);
        }
        if let Some(length) = length_if_open {
            points.truncate(length);
        }
        HalfLine { points, is_closed: false }
    }

    /// One step of the midpoint rule. `None` where the line must end.
    fn step_from(&self, here: Pixel, step: f32) -> Option<Pixel> {
        let at_start = self.directions.at(here)?;
        let at_middle = self.directions.at(moved(here, at_start, step / 2.0))?;
        (distance(at_middle, at_start) < SHARPEST_TURN).then(|| moved(here, at_middle, step))
    }

    fn has_point_within(&self, place: Pixel, reach: f32) -> bool {
        self.occupancy.near(place).any(|other| distance(place, other.at) < reach)
    }

    /// Whether `point` is too near to another line, or to a distant stretch of its own.
    fn is_crowded(&self, point: TracedPoint) -> bool {
        // The line's own last points are always near. Even round a tight bend, they leave the gap within
        // so many times its width, and a few pixels.
        const OWN_LENGTH_IN_GAPS: f32 = 1.7;
        const OWN_LENGTH_TO_SPARE: f32 = 2.0;

        let gap = ENDING_GAP * self.spacing;
        let own_length = OWN_LENGTH_IN_GAPS * gap + OWN_LENGTH_TO_SPARE;
        let is_own_stretch = |other: &TracedPoint| {
            other.line == point.line && (point.steps - other.steps).abs() as f32 * STEP <= own_length
        };
        self.occupancy.near(point.at).any(|other| distance(point.at, other.at) < gap && !is_own_stretch(other))
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;

    #[test]
    fn a_very_weak_vortex_gets_closed_evenly_spaced_rings() {
        let swirl = |(y, x): (usize, usize)| [(100.2 - y as f32) * 1e-12, (x as f32 - 100.2) * 1e-12];
        let lines = trace(&Directions::new(Array2::from_shape_fn((200, 200), swirl)), 12.0);
        let rings = lines.iter().filter(|line| line.first() == line.last());
        let radii: Vec<f32> = rings.map(|line| distance(line[0], [100.7; 2])).collect();
        assert!(radii.len() >= 7, "{radii:?}");
        assert!(radii.windows(2).all(|pair| (pair[1] - pair[0] - 12.0).abs() < 1.0), "{radii:?}");
    }
}
