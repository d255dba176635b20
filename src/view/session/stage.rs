//! All that a session knows of the flow that it shows. The flow itself is lent to each call, as a program may share it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::gestures::Gestures;
use super::good_state::GoodState;
use super::pace::{Going, Pace};
use super::rates::{Rates, mlups};
use super::requests::{Detail, Wish};
use super::undo::UndoSteps;
use crate::case::{Case, VISCOSITY};
use crate::error::Result;
use crate::fields::Excerpt;
use crate::geometry::shape::{Bounds, distance};
use crate::grid::Point;
use crate::machine::cores;
use crate::simulation::Simulation;
use crate::solver::Backend;
use crate::text::short;
use crate::view::editing::{Document, reynolds};
use crate::view::showing::{BlowUp, Charts, FlowStatus, Method, Purpose, Scenery, Shown};
use crate::warning::{Code, Warning};

/// In reference times: about how long the sound of a new obstacle shows in the forces, between walls.
const RINGING: f64 = 10.0;
/// In a frame: as many as a large screen has pixels.
const MOST_CELLS: usize = 1 << 21;
/// The same while the solver runs on the cores that also make the frames, and may draw them. More would leave it less
/// than half of their time.
const CELLS_A_CORE: usize = 100_000;

pub struct Stage {
    pub document: Document,
    pub pace: Pace,
    pub(super) purpose: Purpose,
    pub(super) scenery: Arc<Scenery>,
    /// Those of the case as it now stands.
    pub(super) warnings: Vec<Warning>,
    /// When the bodies last changed in mid-flow.
    jolted_at: Option<f64>,
    pub(super) good: GoodState,
    pub(super) undo: UndoSteps,
    pub(super) gestures: Gestures,
    pub(super) charts: Charts,
    pub(super) rates: Rates,
    /// As the stage left the flow. A program that shares it may change both.
    known_step: u64,
    known_targets: BTreeMap<String, f64>,
}

fn targets_of(flow: &Simulation) -> BTreeMap<String, f64> {
    flow.targets().map(|(name, value)| (name.to_owned(), value)).collect()
}

/// The corners of the rectangle around each shape, where it was last read. They are in the case's units.
fn body_places(flow: &Simulation) -> Vec<Point> {
    let plan = flow.plan();
    let walls = plan.walls(&flow.latest_measurement().reading.motions).whole;
    let corners = walls.all_parts().map(|part| part.shape.bounds()).flat_map(|Bounds { min, max }| [min, max]);
    corners.map(|corner| plan.units.to_case(corner)).collect()
}

fn has_any_moved(before: &[Point], after: &[Point], dx: f64) -> bool {
    before.iter().zip(after).any(|(one, other)| distance(*one, *other) > dx / 2.0)
}

impl Stage {
    /// `case` is that of `flow`, and holds its files.
    pub fn new(case: Case, flow: &mut Simulation, purpose: Purpose) -> Result<Stage> {
        let document = Document::new(case, flow)?;
        let scenery = Arc::new(Scenery::new(&document, flow.plan(), purpose));
        let mut stage = Stage {
            good: GoodState::of(flow, &scenery.scene)?,
            warnings: flow.warnings_of_case().to_vec(),
            jolted_at: None,
            document,
            pace: Pace::new(),
            purpose,
            scenery,
            undo: UndoSteps::default(),
            gestures: Gestures::default(),
            charts: Charts::default(),
            rates: Rates::default(),
            known_step: flow.step(),
            known_targets: flow.first_targets().map(|(name, value)| (name.to_owned(), value)).collect(),
        };
        stage.begin_with(flow)?;
        stage.follow_script(flow)?;
        Ok(stage)
    }

    fn begin_with(&mut self, flow: &mut Simulation) -> Result<()> {
        self.charts.adapt_to(flow.plan());
        self.rates.adapt_to(flow);
        flow.take_rows();
        self.read(flow)?;
        if flow.blow_up().is_none() {
            self.charts.push(&flow.latest_measurement().row());
        }
        Ok(())
    }

