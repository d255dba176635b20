//! One curve of a chart.

/// A longer curve is thinned. This is a few points for each pixel across, and keeps the file small.
const MAX_POINTS: usize = 1600;

/// How a curve is drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Line,
    Dashed,
    Dots,
    LineAndDots,
    /// Open circles, which leave in sight what they lie over.
    Rings,
    /// Open ones, on a thin dotted line.
    Polygons {
        corners: usize,
    },
}

/// The values between which those at `x` lie.
#[derive(Clone, Copy)]
pub struct ErrorBar {
    pub x: f64,
    pub low: f64,
    pub high: f64,
}

/// A short text beside a point.
pub struct PointNote {
    pub at: [f64; 2],
    pub text: String,
}

pub struct ChartCurve {
    /// One without a name is not in the legend.
    pub name: String,
    pub points: Vec<[f64; 2]>,
    pub mark: Mark,
    /// The number of its colour, or `None` for the grey of what is not data of its own.
    pub colour: Option<usize>,
    pub bars: Vec<ErrorBar>,
}

impl ChartCurve {
    pub fn new(name: &str, mark: Mark, points: impl IntoIterator<Item = [f64; 2]>) -> ChartCurve {
        let points = thinned(Vec::from_iter(points));
        ChartCurve { name: name.to_owned(), points, mark, colour: None, bars: Vec::new() }
    }

    pub fn of_bars(bars: impl IntoIterator<Item = ErrorBar>) -> ChartCurve {
        ChartCurve { bars: Vec::from_iter(bars), ..ChartCurve::new("", Mark::Dots, []) }
    }
}

/// At most `MAX_POINTS`, keeping the lowest and the highest of each stretch, so that no peak is lost.
fn thinned(points: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    if points.len() <= MAX_POINTS {
        return points;
    }
    let stretch_length = points.len().div_ceil(MAX_POINTS / 2);
    points.chunks(stretch_length).flat_map(extremes).collect()
}

/// The lowest and the highest point, in their own order.
fn extremes(stretch: &[[f64; 2]]) -> [[f64; 2]; 2] {
    let mut lowest = 0;
    let mut highest = 0;
    for (index, [_, y]) in stretch.iter().enumerate() {
        if *y < stretch[lowest][1] {
            lowest = index;
        }
        if *y > stretch[highest][1] {
            highest = index;
        }
    }
    [stretch[lowest.min(highest)], stretch[lowest.max(highest)]]
}
