//! The reference's state, its time step and its readings.

use std::array::from_fn;
use std::ops::Range;
use std::sync::Arc;

use ndarray::{Array2, s};

use super::collide::{collide, density, momentum};
use super::stream::Neighbourhood;
use crate::error::Result;
use crate::fields::FieldSet;
use crate::geometry::SignalUse;
use crate::grid::centre;
use crate::lattice::{Populations, W};
use crate::physics::collision::WholePopulations;
use crate::physics::{Controls, Dynamics, Load, Moments, SideSums};
use crate::problem::Problem;
use crate::solver::{Backend, Execution, Layout, Precision, Reading, Solver, Wait};

pub struct ReferenceSolver {
    problem: Arc<Problem>,
    /// The flow's populations after collision, indexed `[y, x]`.
    f: Array2<WholePopulations>,
    step: u64,
    controls: Controls,
    readings: Vec<Reading>,
}

fn less_weights(f: &WholePopulations) -> Populations {
    from_fn(|i| f[i] - W[i])
}

impl ReferenceSolver {
    pub fn new(problem: Arc<Problem>) -> ReferenceSolver {
        let f = Array2::from_elem((problem.grid().ny, problem.grid().nx), W);
        ReferenceSolver { controls: Controls::none(problem.physics.flow()), problem, f, step: 0, readings: Vec::new() }
    }

    fn acceleration(&self, site: [usize; 2]) -> [f64; 2] {
        self.problem.physics.parameters.force.at(site, self.step, &self.controls)
    }

    fn signals(&self, purpose: SignalUse) -> Vec<f64> {
        self.problem.geometry.signals.at(self.controls.moment(self.step), purpose, &[]).collect()
    }

    fn around<'a>(&'a self, site: [usize; 2], signals: &'a [f64]) -> Neighbourhood<'a> {
        let acceleration = self.acceleration(site);
        Neighbourhood { problem: &self.problem, model: self.controls.model, f: &self.f, site, signals, acceleration }
    }

    /// The flow's populations after the update that ends at the current step.
    fn updated_flow(&self, signals: &[f64]) -> Array2<WholePopulations> {
        Array2::from_shape_fn(self.f.dim(), |(y, x)| {
            if self.problem.geometry.is_solid([x, y]) {
                return W;
            }
            let neighbourhood = self.around([x, y], signals);
            collide(self.controls.model, neighbourhood.stream(), neighbourhood.acceleration)
        })
    }

    fn moments(&self, [x, y]: [usize; 2]) -> Moments {
        if self.problem.geometry.is_solid([x, y]) {
            return Moments::default();
        }
        let f = &self.f[[y, x]];
        let excess_density = density(f) - 1.0;
        let inertia = self.problem.physics.flow().inertia(excess_density);
        let j = momentum(f);
        // After a collision, the populations hold the whole of the step's force.
        let acceleration = self.acceleration([x, y]);
        Moments { excess_density, velocity: from_fn(|axis| j[axis] / inertia - acceleration[axis] / 2.0) }
    }

    fn add_row_to(&self, reading: &mut Reading, y: usize, signals: &[f64]) {
        let geometry = &self.problem.geometry;
        let row = &geometry.rows[y];
        for x in 0..self.problem.grid().nx {
            let moments = self.moments([x, y]);
            reading.sums.add_site([x, y], moments, self.problem.physics.flow().inertia(moments.excess_density));
        }
        for surface in &row.surface {
            let site = [surface.x as usize, y];
            // No rule on a body's link reads the force.
            let around = Neighbourhood { acceleration: [0.0; 2], ..self.around(site, signals) };
            let load = Load::of_site(surface.links, &less_weights(around.own()), &less_weights(&around.stream()));
            reading.add_load(geometry.frames[surface.frame as usize], centre(site), load);
        }
        for gauged in &row.gauged {
            let x = gauged.x as usize;
            let around = self.around([x, y], signals);
            let sent = |offset: [i32; 2]| less_weights(around.at(offset));
            let sums = SideSums::of_site(gauged, row.flags_at(x), sent, &less_weights(&around.stream()));
            reading.sides[gauged.gauge].add(sums, gauged.share);
        }
    }
}

impl Solver for ReferenceSolver {
    fn execution(&self) -> Execution {
        // A step makes a second copy of the state.
        let bytes_a_site = 2 * self.problem.physics.width() * size_of::<f64>();
        Execution {
            backend: Backend::Reference,
            device: crate::machine::cpu_name(),
            layout: Layout::Aos,
            precision: Precision::F64,
            kernel: "scalar".to_owned(),
            steps_per_pass: 1,
            workgroup_size: None,
            threads: Some(1),
            ranks: 1,
            slabs: 1,
            memory_bytes: (self.problem.grid().sites() * bytes_a_site) as u64,
            tuning_seconds: 0.0,
        }
    }

    fn advance(&mut self, steps: u64) -> Result<()> {
        for _ in 0..steps {
            self.step += 1;
            let signals = self.signals(SignalUse::Update);
            for set in &self.problem.physics.sets {
                match set.dynamics {
                    Dynamics::Flow(_) => self.f = self.updated_flow(&signals),
                }
            }
        }
        Ok(())
    }

    fn steer(&mut self, controls: &Controls) -> Result<()> {
        self.controls.clone_from(controls);
        Ok(())
    }

    fn request_reading(&mut self) -> Result<()> {
        let mut reading = Reading::new(self.step, &self.problem.boundaries);
        let signals = self.signals(SignalUse::Reading);
        for y in 0..self.problem.grid().ny {
            self.add_row_to(&mut reading, y, &signals);
        }
        for probe in &self.problem.probes {
            reading.probes.push(probe.read(|site| self.moments(site)));
        }
        self.readings.push(reading);
        Ok(())
    }

    fn readings(&mut self, _wait: Wait) -> Result<Vec<Reading>> {
        Ok(std::mem::take(&mut self.readings))
    }

    fn fields(&mut self, rows: Range<usize>) -> Result<FieldSet> {
        let nx = self.problem.grid().nx;
        Ok(self.problem.fields(rows, |y| (0..nx).map(|x| self.moments([x, y])).collect()))
    }

    fn read_rows(&mut self, rows: Range<usize>) -> Result<Vec<f64>> {
        Ok(self.f.slice(s![rows, ..]).iter().flat_map(less_weights).collect())
    }

    fn write_rows(&mut self, first_row: usize, sites: &[f64]) -> Result<()> {
        let given_sites = sites.chunks(self.problem.physics.width());
        for (f, given) in self.f.slice_mut(s![first_row.., ..]).iter_mut().zip(given_sites) {
            *f = from_fn(|i| given[i] + W[i]);
        }
        Ok(())
    }

    fn start_at(&mut self, step: u64) -> Result<()> {
        self.step = step;
        Ok(())
    }
}