    /// Puts `next` in the place of `flow`. It has been built from the case of `document`.
    pub(super) fn replace(&mut self, flow: &mut Simulation, next: Simulation, document: Document) -> Result<()> {
        if next.plan().nest != flow.plan().nest {
            self.pace.forget_speed();
        }
        let places_before = body_places(flow);
        let has_other_bodies = document.case.table().get("body") != self.document.case.table().get("body");
        *flow = next;
        self.scenery = Arc::new(Scenery::new(&document, flow.plan(), self.purpose));
        self.warnings = flow.warnings_of_case().to_vec();
        self.document = document;
        self.note_targets(flow);
        self.begin_with(flow)?;
        if flow.step() == 0 {
            self.jolted_at = None;
        } else if has_other_bodies || has_any_moved(&places_before, &body_places(flow), flow.plan().finest().units.dx) {
            self.jolted_at = Some(flow.time());
        }
        Ok(())
    }

    pub(super) fn note_targets(&mut self, flow: &Simulation) {
        self.known_targets = targets_of(flow);
    }

    /// Waits for the flow, and pauses it if it has blown up.
    pub(super) fn read(&mut self, flow: &mut Simulation) -> Result<()> {
        if flow.divergence()?.is_some() {
            self.pace.going = Going::Paused;
        }
        for row in flow.take_rows() {
            self.charts.push(&row);
        }
        self.known_step = flow.step();
        self.good.renew_if_due(flow, &self.scenery.scene)
    }

    /// Takes in what a program has done to the flow, and gives whether it has done anything.
    pub fn follow_script(&mut self, flow: &mut Simulation) -> Result<bool> {
        let targets = targets_of(flow);
        if flow.step() == self.known_step && targets == self.known_targets {
            return Ok(false);
        }
        let changed =
            Vec::from_iter(targets.iter().filter(|(name, value)| self.known_targets.get(*name) != Some(value)));
        for (name, value) in changed.iter().filter(|(name, _)| *name != VISCOSITY) {
            self.document.set_parameter(name, **value)?;
        }
        // A viscosity that has only followed its parameters stays a formula of them.
        let viscosity = targets[VISCOSITY];
        if viscosity != self.known_targets[VISCOSITY] && flow.viscosity_by_its_law() != Some(viscosity) {
            self.document.set_viscosity(viscosity)?;
        }
        self.known_targets = targets;
        self.read(flow)?;
        Ok(true)
    }

    /// Gives whether it has taken any step.
    pub fn take_turn(&mut self, flow: &mut Simulation) -> Result<bool> {
        let going = self.pace.going;
        let steps = self.pace.begin_turn(flow);
        let mut stepping = Duration::ZERO;
        if steps > 0 {
            flow.advance(steps)?;
            flow.divergence()?;
            stepping = self.pace.end_turn(steps, flow.execution().backend);
            self.read(flow)?;
        }
        if going == Going::Running
            && let Some(own_rate) = self.rates.note_turn(steps, stepping)
            && self.pace.wanted.is_none()
        {
            self.rates.keep_trial(flow, own_rate)?;
        }
        Ok(steps > 0 || going != self.pace.going)
    }

    fn ringing(&self, flow: &Simulation) -> Option<Warning> {
        let start = self.jolted_at?;
        let end = start + RINGING * flow.plan().scales.time();
        let finding =
            format!("the bodies changed at t = {}, and the sound of that rings in forces and pressures", short(start));
        let fix = format!("read them from about t = {} on, or restart", short(end));
        (flow.time() < end).then(|| Warning::new(Code::NotSettled, finding, fix))
    }

    fn status(&self, flow: &Simulation) -> FlowStatus {
        let plan = flow.plan();
        let is_running = self.pace.going == Going::Running;
        let steps_a_second = self.rates.steps_a_second.filter(|_| is_running);
        let mut parameters = targets_of(flow);
        parameters.remove(VISCOSITY);
        FlowStatus {
            time: flow.time(),
            step: flow.step(),
            is_running,
            pace: self.pace.wanted,
            reached_pace: steps_a_second.map(|steps| steps * plan.units.dt / plan.scales.time()),
            mlups: steps_a_second.map(|steps| mlups(steps, flow)),
            reynolds: reynolds(flow),
            parameters,
            warnings: self
                .warnings
                .iter()
                .chain(flow.later_warnings())
                .chain(&self.ringing(flow))
                .map(Warning::to_string)
                .collect(),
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
