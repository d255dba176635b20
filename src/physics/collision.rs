//! The flow's collisions. Each has a file in `collision/`, and this is the one list of them.
//!
//! A collision's arithmetic is written three times, and the tests hold the three to each other: as in a textbook for
//! the reference solver, over `Lanes` for the CPU, and in WGSL for the GPU.

mod bgk;
mod central;
mod declaration;
mod paired;
mod textbook;
mod trt;

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

pub use declaration::{CollisionDeclaration, Stability};
pub use paired::{PairedSite, RelaxationRates};
pub use textbook::{TextbookSite, WholePopulations};

use super::lanes::Lanes;
use crate::lattice::Q;

/// A case names a collision by its variant, in snake case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Collision {
    Bgk,
    Trt,
    Central,
}

impl Collision {
    pub fn declaration(self) -> &'static CollisionDeclaration {
        match self {
            Collision::Bgk => &bgk::DECLARATION,
            Collision::Trt => &trt::DECLARATION,
            Collision::Central => &central::DECLARATION,
        }
    }

    // These are no part of the declaration, because the CPU's loops must inline them for each type of vector.

    /// The relaxation time of the odd part of the populations, where that of the even part is `tau`.
    #[inline(always)]
    pub fn odd_time<V: Lanes>(self, tau: V) -> V {
        match self {
            Collision::Bgk => bgk::odd_time(tau),
            Collision::Trt => trt::odd_time(tau),
            Collision::Central => central::odd_time(tau),
        }
    }

    #[inline(always)]
    pub fn rates<V: Lanes>(self, tau: V) -> RelaxationRates<V> {
        if self == Collision::Trt {
            return trt::rates(tau);
        }
        RelaxationRates::new(tau.like(1.0) / tau, tau.like(1.0 / 3.0) / self.odd_time(tau))
    }

    /// The site's populations after the collision, less their weights.
    #[inline(always)]
    pub fn relax<V: Lanes>(self, site: &PairedSite<V>, rates: &RelaxationRates<V>) -> [V; Q] {
        match self {
            Collision::Bgk | Collision::Trt => trt::relax(site, rates),
            Collision::Central => central::relax(site, rates),
        }
    }
}
