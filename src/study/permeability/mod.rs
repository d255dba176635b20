//! Porosity, permeability and tortuosity of pictures, from a creeping flow through their pores.

mod batch;
mod driven_flow;
mod flow_files;
mod measure;
mod options;
mod pixel_size;
mod sample;
mod settle;

pub use batch::{BatchRow, PictureBatch};
pub use measure::{Permeability, permeability};
pub use options::{Drive, FlowDirection, PermeabilityOptions};
pub use pixel_size::PixelSize;
pub use sample::{Crop, Preparation, Sample, SolidPixels};
