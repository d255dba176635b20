//! What a site's stored populations amount to. `shaders/collide.wgsl` has the same algebra.

use super::description::{Physics, SCALAR_PLANES};
use super::forcing::Drive;
use super::medium::MediumConstants;
use super::moments::Moments;
use crate::lattice::{C, Q};

/// A site just after its collision, when its populations hold the whole of the step's force and source.
#[derive(Clone, Copy, Debug)]
pub struct CollidedSite {
    pub moments: Moments,
    /// With buoyancy and drag.
    pub acceleration: [f64; 2],
    /// What the fluid there exerts on a porous body.
    pub drag_force: [f64; 2],
}

/// The scalar that a site's populations `g` hold, with the whole of the step's source.
#[inline]
pub fn stored_scalar(g: impl Fn(usize) -> f64, medium: &MediumConstants) -> f64 {
    g(0) + ((g(1) + g(2)) + (g(3) + g(4))) * medium.per_capacity
}

impl CollidedSite {
    /// `stored` gives the site's number in a plane. Of a solid that conducts, only the scalar is read.
    #[inline]
    pub fn read(physics: &Physics, stored: impl Fn(usize) -> f64, drive: Drive, medium: &MediumConstants) -> Self {
        let mut moments = Moments::default();
        let mut push = drive.acceleration;
        if let Some(scalar) = physics.scalar() {
            moments.scalar = stored_scalar(|i| stored(SCALAR_PLANES.start + i), medium) - drive.source / 2.0;
            push = [0, 1].map(|axis| push[axis] + scalar.buoyancy[axis] * moments.scalar);
        }
        if medium.is_still {
            return CollidedSite { moments, acceleration: [0.0; 2], drag_force: [0.0; 2] };
        }
        let f: [f64; Q] = std::array::from_fn(&stored);
        moments.excess_density = f.iter().sum();
        moments.viscosity = physics.viscosity_plane().map_or(0.0, &stored);
        let inertia = physics.flow().inertia(moments.excess_density);
        let momentum = |axis: usize| (1..Q).map(|i| f64::from(C[i][axis]) * f[i]).sum::<f64>();
        moments.velocity = [0, 1].map(|axis| (momentum(axis) / inertia - push[axis] / 2.0) * medium.regain);
        let braking = moments.velocity.map(|component| medium.drag * component);
        CollidedSite {
            moments,
            acceleration: [0, 1].map(|axis| push[axis] - braking[axis]),
            drag_force: braking.map(|component| inertia * medium.own_drag_share * component),
        }
    }
}
