//! Moments, sums and forces from the CPU's state.

use num_traits::{One, Zero};
use rayon::prelude::*;

use super::Cpu;
use super::panel::{CHUNK, Lines, lines};
use super::pass::fill_force;
use super::rules::{Rules, momentum};
use crate::geometry::{Frame, Gauged, SOLID};
use crate::grid::{Point, centre};
use crate::lattice::Q;
use crate::physics::Moments;
use crate::physics::{SideSums, SiteSums};
use crate::solver::Reading;
use crate::storage::{Real, Stored};

/// Room for one row's work.
pub struct RowMoments<R> {
    lines: Lines<R>,
    force: Lines<R, 2>,
    /// Excess density, ux and uy along the row.
    pub values: [Vec<R>; 3],
}

impl<R: Real> RowMoments<R> {
    pub fn new(nx: usize) -> RowMoments<R> {
        let values = [(); 3].map(|()| vec![R::zero(); nx]);
        RowMoments { lines: lines(), force: lines(), values }
    }

    pub fn at(&self, x: usize) -> Moments {
        let [excess_density, ux, uy] = self.values.each_ref().map(|values| values[x].into());
        Moments { excess_density, velocity: [ux, uy] }
    }

    fn sums(&self, y: usize, compressible: bool) -> SiteSums {
        // Independent partial sums let the compiler use vectors.
        const PARTS: usize = 8;
        let mut parts = [[0.0f64; PARTS]; 5];
        let mut add = |part: usize, excess: R, ux: R, uy: R| {
            let speed_squared = ux * ux + uy * uy;
            let weighted = if compressible { speed_squared + excess * speed_squared } else { speed_squared };
            for (sum, value) in parts.iter_mut().zip([excess, ux, uy, weighted]) {
                sum[part] += value.into();
            }
            parts[4][part] = if speed_squared.into() > parts[4][part] { speed_squared.into() } else { parts[4][part] };
        };
        let [(excess, excess_tail), (ux, ux_tail), (uy, uy_tail)] =
            self.values.each_ref().map(|v| v.as_chunks::<PARTS>());
        for ((excess, ux), uy) in excess.iter().zip(ux).zip(uy) {
            (0..PARTS).for_each(|part| add(part, excess[part], ux[part], uy[part]));
        }
        (0..ux_tail.len()).for_each(|part| add(part, excess_tail[part], ux_tail[part], uy_tail[part]));
        let [mass, ux, uy, weighted, _] = parts.map(|part| part.iter().sum::<f64>());
        let peak = parts[4].into_iter().fold(0.0, f64::max);
        if SiteSums::is_healthy(mass / self.values[0].len() as f64, peak) && weighted.is_finite() {
            let (velocity, energy) = ([ux, uy], weighted / 2.0);
            return SiteSums {
                excess_mass: mass,
                velocity,
                energy,
                peak_speed_squared: peak,
                peak_site: [0, y],
                ..SiteSums::default()
            };
        }
        self.sums_by_site(y, compressible)
    }

    fn sums_by_site(&self, y: usize, compressible: bool) -> SiteSums {
        let mut sums = SiteSums::default();
        for x in 0..self.values[0].len() {
            let moments = self.at(x);
            sums.add_site([x, y], moments, if compressible { 1.0 + moments.excess_density } else { 1.0 });
        }
        sums
    }
}

impl<T: Stored> Cpu<T> {
    pub(super) fn row_moments(&self, y: usize, signals: &[f64], row: &mut RowMoments<T::Real>) {
        let (nx, compressible) = (self.problem.grid().nx, self.problem.physics.flow().is_compressible());
        let (one, half) = (T::Real::one(), T::Real::of(0.5));
        for panel in &self.panels {
            let count = panel.columns.len();
            self.state.load(panel.columns.start, y, &mut row.lines, 0..count);
            fill_force(&mut row.force, panel, nx, y, &self.force_planes, &signals[self.problem.force_signal()..]);
            let f = row.lines.each_ref().map(|line| &line.0[..count]);
            let [gx, gy] = row.force.each_ref().map(|line| &line.0[CHUNK + panel.halo..][..count]);
            let [excess, ux, uy] = row.values.each_mut().map(|values| &mut values[panel.columns.start..][..count]);
            for x in 0..count {
                excess[x] = f[0][x] + f[1][x] + f[2][x] + f[3][x] + f[4][x] + f[5][x] + f[6][x] + f[7][x] + f[8][x];
                let volume = if compressible { one / (one + excess[x]) } else { one };
                let (rising, falling) = (f[5][x] - f[6][x], f[7][x] - f[8][x]);
                ux[x] = (f[1][x] - f[2][x] + (rising + falling)) * volume - half * gx[x];
                uy[x] = (f[3][x] - f[4][x] + (rising - falling)) * volume - half * gy[x];
            }
        }
        for values in &mut row.values {
            for (value, flags) in values.iter_mut().zip(&self.problem.geometry.rows[y].flags) {
                *value = if flags & SOLID == 0 { *value } else { T::Real::zero() };
            }
        }
    }

