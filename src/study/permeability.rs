//! Porosity, permeability and tortuosity of a picture.

use std::f64::consts::PI;
use std::path::Path;
use std::sync::Arc;

use ndarray::{Array2, Zip};
use serde::Serialize;

use super::{Outcome, Overrides};
use crate::analysis::pores::{self, Throats};
use crate::case::{Case, Plan};
use crate::error::{Error, Result};
use crate::fields::Fields;
use crate::geometry::Part;
use crate::geometry::shape::{Bounds, Mask, Shape};
use crate::grid::Grid;
use crate::lattice::SOUND_SPEED;
use crate::results::Status;
use crate::run::StartState;
use crate::run::{Observer, Run};
use crate::shapes::{Read, Tone, mask};
use crate::warning::{Code, Warning};

/// That of the picture's width if it held no solid, so the pores' own is far lower.
const REYNOLDS: f64 = 0.1;
/// How little the flow rate may vary over the last third of the run.
const TOLERANCE: f64 = 2e-4;
const MAX_STEPS: u64 = 20_000_000;
/// Of the resistance, in throats of a pixel or two.
const RULING_SHARE: f64 = 0.3;
/// Up to here a slit between pressure sides has its exact permeability. At 2.5 a short one is out by several percent.
const MAX_TAU: f64 = 2.0;

pub struct Options {
    pub solid: Tone,
    pub axis: usize,
    pub pixel_size: f64,
    pub periodic: bool,
    pub tau: Option<f64>,
}

#[derive(Serialize)]
pub struct Permeability {
    pub porosity: f64,
    pub connected: bool,
    /// `None` after a blow-up.
    pub permeability: Option<f64>,
    /// The mean speed over the mean velocity along the flow. `None` without a flow.
    pub tortuosity: Option<f64>,
    /// The share of the picture that is pores which the flow can reach.
    pub connected_porosity: f64,
    pub tau: Option<f64>,
    pub steps: u64,
    #[serde(flatten, serialize_with = "crate::warning::as_lists")]
    pub warnings: Vec<Warning>,
    #[serde(skip)]
    pub outcome: Outcome,
}

fn share(pixels: &Array2<bool>) -> f64 {
    pixels.iter().filter(|set| **set).count() as f64 / pixels.len() as f64
}

/// Pressure spreads through the pores more slowly at a higher viscosity, and the flow in each pore
/// settles more slowly at a lower one. This is about where the two take equally long.
fn quickest_tau(open: &Array2<bool>, length: f64, periodic: bool) -> f64 {
    let faces = |shape: (usize, usize)| {
        open.windows(shape).into_iter().filter(|pair| pair[[0, 0]] != pair[[shape.0 - 1, shape.1 - 1]]).count()
    };
    let rim = if periodic { 1.0 } else { 2.0 * length };
    let hydraulic_radius = share(open) * open.len() as f64 / ((faces((1, 2)) + faces((2, 1))) as f64 + rim);
    let viscosity = 2.0 * PI * SOUND_SPEED * hydraulic_radius.powi(2) / (5.0 * length);
    crate::text::rounded((0.5 + 3.0 * viscosity).clamp(0.52, MAX_TAU), 3)
}

/// The plan, and the force per unit volume that drives it.
fn plan(open: &Array2<bool>, options: &Options, tau: f64, overrides: &Overrides) -> Result<(Plan, f64)> {
    let cells = [open.ncols(), open.nrows()];
    let (viscosity, length, width) = ((tau - 0.5) / 3.0, cells[options.axis] as f64, cells[1 - options.axis] as f64);
    let speed = (REYNOLDS * viscosity / width).min(1e-3);
    let drive = (12.0 * viscosity * speed / (width * width)).min(1e-4 / length);
    let (along, [inlet, outlet]) = (["x", "y"][options.axis], [["left", "right"], ["bottom", "top"]][options.axis]);
    let mut force = [0.0; 2];
    force[options.axis] = if options.periodic { drive } else { 0.0 };
    let sides = match options.periodic {
        true => "all = \"periodic\"".to_owned(),
        false => format!(
            "{inlet} = {{ type = \"pressure\", pressure = {:?} }}\n{outlet} = \"pressure\"\nall = \"wall\"\n\
             [initial]\npressure = \"{drive:?} * ({length} - {along})\"",
            drive * length
        ),
    };
    let text = format!(
        "domain.cells = {cells:?}\nfluid = {{ tau = {tau:?}, acceleration = {force:?} }}\nrun.steps = {MAX_STEPS}\n\
         reference = {{ length = {width:?}, velocity = {speed:?} }}\noutput.image = []\n\
         solver = {{ collision = \"trt\", precision = \"f64\" }}\n[boundary]\n{sides}"
    );
    let mut plan = Case::from_toml("permeability", &text)?.with(overrides)?.plan()?;
    let shape = Shape::Mask(Mask {
        solid: Arc::new(open.mapv(|open| !open)),
        bounds: Bounds { min: [0.0; 2], max: plan.grid().size() },
    });
    plan.boundaries.bodies.push("solid".to_owned());
    plan.boundaries.parts.push(Part { body: 0, entry: 0, shape, invert: false, angular_velocity: 0.0 });
    // It will stop long before its limit, so it has no time for tuning.
    plan.steps = 1;
    Ok((plan, drive))
}

