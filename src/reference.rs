//! The solver that the others are tested against: f64, one thread, stream and then collide, written
//! as in Krüger et al., "The Lattice Boltzmann Method" (2017). It shares only the links with them.

use std::array::from_fn;
use std::ops::Range;
use std::sync::Arc;

use ndarray::Array2;

use crate::error::Result;
use crate::fields::FieldSet;
use crate::geometry::shape::dot;
use crate::geometry::{Link, Rule, link_bit};
use crate::grid::centre;
use crate::lattice::{C, OPPOSITE, Populations, Q, SOUND_SPEED, W, along, is_straight};
use crate::physics::{Collision, Model, Moments, SideSums};
use crate::problem::Problem;
use crate::solver::{Backend, Execution, Layout, Precision, Reading, Solver, Wait};

/// Whole populations, with their weights.
type Site = [f64; Q];
type Vector = [f64; 2];

pub struct Reference {
    problem: Arc<Problem>,
    /// After collision, indexed `[y, x]`.
    f: Array2<Site>,
    step: u64,
    readings: Vec<Reading>,
}

fn density(f: &Site) -> f64 {
    f.iter().sum()
}

fn momentum(f: &Site) -> Vector {
    from_fn(|axis| (0..Q).map(|i| f64::from(C[i][axis]) * f[i]).sum())
}

fn equilibrium(model: Model, rho: f64, u: Vector) -> Site {
    let inertia = model.inertia(rho - 1.0);
    from_fn(|i| W[i] * (rho + inertia * (3.0 * along(i, u) + 4.5 * along(i, u).powi(2) - 1.5 * dot(u, u))))
}

/// Guo's forcing term.
fn source(u: Vector, force: Vector) -> Site {
    from_fn(|i| W[i] * (3.0 * (along(i, force) - dot(u, force)) + 9.0 * along(i, u) * along(i, force)))
}

fn collide(model: Model, f: &Site, acceleration: Vector) -> Site {
    let rho = density(f);
    let inertia = model.inertia(rho - 1.0);
    let u: Vector = from_fn(|axis| momentum(f)[axis] / inertia + acceleration[axis] / 2.0);
    let force = acceleration.map(|g| g * inertia);
    let (f_eq, source) = (equilibrium(model, rho, u), source(u, force));
    let f_neq: Site = from_fn(|i| f[i] - f_eq[i] + source[i] / 2.0);
    let normal_stress = f_neq[1] + f_neq[2] - f_neq[3] - f_neq[4];
    let shear_stress = f_neq[5] + f_neq[6] - f_neq[7] - f_neq[8];
    let stress = (normal_stress.powi(2) + 4.0 * shear_stress.powi(2)).sqrt();
    let tau = (model.tau + (model.tau.powi(2) + 18.0 * model.smagorinsky.powi(2) * stress / inertia).sqrt()) / 2.0;
    if model.collision == Collision::Central {
        let [normal, shear] = [normal_stress, shear_stress].map(|stress| stress * (1.0 - 1.0 / tau));
        return from_central_moments(
            u,
            [
                [rho, force[1] / 2.0, rho / 3.0 - normal / 2.0],
                [force[0] / 2.0, shear, force[0] / 6.0],
                [rho / 3.0 + normal / 2.0, force[1] / 6.0, rho / 9.0],
            ],
        );
    }
    from_fn(|i| {
        let (even, odd) = ((f_neq[i] + f_neq[OPPOSITE[i]]) / 2.0, (f_neq[i] - f_neq[OPPOSITE[i]]) / 2.0);
        f[i] + source[i] - even / tau - odd / model.odd_time(tau)
    })
}

/// The populations for which the sum of f (cx - ux)^m (cy - uy)^n is `k[m][n]`.
fn from_central_moments(u: Vector, k: [[f64; 3]; 3]) -> Site {
    let inverse = |c: i32, u: f64| match f64::from(c) {
        0.0 => [1.0 - u * u, -2.0 * u, -1.0],
        c => [(u * u + c * u) / 2.0, u + c / 2.0, 0.5],
    };
    from_fn(|i| {
        let (in_x, in_y) = (inverse(C[i][0], u[0]), inverse(C[i][1], u[1]));
        (0..3).flat_map(|m| (0..3).map(move |n| in_x[m] * in_y[n] * k[m][n])).sum()
    })
}

/// 0 while the lattice resolves the layer in front of an inlet that draws fluid out, and up to a half beyond that.
fn drain_weight(link: &Link, own: &Site, beside: &Site) -> f64 {
    let inward: Vector = from_fn(|k| f64::from(C[link.direction][k] + link.tap_offset[k]));
    let outflow = -(dot(inward, momentum(own)) + dot(inward, momentum(beside))) / 2.0;
    (1.0 - link.weight / outflow.max(link.weight)).min(0.5)
}

