//! The sites of a patch that moving bodies are near, and what those make of the populations that arrive there.

use std::ops::Range;

use super::rule_step::RuleStep;
use crate::cpu::extent::{Extent, offset_place};
use crate::cpu::planes::{Addresses, PlaneShape, Spot};
use crate::geometry::shape::{Bounds, minus};
use crate::grid::{Point, centre};
use crate::lattice::{C, OPPOSITE, Q};
use crate::motion::{Arrivals, BodySums, Image, Interval, WallSite, Walls};
use crate::physics::SCALAR_PLANES;
use crate::problem::Problem;
use crate::storage::Real;

/// A site that a surface may come near in the present interval.
#[derive(Clone, Copy)]
struct NearSite {
    column: usize,
    image: Image,
    /// The steps of the interval that pass before it can.
    wait: usize,
}

/// What a sweep is to pull from one spot.
struct Edit<R> {
    spot: Spot,
    value: R,
}

struct MovingRow<R> {
    /// In the order of their columns. A site comes once for each image.
    near: Vec<NearSite>,
    replaced: Vec<Edit<R>>,
    added: Vec<Edit<R>>,
}

pub struct MovingWalls<R> {
    extent: Extent,
    shape: PlaneShape,
    /// By place.
    rows: Vec<MovingRow<R>>,
    near_sites: usize,
    /// Of its own sites, by body. What its halo's add is of no use.
    pub sums: Vec<BodySums>,
    halo_sums: Vec<BodySums>,
    /// Those of the site in hand.
    images: Vec<Image>,
}

impl<R: Real> MovingWalls<R> {
    pub fn new(bodies: usize, extent: &Extent, shape: &PlaneShape) -> MovingWalls<R> {
        MovingWalls {
            extent: extent.clone(),
            shape: shape.clone(),
            rows: (0..extent.rows.places()).map(|_| MovingRow::blank()).collect(),
            near_sites: 0,
            sums: vec![BodySums::default(); bodies],
            halo_sums: vec![BodySums::default(); bodies],
            images: Vec::new(),
        }
    }

    /// How many the last survey has found.
    pub fn near_sites(&self) -> usize {
        self.near_sites
    }

    /// In the domain, where a halo that has wrapped round it lies.
    fn point_of(&self, problem: &Problem, [column, row]: [usize; 2]) -> Point {
        centre([self.extent.columns.in_grid(column), problem.domain_row(self.extent.rows.in_grid(row))])
    }

    /// Finds the sites that the steps of `interval` must look at.
    pub fn survey(&mut self, problem: &Problem, interval: &Interval) {
        let columns = &self.extent.columns;
        // A halo may wrap round the end of the row.
        let places = Vec::from_iter(0..columns.places());
        let runs = places.chunk_by(|left, right| columns.in_grid(*left) + 1 == columns.in_grid(*right));
        let runs = Vec::from_iter(runs.map(|run| run[0]..run[0] + run.len()));
        let corners = (0..self.rows.len())
            .flat_map(|row| runs.iter().flat_map(move |run| [[run.start, row], [run.end - 1, row]]));
        let images = interval.images_near(Bounds::of(corners.map(|corner| self.point_of(problem, corner))));
        self.near_sites = 0;
        for row in 0..self.rows.len() {
            let mut near = std::mem::take(&mut self.rows[row].near);
            near.clear();
            let geometry = &problem.geometry.rows[self.extent.rows.in_grid(row)];
            for (&image, run) in images.iter().flat_map(|image| runs.iter().map(move |run| (image, run))) {
                let first = minus(self.point_of(problem, [run.start, row]), image.shift);
                interval.visit_near_sites(&image, first, run.len(), |index, wait| {
                    let column = run.start + index;
                    if !geometry.is_solid(self.extent.columns.in_grid(column)) {
                        near.push(NearSite { column, image, wait });
                    }
                });
            }
            near.sort_by_key(|site| site.column);
            self.near_sites += near.len();
            self.rows[row].near = near;
            self.rows[row].forget_edits();
        }
    }

    /// Finds what arrives in `rows`. Those and the rows beside them must be as the last step left them.
    pub fn evaluate(&mut self, problem: &Problem, walls: &Walls, rows: Range<usize>, step: &RuleStep<R>) {
        for row in rows {
            if self.rows[row].near.is_empty() {
                continue;
            }
            let mut moving = std::mem::replace(&mut self.rows[row], MovingRow::blank());
            moving.forget_edits();
            let near = std::mem::take(&mut moving.near);
            for of_site in near.chunk_by(|one, other| one.column == other.column) {
                self.images.clear();
                self.images.extend(of_site.iter().filter(|site| site.wait <= walls.earlier).map(|site| site.image));
                if self.images.is_empty() {
                    continue;
                }
                let place = [of_site[0].column, row];
                if let Some(arrivals) = self.arrivals_at(problem, walls, place, step) {
                    moving.note(&self.shape, place, &arrivals);
                }
            }
            self.rows[row] = MovingRow { near, ..moving };
        }
    }

    fn arrivals_at(
        &mut self,
        problem: &Problem,
        walls: &Walls,
        [column, row]: [usize; 2],
        step: &RuleStep<R>,
    ) -> Option<Arrivals> {
        let extent = &self.extent;
        let geometry = &problem.geometry.rows[extent.rows.in_grid(row)];
        let x = extent.columns.in_grid(column);
        let point = self.point_of(problem, [column, row]);
        let place = [column as isize, row as isize];
        let shape = &self.shape;
        let columns = [-1, 0, 1].map(|right| extent.neighbour(place, [right, 0])[0]);
        let previous = |[right, up]: [i32; 2], plane: usize| -> f64 {
            let neighbour = [columns[(right + 1) as usize], place[1] + up as isize];
            step.values[step.at.of(shape.spot(plane, neighbour))].into()
        };
        let site = WallSite { point, flags: geometry.flags_at(x), scalar_flags: geometry.scalar.flags_at(x), previous };
        let is_own = extent.columns.own_places().contains(&column) && extent.rows.own_places().contains(&row);
        walls.arrivals(&site, &self.images, if is_own { &mut self.sums } else { &mut self.halo_sums })
    }

    /// Writes what `evaluate` has found for `rows`, over what the fixed boundaries have.
    pub fn apply(&self, rows: Range<usize>, values: &mut [R], at: &Addresses) {
        for row in &self.rows[rows] {
            for edit in &row.replaced {
                values[at.of(edit.spot)] = edit.value;
            }
            for edit in &row.added {
                values[at.of(edit.spot)] += edit.value;
            }
        }
    }
}

impl<R: Real> MovingRow<R> {
    fn blank() -> MovingRow<R> {
        MovingRow { near: Vec::new(), replaced: Vec::new(), added: Vec::new() }
    }

    fn forget_edits(&mut self) {
        self.replaced.clear();
        self.added.clear();
    }

    fn note(&mut self, shape: &PlaneShape, place: [usize; 2], arrivals: &Arrivals) {
        let place = place.map(|index| index as isize);
        for (plane, value) in arrivals.replaced.iter().enumerate() {
            let Some(value) = value else { continue };
            let upstream = offset_place(place, C[OPPOSITE[plane % Q]]);
            self.replaced.push(Edit { spot: shape.spot(plane, upstream), value: R::of(*value) });
        }
        for (plane, value) in [(0, arrivals.added), (SCALAR_PLANES.start, arrivals.scalar_added)] {
            if value != 0.0 {
                self.added.push(Edit { spot: shape.spot(plane, place), value: R::of(value) });
            }
        }
    }
}
