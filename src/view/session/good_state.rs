//! The state that a flow can go back to when it blows up.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::fields::{Excerpt, Glimpse};
use crate::motion::Pose;
use crate::render::Scene;
use crate::simulation::{Imprint, PendingGlimpse, Simulation};

const LEAST_INTERVAL: Duration = Duration::from_millis(500);
/// So many times as long as it takes to keep one passes before the next.
const INTERVAL_OVER_COST: u32 = 40;
/// In cells a step. A faster flow has not blown up yet, but is on its way.
const HIGHEST_SPEED: f64 = 0.35;

pub struct GoodState {
    pub imprint: Arc<Imprint>,
    pub scene: Arc<Scene>,
    pub poses: Vec<Pose>,
    next_due: Instant,
}

impl GoodState {
    pub fn of(flow: &mut Simulation, scene: &Arc<Scene>) -> Result<GoodState> {
        let began = Instant::now();
        let imprint = flow.imprint()?;
        Ok(GoodState {
            imprint,
            scene: Arc::clone(scene),
            poses: flow.latest_measurement().reading.poses(),
            next_due: Instant::now() + LEAST_INTERVAL.max(INTERVAL_OVER_COST * began.elapsed()),
        })
    }

    /// `flow` must just have been read.
    pub fn renew_if_due(&mut self, flow: &mut Simulation, scene: &Arc<Scene>) -> Result<()> {
        let peak_speed = flow.latest_measurement().reading.sums.peak_speed_squared.sqrt();
        if Instant::now() >= self.next_due && flow.blow_up().is_none() && peak_speed < HIGHEST_SPEED {
            *self = GoodState::of(flow, scene)?;
        }
        Ok(())
    }

    pub fn glimpse(&self, excerpt: Excerpt) -> PendingGlimpse {
        let imprint = Arc::clone(&self.imprint);
        Box::new(move || {
            let mut sets = imprint.fields();
            if let [uniform] = &mut sets[..] {
                *uniform = excerpt.reduced(uniform.part(0..uniform.solid.ncols(), excerpt.rows.clone()));
            }
            Ok(Glimpse { excerpt, sets })
        })
    }
}
