//! Readings and fields from the CPU's state.

use std::ops::Range;

use rayon::prelude::*;

use super::force::{ForceLines, ForcePlanes, force_lines};
use super::lines::{CHUNK, Lines, flow_lines, zeroed_lines};
use super::panel::Panel;
use super::row_moments::RowMoments;
use super::rules::{LinkRules, momentum};
use super::state::State;
use crate::fields::FieldSet;
use crate::geometry::{GaugedLinks, SurfaceLinks};
use crate::grid::centre;
use crate::lattice::Populations;
use crate::physics::{KernelConstants, Load, Moments, SideSums, SiteSums};
use crate::problem::Problem;
use crate::solver::Reading;
use crate::storage::{Real, Stored};

/// A thread takes a band's rows together, or this many if that is less, so that it seldom allocates its buffers.
const ROWS_TOGETHER: usize = 64;

/// A state, and all else that it takes to read it.
pub struct StateReader<'a, T: Stored> {
    pub problem: &'a Problem,
    pub constants: &'a KernelConstants,
    pub panels: &'a [Panel],
    pub state: &'a State<T>,
    pub force_planes: &'a ForcePlanes<T::Real>,
    pub step: u64,
    /// Those of `step`.
    pub signals: Vec<f64>,
}

/// What one thread needs to find the moments of a row.
struct RowBuffers<R> {
    lines: Lines<R>,
    force: ForceLines<R>,
    moments: RowMoments<R>,
}

impl<R: Real> RowBuffers<R> {
    fn new(problem: &Problem) -> RowBuffers<R> {
        let lines = zeroed_lines(problem.physics.width());
        RowBuffers { lines, force: force_lines(), moments: RowMoments::new(problem.grid().nx) }
    }
}

/// What one row adds to a reading.
struct RowReading {
    y: usize,
    sums: SiteSums,
    /// One for each entry of the row's `surface`.
    loads: Vec<Load>,
    /// One for each entry of its `gauged`.
    sides: Vec<SideSums>,
}