/// Steps until the flow rate has settled, and gives it as a mean velocity.
fn settle(course: &mut Run, axis: usize, observer: &dyn Observer) -> Result<(f64, Outcome)> {
    let mut rates: Vec<f64> = Vec::new();
    let stride = (course.plan.grid().cells()[axis] as u64 / 4).max(1).next_multiple_of(24);
    loop {
        course.advance_to(course.step + stride)?;
        let is_healthy = course.is_healthy()?;
        let rate = course.mean_velocity()[axis];
        rates.push(rate);
        let has_settled = rates.len() >= 30
            && rates[rates.len() * 2 / 3..].iter().all(|earlier| (earlier - rate).abs() <= TOLERANCE * rate.abs());
        if rates.len().is_power_of_two() && rates.len() >= 128 {
            observer.note(&format!("step {}: the flow rate is still settling", course.step));
        }
        match () {
            () if !is_healthy => return Ok((rate, Outcome::Diverged)),
            () if has_settled => return Ok((rate, Outcome::Met)),
            () if observer.should_stop() => return Ok((rate, Outcome::Interrupted)),
            () if course.step >= MAX_STEPS => return Ok((rate, Outcome::Missed)),
            () => {}
        }
    }
}

pub fn permeability(
    path: &Path,
    options: &Options,
    overrides: &Overrides,
    observer: &dyn Observer,
) -> Result<Permeability> {
    if !(1e-30..1e30).contains(&options.pixel_size) || options.tau.is_some_and(|tau| !(tau > 0.5 && tau <= 100.0)) {
        return Err(Error::input("--pixel-size must be positive, and --tau above 0.5 and at most 100")
            .help("leave --tau out to have it chosen"));
    }
    let Read { shape: solid, doubts } = mask::decode(&crate::input::read(path, mask::MAX_BYTES)?, options.solid)
        .map_err(|error| error.about(path.display()))?;
    let open = pores::flowing(&solid, options.axis, options.periodic);
    let mut found = Permeability {
        porosity: 1.0 - share(&solid),
        connected: share(&open) > 0.0,
        permeability: Some(0.0),
        tortuosity: None,
        connected_porosity: share(&open),
        tau: None,
        steps: 0,
        warnings: doubts.into_iter().map(|doubt| doubt.about(path.display())).collect(),
        outcome: Outcome::Met,
    };
    if found.porosity == 1.0 && options.periodic {
        return Err(Error::input(format!("{} has no solid pixel, so nothing resists a periodic flow", path.display()))
            .help("check --solid"));
    }
    if found.porosity == 1.0 || !found.connected {
        let problem = if found.connected { "no pixel is solid" } else { "no path of pores leads from face to face" };
        let fix = format!("check that {} pixels are the solid ones, which --solid sets", options.solid);
        found.warnings.push(Warning::new(Code::ShapeFile, problem, fix));
    }
    if !found.connected {
        return Ok(found);
    }
    let tau =
        options.tau.unwrap_or_else(|| quickest_tau(&open, open.shape()[1 - options.axis] as f64, options.periodic));
    let (plan, drive) = plan(&open, options, tau, overrides)?;
    let planned = plan.warnings.clone();
    let mut course = Run::new(plan, StartState::Initial)?;
    observer.note(&format!(
        "{} x {} pixels, tau = {tau}, on {}",
        open.ncols(),
        open.nrows(),
        course.solver.execution().device
    ));
    let (rate, outcome) = settle(&mut course, options.axis, observer)?;
    found.warnings.extend(doubts_of_run(&course, outcome, &planned));
    if tau > MAX_TAU && !options.periodic {
        let finding =
            format!("--tau {tau} is above {MAX_TAU}, where the faces that hold the pressure spoil the result");
        found.warnings.push(Warning::new(Code::Resolution, finding, "lower it, or leave it out").measured(tau));
    }
    let found = Permeability { tau: Some(tau), steps: course.step, outcome, ..found };
    if outcome == Outcome::Diverged {
        return Ok(Permeability { permeability: None, ..found });
    }
    let fields = course.fields()?;
    let speeds = Zip::from(&fields.ux).and(&fields.uy).fold(0.0, |sum, ux, uy| sum + ux.hypot(*uy));
    let mut found = Permeability {
        permeability: Some(course.plan.physics.flow().viscosity() * rate / drive * options.pixel_size.powi(2)),
        tortuosity: Some(speeds / [&fields.ux, &fields.uy][options.axis].sum()),
        ..found
    };
    found.warnings.extend(ruling_throats(&fields, course.plan.grid()));
    Ok(found)
}

/// What the plan and the run warn of. `planned` is what the plan did before it had the picture.
fn doubts_of_run(course: &Run, outcome: Outcome, planned: &[Warning]) -> Vec<Warning> {
    // `settle` has its own test, so the run is never judged by that of `run.steady`.
    let status = match outcome {
        Outcome::Met => Status::Steady,
        Outcome::Diverged => Status::Diverged,
        Outcome::Missed | Outcome::Interrupted => Status::Interrupted,
    };
    let mut doubts = course.summary(status).doubts();
    // Every scan has narrow gaps. `ruling_throats` tells whether they matter.
    doubts.retain(|doubt| doubt.code != Code::Resolution || planned.contains(doubt));
    if status == Status::Interrupted {
        doubts.push(Warning::new(
            Code::NotSettled,
            "the run ended before the flow had settled, so the permeability is not to be trusted",
            "let it run to its end, and leave --tau out",
        ));
    }
    doubts
}

fn ruling_throats(flow: &Fields, grid: Grid) -> Option<Warning> {
    let Throats { share, worst: [x, y] } = pores::throats(flow, grid).filter(|throats| throats.share > RULING_SHARE)?;
    let finding = format!(
        "{:.0}% of the resistance lies in throats of one or two pixels, the most at column {x} and row {} from the top \
         left, so the permeability depends on single pixels",
        100.0 * share,
        grid.ny - 1 - y
    );
    Some(
        Warning::new(Code::Resolution, finding, "use a finer picture, with four or more pixels across them")
            .measured(share),
    )
}