impl Reference {
    pub const BYTES_PER_SITE: usize = 2 * size_of::<Site>();

    pub fn new(problem: Arc<Problem>) -> Reference {
        let f = Array2::from_elem((problem.grid().ny, problem.grid().nx), W);
        Reference { problem, f, step: 0, readings: Vec::new() }
    }

    fn at(&self, site: [usize; 2], offset: [i32; 2]) -> &Site {
        let [x, y] = self.problem.grid().wrapped(site, offset);
        &self.f[[y, x]]
    }

    /// The populations that arrive at `site` in the next step.
    fn stream(&self, site: [usize; 2], signals: &[f64], acceleration: Vector) -> Site {
        let (row, own) = (&self.problem.geometry.rows[site[1]], self.at(site, [0, 0]));
        let blocked = |i: usize| row.flags_at(site[0]) & link_bit(i) != 0;
        let mut f: Site = from_fn(|i| if blocked(i) { own[OPPOSITE[i]] } else { self.at(site, C[OPPOSITE[i]])[i] });
        let links = row.links_at(site[0]);
        for link in links {
            let (i, tapped, value) = (link.direction, self.at(site, link.tap_offset), link.value.at(signals));
            let bounced = own[OPPOSITE[i]];
            f[i] = match link.rule {
                Rule::Blend => (1.0 - link.weight) * bounced + link.weight * tapped[link.tap] + value,
                Rule::Wall | Rule::Drain => {
                    // What moves away from a wall has the wall's push in it already.
                    let pushed = bounced + value;
                    let shift = if link.rule == Rule::Wall {
                        link.own_weight * (own[i] - pushed)
                            + link.weight * (tapped[link.tap] - bounced)
                            + link.opposite_weight * (tapped[OPPOSITE[link.tap]] - pushed)
                    } else {
                        drain_weight(link, own, tapped) * (tapped[link.tap] - pushed)
                    };
                    f[0] -= shift;
                    pushed + shift
                }
                Rule::Pressure => self.anti_bounce_back(link, own, tapped, 1.0 + value, acceleration),
                Rule::Outlet if is_straight(i) => own[i],
                Rule::Outlet => tapped[link.tap],
            };
        }
        let outlets: Vec<&Link> = links.iter().filter(|link| link.rule == Rule::Outlet).collect();
        if !outlets.is_empty() {
            let ghost = self.outlet_density_step(site, &f, &outlets, signals, acceleration);
            outlets.iter().for_each(|link| f[link.direction] += W[link.direction] * ghost);
        }
        f
    }

    fn anti_bounce_back(&self, link: &Link, own: &Site, beside: &Site, rho: f64, acceleration: Vector) -> f64 {
        let (model, i) = (self.problem.physics.flow(), link.direction);
        let (j, j_beside) = (momentum(own), momentum(beside));
        let u: Vector = from_fn(|k| (j[k] + j_beside[k]) / (2.0 * model.inertia(rho - 1.0)) - acceleration[k] / 2.0);
        let normal: Vector = from_fn(|k| f64::from(C[i][k] + link.tap_offset[k]));
        let shear = 18.0 * model.viscosity().min(0.5) * W[i] * (dot(normal, j) - dot(normal, j_beside));
        let f_eq = equilibrium(model, rho, u);
        f_eq[i] + f_eq[OPPOSITE[i]] - own[OPPOSITE[i]] - shear
    }

    /// How much denser the fluid just outside must be than at `site` for no wave to come in.
    fn outlet_density_step(&self, site: [usize; 2], f: &Site, links: &[&Link], signals: &[f64], g: Vector) -> f64 {
        let (model, own) = (self.problem.physics.flow(), self.at(site, [0, 0]));
        let weighted = |of: &dyn Fn(&Link) -> f64| links.iter().map(|link| W[link.direction] * of(link)).sum::<f64>();
        let mass = weighted(&|_| 1.0);
        let inward: Vector = from_fn(|axis| weighted(&|link| f64::from(C[link.direction][axis])));
        let push = dot(inward, inward).sqrt();
        let normal = inward.map(|component| -component / push.max(1e-6));
        let old_flux = dot(normal, momentum(own)) - dot(normal, g) * model.inertia(density(own) - 1.0);
        let speed = SOUND_SPEED + old_flux;
        let invariant_rise = speed * (density(f) - density(own)) - (dot(normal, momentum(f)) - old_flux);
        let spread = |link: &&Link| {
            let towards = link.tap_offset.map(f64::from);
            if is_straight(link.direction) {
                return -dot(towards, momentum(own));
            }
            (dot(towards, momentum(self.at(site, link.tap_offset))) - dot(towards, momentum(own))) / 2.0
        };
        let convection = model.outlet_speed * links.iter().map(spread).sum::<f64>();
        let pull = weighted(&|link| link.weight) / mass;
        let excess = density(own) - 1.0 - weighted(&|link| link.value.at(signals)) / mass;
        let reach = weighted(&|link| link.reach) / mass;
        -(invariant_rise + convection + pull * excess) / (speed * mass + push + pull * reach)
    }

