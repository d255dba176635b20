//! Evenly spaced streamlines, after Jobard and Lefer.
//!
//! They follow the flow's direction whatever its speed, and start around each vortex, so weak
//! ones show as well as strong ones.

use std::collections::VecDeque;

use ndarray::Array2;
use tiny_skia::FillRule;

use super::canvas::{Canvas, Colour, Pixel, paint, polyline};

/// In pixels.
const STEP: f32 = 1.0;
const MAX_STEPS: usize = 20_000;

/// The velocity at each pixel of the plot, with y downwards, and zero in solids.
pub struct Directions(pub Array2<Pixel>);

fn moved(from: Pixel, along: Pixel, by: f32) -> Pixel {
    [from[0] + by * along[0], from[1] + by * along[1]]
}

fn apart(a: Pixel, b: Pixel) -> f32 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

impl Directions {
    fn at(&self, [x, y]: Pixel) -> Option<Pixel> {
        let (x, y) = (x - 0.5, y - 0.5);
        if !(x >= 0.0 && y >= 0.0) {
            return None;
        }
        let mut sum = [0.0; 2];
        for (right, down) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            let corner = self.0.get([y as usize + down, x as usize + right]).filter(|corner| **corner != [0.0; 2])?;
            sum = moved(sum, *corner, (1.0 - right as f32 - x.fract()).abs() * (1.0 - down as f32 - y.fract()).abs());
        }
        let length = sum[0].hypot(sum[1]);
        (length > 0.0 && length.is_finite()).then(|| sum.map(|part| part / length))
    }

    /// The points that the flow turns around.
    fn vortices(&self) -> Vec<Pixel> {
        let is_centre = |window: &ndarray::ArrayView2<Pixel>| {
            let around = [[0, 0], [0, 1], [1, 1], [1, 0], [0, 0]].map(|cell| window[cell]);
            around
                .windows(2)
                .map(|p| (p[0][0] * p[1][1] - p[0][1] * p[1][0]).atan2(p[0][0] * p[1][0] + p[0][1] * p[1][1]))
                .sum::<f32>()
                > 6.0
        };
        let changes_sign = |window: &ndarray::ArrayView2<Pixel>| {
            (0..2).all(|k| window.iter().any(|u| u[k] > 0.0) && window.iter().any(|u| u[k] <= 0.0))
        };
        let across = self.0.ncols().max(2) - 1;
        let windows = self
            .0
            .windows((2, 2))
            .into_iter()
            .enumerate()
            .filter(|(_, window)| changes_sign(window) && is_centre(window));
        windows.map(|(index, _)| [(index % across + 1) as f32, (index / across + 1) as f32]).collect()
    }
}

struct Tracer<'a> {
    directions: &'a Directions,
    spacing: f32,
    /// The points drawn so far, in squares of `spacing`, each with its line and its place along it.
    bins: Array2<Vec<(Pixel, usize, i32)>>,
    lines: Vec<Vec<Pixel>>,
}

