//! What the live view needs of a [`Simulation`] beyond its public methods.

use std::sync::Arc;

use super::batch::Batch;
use super::dye::Brushstroke;
use super::imprint::Imprint;
use super::member::Member;
use super::single::Simulation;
use crate::case::{Case, Plan};
use crate::error::Result;
use crate::fields::{Excerpt, Glimpse};
use crate::grid::centre;
use crate::results::Divergence;
use crate::run::{Engine, Measurement, raise_blocks};
use crate::solver::{Execution, Preview, block_solver};
use crate::warning::Warning;

/// The rest of the work on a glimpse, which any thread may do while the flow goes on.
pub type PendingGlimpse = Box<dyn FnOnce() -> Result<Glimpse> + Send>;

impl Simulation {
    fn flow_mut(&mut self) -> &mut Member {
        self.0.member_mut(0)
    }

    /// The flow of `case` at step 0. Unlike `new`, it spends no time on tuning, as somebody is waiting.
    pub(crate) fn at_start(case: &Case) -> Result<Simulation> {
        let mut flow = Simulation(Batch::unstarted(case)?);
        flow.flow_mut().reset()?;
        Ok(flow)
    }

    /// The flow of `case` that goes on from `imprint`.
    pub(crate) fn from_imprint(case: &Case, imprint: &Arc<Imprint>) -> Result<Simulation> {
        let mut flow = Simulation(Batch::unstarted(case)?);
        flow.flow_mut().go_on_from(imprint)?;
        Ok(flow)
    }

    /// The flow of `case` that goes on from this one. Where only the solver differs, it has the very same populations.
    pub(crate) fn continued_as(&mut self, case: &Case) -> Result<Simulation> {
        let mut next = Simulation(Batch::unstarted(case)?);
        self.0.read()?;
        next.flow_mut().take_over(self.flow_mut())?;
        Ok(next)
    }

    pub(crate) fn imprint(&mut self) -> Result<Arc<Imprint>> {
        self.0.read()?;
        self.flow_mut().imprint().map(Arc::new)
    }

    /// Does nothing to a flow that has no scalar.
    pub(crate) fn paint(&mut self, stroke: &Brushstroke) -> Result<()> {
        self.flow_mut().paint(stroke)
    }

    /// That which it was built from, whatever has been set since.
    pub(crate) fn plan(&self) -> &Plan {
        self.0.plan()
    }

    pub(crate) fn engine(&self) -> Engine {
        self.flow().setup.engine
    }

    pub(crate) fn execution(&self) -> &Execution {
        &self.flow().execution
    }

    /// The name of each parameter and of the viscosity, with the value that it has or is on its way to.
    pub(crate) fn targets(&self) -> impl Iterator<Item = (&str, f64)> {
        self.flow().courses().map(|(name, course)| (name, course.target()))
    }

    /// The same, as its plan has them.
    pub(crate) fn first_targets(&self) -> impl Iterator<Item = (&str, f64)> {
        self.flow().setup.steering.first_values()
    }

    /// What its case makes of the targets of its parameters. `None` if the viscosity does not depend on them.
    pub(crate) fn viscosity_by_its_law(&self) -> Option<f64> {
        self.flow().setup.steering.viscosity_at_targets(&self.flow().helm.courses)
    }

    pub(crate) fn warnings_of_case(&self) -> &[Warning] {
        let setup = &self.flow().setup;
        &setup.plan.warnings[..setup.warnings_of_case]
    }

    /// The warnings that its case alone does not show: of the machine, the resolved geometry and the flow itself.
    pub(crate) fn later_warnings(&self) -> impl Iterator<Item = &Warning> {
        let flow = self.flow();
        flow.setup.plan.warnings[flow.setup.warnings_of_case..].iter().chain(&flow.speed_warning)
    }

    /// As of the last call of `divergence`, like the next.
    pub(crate) fn blow_up(&self) -> Option<&Divergence> {
        self.flow().divergence.as_ref()
    }

    pub(crate) fn latest_measurement(&self) -> Measurement<'_> {
        self.flow().measurement()
    }

    /// The rows of the series since the last call. They are kept only from the first call on, until `forget_rows`.
    pub(crate) fn take_rows(&mut self) -> Vec<Vec<f64>> {
        self.flow_mut().rows.replace(Vec::new()).unwrap_or_default()
    }

    pub(crate) fn forget_rows(&mut self) {
        self.flow_mut().rows = None;
    }

    /// Starts to fetch the fields, with their level of pressure.
    pub(crate) fn glimpse(&mut self, excerpt: Excerpt) -> Result<PendingGlimpse> {
        let setup = Arc::clone(&self.flow().setup);
        let level = self.flow().present_level();
        let plan = &setup.plan;
        let quantities = &plan.physics.quantities.fields;
        let excerpt = if plan.nest.is_refined() { Excerpt::whole(plan.grid()) } else { excerpt };

        let solver = self.flow_mut().present_solver()?;
        let mut previews: Vec<Preview> = Vec::new();
        if excerpt.rows.len() < plan.grid().ny {
            let fields = solver.fields(excerpt.rows.clone())?;
            let excerpt = excerpt.clone();
            previews.push(Box::new(move || Ok(excerpt.reduced(fields))));
        } else {
            for (index, block) in plan.nest.blocks.iter().enumerate() {
                previews.push(block_solver(solver, index).preview(quantities, block.grid(), excerpt.side)?);
            }
        }

        // The rest must not keep the whole set-up of a flow that has been replaced.
        let nest = Arc::clone(&plan.nest);
        let base_units = plan.units;
        let level = (!plan.level.is_none()).then_some(level);
        Ok(Box::new(move || {
            let mut sets = nest.joined(previews.into_iter().map(|preview| preview()).collect::<Result<_>>()?);
            if let Some(level) = level {
                raise_blocks(&mut sets, &nest, base_units, level, |square| {
                    let [x, y] = centre(square).map(|squares| squares * excerpt.side as f64);
                    [x, y + excerpt.rows.start as f64]
                });
            }
            Ok(Glimpse { excerpt, sets })
        }))
    }
}
