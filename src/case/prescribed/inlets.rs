//! The velocity of an inlet that gives its flow rate.

use super::span::{CaseSpan, FlowRate};
use crate::case::keys::Profile;
use crate::expr::Expr;
use crate::geometry::{SideKind, SideOpening};
use crate::grid::{Grid, Side};
use crate::units::Units;

/// Gives each inlet with a flow rate its velocity. All of its openings have the same mean speed.
pub fn spread_flow_rates(spans: &mut [CaseSpan], grid: Grid, units: Units) {
    for index in 0..spans.len() {
        let span = &spans[index];
        let Some(FlowRate { rate, profile }) = span.given_rate.clone() else { continue };
        if span.is_buried() {
            continue;
        }
        let shape = match profile {
            Profile::Uniform => Expr::ONE,
            Profile::Parabolic => side_by_side(&span.openings, units, &|opening| parabola(opening, spans, grid, units)),
        };
        let velocity = shape.scaled(span.side.inward() / (span.open_width() * units.dx)) * rate;
        let axis = span.side.axis();
        spans[index].velocity[axis] = velocity;
    }
}

/// Each opening's own profile where it lies, found by halving.
fn side_by_side(openings: &[SideOpening], units: Units, profile: &dyn Fn(&SideOpening) -> Expr) -> Expr {
    let (lower, upper) = match openings {
        [] => return Expr::ZERO,
        [only] => return profile(only),
        _ => openings.split_at(openings.len() / 2),
    };
    let along = 1 - upper[0].side.axis();
    let between = units.origin[along] + (lower[lower.len() - 1].ends[1] + upper[0].ends[0]) / 2.0 * units.dx;
    Expr::coordinate(along).choose(between, side_by_side(lower, units, profile), side_by_side(upper, units, profile))
}

/// A developed profile with a mean of 1 over the opening: a parabola, or half of one beside a plane of symmetry.
fn parabola(opening: &SideOpening, spans: &[CaseSpan], grid: Grid, units: Units) -> Expr {
    let along = 1 - opening.side.axis();
    let [low, high] = opening.ends.map(|cells| units.origin[along] + cells * units.dx);
    let slides_at_low = opening.ends[0] == 0.0 && slides_at_corner(opening.side, Side::low(along), spans);
    let slides_at_high =
        opening.ends[1] == opening.side.length(grid) && slides_at_corner(opening.side, Side::high(along), spans);
    let [first_root, second_root] = match (slides_at_low, slides_at_high) {
        (true, true) => return Expr::ONE,
        (true, false) => [2.0 * low - high, high],
        (false, true) => [low, 2.0 * high - low],
        (false, false) => [low, high],
    };
    let place = || Expr::coordinate(along);
    let product = (place() - Expr::Number(first_root)) * (Expr::Number(second_root) - place());
    product.scaled(6.0 / (second_root - first_root).powi(2)).at_least(0.0)
}

/// Whether the fluid slides along the side `neighbour` where it meets `inlet`, so that its speed is highest there.
fn slides_at_corner(inlet: Side, neighbour: Side, spans: &[CaseSpan]) -> bool {
    let mut on_neighbour = spans.iter().filter(|span| span.side == neighbour);
    let at_corner = if inlet.is_high() { on_neighbour.next_back() } else { on_neighbour.next() };
    at_corner.is_some_and(|span| matches!(span.kind, SideKind::Slip | SideKind::Periodic))
}
