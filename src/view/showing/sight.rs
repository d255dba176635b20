//! All that one frame is made from.

use std::sync::Arc;

use super::charts::{ChartCursor, ChartNews};
use super::look::Look;
use super::scenery::Scenery;
use super::status::FlowStatus;
use crate::error::{Error, Result};
use crate::motion::Pose;
use crate::nest::BASE;
use crate::output::encode_png;
use crate::picture::{Overlay, Style};
use crate::render::{Scene, still};
use crate::simulation::PendingGlimpse;

/// What a page has been sent.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    /// `None` if it wants a frame even if nothing has changed.
    pub edition: Option<u64>,
    pub charts: Option<ChartCursor>,
}

pub struct Sight {
    /// It counts every change of the session.
    pub edition: u64,
    /// Why the case's file could not be loaded again, or why the solver has stopped.
    pub trouble: Option<String>,
    /// `None` until a case has been opened.
    pub flow: Option<Shown>,
}

pub struct Shown {
    pub status: FlowStatus,
    pub scenery: Arc<Scenery>,
    pub charts: ChartNews,
    /// These are the last good state's while the flow is blown up, which may be of an earlier case.
    pub scene: Arc<Scene>,
    pub poses: Vec<Pose>,
    pub time: f64,
    pub glimpse: PendingGlimpse,
}

impl Shown {
    /// A PNG of what `look` has in view, as a run would draw it. The glimpse must be of the whole grid.
    pub fn figure(self, look: &Look) -> Result<Vec<u8>> {
        let sets = (self.glimpse)()?.sets;
        let style = Style {
            width: None,
            frame: true,
            overlay: if look.wants_velocity { Overlay::Streamlines } else { Overlay::None },
            ..self.scenery.style(look, &self.scene, &sets[BASE].quantities())
        };
        style.validate(self.scene.grid).map_err(|refusal| refusal.error)?;
        let picture = still(&self.scene.at(&self.poses), &style, sets, self.time);
        encode_png(&picture).map_err(|cause| Error::machine(cause.to_string()))
    }
}
