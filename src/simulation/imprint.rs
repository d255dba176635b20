//! A flow at one time in the case's units, from which the flow of any other case can go on.

use std::collections::BTreeMap;
use std::sync::Arc;

use ndarray::{Array2, Zip};
use rayon::prelude::*;

use crate::case::Plan;
use crate::fields::FieldSet;
use crate::geometry::shape::distance;
use crate::grid::{Point, centre};
use crate::level::PressurePlane;
use crate::motion::{ANGLE, BodyMotion, BodyRecord, MovingBody};
use crate::nest::Nest;
use crate::physics::Moments;
use crate::physics::quantities::{FieldQuantity, PRESSURE, SCALAR, UX, UY};
use crate::problem::{Initial, InitialFlow, InitialScalar, ScalarValues};
use crate::run::raise_blocks;
use crate::units::Units;

/// A longer time step makes the same flow faster on the lattice, and its pressures higher. They are scaled down so
/// that they pass neither these, in lattice units, nor what they were before.
pub const SAFE_SPEED: f64 = 0.2;
pub const SAFE_EXCESS_DENSITY: f64 = 0.03;
/// In cells: how far apart two grids may round one place.
const SAME_PLACE: f64 = 1e-3;

pub struct Imprint {
    pub time: f64,
    nest: Arc<Nest>,
    units: Units,
    /// Of each block's own cells. The pressure is without its `level`, and it and the scalar go on through solids.
    sets: Vec<FieldSet>,
    level: PressurePlane,
    peak_speed: f64,
    peak_pressure: f64,
    /// By the names of the bodies that move.
    bodies: BTreeMap<String, BodyImprint>,
}

/// The last two have x, y and the angle.
struct BodyImprint {
    /// Its pivot, where it is given.
    home: Point,
    from_home: [f64; 3],
    velocity: [f64; 3],
}

/// The size of one of each coordinate on a lattice with these `units`.
fn coordinate_units(units: Units) -> [f64; 3] {
    let mut sizes = [units.dx; 3];
    sizes[ANGLE] = 1.0;
    sizes
}

/// Gives each run of cells that lack a value a straight line between its two neighbours in the row. A body that is
/// taken away then leaves no hole in the pressure, whose collapse would ring.
fn bridge_gaps(values: &mut Array2<f64>, lacks_value: &Array2<bool>, fallback: f64) {
    Zip::from(values.rows_mut()).and(lacks_value.rows()).par_for_each(|mut row, lacks_value| {
        let mut start = 0;
        while start < row.len() {
            let end = (start..row.len()).find(|x| !lacks_value[*x]).unwrap_or(row.len());
            let before = start.checked_sub(1).map(|x| row[x]);
            let after = row.get(end).copied();
            let left = before.or(after).unwrap_or(fallback);
            let right = after.unwrap_or(left);
            for x in start..end {
                row[x] = left + (right - left) * (x + 1 - start) as f64 / (end + 1 - start) as f64;
            }
            start = end + 1;
        }
    });
}

fn peak(sets: &[FieldSet], quantity: FieldQuantity) -> f64 {
    let sizes = sets.par_iter().flat_map(|set| set[quantity].par_iter()).map(|value| value.abs());
    sizes.reduce(|| 0.0, f64::max)
}

/// The share of a `peak` that a lattice can take. Each `unit` is that of the old lattice, and then of the new one.
pub fn bearable_share(peak: f64, safe: f64, [old_unit, new_unit]: [f64; 2]) -> f64 {
    let allowed = safe.max(peak / old_unit) * new_unit;
    if peak > allowed { allowed / peak } else { 1.0 }
}

/// The four cells around a point.
struct Surrounding<'a> {
    set: &'a FieldSet,
    low: [usize; 2],
    high: [usize; 2],
    /// Of the way from the low cell to the high one.
    shares: [f64; 2],
}

impl Surrounding<'_> {
    fn value(&self, quantity: FieldQuantity) -> f64 {
        let values = &self.set[quantity];
        let between = |low: f64, high: f64, share: f64| low + share * (high - low);
        let in_row = |y: usize| between(values[[y, self.low[0]]], values[[y, self.high[0]]], self.shares[0]);
        between(in_row(self.low[1]), in_row(self.high[1]), self.shares[1])
    }
}

impl Imprint {
    /// `sets` are those of `whole_fields`, without the `level`.
    pub(super) fn new(
        plan: &Plan,
        time: f64,
        mut sets: Vec<FieldSet>,
        level: PressurePlane,
        motions: &[BodyMotion],
    ) -> Imprint {
        for set in &mut sets {
            let solid = set.solid.clone();
            bridge_gaps(&mut set[PRESSURE], &solid, 0.0);
            if plan.scalar.is_some() {
                let lacks_scalar = set.without_value(SCALAR);
                bridge_gaps(&mut set[SCALAR], &lacks_scalar, plan.units.scalar.zero);
            }
        }
        let sizes = coordinate_units(plan.units);
        let mut bodies = BTreeMap::new();
        for (body, now) in plan.motion.iter().flat_map(|motion| &motion.bodies).zip(motions) {
            let coordinates = [now.pose.pivot[0], now.pose.pivot[1], now.pose.angle];
            let imprint = BodyImprint {
                home: plan.units.to_case(body.pivot),
                from_home: std::array::from_fn(|axis| (coordinates[axis] - body.home()[axis]) * sizes[axis]),
                velocity: std::array::from_fn(|axis| now.velocity[axis] * sizes[axis] / plan.units.dt),
            };
            bodies.insert(plan.boundaries.bodies[body.body].clone(), imprint);
        }
        Imprint {
            time,
            nest: Arc::clone(&plan.nest),
            units: plan.units,
            peak_speed: peak(&sets, UX).max(peak(&sets, UY)),
            peak_pressure: peak(&sets, PRESSURE),
            sets,
            level,
            bodies,
        }
    }

