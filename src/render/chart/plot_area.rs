//! Where a chart's values lie among its pixels. What is beyond its axes is cut off, and never moved to the edge.

use std::ops::RangeInclusive;

use super::axis::ChartAxis;
use crate::picture::{Area, Pixel};

/// An axis, and how far it reaches.
pub struct Scale<'a> {
    pub axis: &'a ChartAxis,
    pub span: RangeInclusive<f64>,
}

impl Scale<'_> {
    /// From 0 at one end to 1 at the other, and beyond. `None` for a value that has no place on it.
    pub fn share_of(&self, value: f64) -> Option<f64> {
        let share = (self.axis.position_of(value)? - self.span.start()) / (self.span.end() - self.span.start());
        Some(if self.axis.is_reversed { 1.0 - share } else { share })
    }
}

pub struct PlotArea<'a> {
    pub area: Area,
    pub x: Scale<'a>,
    pub y: Scale<'a>,
}

impl PlotArea<'_> {
    fn shares_of(&self, [x, y]: [f64; 2]) -> Option<[f64; 2]> {
        Some([self.x.share_of(x)?, self.y.share_of(y)?])
    }

    /// `None` for a point that is not in the plot.
    pub fn pixel_of(&self, point: [f64; 2]) -> Option<Pixel> {
        let [across, up] = self.shares_of(point)?;
        (0.0..=1.0).contains(&up).then(|| self.area.at(across, up))
    }

    /// The parts of the line through `points` that are in the plot. The x axis always reaches all of them.
    pub fn visible_lines(&self, points: &[[f64; 2]]) -> Vec<Vec<Pixel>> {
        let mut lines: Vec<Vec<Pixel>> = Vec::new();
        let mut is_joined = false;
        for pair in points.windows(2) {
            let ends = self.shares_of(pair[0]).zip(self.shares_of(pair[1]));
            let Some([start, end]) = ends.and_then(|(start, end)| visible_part(start, end)) else {
                is_joined = false;
                continue;
            };
            let [start, end] = [start, end].map(|[across, up]| self.area.at(across, up));
            match lines.last_mut().filter(|_| is_joined) {
                Some(line) => line.push(end),
                None => lines.push(vec![start, end]),
            }
            is_joined = self.pixel_of(pair[1]).is_some();
        }
        lines
    }
}

/// The part of a segment that lies from 0 to 1 in height.
fn visible_part(start: [f64; 2], end: [f64; 2]) -> Option<[[f64; 2]; 2]> {
    if start[1].max(end[1]) < 0.0 || start[1].min(end[1]) > 1.0 {
        return None;
    }
    let brought_in = |point: [f64; 2]| {
        let up = point[1].clamp(0.0, 1.0);
        if up == point[1] {
            return point;
        }
        [start[0] + (up - start[1]) / (end[1] - start[1]) * (end[0] - start[0]), up]
    };
    Some([brought_in(start), brought_in(end)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_leaves_the_plot_and_breaks_where_it_has_no_value() {
        let axis = ChartAxis::new("", 0.0);
        let scale = || Scale { axis: &axis, span: 0.0..=10.0 };
        let plot = PlotArea { area: Area { corner: [0, 0], size: [1000, 1000] }, x: scale(), y: scale() };
        let heights = [50.0, 30.0, 15.0, 5.0, 15.0, 5.0, f64::NAN, 5.0, 5.0];
        let points: Vec<[f64; 2]> = heights.iter().zip(0..).map(|(y, x)| [f64::from(x), *y]).collect();
        let expected: [&[Pixel]; 3] = [
            &[[250.0, 0.0], [300.0, 500.0], [350.0, 0.0]],
            &[[450.0, 0.0], [500.0, 500.0]],
            &[[700.0, 500.0], [800.0, 500.0]],
        ];
        assert_eq!(plot.visible_lines(&points), expected);
        assert_eq!(plot.pixel_of([1.0, 11.0]), None);
    }
}