    fn site_moments(&self, site: [usize; 2]) -> Moments {
        let excess = (0..Q).map(|i| self.state.get(site, i)).sum();
        let (j, g) = (momentum(|i| self.state.get(site, i)), self.problem.physics.parameters.force.at(site, self.step));
        let [ux, uy] = [0, 1].map(|axis| j[axis] / self.problem.physics.flow().inertia(excess) - g[axis] / 2.0);
        Moments { excess_density: excess, velocity: [ux, uy] }
    }

    fn row_loads(&self, y: usize, rules: &Rules) -> Vec<(Frame, Point, [f64; 2])> {
        let (grid, geometry) = (self.problem.grid(), &self.problem.geometry);
        let row = &geometry.rows[y];
        let load = |surface: &crate::geometry::Surface| {
            let site = [surface.x as usize, y];
            let previous = |offset: [i32; 2], i: usize| self.state.get(grid.wrapped(site, offset), i);
            let returned = rules.gather(row.flags[site[0]], row.links_at(site[0]), [0.0; 2], previous);
            let sent = std::array::from_fn(|i| self.state.get(site, i));
            let force = Reading::exchanged_momentum(surface.links, &sent, &returned);
            (geometry.frames[surface.frame as usize], centre(site), force)
        };
        row.surface.iter().map(load).collect()
    }

    fn side_sums(&self, gauged: &Gauged, y: usize, rules: &Rules) -> SideSums {
        let (grid, row, site) = (self.problem.grid(), &self.problem.geometry.rows[y], [gauged.x as usize, y]);
        let previous = |offset: [i32; 2], i: usize| self.state.get(grid.wrapped(site, offset), i);
        let (flags, acceleration) = (row.flags[site[0]], self.problem.physics.parameters.force.at(site, self.step));
        let returned = rules.gather(flags, row.links_at(site[0]), acceleration, previous);
        SideSums::of_site(gauged, flags, |offset| std::array::from_fn(|i| previous(offset, i)), &returned)
    }

    /// Rows are summed in their order, so the result does not depend on the threads.
    pub(super) fn reading(&self) -> Reading {
        let (problem, grid) = (&self.problem, self.problem.grid());
        let signals = problem.signals(self.step, self.force_planes.len());
        let rules = Rules { model: problem.physics.flow(), constants: &self.constants, signals: &signals };
        let compressible = problem.physics.flow().is_compressible();
        let of_row = |moments: &mut RowMoments<T::Real>, y: usize| {
            self.row_moments(y, &signals, moments);
            let gauged = problem.geometry.rows[y].gauged.iter();
            let sides: Vec<_> = gauged.map(|gauged| (gauged, self.side_sums(gauged, y, &rules))).collect();
            (moments.sums(y, compressible), self.row_loads(y, &rules), sides)
        };
        let rows = problem.owned_rows().into_par_iter().with_min_len(self.band_rows.min(64));
        let mut reading = Reading::new(self.step, &problem.boundaries);
        for (sums, loads, sides) in rows.map_init(|| RowMoments::new(grid.nx), of_row).collect::<Vec<_>>() {
            reading.sums.add(&sums);
            loads.into_iter().for_each(|(frame, at, force)| reading.add_load(frame, at, force, 0.0));
            sides.into_iter().for_each(|(gauged, sums)| reading.sides[gauged.gauge].add(sums, gauged.share));
        }
        let (peak_row, mut moments) = (reading.sums.peak_site[1], RowMoments::new(grid.nx));
        self.row_moments(peak_row, &signals, &mut moments);
        reading.sums.peak_site = moments.sums_by_site(peak_row, compressible).peak_site;
        reading.probes = problem.probes.iter().map(|probe| probe.read(|site| self.site_moments(site))).collect();
        reading
    }
}