impl<T: Stored> StateReader<'_, T> {
    pub fn fields(&self, rows: Range<usize>) -> FieldSet {
        self.problem.fields(rows, |y| {
            let mut buffers = RowBuffers::new(self.problem);
            let moments = self.row_moments(y, &mut buffers);
            (0..self.problem.grid().nx).map(|x| moments.at(x)).collect()
        })
    }

    /// Whole rows, in the order `[y, x, population]`, with zeros in solids.
    pub fn populations(&self, rows: Range<usize>) -> Vec<f64> {
        let width = self.problem.physics.width();
        let row_length = self.problem.grid().nx * width;
        let mut sites = vec![0.0; rows.len() * row_length];
        sites.par_chunks_mut(row_length).zip(rows).for_each(|(row, y)| {
            for (x, site) in row.chunks_exact_mut(width).enumerate() {
                if !self.problem.geometry.is_solid([x, y]) {
                    self.state.get_site([x, y], site);
                }
            }
        });
        sites
    }

    /// Rows are summed in their order, so the result does not depend on the threads.
    pub fn reading(&self, band_rows: usize) -> Reading {
        let problem = self.problem;
        let rows = problem.owned_rows().into_par_iter().with_min_len(band_rows.min(ROWS_TOGETHER));
        let rows: Vec<RowReading> =
            rows.map_init(|| RowBuffers::new(problem), |buffers, y| self.row_reading(y, buffers)).collect();
        let mut reading = Reading::new(self.step, &problem.boundaries);
        for row in rows {
            self.add_row(&mut reading, row);
        }
        reading.sums.peak_site = self.fastest_site(reading.sums.peak_site[1]);
        reading.probes = problem.probes.iter().map(|probe| probe.read(|site| self.site_moments(site))).collect();
        reading
    }

    fn row_reading(&self, y: usize, buffers: &mut RowBuffers<T::Real>) -> RowReading {
        let row = &self.problem.geometry.rows[y];
        RowReading {
            y,
            sums: self.row_moments(y, buffers).sums(y, self.problem.physics.flow()),
            loads: row.surface.iter().map(|surface| self.load(surface, y)).collect(),
            sides: row.gauged.iter().map(|gauged| self.side_sums(gauged, y)).collect(),
        }
    }

    fn add_row(&self, reading: &mut Reading, found: RowReading) {
        let geometry = &self.problem.geometry;
        let row = &geometry.rows[found.y];
        reading.sums.add(&found.sums);
        for (surface, load) in row.surface.iter().zip(found.loads) {
            reading.add_load(geometry.frames[surface.frame as usize], centre([surface.x as usize, found.y]), load);
        }
        for (gauged, sums) in row.gauged.iter().zip(found.sides) {
            reading.sides[gauged.gauge].add(sums, gauged.share);
        }
    }

    fn fastest_site(&self, y: usize) -> [usize; 2] {
        let mut buffers = RowBuffers::new(self.problem);
        self.row_moments(y, &mut buffers).sums_by_site(y, self.problem.physics.flow()).peak_site
    }

    fn row_moments<'b>(&self, y: usize, buffers: &'b mut RowBuffers<T::Real>) -> &'b RowMoments<T::Real> {
        let RowBuffers { lines, force, moments } = buffers;
        let model = self.problem.physics.flow();
        let amplitudes = &self.signals[self.problem.force_signal()..];
        for panel in self.panels {
            self.state.load(panel.columns.start, y, lines, 0..panel.columns.len());
            self.force_planes.sum_row(panel, y, amplitudes, force);
            moments.set(panel.columns.clone(), model, flow_lines(lines), force, CHUNK + panel.halo);
        }
        moments.clear_solids(&self.problem.geometry.rows[y].flags);
        moments
    }

    fn site_moments(&self, site: [usize; 2]) -> Moments {
        let f = self.flow_at(site);
        let excess_density = f.iter().sum();
        let inertia = self.problem.physics.flow().inertia(excess_density);
        let j = momentum(|i| f[i]);
        let acceleration = self.acceleration(site);
        Moments { excess_density, velocity: [0, 1].map(|axis| j[axis] / inertia - acceleration[axis] / 2.0) }
    }

    fn load(&self, surface: &SurfaceLinks, y: usize) -> Load {
        let site = [surface.x as usize, y];
        // No rule on a body's link reads the force.
        Load::of_site(surface.links, &self.flow_at(site), &self.arriving(site, [0.0; 2]))
    }

    fn side_sums(&self, gauged: &GaugedLinks, y: usize) -> SideSums {
        let site = [gauged.x as usize, y];
        let flags = self.problem.geometry.rows[y].flags[site[0]];
        let sent = |offset: [i32; 2]| self.flow_at(self.problem.grid().wrapped(site, offset));
        SideSums::of_site(gauged, flags, sent, &self.arriving(site, self.acceleration(site)))
    }

    /// The flow's populations that will arrive at a site with blocked links in the next step.
    fn arriving(&self, site: [usize; 2], acceleration: [f64; 2]) -> Populations {
        let [x, y] = site;
        let grid = self.problem.grid();
        let row = &self.problem.geometry.rows[y];
        let rules = LinkRules { model: self.problem.physics.flow(), constants: self.constants, signals: &self.signals };
        let previous = |offset: [i32; 2], i: usize| self.state.get(grid.wrapped(site, offset), i);
        rules.gather(row.flags[x], row.links_at(x), acceleration, previous)
    }

    fn flow_at(&self, site: [usize; 2]) -> Populations {
        let mut f = Populations::default();
        self.state.get_site(site, &mut f);
        f
    }

    fn acceleration(&self, site: [usize; 2]) -> [f64; 2] {
        self.problem.physics.parameters.force.at(site, self.step)
    }
}
