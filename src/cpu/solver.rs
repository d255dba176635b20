//! The CPU's solver: it hands jobs to its team, and moves rows in and out of the patches.

use std::ops::Range;
use std::sync::{Arc, OnceLock, PoisonError};

use num_traits::Zero;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::collide::Constants;
use super::division::Division;
use super::exchange::TransferJob;
use super::monitor::{PatchReading, StateReader};
use super::open_patch::OpenPatch;
use super::team::{Crew, thread_failure};
use super::work::{JobSteps, Shift, Work};
use crate::error::Result;
use crate::fields::{BlockSums, FieldSet};
use crate::geometry::SignalUse;
use crate::grid::Grid;
use crate::machine::cores;
use crate::motion::{BodyRecord, Cover, Tracker};
use crate::physics::quantities::FieldQuantity;
use crate::physics::{Carried, Controls, Forcing};
use crate::problem::{Problem, Transfer};
use crate::solver::{
    Backend, Execution, Export, HostBlock, Precision, Preview, Reading, Settings, SlabSolver, Solver, Wait,
    preview_of_fields,
};
use crate::storage::{Real, Stored};

/// The most passes in one job, whose signals are all evaluated before it starts.
const JOB_PASSES: u64 = 256;

/// The threads that `settings` allow, for all that a solver does but its passes and readings.
pub fn thread_pool(settings: &Settings) -> Result<Arc<ThreadPool>> {
    let threads = settings.threads.unwrap_or_else(cores);
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map(Arc::new).map_err(|cause| thread_failure(threads, cause))
}

pub fn solver(problem: Arc<Problem>, settings: &Settings) -> Result<Box<dyn SlabSolver>> {
    solver_among(1, problem, settings, thread_pool(settings)?)
}

/// One of `count` solvers that work side by side, and share `pool`.
pub fn solver_among(
    count: usize,
    problem: Arc<Problem>,
    settings: &Settings,
    pool: Arc<ThreadPool>,
) -> Result<Box<dyn SlabSolver>> {
    let division = Division::new(&problem, settings, threads_of_each(count, &pool));
    divided_solver(problem, settings, division, pool)
}

/// Members of a team that had to share a core would spend their time waiting for each other.
fn threads_of_each(count: usize, pool: &ThreadPool) -> usize {
    (pool.current_num_threads().min(cores()) / count).max(1)
}

pub fn divided_solver(
    problem: Arc<Problem>,
    settings: &Settings,
    division: Division,
    pool: Arc<ThreadPool>,
) -> Result<Box<dyn SlabSolver>> {
    let crew = Crew::new(division.threads)?;
    Ok(with_crew(problem, settings, division, pool, crew))
}

/// The same for the blocks of a refined flow, which take turns on one team.
pub fn block_solvers(
    count: usize,
    problems: Vec<Arc<Problem>>,
    settings: &Settings,
    pool: &Arc<ThreadPool>,
) -> Result<Vec<Box<dyn HostBlock>>> {
    let divide = |problem: &Arc<Problem>| Division::new(problem, settings, threads_of_each(count, pool));
    let divisions = Vec::from_iter(problems.iter().map(divide));
    let everyone = Crew::new(divisions.iter().map(|division| division.threads).fold(1, usize::max))?;
    let solver = |(problem, division): (Arc<Problem>, Division)| -> Box<dyn HostBlock> {
        let crew = Crew { members: division.threads, ..everyone.clone() };
        with_crew(problem, settings, division, Arc::clone(pool), crew)
    };
    Ok(problems.into_iter().zip(divisions).map(solver).collect())
}

/// A `Cpu` of any precision.
trait AnyCpu: SlabSolver + HostBlock {}

impl<T: Stored> AnyCpu for Cpu<T> {}

