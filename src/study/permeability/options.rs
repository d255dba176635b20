//! What the user chooses.

use std::ops::Range;

use serde::Serialize;
use strum::{Display, IntoStaticStr, VariantArray};

use super::pixel_size::PixelSize;
use crate::analysis::pores::Tiling;
use crate::error::{Error, Result};

/// Wide enough for any unit, and narrow enough that the square is still an ordinary number.
const PIXEL_SIZES: Range<f64> = 1e-30..1e30;
/// Far above any that is of use. At the other end, the viscosity is zero at 0.5.
const HIGHEST_TAU: f64 = 100.0;

#[derive(Clone, Copy)]
pub struct PermeabilityOptions {
    pub direction: FlowDirection,
    pub pixel_size: PixelSize,
    pub drive: Drive,
    /// `None` to have it chosen for the fewest steps.
    pub tau: Option<f64>,
}

impl PermeabilityOptions {
    pub(super) fn check(&self) -> Result<()> {
        let is_tau_valid = self.tau.is_none_or(|tau| tau > 0.5 && tau <= HIGHEST_TAU);
        if PIXEL_SIZES.contains(&self.pixel_size.value) && is_tau_valid {
            return Ok(());
        }
        let rule = format!("--pixel-size must be positive, and --tau above 0.5 and at most {HIGHEST_TAU}");
        Err(Error::input(rule).help("leave --tau out to have it chosen"))
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FlowDirection {
    X,
    Y,
}

impl FlowDirection {
    /// The index of its component in a vector.
    pub fn axis(self) -> usize {
        match self {
            FlowDirection::X => 0,
            FlowDirection::Y => 1,
        }
    }
}

/// What pushes the fluid through the pores.
#[derive(Clone, Copy, PartialEq)]
pub enum Drive {
    /// Two opposite faces hold different pressures, and the other two are walls.
    PressureDifference,
    /// The picture is a unit cell, and a body force acts on the fluid.
    PeriodicForce,
}

impl Drive {
    pub(super) fn tiling(self) -> Tiling {
        match self {
            Drive::PressureDifference => Tiling::Single,
            Drive::PeriodicForce => Tiling::Periodic,
        }
    }
}