impl Tracer<'_> {
    fn bin(&self, [x, y]: Pixel) -> [usize; 2] {
        [(y / self.spacing) as usize + 1, (x / self.spacing) as usize + 1]
    }

    /// Whether a point within `reach` is of another line, or of a distant stretch of this one.
    fn is_crowded(&self, point: Pixel, reach: f32, place: i32) -> bool {
        let [row, column] = self.bin(point);
        let near = (row - 1..=row + 1)
            .flat_map(|row| (column - 1..=column + 1).filter_map(move |column| self.bins.get([row, column])));
        near.flatten().any(|(other, line, at)| {
            apart(point, *other) < reach
                && (*line != self.lines.len() || (place - at).abs() as f32 * STEP > 1.7 * reach + 2.0)
        })
    }

    /// The points from `seed` downstream, or upstream if `sign` is -1, and whether they close a loop.
    fn follow(&mut self, seed: Pixel, sign: i32) -> (Vec<Pixel>, bool) {
        let (mut points, mut here, step) = (Vec::new(), seed, sign as f32 * STEP);
        let mut entered_own_wake: Option<usize> = None;
        while points.len() < MAX_STEPS {
            let Some(first) = self.directions.at(here) else { break };
            let Some(middle) =
                self.directions.at(moved(here, first, step / 2.0)).filter(|middle| apart(*middle, first) < 1.0)
            else {
                break;
            };
            here = moved(here, middle, step);
            let (place, bin) = (sign * (points.len() as i32 + 1), self.bin(here));
            if sign > 0 && points.len() > 8 && apart(here, seed) < 1.2 * STEP {
                points.push(seed);
                return (points, true);
            }
            if self.is_crowded(here, 0.4 * self.spacing, place) {
                // A line that nears its own start goes on a little, to see whether it closes.
                if sign < 0 || apart(here, seed) > 0.45 * self.spacing || points.len() < 8 {
                    break;
                }
                entered_own_wake.get_or_insert(points.len());
            } else if entered_own_wake.is_some() {
                break;
            }
            points.push(here);
            self.bins.get_mut(bin).into_iter().for_each(|bin| bin.push((here, self.lines.len(), place)));
        }
        points.truncate(entered_own_wake.unwrap_or(points.len()));
        (points, false)
    }

    /// Adds the line through `seed`, if there is `room` for it and it is long enough.
    fn add(&mut self, seed: Pixel, room: f32) -> bool {
        if self.directions.at(seed).is_none() || self.is_crowded(seed, room, i32::MAX / 2) {
            return false;
        }
        let (ahead, closed) = self.follow(seed, 1);
        let behind = if closed { Vec::new() } else { self.follow(seed, -1).0 };
        let line: Vec<Pixel> = behind.into_iter().rev().chain([seed]).chain(ahead).collect();
        if closed || line.len() as f32 * STEP > 2.5 * self.spacing {
            self.lines.push(line);
            return true;
        }
        for [row, column] in line.into_iter().map(|point| self.bin(point)).collect::<Vec<_>>() {
            let around = (row - 1..=row + 1).flat_map(|row| (column - 1..=column + 1).map(move |column| [row, column]));
            around.for_each(|bin| {
                self.bins.get_mut(bin).into_iter().for_each(|bin| bin.retain(|(_, line, _)| *line != self.lines.len()))
            });
        }
        false
    }

    /// Fills outwards from the lines from `first` on.
    fn spread(&mut self, first: usize) {
        let mut waiting: VecDeque<usize> = (first..self.lines.len()).collect();
        while let Some(line) = waiting.pop_front() {
            for point in self.lines[line].clone().into_iter().step_by(5) {
                let Some([x, y]) = self.directions.at(point) else { continue };
                for side in [-self.spacing, self.spacing] {
                    if self.add(moved(point, [-y, x], side), 0.9 * self.spacing) {
                        waiting.push_back(self.lines.len() - 1);
                    }
                }
            }
        }
    }
}

fn trace(directions: &Directions, spacing: f32) -> Vec<Vec<Pixel>> {
    let (rows, columns) = directions.0.dim();
    let bins = |pixels: usize| (pixels as f32 / spacing) as usize + 3;
    let mut tracer =
        Tracer { directions, spacing, bins: Array2::default((bins(rows), bins(columns))), lines: Vec::new() };
    for centre in directions.vortices() {
        [[0.5, 0.0], [0.0, 0.5], [-0.3, 0.0]]
            .iter()
            .any(|offset| tracer.add(moved(centre, *offset, spacing), 0.5 * spacing));
    }
    tracer.spread(0);
    // Regions that no line borders, such as closed pores.
    for (row, column) in (0..bins(rows)).flat_map(|row| (0..bins(columns)).map(move |column| (row, column))) {
        if tracer.add([(column as f32 + 0.5) * spacing, (row as f32 + 0.5) * spacing], 0.9 * spacing) {
            tracer.spread(tracer.lines.len() - 1);
        }
    }
    tracer.lines
}

pub fn draw(canvas: &mut Canvas, directions: &Directions, spacing: f32, colour: Colour) {
    let (paint, head) = (paint(colour, 215), spacing / 4.5);
    for (index, line) in trace(directions, spacing).into_iter().enumerate() {
        polyline(&line).inspect(|path| canvas.stroke(path, &paint, (spacing / 13.0).max(0.6)));
        // Staggered, so that the arrows of neighbours do not line up.
        let middle = line[((0.2 + 0.6 * (0.618 * index as f32).fract()) * line.len() as f32) as usize];
        if let Some([x, y]) = directions.at(middle).filter(|_| line.len() as f32 * STEP > 5.0 * spacing) {
            let base = moved(middle, [x, y], -head);
            let arrow =
                [moved(middle, [x, y], 1.3 * head), moved(base, [-y, x], 0.9 * head), moved(base, [y, -x], 0.9 * head)];
            polyline(&arrow).inspect(|path| canvas.fill(path, &paint, FillRule::Winding));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_very_weak_vortex_gets_closed_evenly_spaced_rings() {
        let swirl = |(y, x): (usize, usize)| [(100.2 - y as f32) * 1e-12, (x as f32 - 100.2) * 1e-12];
        let lines = trace(&Directions(Array2::from_shape_fn((200, 200), swirl)), 12.0);
        let radii: Vec<f32> =
            lines.iter().filter(|line| line.first() == line.last()).map(|line| apart(line[0], [100.7; 2])).collect();
        assert!(radii.len() >= 7, "{radii:?}");
        assert!(radii.windows(2).all(|pair| (pair[1] - pair[0] - 12.0).abs() < 1.0), "{radii:?}");
    }
}
