//! Line charts as SVG.

mod axis;
mod curve;
mod line_chart;
mod svg;

pub use axis::NamedTick;
pub use curve::Mark;
pub use line_chart::Chart;
