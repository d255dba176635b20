//! Times one configuration, after checking that it computes the right flow.

use std::f64::consts::TAU;
use std::sync::Arc;
use std::time::Instant;

use ndarray::Array2;
use rayon::prelude::*;

use crate::case::{Case, Plan};
use crate::error::{Error, Result};
use crate::geometry::Part;
use crate::geometry::shape::{Bounds, Mask, Shape};
use crate::gpu::Copier;
use crate::lattice::Q;
use crate::run::StartState;
use crate::run::{Engine, Run};
use crate::solver::{Execution, Precision, Settings};

const REPEATS: usize = 5;
const REPEAT_SECONDS: f64 = 0.04;
const WARM_UP_STEPS: u64 = 24;
/// A shear wave of about this many cells is carried along by a uniform stream.
const WAVELENGTH: f64 = 32.0;
const STREAM: f64 = 0.05;
const AMPLITUDE: f64 = 0.02;
const TAU_RELAXATION: f64 = 0.6;
const SOLID_SHARE: f64 = 0.3;

#[derive(Clone, Copy, PartialEq)]
pub enum Solids {
    None,
    Block,
    Scattered,
}

/// The median of the repeats, in millions of sites a second, and their range over it.
pub struct Rate {
    pub median: f64,
    pub spread: f64,
}

/// `work` does a number of units, each of `sites` sites, and waits for them.
fn time(sites: f64, unit: u64, mut work: impl FnMut(u64) -> Result<()>) -> Result<Rate> {
    let mut timed = |count: u64| {
        let start = Instant::now();
        work(count).map(|()| start.elapsed().as_secs_f64())
    };
    let mut count = unit;
    while let seconds @ ..REPEAT_SECONDS = timed(count)? {
        count = ((count as f64 * (1.3 * REPEAT_SECONDS / seconds).min(30.0)) as u64).next_multiple_of(unit);
    }
    let mut rates =
        (0..REPEATS).map(|_| Ok(sites * count as f64 / timed(count)? / 1e6)).collect::<Result<Vec<f64>>>()?;
    rates.sort_by(f64::total_cmp);
    Ok(Rate { median: rates[REPEATS / 2], spread: (rates[REPEATS - 1] - rates[0]) / rates[REPEATS / 2] })
}

fn wavenumber(size: usize) -> f64 {
    TAU * (size as f64 / WAVELENGTH).round().max(1.0) / size as f64
}

fn plan(size: usize, solids: Solids, settings: &Settings) -> Result<Plan> {
    let text = format!(
        "domain.cells = [{size}, {size}]\nfluid.tau = {TAU_RELAXATION}\nboundary.all = \"periodic\"\nrun.steps = 1\noutput.image = []\n\
         solver.collision = \"trt\"\ninitial.velocity = [{STREAM}, \"{AMPLITUDE}*sin({:?}*x)\"]\nprobe = [{{ name = \"p\", at = [0.5, 0.5] }}]",
        wavenumber(size)
    );
    let mut plan = Plan { settings: settings.clone(), ..Case::from_toml("bench", &text)?.plan()? };
    let is_solid = |(y, x): (usize, usize)| match solids {
        Solids::Block => (x.max(y) as f64) < SOLID_SHARE.sqrt() * size as f64,
        _ => {
            f64::from(crc32fast::hash(&((y * size + x) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).to_le_bytes()))
                < SOLID_SHARE * f64::from(u32::MAX)
        }
    };
    if solids != Solids::None {
        let mask = Mask {
            solid: Arc::new(Array2::from_shape_fn((size, size), is_solid)),
            bounds: Bounds { min: [0.0; 2], max: plan.grid().size() },
        };
        plan.boundaries.bodies.push("solid".to_owned());
        plan.boundaries.parts.push(Part {
            body: 0,
            entry: 0,
            shape: Shape::Mask(mask),
            invert: false,
            angular_velocity: 0.0,
        });
    }
    Ok(plan)
}

fn wrong(what: &str) -> Error {
    Error::machine(format!("a benchmark gave a wrong result: {what}"))
        .help("update the GPU's driver, and report this with the output of lbm devices")
}

pub fn solver(size: usize, solids: Solids, settings: &Settings) -> Result<(Rate, Execution)> {
    let mut course = Run::new(plan(size, solids, settings)?, StartState::Initial)?;
    course.is_healthy()?;
    let (first_energy, execution) = (course.last.sums.energy, course.solver.execution());
    course.advance_to(WARM_UP_STEPS)?;
    course.is_healthy()?;
    let (k, t) = (wavenumber(size), WARM_UP_STEPS as f64);
    let exact =
        AMPLITUDE * (k * (0.5 - STREAM * t)).sin() * (-course.plan.physics.flow().viscosity() * k * k * t).exp();
    if solids == Solids::None && (course.last.probes[0].velocity[1] - exact).abs() > 0.02 * AMPLITUDE {
        return Err(wrong("the wave is not where it should be"));
    }
    let rate = time((size * size) as f64, execution.steps_per_pass as u64, |steps| {
        course.advance_to(course.step + steps)?;
        course.solver.finish()
    })?;
    let mass_tolerance = if execution.precision == Precision::F16 { 1e-2 } else { 1e-4 } * (size * size) as f64;
    if !(course.is_healthy()?
        && course.last.sums.energy < first_energy
        && course.last.sums.excess_mass.abs() < mass_tolerance)
    {
        return Err(wrong("mass was not kept, or energy did not fall"));
    }
    Ok((rate, execution))
}

/// A copy of as many bytes as `size`² sites have in f32, in the units of the kernels.
pub fn copy(size: usize, engine: Engine, threads: usize) -> Result<Rate> {
    const SITE_BYTES: usize = Q * size_of::<f32>();
    if let Engine::Gpu(adapter) = engine {
        let copier = Copier::new(adapter, (size * size * SITE_BYTES) as u64)?;
        let rate = time(copier.bytes() as f64 / SITE_BYTES as f64, 2, |times| copier.run(times))?;
        return if copier.has_copied()? { Ok(rate) } else { Err(wrong("the copy did not arrive")) };
    }
    let (mut from, mut to): (Vec<u32>, Vec<u32>) =
        ((0..size * size * Q).map(|word| word as u32).collect(), vec![0; size * size * Q]);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(|cause| Error::machine(cause.to_string()))?;
    let share = from.len().div_ceil(threads);
    let copy_once = |from: &[u32], to: &mut [u32]| {
        to.par_chunks_mut(share).zip(from.par_chunks(share)).for_each(|(to, from)| to.copy_from_slice(from))
    };
    let rate = pool.install(|| {
        time((size * size) as f64, 2, |times| {
            for _ in 0..times / 2 {
                copy_once(&from, &mut to);
                copy_once(&to, &mut from);
            }
            Ok(())
        })
    })?;
    if from == to && to[to.len() - 1] == (to.len() - 1) as u32 {
        Ok(rate)
    } else {
        Err(wrong("the copy did not arrive"))
    }
}
