//! What a page asks to see, and what it gets. `page/messages.d.ts` declares the same for the page.
//!
//! The session takes a [`Sight`] between two turns, which is quick. The connection's own thread makes a frame of it.

mod charts;
mod frame;
mod look;
mod outlines;
mod scenery;
mod sight;
mod status;

pub use charts::Charts;
pub use frame::FrameMaker;
pub use look::Look;
pub use scenery::{Purpose, Scenery};
pub use sight::{Seen, Shown, Sight};
pub use status::{BlowUp, FlowStatus, Method, Trial};
