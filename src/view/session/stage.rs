//! All that a session knows of the flow that it shows. The flow itself is lent to each call, as a program may share it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::gestures::Gestures;
use super::good_state::GoodState;
use super::pace::{Going, Pace};
use super::rates::Rates;
use super::ringing::{BodyPlaces, Ringing};
use super::undo::UndoSteps;
use crate::case::{Case, VISCOSITY};
use crate::error::Result;
use crate::simulation::Simulation;
use crate::view::editing::Document;
use crate::view::showing::{Charts, Purpose, Scenery};
use crate::warning::Warning;

pub struct Stage {
    pub document: Document,
    pub pace: Pace,
    pub(super) purpose: Purpose,
    pub(super) scenery: Arc<Scenery>,
    /// Those of the case as it now stands.
    pub(super) warnings: Vec<Warning>,
    pub(super) ringing: Ringing,
    pub(super) good: GoodState,
    pub(super) undo: UndoSteps,
    pub(super) gestures: Gestures,
    pub(super) charts: Charts,
    pub(super) rates: Rates,
    /// As the stage left the flow. A program that shares it may change both.
    known_step: u64,
    known_targets: BTreeMap<String, f64>,
}

pub fn targets_of(flow: &Simulation) -> BTreeMap<String, f64> {
    flow.targets().map(|(name, value)| (name.to_owned(), value)).collect()
}

impl Stage {
    /// `case` is that of `flow`, and holds its files.
    pub fn new(case: Case, flow: &mut Simulation, purpose: Purpose) -> Result<Stage> {
        let document = Document::new(case, flow)?;
        let scenery = Arc::new(Scenery::new(&document, flow.plan(), purpose));
        let mut stage = Stage {
            good: GoodState::of(flow, &scenery.scene)?,
            warnings: flow.warnings_of_case().to_vec(),
            ringing: Ringing::default(),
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
        let places_before = BodyPlaces::of(flow);
        let has_other_bodies = document.case.table().get("body") != self.document.case.table().get("body");
        *flow = next;
        // The step that it was bound for was the old flow's.
        if matches!(self.pace.going, Going::Until(_)) {
            self.pace.going = Going::Paused;
        }
        self.scenery = Arc::new(Scenery::new(&document, flow.plan(), self.purpose));
        self.warnings = flow.warnings_of_case().to_vec();
        self.document = document;
        self.note_targets(flow);
        self.begin_with(flow)?;
        if flow.step() == 0 {
            self.ringing = Ringing::default();
        } else if has_other_bodies || places_before.differ_from_those_of(flow) {
            self.ringing = Ringing::since(flow.time());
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
}
