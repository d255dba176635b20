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
}

pub struct ChartCurve {
    /// One without a name is not in the legend.
    pub name: String,
    pub points: Vec<[f64; 2]>,
    pub mark: Mark,
}

/// At most `MAX_POINTS`, keeping the lowest and the highest of each stretch, so that no peak is lost.
pub fn thinned(points: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    if points.len() <= MAX_POINTS {
        return points;
    }
    let stretch_length = points.len().div_ceil(MAX_POINTS / 2);
    points.chunks(stretch_length).flat_map(extremes).collect()
}

/// The lowest and the highest point, in the order of x.
fn extremes(stretch: &[[f64; 2]]) -> [[f64; 2]; 2] {
    let mut lowest = stretch[0];
    let mut highest = stretch[0];
    for &point in stretch {
        if point[1] < lowest[1] {
            lowest = point;
        }
        if point[1] > highest[1] {
            highest = point;
        }
    }
    if lowest[0] < highest[0] { [lowest, highest] } else { [highest, lowest] }
}
