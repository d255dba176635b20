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
    let own_weight = if is_far { 1.0 - 0.5 / q } else { 0.0 };
    let weight_behind = if is_far { 0.0 } else { 1.0 - 2.0 * q };

    let is_bent = interpolation == Interpolation::Parabolic && behind.is_some();
    let bend = if is_bent { bend_at(q) } else { 0.0 };
    let bend_behind = bend * q / (1.0 + q);
    Link {
        weight: weight_behind + bend_behind,
        own_weight: own_weight + bend,
        opposite_weight: -bend_behind,
        ..Link::new(i, Rule::Wall, behind.unwrap_or(Tap::own(i)), push)
    }
}

/// b = q - 1/2 below q = 1/2, and 1/2 - 1 / (8 q²) above.
fn bend_at(q: f64) -> f64 {
    if q > 0.5 { 0.5 - 0.125 / (q * q) } else { q - 0.5 }
}
