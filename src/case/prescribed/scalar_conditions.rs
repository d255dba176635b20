//! `scalar` and `scalar_flux`, on the sides and on the bodies, in the case's units.

use super::sampling::domain_points;
use super::span::CaseSpan;
use crate::case::keys::CaseKeys;
use crate::case::schema::joined;
use crate::error::{Error, Result};
use crate::expr::Expr;
use crate::geometry::{BoundaryExpr, Part, ScalarCondition};
use crate::grid::{Grid, Point};
use crate::units::Units;

/// About the most points of one side or body at which its value is looked at before the run.
const MOST_POINTS: usize = 2048;

/// The points along each axis at which a picture, which has no outline, is looked at.
const PICTURE_POINTS: usize = 64;

/// A condition, and where it holds.
#[derive(Clone)]
pub struct PlacedCondition {
    /// Where the case gives it, or would.
    pub key: String,
    pub condition: ScalarCondition<Expr>,
    /// There is at least one.
    pub points: Vec<Point>,
    /// Whether fluid may come in with it.
    pub is_open: bool,
}

/// From the two keys of one table.
pub fn read_condition(held: Option<&Expr>, flux: Option<&Expr>) -> ScalarCondition<Expr> {
    match (held, flux) {
        (Some(held), _) => ScalarCondition::Held(held.clone()),
        (None, Some(flux)) => ScalarCondition::Flux(flux.clone()),
        (None, None) => ScalarCondition::Insulated,
    }
}

/// `units` have the time step.
pub fn condition_on_lattice(condition: &ScalarCondition<Expr>, units: Units) -> ScalarCondition<BoundaryExpr> {
    condition.map(|value| {
        BoundaryExpr::new(match condition {
            ScalarCondition::Flux(_) => units.expr_to_lattice(value, units.scalar.unit * units.velocity()),
            _ => units.scalar_to_lattice(value),
        })
    })
}

fn key_of(table: &str, condition: &ScalarCondition<Expr>) -> String {
    joined(table, if matches!(condition, ScalarCondition::Flux(_)) { "scalar_flux" } else { "scalar" })
}

/// For a case without `[scalar]`.
pub fn refuse_scalar_keys(keys: &CaseKeys, spans: &[CaseSpan]) -> Result<()> {
    let on_sides =
        spans.iter().filter(|span| span.scalar.value().is_some()).map(|span| key_of(&span.key, &span.scalar));
    let on_bodies = keys.body.iter().flatten().enumerate().filter_map(|(entry, body)| {
        let given = [
            ("scalar", body.scalar.is_some()),
            ("scalar_flux", body.scalar_flux.is_some()),
            ("conductivity", body.conductivity.is_some()),
            ("capacity", body.capacity.is_some()),
        ];
        given.into_iter().find(|(_, is_given)| *is_given).map(|(name, _)| joined(&joined("body", entry), name))
    });
    let Some(key) = on_sides.chain(on_bodies).next() else { return Ok(()) };
    Err(Error::at(&key, "this key is for a temperature or a concentration, but the case has no [scalar]")
        .help("add [scalar] with its `diffusivity` or `prandtl`, or remove the key"))
}

/// Those of the spans that fluid or a solid can touch, and that have a value.
pub fn of_spans(spans: &[CaseSpan], grid: Grid, units: Units) -> Vec<PlacedCondition> {
    let placed = |span: &CaseSpan| {
        let [start, end] = span.ends.map(|cells| cells.round() as usize);
        let sites = (start..end).step_by((end - start).div_ceil(MOST_POINTS).max(1));
        let mut points = Vec::from_iter(sites.map(|site| units.to_case(span.side.point(grid, site as f64 + 0.5))));
        points.push(span.middle(grid, units));
        let key = key_of(&span.key, &span.scalar);
        PlacedCondition { key, condition: span.scalar.clone(), points, is_open: span.kind.is_open() }
    };
    spans.iter().filter(|span| !span.is_buried() && span.scalar.value().is_some()).map(placed).collect()
}

/// The same for the solid `parts`, given the condition of each `[[body]]` table.
pub fn of_bodies(
    conditions: &[ScalarCondition<Expr>],
    parts: &[Part],
    grid: Grid,
    units: Units,
) -> Vec<PlacedCondition> {
    let mut placed = Vec::new();
    for of_entry in parts.chunk_by(|one, other| one.entry == other.entry) {
        let entry = of_entry[0].entry;
        let Some(condition) = conditions.get(entry) else { continue };
        let Some(value) = condition.value() else { continue };
        let points = if value.varies_in_space() {
            on_outlines(of_entry, grid, units)
        } else {
            vec![units.to_case(of_entry[0].shape.bounds().middle())]
        };
        let key = key_of(&joined("body", entry), condition);
        placed.push(PlacedCondition { key, condition: condition.clone(), points, is_open: false });
    }
    placed
}

fn on_outlines(parts: &[Part], grid: Grid, units: Units) -> Vec<Point> {
    let is_inside =
        |at: &Point| (0..2).all(|axis| grid.periodic[axis] || (0.0..=grid.size()[axis]).contains(&at[axis]));
    let all = parts.iter().flat_map(|part| part.shape.points_on_outline(0.5)).map(|point| point.at);
    let points: Vec<Point> = all.filter(is_inside).collect();
    if points.is_empty() {
        return domain_points(grid, units, PICTURE_POINTS);
    }
    points.iter().step_by(points.len().div_ceil(MOST_POINTS)).map(|point| units.to_case(*point)).collect()
}
