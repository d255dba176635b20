//! What the stage shows a page that is waiting.

use std::sync::Arc;

use super::pace::Going;
use super::rates::mlups;
use super::requests::{Detail, Wish};
use super::stage::{Stage, targets_of};
use crate::case::VISCOSITY;
use crate::error::Result;
use crate::fields::Excerpt;
use crate::machine::cores;
use crate::simulation::Simulation;
use crate::solver::Backend;
use crate::view::editing::reynolds;
use crate::view::showing::{BlowUp, FlowStatus, Method, Shown};
use crate::warning::Warning;

/// In a frame: as many as a large screen has pixels.
const MOST_CELLS: usize = 1 << 21;
/// The same while the solver runs on the cores that also make the frames, and may draw them. More would leave it less
/// than half of their time.
const CELLS_A_CORE: usize = 100_000;

impl Stage {
    fn status(&self, flow: &Simulation) -> FlowStatus {
        let plan = flow.plan();
        let is_running = self.pace.going == Going::Running;
        let steps_a_second = self.rates.steps_a_second.filter(|_| is_running);
        let mut parameters = targets_of(flow);
        parameters.remove(VISCOSITY);
        let ringing = self.ringing.warning(flow);
        let warnings = self.warnings.iter().chain(flow.later_warnings()).chain(&ringing);
        FlowStatus {
            time: flow.time(),
            step: flow.step(),
            is_running,
            pace: self.pace.wanted,
            reached_pace: steps_a_second.map(|steps| steps * plan.units.dt / plan.scales.time()),
            mlups: steps_a_second.map(|steps| mlups(steps, flow)),
            reynolds: reynolds(flow),
            parameters,
            warnings: warnings.map(Warning::to_string).collect(),
            blow_up: flow.blow_up().map(|divergence| BlowUp {
                message: divergence.message.clone(),
                at: divergence.at,
                good_time: self.good.imprint.time,
            }),
            undo: self.undo.latest().map(|step| step.label),
            device: flow.execution().device.clone(),
            method: Method::of(flow.execution()),
            wanted_steps_per_pass: plan.settings.steps_per_pass,
            trials: self.rates.trials.clone(),
        }
    }

    /// Of one frame.
    fn most_cells(&self, flow: &Simulation) -> usize {
        let shares_its_cores = self.pace.going == Going::Running && flow.execution().backend != Backend::Gpu;
        if shares_its_cores { MOST_CELLS.min(CELLS_A_CORE * cores()) } else { MOST_CELLS }
    }

    pub fn show(&self, flow: &mut Simulation, wish: &Wish) -> Result<Shown> {
        let is_blown_up = flow.blow_up().is_some();
        let scene = if is_blown_up { &self.good.scene } else { &self.scenery.scene };
        let excerpt = match wish.detail {
            Detail::OfScreen => wish.look.excerpt(scene, self.most_cells(flow)),
            Detail::EveryCell => Excerpt::whole(scene.grid),
        };
        Ok(Shown {
            status: self.status(flow),
            scenery: Arc::clone(&self.scenery),
            charts: self.charts.news(wish.seen.charts),
            scene: Arc::clone(scene),
            poses: if is_blown_up { self.good.poses.clone() } else { flow.latest_measurement().reading.poses() },
            time: if is_blown_up { self.good.imprint.time } else { flow.time() },
            glimpse: if is_blown_up { self.good.glimpse(excerpt) } else { flow.glimpse(excerpt)? },
        })
    }
}
