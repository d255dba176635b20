//! The flow at any points: along lines, and over the surfaces of bodies.

use crate::error::Result;
use crate::geometry::shape::{Shape, cross, distance, dot, minus, plus};
use crate::geometry::{Boundaries, Part};
use crate::grid::{Grid, Point};
use crate::physics::Model;
use crate::physics::quantities::{PRESSURE, UX, UY};
use crate::problem::{Locator, Stencil};
use crate::solver::{Solver, transfer_bands};
use crate::units::Units;

/// In cells: the distances from a surface at which the flow is read.
const OFFSETS: [f64; 3] = [0.75, 1.5, 3.0];

/// The flow at a point, in the case's units.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    pub velocity: [f64; 2],
    pub pressure: f64,
    /// Whether the cell that holds the point is solid.
    pub solid: bool,
}

/// `points` are in lattice units. The fields pass through a band at a time, so any grid will do.
pub fn sample(solver: &mut dyn Solver, boundaries: &Boundaries, points: &[Point]) -> Result<Vec<Sample>> {
    apply(solver, boundaries.grid, points, &Stencil::for_points(boundaries, points))
}

fn apply(solver: &mut dyn Solver, grid: Grid, points: &[Point], stencils: &[Stencil]) -> Result<Vec<Sample>> {
    let mut samples = vec![Sample::default(); points.len()];
    let cell = |point: &Point| {
        [0, 1].map(|axis| {
            grid.resolve(axis, point[axis].floor() as i64)
                .unwrap_or(point[axis].clamp(0.0, grid.size()[axis] - 1.0) as usize)
        })
    };
    for rows in transfer_bands(grid.nx, 0..grid.ny) {
        let is_here = |site: &[usize; 2]| rows.contains(&site[1]);
        if !points
            .iter()
            .map(cell)
            .chain(stencils.iter().flat_map(|stencil| stencil.0.iter().map(|(site, _)| *site)))
            .any(|site| is_here(&site))
        {
            continue;
        }
        let band = solver.fields(rows.clone())?;
        let index = |[x, y]: [usize; 2]| [y - rows.start, x];
        for ((sample, stencil), point) in samples.iter_mut().zip(stencils).zip(points) {
            let [ux, uy, pressure] = stencil.apply(|site| {
                if is_here(&site) {
                    [UX, UY, PRESSURE].map(|quantity| &band[quantity]).map(|plane| plane[index(site)])
                } else {
                    [0.0; 3]
                }
            });
            let solid = sample.solid || (is_here(&cell(point)) && band.solid[index(cell(point))]);
            *sample = Sample { velocity: plus(sample.velocity, [ux, uy]), pressure: sample.pressure + pressure, solid };
        }
    }
    Ok(samples)
}

/// The flow through each of some lines, to its right, in the case's velocity times cells.
pub fn flow_rates(solver: &mut dyn Solver, boundaries: &Boundaries, lines: &[[Point; 2]]) -> Result<Vec<f64>> {
    // Gauss's two points in each half of a cell.
    const NODES: [f64; 2] = [0.211_324_865_405_187_1, 0.788_675_134_594_812_9];
    let pieces = |[from, to]: [Point; 2]| (2.0 * distance(from, to)).ceil().max(1.0) as usize;
    let nodes = |&[from, to]: &[Point; 2]| {
        let count = pieces([from, to]);
        let parts = (0..count).flat_map(move |piece| NODES.map(|node| (piece as f64 + node) / count as f64));
        parts.map(move |part| plus(from, minus(to, from).map(|length| length * part)))
    };
    let points: Vec<Point> = lines.iter().flat_map(nodes).collect();
    let wet_stencil =
        |locator: &Locator, at: Point| if locator.is_wet(at) { locator.stencil(at) } else { Stencil::default() };
    let stencils = Locator::each(boundaries, &points, wet_stencil);
    let mut samples = apply(solver, boundaries.grid, &points, &stencils)?.into_iter();
    let rate = |&[from, to]: &[Point; 2]| {
        let count = NODES.len() * pieces([from, to]);
        samples.by_ref().take(count).map(|sample| cross(sample.velocity, minus(to, from))).sum::<f64>() / count as f64
    };
    Ok(lines.iter().map(rate).collect())
}

/// The stress on a point of a body, in the case's units.
pub struct SurfacePoint {
    pub body: usize,
    pub at: Point,
    /// Into the fluid.
    pub normal: Point,
    pub pressure: f64,
    /// Along the normal turned a quarter anticlockwise.
    pub shear: f64,
}

/// A point about every cell along the outlines that face the fluid.
pub fn surfaces(
    solver: &mut dyn Solver,
    boundaries: &Boundaries,
    units: Units,
    model: Model,
) -> Result<Vec<SurfacePoint>> {
    let grid = boundaries.grid;
    let outward = |at: Point, normal: Point, distance: f64| plus(at, normal.map(|part| part * distance));
    let is_inside =
        |point: Point| (0..2).all(|axis| grid.periodic[axis] || (0.0..=grid.size()[axis]).contains(&point[axis]));
    // Both faces of an outline are tried, as either may be the wet one.
    let faces = |part| {
        outline(part).flat_map(move |(at, normal)| [1.0, -1.0].map(|sign| (part, at, normal.map(|n| n * sign), sign)))
    };
    let faces: Vec<(&Part, Point, Point, f64)> = boundaries
        .parts
        .iter()
        .flat_map(faces)
        .filter(|(_, at, normal, _)| is_inside(outward(*at, *normal, OFFSETS[2])))
        .collect();
    let points: Vec<Point> =
        faces.iter().flat_map(|(_, at, normal, _)| OFFSETS.map(|distance| outward(*at, *normal, distance))).collect();
    let samples = sample(solver, boundaries, &points)?;
    let viscosity = units.density * model.viscosity() * units.viscosity();
    let stress = |(&(part, at, normal, sign), [near, middle, far]): (&(&Part, Point, Point, f64), &[Sample; 3])| {
        let has_holes = matches!(&part.shape, Shape::Outline(outline) if outline.rings.len() > 1);
        if (!has_holes && (sign < 0.0) != part.invert) || near.solid || middle.solid || far.solid {
            return None;
        }
        let spin = part.angular_velocity / units.dt;
        let radius = if let Shape::Circle { radius, .. } = part.shape { sign * radius } else { 0.0 };
        // A surface that turns with the fluid beside it feels no shear.
        let slip = |sample: &Sample, distance: f64| {
            dot(sample.velocity, [-normal[1], normal[0]]) - spin * (radius + distance) * units.dx
        };
        let slope = (4.0 * slip(middle, OFFSETS[1]) - slip(far, OFFSETS[2])) / (OFFSETS[2] * units.dx);
        Some(SurfacePoint {
            body: part.body,
            at: units.to_case(at),
            normal,
            pressure: 2.0 * near.pressure - middle.pressure,
            shear: viscosity * slope,
        })
    };
    Ok(faces.iter().zip(samples.as_chunks().0).filter_map(stress).collect())
}

fn outline(part: &Part) -> impl Iterator<Item = (Point, Point)> {
    part.shape.outline_points(1.0).into_iter()
}
