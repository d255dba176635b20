//! How long the loads on moving bodies are smoothed for.
//!
//! Each site that a body covers or frees jolts its force. With a short time step the jolts are few and far apart, so
//! they must be spread over more steps to leave as little noise.

use super::scales::Scales;
use crate::motion::MOST_COUPLING_STEPS;
use crate::units::Units;

/// In cells: how far a body at the reference velocity gets meanwhile.
const TRAVEL: f64 = 0.4;
/// The same for the diffusion of momentum, in cells squared. A viscous force is large beside its jolts.
const SPREAD: f64 = 0.8;
/// In radians, of the fastest shaking. Its force then comes out 0.3% too large.
const PHASE: f64 = 0.025;
/// It leaves a pulsing stream alone too, since the time step allows for that.
const MOST_STEPS: u64 = 64;

/// `shaking` is the highest angular frequency of any body, and `units` have the time step.
pub fn smoothing_steps(shaking: f64, scales: Scales, units: Units) -> u64 {
    let times = [
        TRAVEL * units.dx / scales.velocity,
        SPREAD * units.dx * units.dx / scales.working_viscosity(),
        PHASE / shaking,
    ];
    let shortest = times.into_iter().fold(f64::INFINITY, f64::min);
    ((shortest / units.dt).round() as u64).clamp(MOST_COUPLING_STEPS, MOST_STEPS)
}
