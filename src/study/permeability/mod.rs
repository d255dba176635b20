//! Porosity, permeability and tortuosity of a picture, from a creeping flow with one cell a pixel.

mod driven_flow;
mod measure;
mod options;
mod settle;

pub use measure::{Permeability, permeability, permeability_of_cells};
pub use options::{Drive, FlowDirection, PermeabilityOptions};
