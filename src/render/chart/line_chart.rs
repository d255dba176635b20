//! What a chart shows.

use super::axis::{ChartAxis, NamedTick};
use super::curve::{ChartCurve, Mark, thinned};

/// Further curves are left out. By then each colour has been used twice.
const MAX_CURVES: usize = 14;
/// The space beyond the data on each axis, as a share of their spread. Peaks need more than the ends of a curve.
const X_MARGIN_SHARE: f64 = 0.02;
const Y_MARGIN_SHARE: f64 = 0.06;
/// A point further out than this, as of a flow that diverges, is left out, so that the axes stay finite.
const MAX_POSITION: f64 = 1e100;

pub struct Chart {
    pub(super) title: String,
    pub(super) x_axis: ChartAxis,
    pub(super) y_axis: ChartAxis,
    pub(super) curves: Vec<ChartCurve>,
    y_range: Option<[f64; 2]>,
}

impl Chart {
    pub fn new(title: &str, x_title: &str, y_title: &str) -> Chart {
        Chart {
            title: title.to_owned(),
            x_axis: ChartAxis::new(x_title, X_MARGIN_SHARE),
            y_axis: ChartAxis::new(y_title, Y_MARGIN_SHARE),
            curves: Vec::new(),
            y_range: None,
        }
    }

    pub fn logarithmic_x(mut self) -> Chart {
        self.x_axis.is_logarithmic = true;
        self
    }

    pub fn logarithmic_y(mut self) -> Chart {
        self.y_axis.is_logarithmic = true;
        self
    }

    /// Makes the y axis start at zero.
    pub fn starting_at_zero(mut self) -> Chart {
        self.y_axis.starts_at_zero = true;
        self
    }

    /// Puts these in place of round values. A tick that repeats the one before is dropped.
    pub fn named_x_ticks(mut self, mut ticks: Vec<NamedTick>) -> Chart {
        ticks.dedup();
        self.x_axis.named_ticks = ticks;
        self
    }

    /// Values beyond this are drawn at the edge.
    pub fn y_range(mut self, range: [f64; 2]) -> Chart {
        self.y_range = Some(range);
        self
    }

    /// Adds a curve, unless it has no points or the chart is full.
    pub fn curve(mut self, name: &str, mark: Mark, points: impl IntoIterator<Item = [f64; 2]>) -> Chart {
        let points = thinned(points.into_iter().collect());
        if !points.is_empty() && self.curves.len() < MAX_CURVES {
            self.curves.push(ChartCurve { name: name.to_owned(), points, mark });
        }
        self
    }

    /// The positions on the two axes of those points of `curve` that can be drawn.
    pub(super) fn positions(&self, curve: &ChartCurve) -> Vec<[f64; 2]> {
        let [low, high] = self.y_range.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]);
        let mut positions = Vec::new();
        for point in &curve.points {
            let x = self.x_axis.position_of(point[0]);
            let y = self.y_axis.position_of(point[1]);
            if x.abs() < MAX_POSITION && y.abs() < MAX_POSITION {
                positions.push([x, y.max(low).min(high)]);
            }
        }
        positions
    }
}