    fn moments(&self, site: [usize; 2]) -> Moments {
        if self.problem.geometry.is_solid(site) {
            return Moments::default();
        }
        let (f, acceleration) = (self.at(site, [0, 0]), self.problem.physics.parameters.force.at(site, self.step));
        let excess = density(f) - 1.0;
        let u: Vector =
            from_fn(|axis| momentum(f)[axis] / self.problem.physics.flow().inertia(excess) - acceleration[axis] / 2.0);
        Moments { excess_density: excess, velocity: u }
    }
}

fn less_weights(f: &Site) -> Populations {
    from_fn(|i| f[i] - W[i])
}

impl Solver for Reference {
    fn execution(&self) -> Execution {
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
            memory_bytes: (self.f.len() * Reference::BYTES_PER_SITE) as u64,
            tuning_seconds: 0.0,
        }
    }

    fn advance(&mut self, steps: u64) -> Result<()> {
        for _ in 0..steps {
            self.step += 1;
            let signals = self.problem.geometry.signals.at(self.step);
            self.f = Array2::from_shape_fn(self.f.dim(), |(y, x)| {
                if self.problem.geometry.is_solid([x, y]) {
                    return W;
                }
                let acceleration = self.problem.physics.parameters.force.at([x, y], self.step);
                collide(self.problem.physics.flow(), &self.stream([x, y], &signals, acceleration), acceleration)
            });
        }
        Ok(())
    }

    fn request_reading(&mut self) -> Result<()> {
        let problem = &self.problem;
        let mut reading = Reading::new(self.step, &problem.boundaries);
        let signals = problem.geometry.signals.at(self.step);
        for (y, row) in problem.geometry.rows.iter().enumerate() {
            for x in 0..problem.grid().nx {
                let moments = self.moments([x, y]);
                reading.sums.add_site([x, y], moments, problem.physics.flow().inertia(moments.excess_density));
            }
            for surface in &row.surface {
                let site = [surface.x as usize, y];
                let (sent, returned) = (self.at(site, [0, 0]), self.stream(site, &signals, [0.0; 2]));
                let force = Reading::exchanged_momentum(surface.links, &less_weights(sent), &less_weights(&returned));
                reading.add_load(problem.geometry.frames[surface.frame as usize], centre(site), force, 0.0);
            }
            for gauged in &row.gauged {
                let site = [gauged.x as usize, y];
                let returned = self.stream(site, &signals, problem.physics.parameters.force.at(site, self.step));
                let sent = |offset: [i32; 2]| less_weights(self.at(site, offset));
                let sums = SideSums::of_site(gauged, row.flags_at(site[0]), sent, &less_weights(&returned));
                reading.sides[gauged.gauge].add(sums, gauged.share);
            }
        }
        reading.probes = problem.probes.iter().map(|probe| probe.read(|site| self.moments(site))).collect();
        self.readings.push(reading);
        Ok(())
    }

    fn readings(&mut self, _wait: Wait) -> Result<Vec<Reading>> {
        Ok(std::mem::take(&mut self.readings))
    }

    fn fields(&mut self, rows: Range<usize>) -> Result<FieldSet> {
        Ok(self.problem.fields(rows, |y| (0..self.f.ncols()).map(|x| self.moments([x, y])).collect()))
    }

    fn read_rows(&mut self, rows: Range<usize>) -> Result<Vec<f64>> {
        Ok(self.f.slice(ndarray::s![rows, ..]).iter().flat_map(less_weights).collect())
    }

    fn write_rows(&mut self, first_row: usize, sites: &[f64]) -> Result<()> {
        for (f, given) in self.f.slice_mut(ndarray::s![first_row.., ..]).iter_mut().zip(sites.chunks(Q)) {
            *f = from_fn(|i| given[i] + W[i]);
        }
        Ok(())
    }

    fn start_at(&mut self, step: u64) -> Result<()> {
        self.step = step;
        Ok(())
    }
}
