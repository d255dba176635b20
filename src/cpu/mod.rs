//! The CPU back end: vectors, threads, and several steps a pass with the rows in cache.

mod collide;
mod lanes;
mod monitor;
mod panel;
mod pass;
mod rules;

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use fearless_simd::Level;
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::fields::FieldSet;
use crate::lattice::Q;
use crate::physics::Constants;
use crate::problem::Problem;
use crate::solver::Wait;
use crate::solver::{Backend, Execution, Export, Precision, Reading, Settings, SlabSolver, Solver};
use crate::storage::{Real, Stored};
use monitor::RowMoments;
use panel::{MAX_WIDTH, Panel, State};
use pass::{ForcePlanes, Pass, Scratch};

/// Below this many sites, a thread's share of a pass is shorter than waking it.
const MIN_TASK_SITES: usize = 4096;
/// A thinner band allows only shallow passes, which spend their time on copies and on waiting.
const MIN_BAND_ROWS: usize = 32;

pub fn solver(problem: Arc<Problem>, settings: &Settings) -> Result<Box<dyn SlabSolver>> {
    Ok(match settings.precision {
        Precision::F16 => Box::new(Cpu::<half::f16>::new(problem, settings)?),
        Precision::F32 => Box::new(Cpu::<f32>::new(problem, settings)?),
        Precision::F64 => Box::new(Cpu::<f64>::new(problem, settings)?),
    })
}

struct Cpu<T: Stored> {
    problem: Arc<Problem>,
    settings: Settings,
    constants: Constants,
    level: Level,
    pool: Arc<rayon::ThreadPool>,
    /// One for each thread.
    scratch: Vec<Mutex<Scratch<T::Real>>>,
    depth: usize,
    band_rows: usize,
    panels: Vec<Panel>,
    state: State<T>,
    spare: State<T>,
    force_planes: ForcePlanes<T::Real>,
    step: u64,
    readings: Vec<Reading>,
}

/// The rows of a task, such that the tasks share out evenly among the threads.
fn band_rows(nx: usize, ny: usize, panels: usize, threads: usize) -> usize {
    let threads = threads.min(nx * ny / MIN_TASK_SITES).min(panels * ny / MIN_BAND_ROWS).max(1);
    let even = |bands: &usize| (panels * bands).is_multiple_of(threads) || panels * bands >= 8 * threads;
    let bands = (1..=threads).find(even).unwrap_or(threads);
    ny.div_ceil(bands * (ny / bands / 512).max(1))
}

