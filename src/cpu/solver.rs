//! The CPU's solver: two copies of the state, and a pool of threads that computes one from the other.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use fearless_simd::Level;
use rayon::prelude::*;

use super::collide::CollisionTerms;
use super::division::{SHALLOW_DEPTH, band_rows, suited_depth};
use super::force::ForcePlanes;
use super::lines::{CHUNK, MAX_PLACES};
use super::monitor::StateReader;
use super::panel::Panel;
use super::pass::{Pass, Scratch};
use super::state::State;
use crate::error::{Error, Result};
use crate::fields::FieldSet;
use crate::physics::KernelConstants;
use crate::problem::Problem;
use crate::solver::{Backend, Execution, Export, Precision, Reading, Settings, SlabSolver, Solver, Wait};
use crate::storage::Stored;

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
    constants: KernelConstants,
    instructions: Level,
    pool: Arc<rayon::ThreadPool>,
    /// One for each thread.
    scratch: Vec<Mutex<Scratch<T::Real>>>,
    depth: usize,
    band_rows: usize,
    panels: Vec<Panel>,
    state: State<T>,
    /// What the next pass writes.
    spare: State<T>,
    force_planes: ForcePlanes<T::Real>,
    step: u64,
    readings: Vec<Reading>,
}

/// Rows of one panel that one thread takes through a whole pass.
struct BandTask<'a, T> {
    panel: &'a Panel,
    first_row: usize,
    output: &'a mut [T],
}

fn thread_pool(threads: usize) -> Result<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|cause| {
        Error::machine(format!("cannot start {threads} threads: {cause}")).help("ask for fewer with --threads")
    })
}

/// Cuts `ranges` of rows, which rise and do not overlap, into bands of each panel of `output`.
fn band_tasks<'a, T: Stored>(
    panels: &'a [Panel],
    output: &'a mut State<T>,
    ranges: &[Range<usize>],
    band_rows: usize,
) -> Vec<BandTask<'a, T>> {
    let mut tasks = Vec::new();
    for (panel, stored) in panels.iter().zip(&mut output.panels) {
        let row_length = stored.len() / panel.rows.len();
        let mut rest = stored.as_mut_slice();
        let mut rest_row = 0;
        for rows in ranges {
            let from_start = &mut rest[(rows.start - rest_row) * row_length..];
            let (wanted, after) = from_start.split_at_mut(rows.len() * row_length);
            for (first_row, band) in rows.clone().step_by(band_rows).zip(wanted.chunks_mut(band_rows * row_length)) {
                tasks.push(BandTask { panel, first_row, output: band });
            }
            rest = after;
            rest_row = rows.end;
        }
    }
    tasks
}

impl<T: Stored> Cpu<T> {
    fn new(problem: Arc<Problem>, settings: &Settings) -> Result<Cpu<T>> {
        let grid = problem.grid();
        let width = problem.physics.width();
        let force = &problem.physics.parameters.force;
        let threads = settings.threads.unwrap_or_else(crate::machine::cores);
        let pool = thread_pool(threads)?;
        // A panel takes the same room in the cache at any precision.
        let max_places = (MAX_PLACES * size_of::<f32>() / size_of::<T::Real>()).next_multiple_of(CHUNK);
        let depth = match settings.steps_per_pass {
            Some(depth) => depth,
            None if force.is_entangled() => SHALLOW_DEPTH,
            None => suited_depth(grid, band_rows(grid, grid.nx.div_ceil(max_places), threads)),
        };
        let panels = Panel::split(&problem.geometry, grid.nx, depth, max_places);
        Ok(Cpu {
            constants: problem.physics.flow().constants(settings.precision.arithmetic()),
            settings: settings.clone(),
            instructions: Level::new(),
            pool: Arc::new(pool),
            scratch: (0..threads).map(|_| Mutex::new(Scratch::new(depth, width))).collect(),
            depth,
            band_rows: band_rows(grid, panels.len(), threads),
            state: State::new(&panels, settings.layout, width),
            spare: State::new(&panels, settings.layout, width),
            force_planes: ForcePlanes::new(grid, force.plane_count(depth)),
            panels,
            problem,
            step: 0,
            readings: Vec::new(),
        })
    }

    /// Runs `work` so that its parallel loops use this solver's threads.
    fn on_pool<R: Send>(&mut self, work: impl FnOnce(&mut Self) -> R + Send) -> R {
        Arc::clone(&self.pool).install(|| work(self))
    }

    /// Computes `ranges` of rows, which rise and do not overlap, into the spare state.
    fn compute(&mut self, steps: u64, ranges: &[Range<usize>]) {
        let force = &self.problem.physics.parameters.force;
        let planes = self.force_planes.count();
        let mut signals = Vec::with_capacity(steps as usize);
        for step in self.step + 1..=self.step + steps {
            self.force_planes.fill(force, force.stale_planes(step, planes), step);
            signals.push(self.problem.signals(step, planes));
        }
        let pass = Pass {
            problem: &self.problem,
            constants: &self.constants,
            terms: CollisionTerms::of(&self.problem.physics),
            instructions: self.instructions,
            source: &self.state,
            force_planes: &self.force_planes,
            signals: &signals,
        };
        let tasks = band_tasks(&self.panels, &mut self.spare, ranges, self.band_rows);
        tasks.into_par_iter().with_max_len(1).for_each(|task| {
            let thread = rayon::current_thread_index().unwrap_or(0);
            let mut scratch = self.scratch[thread].lock().unwrap_or_else(PoisonError::into_inner);
            pass.run(task.panel, task.first_row, task.output, &mut scratch);
        });
    }

