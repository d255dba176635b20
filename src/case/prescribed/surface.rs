//! The surface of a `[[body]]` that turns, blows, sucks or slides, with its values in the case's units.

use std::sync::Arc;

use super::sampling::domain_points;
use crate::case::keys::BodyKeys;
use crate::case::schema::joined;
use crate::error::{Error, Result};
use crate::expr::Expr;
use crate::geometry::shape::{Bounds, Shape, distance, edges, scaled, signed_area};
use crate::geometry::{BoundaryExpr, Part};
use crate::grid::{Grid, Point};
use crate::units::Units;

/// In cells, between the points at which a surface is looked at before the run. The links see no finer detail.
const SPACING: f64 = 0.25;
/// About the most such points of all surfaces, since each may be followed through all time.
const MOST_POINTS: f64 = 2048.0;
/// The points along each axis at which a picture, which has no outline, is looked at.
const PICTURE_POINTS: usize = 32;

pub struct CaseSurface {
    /// Where the case gives its velocity, such as `body.0.surface_velocity`.
    pub key: String,
    /// Its place among the `[[body]]` tables.
    pub entry: usize,
    /// With that of its turning.
    pub velocity: [Expr; 2],
    /// Whether the case's own values make it turn.
    pub turns: bool,
    /// Whether it has more than turning, so that fluid may cross it.
    pub is_permeable: bool,
    /// There is at least one.
    samples: Vec<SurfaceSample>,
    /// Of the rectangle round it, the longer side.
    pub size: f64,
}

struct SurfaceSample {
    at: Point,
    /// The normal into the fluid, times the length that the sample stands for.
    area: Point,
}

/// Those that move, of the `parts` that the `entries` gave.
pub fn read_surfaces(entries: &[BodyKeys], parts: &[Part], grid: Grid, units: Units) -> Result<Vec<CaseSurface>> {
    let is_permeable = |keys: &BodyKeys| !keys.surface_velocity.iter().all(Expr::is_zero);
    let moves = |keys: &BodyKeys| is_permeable(keys) || !keys.angular_velocity.is_zero();
    let moving = || parts.iter().filter(|part| moves(&entries[part.entry]));
    let spacing = SPACING.max(moving().map(|part| perimeter(&part.shape)).sum::<f64>() / MOST_POINTS);

    let mut surfaces = Vec::new();
    for of_entry in Vec::from_iter(moving()).chunk_by(|one, other| one.entry == other.entry) {
        let entry = of_entry[0].entry;
        let keys = &entries[entry];
        let key = |name: &str| joined(&joined("body", entry), name);
        if keys.angular_velocity.varies_in_space() {
            return Err(Error::at(&key("angular_velocity"), "it may depend on t and on parameters, but not on x or y")
                .help("give `surface_velocity` for a profile of your own"));
        }
        let mut samples: Vec<SurfaceSample> =
            of_entry.iter().flat_map(|part| samples_of(part, spacing, grid, units)).collect();
        let bounds = Bounds::around(of_entry.iter().map(|part| &part.shape));
        if samples.is_empty() {
            samples.push(SurfaceSample { at: units.to_case(bounds.max), area: [0.0; 2] });
        }
        surfaces.push(CaseSurface {
            key: key(if is_permeable(keys) { "surface_velocity" } else { "angular_velocity" }),
            entry,
            velocity: with_turning(keys, units.to_case(bounds.middle())),
            turns: !keys.angular_velocity.frozen().is_zero(),
            is_permeable: is_permeable(keys),
            samples,
            size: bounds.size().into_iter().fold(0.0, f64::max) * units.dx,
        });
    }
    Ok(surfaces)
}

fn with_turning(keys: &BodyKeys, axle: Point) -> [Expr; 2] {
    let [ux, uy] = keys.surface_velocity.clone();
    if keys.angular_velocity.is_zero() {
        return [ux, uy];
    }
    let times_arm = |axis: usize| keys.angular_velocity.clone() * (Expr::coordinate(axis) - Expr::Number(axle[axis]));
    [ux - times_arm(1), uy + times_arm(0)]
}

/// In cells.
fn perimeter(shape: &Shape) -> f64 {
    match shape {
        Shape::Circle { radius, .. } => std::f64::consts::TAU * radius,
        Shape::Outline(outline) => {
            outline.rings.iter().flat_map(|ring| edges(ring)).map(|[from, to]| distance(from, to)).sum()
        }
        Shape::Mask(_) => 0.0,
    }
}

/// Those that lie in the domain.
fn samples_of(part: &Part, spacing: f64, grid: Grid, units: Units) -> Vec<SurfaceSample> {
    let is_clockwise = match &part.shape {
        Shape::Circle { .. } => false,
        Shape::Outline(outline) => outline.rings.iter().map(|ring| signed_area(ring)).sum::<f64>() < 0.0,
        Shape::Mask(_) => {
            let points = domain_points(grid, units, PICTURE_POINTS).into_iter();
            return points.map(|at| SurfaceSample { at, area: [0.0; 2] }).collect();
        }
    };
    let mut points = part.shape.points_on_outline(spacing);
    let sense = if is_clockwise == part.invert { 1.0 } else { -1.0 };
    let length = sense * perimeter(&part.shape) * units.dx / points.len() as f64;
    let is_inside = |at: Point| (0..2).all(|axis| grid.periodic[axis] || (0.0..=grid.size()[axis]).contains(&at[axis]));
    points.retain(|point| is_inside(point.at));
    points
        .iter()
        .map(|point| SurfaceSample { at: units.to_case(point.at), area: scaled(point.normal, length) })
        .collect()
}

impl CaseSurface {
    pub fn points(&self) -> Vec<Point> {
        self.samples.iter().map(|sample| sample.at).collect()
    }

    /// About the volume that it blows into the fluid in unit time, as a function of time.
    pub fn flow_rate(&self) -> Expr {
        if !self.is_permeable {
            return Expr::ZERO;
        }
        let through = |axis: usize| {
            let weighted: Vec<(Point, f64)> =
                self.samples.iter().map(|sample| (sample.at, sample.area[axis])).collect();
            self.velocity[axis].weighted_sum(&weighted)
        };
        through(0) + through(1)
    }

    pub fn to_lattice(&self, units: Units) -> Arc<[BoundaryExpr; 2]> {
        let on_lattice = |component: &Expr| BoundaryExpr::new(units.expr_to_lattice(component, units.velocity()));
        Arc::new(self.velocity.each_ref().map(on_lattice))
    }
}