impl<T: Stored> Cpu<T> {
    fn new(problem: Arc<Problem>, settings: &Settings) -> Result<Cpu<T>> {
        let grid = problem.grid();
        let threads = settings.threads.unwrap_or_else(crate::machine::cores);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|cause| {
            Error::machine(format!("cannot start {threads} threads: {cause}")).help("ask for fewer with --threads")
        })?;
        let max_width = (MAX_WIDTH * 4 / size_of::<T::Real>()).next_multiple_of(panel::CHUNK);
        let rows_for = |panels: usize| band_rows(grid.nx, grid.ny, panels, threads);
        // Deeper passes save memory traffic, but recompute more rows at the ends of each band.
        let room = rows_for(grid.nx.div_ceil(max_width)).min(grid.nx);
        let suited = [(12, 192), (8, 64), (6, 48), (4, 32), (3, 24)]
            .into_iter()
            .find(|(_, rows)| *rows <= room)
            .map(|(depth, _)| depth)
            .unwrap_or(2);
        let depth =
            settings.steps_per_pass.unwrap_or(if problem.physics.parameters.force.is_entangled() { 2 } else { suited });
        let panels = Panel::split(&problem.geometry, grid.nx, depth, max_width);
        Ok(Cpu {
            constants: problem.physics.flow().constants(settings.precision != Precision::F64),
            settings: settings.clone(),
            level: Level::new(),
            pool: Arc::new(pool),
            scratch: (0..threads).map(|_| Mutex::new(Scratch::new(depth))).collect(),
            depth,
            band_rows: rows_for(panels.len()),
            state: State::new(&panels, settings.layout),
            spare: State::new(&panels, settings.layout),
            force_planes: vec![
                bytemuck::zeroed_vec(2 * grid.sites());
                problem.physics.parameters.force.plane_count(depth)
            ],
            panels,
            problem,
            step: 0,
            readings: Vec::new(),
        })
    }

    fn refresh_force(&mut self, step: u64, starting: bool) {
        let (forcing, nx) = (&self.problem.physics.parameters.force, self.problem.grid().nx);
        for plane in forcing.stale_planes(step, self.force_planes.len(), starting) {
            self.force_planes[plane].par_chunks_mut(2 * nx).enumerate().for_each(|(y, row)| {
                let values = forcing.plane_row(plane, step, nx, y).concat();
                row.iter_mut().zip(values).for_each(|(to, value)| *to = Real::of(value));
            });
        }
    }

    /// Computes `ranges` of rows, which rise and do not overlap, into the spare state.
    fn compute(&mut self, steps: u64, ranges: &[Range<usize>]) {
        let steps = self.step + 1..=self.step + steps;
        steps.clone().for_each(|step| self.refresh_force(step, false));
        let signals: Vec<Vec<f64>> = steps.map(|step| self.problem.signals(step, self.force_planes.len())).collect();
        let pass = Pass {
            problem: &self.problem,
            constants: &self.constants,
            level: self.level,
            layout: self.settings.layout,
            source: &self.state,
            force_planes: &self.force_planes,
            signals: &signals,
        };
        let mut tasks: Vec<(&Panel, usize, &mut [T])> = Vec::new();
        for (panel, stored) in self.panels.iter().zip(&mut self.spare.panels) {
            let (row_length, mut rest, mut reached) = (panel.columns.len() * Q, &mut stored[..], 0);
            for rows in ranges {
                let (wanted, after) = rest[(rows.start - reached) * row_length..].split_at_mut(rows.len() * row_length);
                let bands = wanted.chunks_mut(self.band_rows * row_length);
                tasks.extend(
                    rows.clone().step_by(self.band_rows).zip(bands).map(|(first_row, band)| (panel, first_row, band)),
                );
                (rest, reached) = (after, rows.end);
            }
        }
        tasks.into_par_iter().with_max_len(1).for_each(|(panel, first_row, band)| {
            let scratch = &self.scratch[rayon::current_thread_index().unwrap_or(0)];
            pass.run(panel, first_row, band, &mut scratch.lock().unwrap_or_else(PoisonError::into_inner));
        });
    }

    fn complete_pass(&mut self, steps: u64, ranges: &[Range<usize>]) {
        self.compute(steps, ranges);
        std::mem::swap(&mut self.state, &mut self.spare);
        self.step += steps;
    }

    /// Where `rows` lie in each panel.
    fn spans(&self, rows: Range<usize>) -> Vec<Range<usize>> {
        self.panels
            .iter()
            .map(|panel| panel.columns.len() * Q)
            .map(|length| rows.start * length..rows.end * length)
            .collect()
    }
}

impl<T: Stored> SlabSolver for Cpu<T> {
    fn export_rows(&mut self, rows: Range<usize>, mut buffer: Vec<u8>) -> Result<Export> {
        buffer.clear();
        for (stored, span) in self.state.panels.iter().zip(self.spans(rows)) {
            buffer.extend_from_slice(bytemuck::cast_slice(&stored[span]));
        }
        Ok(Box::new(|| Ok(buffer)))
    }

    fn import_rows(&mut self, rows: Range<usize>, mut bytes: &[u8]) -> Result<()> {
        for (span, stored) in self.spans(rows).into_iter().zip(&mut self.state.panels) {
            let (own, rest) = bytes.split_at(span.len() * size_of::<T>());
            bytemuck::cast_slice_mut(&mut stored[span]).copy_from_slice(own);
            bytes = rest;
        }
        Ok(())
    }

