//! The rule of a link that ends on a body. `docs/method.md` derives the weights, under "Walls and slip".

use super::boundaries::Interpolation;
use super::link::{Link, Rule, Tap};
use super::signal::Value;
use super::trace::TOLERANCE;

/// The link that supplies population `i` from a wall that lies a fraction `q` along it, and adds `push`.
///
/// It interpolates linearly (Bouzidi, Firdaouss and Lallemand), and may be bent by the curvature of the velocity along
/// the link. Where the site `behind` is not there to interpolate with, it does without.
pub fn wall_link(i: usize, q: f64, push: Value, behind: Option<Tap>, interpolation: Interpolation) -> Link {
    let is_halfway = (q - 0.5).abs() <= TOLERANCE;
    let is_far = q > 0.5;
    if is_halfway || (!is_far && behind.is_none()) {
        return Link::bouncing(i, push);
    }
    let weights = WallWeights::new(q, behind.is_some(), interpolation);
    Link {
        weight: weights.behind,
        own_weight: weights.own,
        opposite_weight: weights.opposite_behind,
        ..Link::new(i, Rule::Wall, behind.unwrap_or(Tap::own(i)), push)
    }
}

/// Those of `Rule::Wall`.
pub struct WallWeights {
    pub own: f64,
    pub behind: f64,
    pub opposite_behind: f64,
}

impl WallWeights {
    /// For a wall that lies a fraction `q` along its link.
    #[inline]
    pub fn new(q: f64, has_site_behind: bool, interpolation: Interpolation) -> WallWeights {
        let is_far = q > 0.5;
        let own = if is_far { 1.0 - 0.5 / q } else { 0.0 };
        let behind = if is_far || !has_site_behind { 0.0 } else { 1.0 - 2.0 * q };
        let is_bent = interpolation == Interpolation::Parabolic && has_site_behind;
        let bend = if is_bent { bend_at(q) } else { 0.0 };
        let bend_behind = bend * q / (1.0 + q);
        WallWeights { own: own + bend, behind: behind + bend_behind, opposite_behind: -bend_behind }
    }
}

/// b = q - 1/2 below q = 1/2, and 1/2 - 1 / (8 q²) above.
fn bend_at(q: f64) -> f64 {
    if q > 0.5 { 0.5 - 0.125 / (q * q) } else { q - 0.5 }
}
