//! The memory and the disk space that a run needs.

use serde::Serialize;

use super::outputs::{Every, Picture};
use super::plan::Plan;
use crate::solver::{Backend, Precision};

/// What a run needs, in bytes.
#[derive(Clone, Copy, Serialize)]
pub struct Size {
    /// On the device that computes.
    pub solver: f64,
    /// In main memory, besides that.
    pub host: f64,
    pub disk: f64,
}

impl Plan {
    pub fn size(&self, backend: Backend) -> Size {
        let (grid, outputs) = (self.grid(), &self.outputs);
        let precision = if backend == Backend::Reference { Precision::F64 } else { self.settings.precision };
        let (sites, real) = (grid.nx as f64 * grid.ny as f64, precision.real_bytes() as f64);
        let flags = if grid.periodic == [true; 2] && self.boundaries.parts.is_empty() { 0.0 } else { 2.0 };
        let planes = self.physics.parameters.force.plane_count(self.settings.steps_per_pass.unwrap_or(2)) as f64;
        let on_device = if backend == Backend::Gpu { 2.0 * flags } else { 0.0 };
        let entries = |every: Option<Every>| Every::entries(every, self.steps) as f64;
        let when = |wanted: bool, bytes: f64| if wanted { bytes } else { 0.0 };
        let pixels = |picture: &Picture| picture.style.pixels(grid) as f64;
        let columns = (5 + 5 * self.boundaries.bodies.len() + 3 * outputs.probes.len() + 2 * self.gauges.len()) as f64;
        Size {
            solver: sites * ((2 * self.physics.width() * precision.bytes()) as f64 + on_device + 2.0 * real * planes),
            host: sites * (flags + when(self.steady.is_some(), 16.0) + when(outputs.mean, 24.0))
                + 80.0 * outputs.pictures.iter().map(pixels).fold(0.0, f64::max),
            // A new checkpoint is written beside the old one. A frame compresses to about a byte a pixel.
            disk: when(outputs.fields, sites * (1.0 + 3.0 * real * entries(outputs.fields_every)))
                + when(outputs.checkpoint, 2.0 * sites * self.physics.width() as f64 * real)
                + outputs.pictures.iter().map(|picture| pixels(picture) * entries(picture.every)).sum::<f64>()
                + 22.0 * columns * entries(Some(outputs.series_every)),
        }
    }
}
