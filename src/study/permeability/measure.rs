//! From a picture to its figures, and to the warnings that go with them.

use ndarray::{Array2, Zip};
use serde::Serialize;

use super::driven_flow::{DrivenFlow, MAX_TAU, share};
use super::flow_files::{FlowFiles, remove_flow, write_cells};
use super::options::{Drive, PermeabilityOptions};
use super::sample::{Sample, SolidPixels};
use super::settle::{FinalRate, settle};
use crate::analysis::pores;
use crate::error::{Error, Result};
use crate::fields::Fields;
use crate::grid::Grid;
use crate::output::Folder;
use crate::results::Status;
use crate::run::{Observer, Run, StartState};
use crate::study::outcome::Outcome;
use crate::study::plans::Overrides;
use crate::warning::{Code, Warning};

/// Every scan has some throats of a pixel or two. They are warned of once they hold this share of the resistance.
const RULING_SHARE: f64 = 0.3;

#[derive(Serialize)]
pub struct Permeability {
    pub porosity: f64,
    /// Whether pores lead from face to face, or round the unit cell.
    pub connected: bool,
    /// `ν U / gradient`, with U the mean velocity over the whole picture. `None` after a blow-up.
    pub permeability: Option<f64>,
    /// The same, if the pixel size has a unit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub darcies: Option<f64>,
    /// The mean speed over the mean velocity along the flow. `None` without a flow.
    pub tortuosity: Option<f64>,
    /// The share of the picture that is pores which the flow can reach.
    pub connected_porosity: f64,
    /// `None` if no flow was computed.
    pub tau: Option<f64>,
    pub steps: u64,
    #[serde(flatten, serialize_with = "crate::warning::as_lists")]
    pub warnings: Vec<Warning>,
    #[serde(skip)]
    pub outcome: Outcome,
}

pub fn require_resistance(sample: &Sample, options: &PermeabilityOptions) -> Result<()> {
    if sample.has_solid() || options.drive != Drive::PeriodicForce {
        return Ok(());
    }
    Err(Error::input(format!("{} has no solid pixel, so nothing resists a periodic flow", sample.name))
        .help("check --solid"))
}

/// With an `output`, the flow is written into that folder.
pub fn permeability(
    sample: &Sample,
    options: &PermeabilityOptions,
    overrides: &Overrides,
    output: Option<&Folder>,
    observer: &dyn Observer,
) -> Result<Permeability> {
    options.check()?;
    require_resistance(sample, options)?;
    let open = pores::flowing_pores(&sample.solid, options.direction.axis(), options.drive.tiling());
    let mut found = Permeability::without_a_flow(&sample.solid, &open);
    found.warnings.extend(sample.doubts.iter().map(|doubt| doubt.clone().about(&sample.name)));
    if !sample.has_solid() {
        found.warnings.push(wrong_solid_warning("no pixel is solid", sample));
    }
    if let Some(folder) = output {
        remove_flow(folder);
        write_cells(folder, &open)?;
    }
    if found.connected {
        found.compute_flow(sample, &open, options, overrides, output, observer)?;
    } else {
        found.warnings.push(wrong_solid_warning("no path of pores leads from face to face", sample));
    }
    found.darcies = found.permeability.and_then(|area| options.pixel_size.darcies(area));
    Ok(found)
}

impl Permeability {
    /// What the picture alone tells. That is all there is to know if none of it is `open` to a flow.
    fn without_a_flow(solid: &Array2<bool>, open: &Array2<bool>) -> Permeability {
        let connected_porosity = share(open);
        Permeability {
            porosity: 1.0 - share(solid),
            connected: connected_porosity > 0.0,
            permeability: Some(0.0),
            darcies: None,
            tortuosity: None,
            connected_porosity,
            tau: None,
            steps: 0,
            warnings: Vec::new(),
            outcome: Outcome::Met,
        }
    }

