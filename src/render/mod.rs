//! From fields and numbers to pixels and charts.

mod axes;
mod bodies;
mod canvas;
pub mod chart;
mod colours;
mod margin;
mod painter;
mod palette;
mod preview;
mod range;
mod resample;
mod scalar;
mod scene;
mod seams;
mod sheet;
mod streamlines;
mod ticks;

pub use painter::Painter;
pub use preview::preview;
pub use range::AutoRange;
pub use scene::Scene;
pub use sheet::contact_sheet;
// SEAM: none. These are the new names, which need the `allow` only until their callers come.
#[allow(unused_imports)]
pub use {painter::PictureKind, preview::PreviewMark, sheet::CaptionedPicture};
