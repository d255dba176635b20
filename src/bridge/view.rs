//! The live view of a flow that Python goes on using.

use std::sync::Arc;

use super::flows::Flows;
use crate::error::Result;
use crate::machine::Turns;
use crate::view::{Going, Port, Session, View};

/// `flows` must be a lone one. `going` is how it starts.
pub fn view(flows: Arc<Turns<Flows>>, port: Option<u16>, going: Going) -> Result<View> {
    View::start(Port::take(port)?, Session::of_flow(flows, going)?)
}
