//! The thread that steps the flow. It takes turns of about a frame's length, and between two it carries out one
//! action and answers the pages that are waiting. It never waits for a page.

mod actions;
mod answers;
mod gestures;
mod good_state;
mod main_loop;
mod pace;
mod rates;
mod rehearsal;
mod requests;
mod ringing;
mod source;
mod stage;
mod steering;
mod undo;

pub use main_loop::{FlowHolder, Session};
pub use pace::Going;
pub use requests::{Action, Detail, Request, Wish, no_case};
pub use source::{CaseSource, KeyChanges};