fn with_crew(
    problem: Arc<Problem>,
    settings: &Settings,
    division: Division,
    pool: Arc<ThreadPool>,
    crew: Crew,
) -> Box<dyn AnyCpu> {
    match settings.precision {
        Precision::F16 => Box::new(Cpu::<half::f16>::new(problem, settings, division, pool, crew)),
        Precision::F32 => Box::new(Cpu::<f32>::new(problem, settings, division, pool, crew)),
        Precision::F64 => Box::new(Cpu::<f64>::new(problem, settings, division, pool, crew)),
    }
}

struct Cpu<T: Stored> {
    work: Arc<Work<T>>,
    settings: Settings,
    crew: Crew,
    /// For all but the passes and the readings.
    pool: Arc<ThreadPool>,
    controls: Controls,
    bodies: Option<Tracker>,
    /// The patches that it computes. Of a window: also those that need no halo, and those that do.
    computed: Arc<[usize]>,
    interior: Arc<[usize]>,
    edges: Arc<[usize]>,
    step: u64,
    passes: u64,
    readings: Vec<Reading>,
}

impl<T: Stored> Cpu<T> {
    fn new(
        problem: Arc<Problem>,
        settings: &Settings,
        division: Division,
        pool: Arc<ThreadPool>,
        crew: Crew,
    ) -> Cpu<T> {
        let controls = Controls::none(problem.physics.flow());
        let [lower, upper] = problem.edge_rows(division.depth);
        let owned = problem.owned_rows();
        let bodies = problem.motion.clone().map(Tracker::new);
        let work = pool.install(|| Work::new(problem, settings, division));
        Cpu {
            computed: work.patches_within(std::slice::from_ref(&owned)),
            interior: work.patches_within(std::slice::from_ref(&(lower.end..upper.start))),
            edges: work.patches_within(&[lower, upper]),
            crew,
            work: Arc::new(work),
            settings: settings.clone(),
            pool,
            controls,
            bodies,
            step: 0,
            passes: 0,
            readings: Vec::new(),
        }
    }

    fn forcing(&self) -> &Forcing {
        &self.work.problem.physics.parameters.force
    }

    fn fill_force(&self, planes: Range<usize>, step: u64) {
        if !planes.is_empty() {
            let forcing = self.forcing();
            let all = &self.work.force_planes;
            let controls = &self.controls;
            self.pool
                .install(|| all.write().unwrap_or_else(PoisonError::into_inner).fill(forcing, planes, step, controls));
        }
    }

    fn signals(&self, step: u64, purpose: SignalUse) -> Vec<f64> {
        self.work.problem.signals(step, purpose, self.work.forces().count(), std::slice::from_ref(&self.controls))
    }

    /// Takes `patches` through the next `steps`, and leaves the counts as they are.
    fn compute(&mut self, patches: &Arc<[usize]>, steps: u64) {
        let signals: Vec<Vec<f64>> =
            (self.step + 1..=self.step + steps).map(|step| self.signals(step, SignalUse::Update)).collect();
        let shift = Shift::new(&self.work.slowest_first(patches), signals.len().div_ceil(self.work.division.depth));
        let work = Arc::clone(&self.work);
        let passes = self.passes;
        let interval = self.bodies.as_ref().map(|bodies| bodies.interval(self.controls.moment(self.step), steps));
        let steps = JobSteps { signals, interval, model: self.controls.model };
        self.crew.run(move |member| work.take_passes(&shift, member, passes, &steps));
        if let Some(bodies) = &mut self.bodies {
            self.work.collect_sums(patches, &mut bodies.sums);
        }
    }

    fn cover(&self) -> Option<Cover> {
        self.bodies.as_ref().map(|bodies| bodies.cover(self.controls.moment(self.step)))
    }

    /// Fills the planes of force that the next `steps` need.
    fn refresh_force(&self, steps: u64) {
        let count = self.work.forces().count();
        for step in self.step + 1..=self.step + steps {
            self.fill_force(self.forcing().stale_planes(step, count), step);
        }
    }

