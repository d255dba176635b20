//! The case as it now stands. Every edit gives a new case, so the page never shows a flow that `lbm run` could not run.

mod document;
mod drawing;
mod dropped;
mod edit;
mod export;
mod formulas;
mod opening;
mod placing;
mod values;

pub use document::Document;
pub use drawing::DrawnShape;
pub use dropped::{DroppedFile, dropped_case};
pub use edit::Edit;
pub use export::{Download, export};
pub use opening::SliderRange;
pub use values::{differ_only_in_values, dye_value, reynolds};