    fn begin_pass(&mut self, steps: u64) -> Result<()> {
        let [lower, upper] = self.problem.edge_rows(steps as usize);
        Arc::clone(&self.pool).install(|| self.compute(steps, std::slice::from_ref(&(lower.end..upper.start))));
        Ok(())
    }

    fn end_pass(&mut self, steps: u64) -> Result<()> {
        let edges = self.problem.edge_rows(steps as usize);
        Arc::clone(&self.pool).install(|| self.complete_pass(steps, &edges));
        Ok(())
    }
}

impl<T: Stored> Solver for Cpu<T> {
    fn execution(&self) -> Execution {
        let level = format!("{:?}", self.level).to_lowercase();
        let stored = 2 * Q * size_of::<T>() + 2 * size_of::<T::Real>() * self.force_planes.len();
        Execution {
            backend: Backend::Cpu,
            device: crate::machine::cpu_name(),
            layout: self.settings.layout,
            precision: self.settings.precision,
            kernel: level.split('(').next().unwrap_or_default().replace("fallback", "scalar"),
            steps_per_pass: self.depth,
            workgroup_size: None,
            threads: Some(self.scratch.len()),
            ranks: 1,
            slabs: 1,
            memory_bytes: (stored * self.problem.grid().sites()) as u64,
            tuning_seconds: 0.0,
        }
    }

    fn advance(&mut self, steps: u64) -> Result<()> {
        let end = self.step + steps;
        Arc::clone(&self.pool).install(|| {
            while self.step < end {
                self.complete_pass((end - self.step).min(self.depth as u64), &[self.problem.owned_rows()]);
            }
        });
        Ok(())
    }

    fn request_reading(&mut self) -> Result<()> {
        let reading = self.pool.install(|| self.reading());
        self.readings.push(reading);
        Ok(())
    }

    fn readings(&mut self, _wait: Wait) -> Result<Vec<Reading>> {
        Ok(std::mem::take(&mut self.readings))
    }

    fn fields(&mut self, rows: Range<usize>) -> Result<FieldSet> {
        let grid = self.problem.grid();
        let signals = self.problem.signals(self.step, self.force_planes.len());
        let row = |y: usize| {
            let mut moments = RowMoments::new(grid.nx);
            self.row_moments(y, &signals, &mut moments);
            (0..grid.nx).map(|x| moments.at(x)).collect()
        };
        Ok(self.pool.install(|| self.problem.fields(rows, row)))
    }

    fn read_rows(&mut self, rows: Range<usize>) -> Result<Vec<f64>> {
        let nx = self.problem.grid().nx;
        let site = |index: usize| {
            let site = [index % nx, index / nx];
            if self.problem.geometry.is_solid(site) {
                [0.0; Q]
            } else {
                std::array::from_fn(|i| self.state.get(site, i))
            }
        };
        Ok(self
            .pool
            .install(|| (rows.start * nx..rows.end * nx).into_par_iter().map(site).collect::<Vec<_>>())
            .into_flattened())
    }

    fn write_rows(&mut self, first_row: usize, sites: &[f64]) -> Result<()> {
        let (nx, layout) = (self.problem.grid().nx, self.settings.layout);
        for (panel, stored) in self.panels.iter().zip(&mut self.state.panels) {
            let width = panel.columns.len();
            let rows =
                stored[first_row * width * Q..].par_chunks_mut(width * Q).zip(sites.as_chunks().0.par_chunks(nx));
            self.pool.install(|| rows.for_each(|(row, given)| layout.pack(&given[panel.columns.clone()], row)));
        }
        Ok(())
    }

    fn start_at(&mut self, step: u64) -> Result<()> {
        self.step = step;
        Arc::clone(&self.pool).install(|| self.refresh_force(step, true));
        Ok(())
    }
}
