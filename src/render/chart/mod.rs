//! Line charts.

mod axis;
mod curve;
mod layout;
mod legend;
mod line_chart;
mod marks;
mod plot_area;

pub use axis::NamedTick;
pub use curve::{ErrorBar, Mark};
pub use layout::{inline_svgs, panels};
pub use line_chart::Chart;