    fn count(&mut self, steps: u64) {
        self.step += steps;
        self.passes += steps.div_ceil(self.work.division.depth as u64);
    }

    fn transfer_job(&self, transfer: &Arc<Transfer>) -> TransferJob<T> {
        TransferJob {
            work: Arc::clone(&self.work),
            transfer: Arc::clone(transfer),
            step: self.step,
            controls: self.controls.clone(),
        }
    }

    /// Sends `patches`, which have been written, to their neighbours.
    fn send(&mut self, patches: &Arc<[usize]>) {
        let shift = Shift::new(patches, 1);
        let work = Arc::clone(&self.work);
        let passes = self.passes;
        self.crew.run(move |member| work.share(&shift, member, |turn| work.send(turn.patch, member, passes)));
    }

    /// Fills `lines` with each population of row `y` in turn.
    fn read_lines(work: &Work<T>, y: usize, lines: &mut [T::Real]) {
        for index in work.division.patches_of_row(y) {
            let patch = work.patch(index);
            for (i, line) in lines.chunks_exact_mut(work.problem.grid().nx).enumerate() {
                patch.read_line(y, i, &mut line[patch.extent.columns.own.clone()]);
            }
        }
    }

    fn write_lines(work: &Work<T>, y: usize, lines: &[T::Real]) {
        for index in work.division.patches_of_row(y) {
            let mut patch = work.patch_mut(index);
            let columns = patch.extent.columns.own.clone();
            for (i, line) in lines.chunks_exact(work.problem.grid().nx).enumerate() {
                patch.write_line(y, i, &line[columns.clone()]);
            }
        }
    }

    /// The populations in a row.
    fn row_length(&self) -> usize {
        self.work.problem.grid().nx * self.work.problem.physics.width()
    }

    /// Such as `avx2` or `neon`.
    fn instructions_name(&self) -> String {
        let described = format!("{:?}", self.work.instructions).to_lowercase();
        described.split('(').next().unwrap_or_default().replace("fallback", "scalar")
    }
}

impl<T: Stored> HostBlock for Cpu<T> {
    fn collect(&mut self, transfer: &Arc<Transfer>) -> Vec<Carried> {
        let shares: Arc<[OnceLock<Vec<Carried>>]> = (0..self.crew.members).map(|_| OnceLock::new()).collect();
        let found = Arc::clone(&shares);
        let job = self.transfer_job(transfer);
        self.crew.run(move |member| _ = found[member].set(job.collect(member)));
        Vec::from_iter(shares.iter().filter_map(OnceLock::get).map(Vec::as_slice)).concat()
    }

    fn fill(&mut self, transfer: &Arc<Transfer>, collected: Vec<Carried>) {
        let job = self.transfer_job(transfer);
        self.crew.run(move |member| job.fill(member, &collected));
        self.send(&Arc::clone(&self.computed));
    }
}

impl<T: Stored> SlabSolver for Cpu<T> {
    fn export_rows(&mut self, rows: Range<usize>, mut buffer: Vec<u8>) -> Result<Export> {
        buffer.clear();
        let mut lines = vec![T::Real::zero(); self.row_length()];
        for y in rows {
            Cpu::read_lines(&self.work, y, &mut lines);
            buffer.extend_from_slice(bytemuck::cast_slice(&lines));
        }
        Ok(Box::new(|| Ok(buffer)))
    }

    fn import_rows(&mut self, rows: Range<usize>, bytes: &[u8]) -> Result<()> {
        let mut lines = vec![T::Real::zero(); self.row_length()];
        for (y, row) in rows.clone().zip(bytes.chunks_exact(size_of_val(lines.as_slice()))) {
            bytemuck::cast_slice_mut(&mut lines).copy_from_slice(row);
            Cpu::write_lines(&self.work, y, &lines);
        }
        self.send(&self.work.patches_within(&[rows]));
        Ok(())
    }