    /// Computes the last `ranges` of a pass, and makes the result the state.
    fn complete_pass(&mut self, steps: u64, ranges: &[Range<usize>]) {
        self.compute(steps, ranges);
        std::mem::swap(&mut self.state, &mut self.spare);
        self.step += steps;
    }

    fn reader(&self) -> StateReader<'_, T> {
        StateReader {
            problem: &self.problem,
            constants: &self.constants,
            panels: &self.panels,
            state: &self.state,
            force_planes: &self.force_planes,
            step: self.step,
            signals: self.problem.signals(self.step, self.force_planes.count()),
        }
    }

    /// Such as `avx2` or `neon`.
    fn instructions_name(&self) -> String {
        let described = format!("{:?}", self.instructions).to_lowercase();
        described.split('(').next().unwrap_or_default().replace("fallback", "scalar")
    }
}

impl<T: Stored> SlabSolver for Cpu<T> {
    fn export_rows(&mut self, rows: Range<usize>, mut buffer: Vec<u8>) -> Result<Export> {
        buffer.clear();
        for (panel, stored) in self.panels.iter().zip(&self.state.panels) {
            buffer.extend_from_slice(bytemuck::cast_slice(&stored[self.state.span(panel, &rows)]));
        }
        Ok(Box::new(|| Ok(buffer)))
    }

    fn import_rows(&mut self, rows: Range<usize>, mut bytes: &[u8]) -> Result<()> {
        for (index, panel) in self.panels.iter().enumerate() {
            let span = self.state.span(panel, &rows);
            let (own, rest) = bytes.split_at(span.len() * size_of::<T>());
            bytemuck::cast_slice_mut(&mut self.state.panels[index][span]).copy_from_slice(own);
            bytes = rest;
        }
        Ok(())
    }

    fn begin_pass(&mut self, steps: u64) -> Result<()> {
        let [lower, upper] = self.problem.edge_rows(steps as usize);
        let interior = lower.end..upper.start;
        self.on_pool(|cpu| cpu.compute(steps, &[interior]));
        Ok(())
    }

    fn end_pass(&mut self, steps: u64) -> Result<()> {
        let edges = self.problem.edge_rows(steps as usize);
        self.on_pool(|cpu| cpu.complete_pass(steps, &edges));
        Ok(())
    }
}

impl<T: Stored> Solver for Cpu<T> {
    fn execution(&self) -> Execution {
        let state_bytes = 2 * self.problem.physics.width() * size_of::<T>();
        let force_bytes = 2 * size_of::<T::Real>() * self.force_planes.count();
        Execution {
            backend: Backend::Cpu,
            device: crate::machine::cpu_name(),
            layout: self.settings.layout,
            precision: self.settings.precision,
            kernel: self.instructions_name(),
            steps_per_pass: self.depth,
            workgroup_size: None,
            threads: Some(self.scratch.len()),
            ranks: 1,
            slabs: 1,
            memory_bytes: ((state_bytes + force_bytes) * self.problem.grid().sites()) as u64,
            tuning_seconds: 0.0,
        }
    }

    fn advance(&mut self, steps: u64) -> Result<()> {
        let end = self.step + steps;
        self.on_pool(|cpu| {
            while cpu.step < end {
                let steps = (end - cpu.step).min(cpu.depth as u64);
                cpu.complete_pass(steps, &[cpu.problem.owned_rows()]);
            }
        });
        Ok(())
    }

    fn request_reading(&mut self) -> Result<()> {
        let reading = self.on_pool(|cpu| cpu.reader().reading(cpu.band_rows));
        self.readings.push(reading);
        Ok(())
    }

    fn readings(&mut self, _wait: Wait) -> Result<Vec<Reading>> {
        Ok(std::mem::take(&mut self.readings))
    }

    fn fields(&mut self, rows: Range<usize>) -> Result<FieldSet> {
        Ok(self.on_pool(|cpu| cpu.reader().fields(rows)))
    }

    fn read_rows(&mut self, rows: Range<usize>) -> Result<Vec<f64>> {
        Ok(self.on_pool(|cpu| cpu.reader().populations(rows)))
    }

    fn write_rows(&mut self, first_row: usize, sites: &[f64]) -> Result<()> {
        self.on_pool(|cpu| cpu.state.write_rows(&cpu.panels, first_row, sites));
        Ok(())
    }

    fn start_at(&mut self, step: u64) -> Result<()> {
        self.step = step;
        self.on_pool(|cpu| {
            let force = &cpu.problem.physics.parameters.force;
            cpu.force_planes.fill(force, force.first_planes(step, cpu.force_planes.count()), step);
        });
        Ok(())
    }
}
