//! What a chart shows.

use super::axis::{ChartAxis, NamedTick};
use super::curve::{ChartCurve, ErrorBar, Mark, PointNote};

/// Further curves are left out, which the legend says. By then each colour has been used twice.
const MAX_CURVES: usize = 14;
/// The space beyond the data on each axis, as a share of their spread. Peaks need more than the ends of a curve.
const X_MARGIN_SHARE: f64 = 0.02;
const Y_MARGIN_SHARE: f64 = 0.06;

pub struct Chart {
    pub(super) title: String,
    pub(super) x_axis: ChartAxis,
    pub(super) y_axis: ChartAxis,
    pub(super) curves: Vec<ChartCurve>,
    pub(super) notes: Vec<PointNote>,
    /// The curves that have been given a colour of their own, with those that were left out.
    coloured_curves: usize,
}

impl Chart {
    pub fn new(title: &str, x_title: &str, y_title: &str) -> Chart {
        Chart {
            title: title.to_owned(),
            x_axis: ChartAxis::new(x_title, X_MARGIN_SHARE),
            y_axis: ChartAxis::new(y_title, Y_MARGIN_SHARE),
            curves: Vec::new(),
            notes: Vec::new(),
            coloured_curves: 0,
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

    /// Makes the y axis reach zero.
    pub fn starting_at_zero(mut self) -> Chart {
        self.y_axis.starts_at_zero = true;
        self
    }

    /// Makes y grow downwards.
    pub fn upside_down(mut self) -> Chart {
        self.y_axis.is_reversed = true;
        self
    }

    /// Puts these in place of round values. A tick that repeats another is dropped.
    pub fn named_x_ticks(mut self, mut ticks: Vec<NamedTick>) -> Chart {
        ticks.sort_by(|a, b| a.value.total_cmp(&b.value));
        ticks.dedup();
        self.x_axis.named_ticks = ticks;
        self
    }

    /// The y axis reaches no further than this, and a curve that does runs out of the plot.
    pub fn y_range(mut self, range: [f64; 2]) -> Chart {
        self.y_axis.limits = Some(range);
        self
    }

    /// Adds a curve in the next colour, unless it has no points or the chart is full.
    pub fn curve(self, name: &str, mark: Mark, points: impl IntoIterator<Item = [f64; 2]>) -> Chart {
        let curve = ChartCurve::new(name, mark, points);
        if curve.points.is_empty() {
            return self;
        }
        self.next_colour().in_latest_colour(curve)
    }

    pub fn next_colour(mut self) -> Chart {
        self.coloured_curves += 1;
        self
    }

    /// Adds a curve in the latest colour.
    pub fn companion(self, name: &str, mark: Mark, points: impl IntoIterator<Item = [f64; 2]>) -> Chart {
        self.in_latest_colour(ChartCurve::new(name, mark, points))
    }

    /// Adds bars in the colour of the latest curve.
    pub fn error_bars(self, bars: impl IntoIterator<Item = ErrorBar>) -> Chart {
        self.in_latest_colour(ChartCurve::of_bars(bars))
    }

    /// Adds a grey curve, for what the others are compared with or marked by.
    pub fn guide(mut self, name: &str, mark: Mark, points: impl IntoIterator<Item = [f64; 2]>) -> Chart {
        let curve = ChartCurve::new(name, mark, points);
        if !curve.points.is_empty() {
            self.curves.push(curve);
        }
        self
    }

    pub fn guide_bars(mut self, bars: impl IntoIterator<Item = ErrorBar>) -> Chart {
        self.curves.push(ChartCurve::of_bars(bars));
        self
    }

    /// Says in the legend what `mark` stands for, whatever its colour.
    pub fn key(mut self, name: &str, mark: Mark) -> Chart {
        self.curves.push(ChartCurve::new(name, mark, []));
        self
    }

    pub fn note(mut self, at: [f64; 2], text: &str) -> Chart {
        self.notes.push(PointNote { at, text: text.to_owned() });
        self
    }

    fn in_latest_colour(mut self, curve: ChartCurve) -> Chart {
        let is_empty = curve.points.is_empty() && curve.bars.is_empty();
        if !is_empty && self.coloured_curves <= MAX_CURVES {
            self.curves.push(ChartCurve { colour: self.coloured_curves.checked_sub(1), ..curve });
        }
        self
    }

    pub(super) fn curves_left_out(&self) -> usize {
        self.coloured_curves.saturating_sub(MAX_CURVES)
    }

    /// Those of all its points, and of the ends of all its bars.
    pub(super) fn all_values(&self) -> Vec<[f64; 2]> {
        let mut values = Vec::new();
        for curve in &self.curves {
            values.extend(&curve.points);
            values.extend(curve.bars.iter().flat_map(|bar| [[bar.x, bar.low], [bar.x, bar.high]]));
        }
        values
    }
}