    fn begin_pass(&mut self, steps: u64) -> Result<()> {
        self.refresh_force(steps);
        self.compute(&Arc::clone(&self.interior), steps);
        Ok(())
    }

    fn end_pass(&mut self, steps: u64) -> Result<()> {
        self.compute(&Arc::clone(&self.edges), steps);
        self.count(steps);
        Ok(())
    }

    fn couple_bodies(&mut self) -> Result<()> {
        if let Some(bodies) = &mut self.bodies {
            bodies.couple(self.controls.moment(self.step));
        }
        Ok(())
    }
}

impl<T: Stored> Solver for Cpu<T> {
    fn execution(&self) -> Execution {
        Execution {
            backend: Backend::Cpu,
            device: crate::machine::cpu_name(),
            layout: self.settings.layout,
            precision: self.settings.precision,
            kernel: self.instructions_name(),
            steps_per_pass: self.work.division.depth,
            redundancy: self.work.division.redundancy(),
            workgroup_size: None,
            threads: Some(self.pool.current_num_threads()),
            ranks: 1,
            slabs: 1,
            memory_bytes: self.work.memory_bytes() as u64,
            tuning_seconds: 0.0,
        }
    }

    fn advance(&mut self, steps: u64) -> Result<()> {
        let end = self.step + steps;
        // Such a force has planes for only one pass.
        let passes = if self.forcing().is_entangled() { 1 } else { JOB_PASSES };
        while self.step < end {
            let to_coupling = self.work.problem.steps_to_coupling(self.controls.own_step(self.step));
            let steps = (end - self.step).min(passes * self.work.division.depth as u64).min(to_coupling);
            self.refresh_force(steps);
            self.compute(&Arc::clone(&self.computed), steps);
            self.count(steps);
            if steps == to_coupling {
                self.couple_bodies()?;
            }
        }
        Ok(())
    }

    fn steer(&mut self, controls: &Controls) -> Result<()> {
        let before = std::mem::replace(&mut self.controls, controls.clone());
        let arithmetic = self.settings.precision.arithmetic();
        self.work.set_constants(Constants::new(&self.work.problem.physics, controls.model, arithmetic));
        if controls.profile_courses != before.profile_courses {
            let count = self.work.forces().count();
            self.fill_force(0..count, self.step);
        }
        Ok(())
    }

    fn request_reading(&mut self) -> Result<()> {
        let parts: Arc<[OnceLock<PatchReading>]> = (0..self.work.division.patches()).map(|_| OnceLock::new()).collect();
        let signals = self.signals(self.step, SignalUse::Reading);
        let shift = Shift::new(&self.computed, 1);
        let Cpu { step, passes, .. } = *self;
        let work = Arc::clone(&self.work);
        let found = Arc::clone(&parts);
        let job_signals = signals.clone();
        let controls = self.controls.clone();
        let cover = self.cover();
        self.crew.run(move |member| {
            let reader = StateReader::new(&work, step, &job_signals, &controls);
            work.share(&shift, member, |turn| {
                let mut patch = work.patch_mut(turn.patch);
                let mut scratch = work.scratch(member);
                let mut open = OpenPatch::new(&mut patch, &mut scratch);
                open.enter(open.extent.rows.places_within(1), &work.exchange(turn.patch, passes));
                found[turn.patch].get_or_init(|| reader.patch_reading(&mut open, cover.as_ref()));
            });
        });
        let parts: Vec<&PatchReading> = parts.iter().map(|part| part.get_or_init(PatchReading::default)).collect();
        let reader = StateReader::new(&self.work, step, &signals, &self.controls);
        let motions = self.bodies.as_ref().map_or(Vec::new(), |bodies| bodies.observed(self.controls.moment(step)));
        self.readings.push(Reading { motions, ..reader.reading(&parts) });
        Ok(())
    }

