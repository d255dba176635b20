//! The velocity of an inlet that gives its flow rate.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use super::sides::CaseSpan;
use crate::expr::Expr;
use crate::geometry::{Opening, SideKind};
use crate::grid::{Grid, Side};
use crate::units::Units;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Profile {
    Parabolic,
    Uniform,
}

#[derive(Clone)]
pub struct FlowRate {
    /// Into the domain, per unit depth.
    pub rate: Expr,
    pub profile: Profile,
}

/// Whether the fluid slides past one end of an opening, so that its speed is highest there.
fn slides_past(opening: &Opening, is_high: bool, spans: &[CaseSpan], grid: Grid) -> bool {
    let neighbour = Side::new(1 - opening.side.axis(), is_high);
    let corner = if is_high { opening.side.length(grid) } else { 0.0 };
    let mut on_neighbour = spans.iter().filter(|span| span.side == neighbour);
    let at_corner = if opening.side.is_high() { on_neighbour.next_back() } else { on_neighbour.next() };
    opening.ends[usize::from(is_high)] == corner
        && at_corner.is_some_and(|span| matches!(span.kind, SideKind::Slip | SideKind::Periodic))
}

/// A developed profile with a mean of 1 over the opening: a parabola, or half of one beside a plane of symmetry.
fn parabola(opening: &Opening, spans: &[CaseSpan], grid: Grid, units: Units) -> Expr {
    let along = 1 - opening.side.axis();
    let [low, high] = opening.ends.map(|cells| units.origin[along] + cells * units.dx);
    let [low, high] = match [false, true].map(|is_high| slides_past(opening, is_high, spans, grid)) {
        [true, true] => return Expr::ONE,
        [true, false] => [2.0 * low - high, high],
        [false, true] => [low, 2.0 * high - low],
        [false, false] => [low, high],
    };
    let place = || Expr::coordinate(along);
    let product = (place() - Expr::Number(low)) * (Expr::Number(high) - place());
    product.scaled(6.0 / (high - low).powi(2)).at_least(0.0)
}

/// Each opening's own profile where it lies, found by halving.
fn side_by_side(openings: &[Opening], units: Units, profile: &dyn Fn(&Opening) -> Expr) -> Expr {
    let (lower, upper) = match openings {
        [] => return Expr::ZERO,
        [only] => return profile(only),
        _ => openings.split_at(openings.len() / 2),
    };
    let along = 1 - upper[0].side.axis();
    let between = units.origin[along] + (lower[lower.len() - 1].ends[1] + upper[0].ends[0]) / 2.0 * units.dx;
    Expr::coordinate(along).choose(between, side_by_side(lower, units, profile), side_by_side(upper, units, profile))
}

/// Gives each inlet with a flow rate its velocity. All of its openings have the same mean speed.
pub fn spread_flow_rates(spans: &mut [CaseSpan], grid: Grid, units: Units) {
    for index in 0..spans.len() {
        let span = &spans[index];
        let Some(FlowRate { rate, profile }) = span.given_rate.clone().filter(|_| !span.is_buried()) else { continue };
        let shape = match profile {
            Profile::Uniform => Expr::ONE,
            Profile::Parabolic => side_by_side(&span.openings, units, &|opening| parabola(opening, spans, grid, units)),
        };
        let (axis, inward) = (span.side.axis(), span.side.inward());
        spans[index].velocity[axis] = shape.scaled(inward / (span.open_width() * units.dx)) * rate;
    }
}
