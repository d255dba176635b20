//! From fields and numbers to pixels and charts.

mod axes;
mod bodies;
mod canvas;
pub mod chart;
mod colours;
mod drawing;
mod margin;
mod painter;
mod palette;
mod preview;
mod range;
mod resample;
mod scalar;
mod scene;
mod sheet;
mod streamlines;
mod subject;
mod ticks;

pub use drawing::Drawing;
pub use painter::{Painter, PictureKind};
pub use preview::{PreviewMark, preview};
pub use range::AutoRange;
pub use scene::Scene;
pub use sheet::{CaptionedPicture, contact_sheet};
pub use subject::Subject;
