//! What each action does to the flow on the stage. One that fails leaves all as it was.

use std::sync::Arc;

use super::good_state::GoodState;
use super::pace::Going;
use super::requests::Action;
use super::stage::Stage;
use super::steering::steer;
use super::undo::UndoStep;
use crate::case::Case;
use crate::error::{Error, Result};
use crate::simulation::{Brushstroke, Imprint, Simulation};
use crate::view::editing::{Document, Edit, differ_only_in_values, dye_value};
use crate::warning::Code;

/// What becomes of the bodies and probes that were made on the page, when a case is opened.
#[derive(Clone, Copy, PartialEq)]
pub enum Additions {
    Kept,
    Dropped,
}

impl Stage {
    /// For all but the actions that open a case.
    pub fn act(&mut self, flow: &mut Simulation, action: Action) -> Result<()> {
        self.follow_script(flow)?;
        self.rates.interrupt();
        self.pace.hurry();
        match action {
            Action::Play => {
                self.recover(flow)?;
                self.pace.going = Going::Running;
            }
            Action::Pause => self.pace.going = Going::Paused,
            Action::Step => {
                self.recover(flow)?;
                self.pace.going = Going::Until(flow.plan().outputs.series_every.next_after(flow.step()));
            }
            Action::Restart => {
                let next = Simulation::at_start(&self.document.case)?;
                self.start_afresh(flow, next, self.document.clone(), "restart")?;
            }
            Action::Recover => self.recover(flow)?,
            Action::Undo => self.undo(flow)?,
            Action::Pace { pace: Some(pace) } if pace <= 0.0 => {
                return Err(Error::input(format!("a pace cannot be {pace}")).help("give one above zero, or pause"));
            }
            Action::Pace { pace } => self.pace.wanted = pace,
            Action::Compare => {
                self.compare();
                self.act(flow, Action::Play)?;
            }
            Action::Edit { gesture, edit } => self.edit(flow, gesture, &edit)?,
            Action::Cancel { gesture } if self.gestures.base_of(gesture).is_some() => self.undo(flow)?,
            Action::Cancel { .. } => {}
            Action::Example { .. } | Action::Open { .. } => {
                return Err(Error::input("this view shows a program's flow, and keeps to its case")
                    .help("make another Simulation, or use `lbm view`"));
            }
        }
        Ok(())
    }

    fn compare(&mut self) {
        self.rates.is_comparing = true;
        self.rates.steps_a_second = None;
        self.pace.wanted = None;
    }

    /// The present flow, or the last good one.
    fn imprint(&self, flow: &mut Simulation) -> Result<Arc<Imprint>> {
        if flow.blow_up().is_some() { Ok(Arc::clone(&self.good.imprint)) } else { flow.imprint() }
    }

    fn go_back(&mut self, flow: &mut Simulation, document: Document, imprint: &Arc<Imprint>) -> Result<()> {
        let next = Simulation::from_imprint(&document.case, imprint)?;
        self.replace(flow, next, document)?;
        self.good = GoodState::of(flow, &self.scenery.scene)?;
        Ok(())
    }

    /// Does nothing to a healthy flow.
    fn recover(&mut self, flow: &mut Simulation) -> Result<()> {
        if flow.blow_up().is_none() {
            return Ok(());
        }
        self.go_on_as(flow, self.document.clone())
    }

    /// Makes the flow that of `document`, from its present state or its last good one.
    fn go_on_as(&mut self, flow: &mut Simulation, document: Document) -> Result<()> {
        if flow.blow_up().is_some() {
            return self.go_back(flow, document, &Arc::clone(&self.good.imprint));
        }
        if document.case.table() == self.document.case.table()
            && document.case.held_files() == self.document.case.held_files()
        {
            return Ok(());
        }
        if differ_only_in_values(&document.case, &self.document.case) {
            let steered = steer(flow, &document.case);
            self.note_targets(flow);
            if let Some(warnings) = steered? {
                self.warnings = warnings;
                self.document = document;
                return self.read(flow);
            }
        }
        let next = flow.continued_as(&document.case)?;
        self.replace(flow, next, document)
    }