    fn readings(&mut self, _wait: Wait) -> Result<Vec<Reading>> {
        Ok(std::mem::take(&mut self.readings))
    }

    fn fields(&mut self, rows: Range<usize>) -> Result<FieldSet> {
        let signals = &self.signals(self.step, SignalUse::Reading);
        let reader = StateReader::new(&self.work, self.step, signals, &self.controls);
        let mut fields = self.pool.install(|| reader.fields(rows.clone()));
        if let Some(cover) = self.cover() {
            cover.apply(&mut fields, rows.map(|y| self.work.problem.domain_row(y)));
        }
        Ok(fields)
    }

    fn preview(&mut self, quantities: &[FieldQuantity], grid: Grid, side: usize) -> Result<Preview> {
        if side == 1 {
            return preview_of_fields(self, quantities, grid, side);
        }
        let signals = &self.signals(self.step, SignalUse::Reading);
        let reader = StateReader::new(&self.work, self.step, signals, &self.controls);
        let cover = self.cover();
        let mut blocks = BlockSums::new(quantities, grid, side);
        let summed_row = |row: usize| reader.summed_row(row, side, cover.as_ref());
        self.pool.install(|| blocks.add_moments(0..grid.ny.div_ceil(side), self.work.problem.units, summed_row));
        Ok(Box::new(move || Ok(blocks.means())))
    }

    fn read_rows(&mut self, rows: Range<usize>) -> Result<Vec<f64>> {
        let work = &self.work;
        let nx = work.problem.grid().nx;
        let width = work.problem.physics.width();
        let mut sites = vec![0.0; rows.len() * nx * width];
        let read_row = |lines: &mut Vec<T::Real>, (row, y): (&mut [f64], usize)| {
            Cpu::read_lines(work, y, lines);
            for (i, line) in lines.chunks_exact(nx).enumerate() {
                for (site, value) in row.chunks_exact_mut(width).zip(line) {
                    site[i] = (*value).into();
                }
            }
            let geometry = &work.problem.geometry.rows[y];
            for (x, site) in row.chunks_exact_mut(width).enumerate().filter(|(x, _)| geometry.is_solid(*x)) {
                let live = Problem::live_planes(geometry, x, width);
                site[..live.start].fill(0.0);
                site[live.end..].fill(0.0);
            }
        };
        let blank = || vec![T::Real::zero(); nx * width];
        self.pool.install(|| sites.par_chunks_mut(nx * width).zip(rows).for_each_init(blank, read_row));
        Ok(sites)
    }

    fn write_rows(&mut self, first_row: usize, sites: &[f64]) -> Result<()> {
        let work = &self.work;
        let nx = work.problem.grid().nx;
        let width = work.problem.physics.width();
        let write_row = |lines: &mut Vec<T::Real>, (index, row): (usize, &[f64])| {
            for (i, line) in lines.chunks_exact_mut(nx).enumerate() {
                for (value, site) in line.iter_mut().zip(row.chunks_exact(width)) {
                    *value = Real::of(site[i]);
                }
            }
            Cpu::write_lines(work, first_row + index, lines);
        };
        let blank = || vec![T::Real::zero(); nx * width];
        self.pool.install(|| sites.par_chunks(nx * width).enumerate().for_each_init(blank, write_row));
        Ok(())
    }

    fn body_records(&mut self) -> Result<Vec<BodyRecord>> {
        Ok(self.bodies.as_ref().map_or(Vec::new(), Tracker::records))
    }

    fn set_body_records(&mut self, records: &[BodyRecord]) -> Result<()> {
        if let Some(bodies) = &mut self.bodies {
            bodies.restore(records);
        }
        Ok(())
    }

    fn start_at(&mut self, step: u64) -> Result<()> {
        self.step = step;
        let count = self.work.forces().count();
        self.fill_force(self.forcing().first_planes(step, count), step);
        self.send(&(0..self.work.division.patches()).collect());
        Ok(())
    }
}