    pub fn bytes(&self) -> usize {
        self.sets.iter().flat_map(FieldSet::planes).map(|plane| plane.len() * size_of::<f64>()).sum()
    }

    /// As a picture shows them.
    pub fn fields(&self) -> Vec<FieldSet> {
        let mut sets = self.sets.clone();
        raise_blocks(&mut sets, &self.nest, self.units, self.level, centre);
        sets
    }

    /// Beyond the domain, the nearest cells go on.
    fn around(&self, point: Point) -> Surrounding<'_> {
        let in_base = [0, 1].map(|axis| (point[axis] - self.units.origin[axis]) / self.units.dx);
        let index = if self.nest.is_refined() { self.nest.block_at(in_base) } else { 0 };
        let block = self.nest.blocks[index];
        let last = block.own.size().map(|cells| cells - 1);
        let in_block = |axis: usize| in_base[axis] * block.scale() - block.own.min[axis] as f64;
        let at = [0, 1].map(|axis| (in_block(axis) - 0.5).clamp(0.0, last[axis] as f64));
        let low = at.map(|cells| cells as usize);
        Surrounding {
            set: &self.sets[index],
            low,
            high: [0, 1].map(|axis| (low[axis] + 1).min(last[axis])),
            shares: [0, 1].map(|axis| at[axis] - low[axis] as f64),
        }
    }

    /// As the start of one `block` of `plan`. A scalar that it lacks starts as the case says.
    pub(super) fn as_start_of(self: &Arc<Imprint>, plan: &Plan, block: usize) -> Initial {
        let planned = plan.block(block);
        let units = planned.units;
        let both = [self.units, units];
        let per_velocity = bearable_share(self.peak_speed, SAFE_SPEED, both.map(Units::velocity)) / units.velocity();
        let per_pressure =
            bearable_share(self.peak_pressure, SAFE_EXCESS_DENSITY, both.map(Units::pressure)) / units.pressure();

        let imprint = Arc::clone(self);
        let flow = InitialFlow::Sampled(Arc::new(move |point| {
            let cells = imprint.around(units.to_case(point));
            Moments {
                excess_density: cells.value(PRESSURE) * per_pressure,
                velocity: [cells.value(UX) * per_velocity, cells.value(UY) * per_velocity],
                ..Moments::default()
            }
        }));

        let mut scalar = planned.initial.scalar.clone();
        if let Some(model) = planned.physics.scalar().filter(|_| self.sets[0].quantities().contains(&SCALAR)) {
            let imprint = Arc::clone(self);
            let [low, high] = model.bounds;
            let sample = move |point| {
                units.scalar.to_lattice(imprint.around(units.to_case(point)).value(SCALAR)).clamp(low, high)
            };
            scalar = Some(InitialScalar { values: ScalarValues::Sampled(Arc::new(sample)), seed: 0.0 });
        }
        Initial { flow, swirl: None, scalar }
    }

    /// For the moving bodies of `plan` at `step`. Each keeps its speed, and its distance from where it is given. But
    /// one that no spring holds has been put somewhere else if that place has changed.
    pub(super) fn body_records(&self, plan: &Plan, step: u64) -> Vec<BodyRecord> {
        let planned = plan.block(plan.moving_block);
        let Some(motion) = planned.motion else { return Vec::new() };
        let own_step = step << plan.nest.blocks[plan.moving_block].level;
        let since_coupling = (own_step % motion.coupling_steps) as f64;
        let sizes = coordinate_units(planned.units);
        let record = |body: &MovingBody| {
            let Some(before) = self.bodies.get(&plan.boundaries.bodies[body.body]) else {
                return BodyRecord::at_start(body);
            };
            let velocity: [f64; 3] = std::array::from_fn(|axis| before.velocity[axis] * planned.units.dt / sizes[axis]);
            let mut from_home = before.from_home;
            if body.is_loose()
                && distance(planned.units.to_case(body.pivot), before.home) > SAME_PLACE * planned.units.dx
            {
                from_home[..ANGLE].fill(0.0);
            }
            let at_coupling = |axis: usize| from_home[axis] / sizes[axis] - velocity[axis] * since_coupling;
            BodyRecord::under_way(body, std::array::from_fn(at_coupling), velocity)
        };
        motion.bodies.iter().map(record).collect()
    }
}