    /// Runs the flow through the `open` cells, and fills in what it shows.
    fn compute_flow(
        &mut self,
        sample: &Sample,
        open: &Array2<bool>,
        options: &PermeabilityOptions,
        overrides: &Overrides,
        output: Option<&Folder>,
        observer: &dyn Observer,
    ) -> Result<()> {
        let flow = DrivenFlow::new(open, options);
        let plan = flow.plan(overrides)?;
        let planned_warnings = plan.warnings.clone();
        let mut run = Run::new(plan, StartState::Initial)?;
        let device = run.solver.execution().device;
        observer.note(&format!("{} x {} cells, tau = {}, on {device}", open.ncols(), open.nrows(), flow.tau));

        let axis = options.direction.axis();
        let FinalRate { mean_velocity, outcome } = settle(&mut run, axis, observer)?;
        self.tau = Some(flow.tau);
        self.steps = run.step;
        self.outcome = outcome;
        self.warnings.extend(warnings_of_run(&run, outcome, &planned_warnings));
        if flow.tau > MAX_TAU && options.drive == Drive::PressureDifference {
            self.warnings.push(high_tau_warning(flow.tau));
        }
        if outcome == Outcome::Diverged {
            self.permeability = None;
            return Ok(());
        }

        let in_square_cells = run.plan.physics.flow().viscosity() * mean_velocity / flow.gradient();
        let cells_a_pixel = (sample.preparation.refinement as f64).powi(2);
        self.permeability = Some(options.pixel_size.area(in_square_cells / cells_a_pixel));
        let fields = run.fields()?;
        self.tortuosity = Some(tortuosity(&fields, axis));
        self.warnings.extend(throat_warning(&fields, run.plan.grid(), sample));
        // A flow that was stopped at once may have no rate yet, to be scaled by.
        if let Some(folder) = output.filter(|_| mean_velocity > 0.0) {
            FlowFiles { folder, sample, options }.write(&mut run, &flow, mean_velocity)?;
        }
        Ok(())
    }
}

fn tortuosity(fields: &Fields, axis: usize) -> f64 {
    let sum_of_speeds = Zip::from(&fields.ux).and(&fields.uy).fold(0.0, |sum, ux, uy| sum + ux.hypot(*uy));
    let velocity = [&fields.ux, &fields.uy];
    sum_of_speeds / velocity[axis].sum()
}

fn wrong_solid_warning(finding: &str, sample: &Sample) -> Warning {
    let fix = match sample.preparation.solid {
        SolidPixels::OfTone(tone) => format!("check that {tone} pixels are the solid ones, which --solid sets"),
        SolidPixels::Labelled(_) => "check --solid-labels".to_owned(),
    };
    Warning::new(Code::ShapeFile, finding, fix)
}

fn high_tau_warning(tau: f64) -> Warning {
    let finding = format!("--tau {tau} is above {MAX_TAU}, where the faces that hold the pressure spoil the result");
    Warning::new(Code::Resolution, finding, "lower it, or leave it out").measured(tau)
}

/// What the plan and the run warn of. `planned` is what the plan did before it had the picture.
fn warnings_of_run(run: &Run, outcome: Outcome, planned: &[Warning]) -> Vec<Warning> {
    // `settle` has its own test, so the run is never judged by that of `run.steady`.
    let status = match outcome {
        Outcome::Met => Status::Steady,
        Outcome::Diverged => Status::Diverged,
        Outcome::Missed | Outcome::Interrupted => Status::Interrupted,
    };
    let mut warnings = run.summary(status).doubts();
    // Every scan has narrow gaps. `throat_warning` tells whether they matter.
    warnings.retain(|warning| warning.code != Code::Resolution || planned.contains(warning));
    if status == Status::Interrupted {
        warnings.push(Warning::new(
            Code::NotSettled,
            "the run ended before the flow had settled, so the permeability is not to be trusted",
            "let it run to its end, and leave --tau out",
        ));
    }
    warnings
}

fn throat_warning(fields: &Fields, grid: Grid, sample: &Sample) -> Option<Warning> {
    let throats = pores::throats(fields, grid).filter(|throats| throats.share > RULING_SHARE)?;
    let [column, row] = sample.pixel_of(throats.worst);
    let finding = format!(
        "{:.0}% of the resistance lies in throats of one or two pixels, the most at column {column} and row {row} from \
         the top left, so the permeability depends on single pixels",
        100.0 * throats.share,
    );
    let fix = "use a finer picture, with four or more pixels across them; --refine resolves only the flow in them";
    Some(Warning::new(Code::Resolution, finding, fix).measured(throats.share))
}
