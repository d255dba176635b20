//! The force of a pressure that is linear in space, such as that of a fluid at rest, on what is wet of each body.

use super::Boundaries;
use super::band::{BAND_ROWS, Band, Pieces};
use super::openings::is_before_side;
use super::shape::{Bounds, cross, minus, plus};
use super::view::View;
use crate::grid::{Point, centre};
use crate::lattice::C;

/// The surface is found on a grid finer than the domain's, since such a pressure can dwarf that of the flow.
const SITES: f64 = 4e6;
const FINEST_SCALE: f64 = 16.0;

/// What a pressure exerts on a body, in lattice units.
#[derive(Clone, Copy, Debug, Default)]
pub struct PressureLoad {
    pub force: [f64; 2],
    /// Anticlockwise, about the body's centre.
    pub torque: f64,
}

/// fx, fy and torque on a body for each of the pressures 1, x and y, in lattice units.
#[derive(Clone, Copy, Debug, Default)]
pub struct LoadPerPressure([[f64; 3]; 3]);

impl LoadPerPressure {
    /// The load where the pressure is `at_corner` at (0, 0), and has that `gradient`.
    pub fn under(&self, at_corner: f64, gradient: [f64; 2]) -> PressureLoad {
        let [uniform, along_x, along_y] = self.0;
        let [fx, fy, torque] =
            [0, 1, 2].map(|k| at_corner * uniform[k] + gradient[0] * along_x[k] + gradient[1] * along_y[k]);
        PressureLoad { force: [fx, fy], torque }
    }

    // SEAM: write `under(at_corner, gradient)`, which gives `PressureLoad { force, torque }`.
    #[allow(dead_code)]
    pub fn load(&self, at_corner: f64, gradient: [f64; 2]) -> [f64; 3] {
        let PressureLoad { force: [fx, fy], torque } = self.under(at_corner, gradient);
        [fx, fy, torque]
    }

    /// `push` is the force of a unit pressure on a piece of surface.
    fn add(&mut self, at: Point, arm: Point, push: [f64; 2]) {
        let load = [push[0], push[1], cross(arm, push)];
        for (sums, pressure) in self.0.iter_mut().zip([1.0, at[0], at[1]]) {
            sums.iter_mut().zip(load).for_each(|(sum, part)| *sum += pressure * part);
        }
    }
}

impl Boundaries {
    /// Each row and column of sites stands for a strip of the surface. One that enters a body and leaves
    /// it again feels none of a uniform pressure, exactly.
    pub fn exposures(&self) -> Vec<LoadPerPressure> {
        let mut exposures = vec![LoadPerPressure::default(); self.bodies.len()];
        let Some(extent) = self.extent_of_bodies() else { return exposures };
        let size = self.grid.size();
        let bounds = Bounds {
            min: extent.min.map(|cells| (cells.floor() - 1.0).max(0.0)),
            max: [0, 1].map(|axis| (extent.max[axis].ceil() + 1.0).min(size[axis])),
        };
        // A power of two, so that sums of pushes that cancel do so to the last bit.
        let scale =
            (SITES / (bounds.size()[0] * bounds.size()[1])).sqrt().clamp(1.0, FINEST_SCALE).log2().floor().exp2();
        let view = View::of(bounds, scale);
        let fine = self.seen_through(view);
        let (pieces, centres) = (Pieces::new(&fine), self.centres());
        for first in (0..fine.grid.ny).step_by(BAND_ROWS) {
            let rows = first..(first + BAND_ROWS).min(fine.grid.ny);
            let band = Band::new(&fine, &pieces, rows.clone());
            for site in rows.flat_map(|y| band.columns.clone().map(move |x| [x, y])) {
                let signed = site.map(|index| index as i64);
                if !band.is_near_body(signed) || band.owner(signed).is_some() {
                    continue;
                }
                for (c, cut) in C.into_iter().zip(band.cuts(signed)).take(5) {
                    let Some(cut) = cut else { continue };
                    let axis = usize::from(c[0] == 0);
                    let meets_side = !self.grid.periodic[axis] && fine.grid.neighbour(site, c).is_none();
                    if meets_side && !is_before_side(&cut) {
                        continue;
                    }
                    let body = fine.parts[pieces.all[cut.piece].part].body;
                    let at = view.to_domain(plus(centre(site), c.map(|c| f64::from(c) * cut.q)));
                    exposures[body].add(at, self.arm(at, centres[body]), c.map(|c| f64::from(c) / scale));
                }
            }
        }
        exposures
    }

    /// From the nearest copy of `centre` to `at`.
    fn arm(&self, at: Point, centre: Point) -> Point {
        let (arm, size) = (minus(at, centre), self.grid.size());
        [0, 1].map(|axis| {
            arm[axis] - if self.grid.periodic[axis] { (arm[axis] / size[axis]).round() * size[axis] } else { 0.0 }
        })
    }
}
