//! How a rigid body resists a change of its motion.

use crate::grid::Point;

/// In multiples of the fluid's density.
#[derive(Clone, Copy, Debug, Default)]
pub struct Inertia {
    pub area: f64,
    pub mass: f64,
    /// From the pivot, in the body's axes.
    pub centroid: Point,
    /// About the pivot.
    pub moment: f64,
    /// What each coordinate carries besides, without weight. Without it, a very light body would overshoot
    /// before the fluid could answer (after Schwarz, Kempe and Fröhlich).
    pub ballast: [f64; 3],
}
