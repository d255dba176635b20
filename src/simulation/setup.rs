//! All that is fixed about a steered flow. The members of a batch share one, unless their arrays differ.

use std::sync::Arc;

use crate::case::{Case, Identity, Plan, SteerablePlan, Steering};
use crate::error::Result;
use crate::expr::Parameter;
use crate::geometry::LoadPerPressure;
use crate::problem::Problem;
use crate::run::Engine;
use crate::text::significant;

pub struct Setup {
    pub plan: Plan,
    /// How many of the plan's warnings, from the first, follow from the case alone.
    pub warnings_of_case: usize,
    pub steering: Steering,
    pub engine: Engine,
    pub problem: Arc<Problem>,
    pub fluid_area: f64,
    /// Of each body. Empty if there is no level of pressure.
    pub loads_per_pressure: Vec<LoadPerPressure>,
    /// Those that shape a plane of force.
    pub shaping_parameters: Vec<Parameter>,
    /// What a saved state must agree in.
    pub identity: Arc<Identity>,
}

impl Setup {
    /// Fails at once if `count` such flows would not fit.
    pub fn new(case: &Case, count: usize) -> Result<Setup> {
        let SteerablePlan { mut plan, steering } = case.steerable_plan()?;
        let warnings_of_case = plan.warnings.len();
        let engine = Engine::for_plan(&mut plan, 1)?;
        engine.require_room_for(count, &plan)?;
        let problem = Arc::new(plan.problem()?);
        Ok(Setup {
            fluid_area: problem.fluid_area(),
            loads_per_pressure: plan.loads_per_pressure(),
            shaping_parameters: plan.physics.parameters.force.shaping_parameters(),
            identity: Arc::new(identity_of(&plan)),
            plan,
            warnings_of_case,
            steering,
            engine,
            problem,
        })
    }
}

/// What a checkpoint records, less the probes, which move no fluid, and with what the arrays bear on.
fn identity_of(plan: &Plan) -> Identity {
    /// Few enough that two ways to work out the level agree.
    const DIGITS: usize = 12;
    let mut identity = plan.full_identity();
    identity.retain(|key, _| !key.starts_with("probe."));
    identity.insert("the level of pressure".to_owned(), significant(plan.start_level(), DIGITS));
    if let Some(solid) = &plan.case.arrays.solid {
        let cells: Vec<u8> = solid.iter().map(|is_solid| u8::from(*is_solid)).collect();
        identity.insert("the checksum of `solid`".to_owned(), format!("{:08x}", crc32fast::hash(&cells)));
    }
    identity
}