    fn edit(&mut self, flow: &mut Simulation, gesture: u32, edit: &Edit) -> Result<()> {
        if edit.restates_its_gesture() && self.gestures.has_ended(gesture) {
            return Err(Error::input("something else has changed the case during this drag").help("begin it again"));
        }
        if let Some(base) = self.gestures.base_of(gesture) {
            let edited = edit.applied_to(if edit.restates_its_gesture() { base } else { &self.document }, flow)?;
            self.go_on_as(flow, edited)?;
        } else {
            let base = edit.base_from(&self.document, flow)?;
            let edited = edit.applied_to(&base, flow)?;
            let kept_flow = matches!(edit, Edit::Dye { .. }).then(|| self.imprint(flow)).transpose()?;
            let before = UndoStep {
                label: edit.label(),
                document: self.document.clone(),
                flow: kept_flow,
                ringing: self.ringing,
            };
            self.go_on_as(flow, edited)?;
            self.undo.push(before);
            self.gestures.begin(gesture, base);
        }
        if edit.is_of_solver() {
            self.compare();
        }
        if let (Edit::Dye { points, radius }, Some(value)) = (edit, dye_value(flow.plan())) {
            flow.paint(&Brushstroke { points, radius: *radius, value })?;
        }
        Ok(())
    }

    fn undo(&mut self, flow: &mut Simulation) -> Result<()> {
        let Some(step) = self.undo.latest() else { return Ok(()) };
        let document = step.document.clone();
        let ringing = step.ringing;
        match step.flow.clone() {
            Some(imprint) => {
                self.go_back(flow, document, &imprint)?;
                self.ringing = ringing;
                // They may hold the rows of another start.
                self.charts.rewind(f64::NEG_INFINITY);
            }
            None => self.go_on_as(flow, document)?,
        }
        self.undo.pop();
        self.gestures.end();
        Ok(())
    }

    /// `next` is the flow of `document` at step 0.
    fn start_afresh(
        &mut self,
        flow: &mut Simulation,
        next: Simulation,
        document: Document,
        label: &'static str,
    ) -> Result<()> {
        let kept_flow = Some(self.imprint(flow)?);
        let before = UndoStep { label, document: self.document.clone(), flow: kept_flow, ringing: self.ringing };
        if flow.blow_up().is_some() {
            self.pace.going = Going::Running;
        }
        self.undo.push(before);
        self.gestures.end();
        self.charts.rewind(f64::NEG_INFINITY);
        self.rates.interrupt();
        self.replace(flow, next, document)?;
        self.good = GoodState::of(flow, &self.scenery.scene)?;
        Ok(())
    }

    /// Starts `case`, which holds its files, from its beginning.
    pub fn open(&mut self, flow: &mut Simulation, case: Case, additions: Additions) -> Result<()> {
        let next = Simulation::new(&case)?;
        let document = Document::new(case, &next)?;
        if additions == Additions::Dropped {
            self.start_afresh(flow, next, document, "opening")?;
            self.pace.going = Going::Running;
            return Ok(());
        }
        let is_same_case = document.case.name() == self.document.case.name();
        let Some(joined) = document.with_additions_of(&self.document, next.plan())?.filter(|_| is_same_case) else {
            return self.start_afresh(flow, next, document, "reload");
        };
        match Simulation::at_start(&joined.case) {
            Ok(with_additions) => self.start_afresh(flow, with_additions, joined, "reload"),
            Err(error) => {
                self.start_afresh(flow, next, document, "reload")?;
                let left_out = error.about("what was added on the page is left out").help("undo brings it back");
                self.warnings.push(left_out.to_warning(Code::Placement));
                Ok(())
            }
        }
    }
}
