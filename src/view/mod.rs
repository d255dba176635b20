//! The live view: one [`Simulation`](crate::Simulation), which pages watch and change. Each folder uses only those
//! above it in this list.
//!
//! | Folder | Job |
//! | --- | --- |
//! | `editing/` | The case as it now stands, and what each edit makes of it |
//! | `showing/` | What a page asks to see, and the frames that it gets |
//! | `session/` | The thread that steps the flow, and answers between its turns |
//! | `server/` | HTTP and WebSocket, and who may use them |
//!
//! The page itself is in `page/`, at the top of the project.

mod editing;
mod launch;
mod server;
mod session;
mod showing;
mod threads;

pub use launch::{Port, View};
pub use session::{CaseSource, FlowHolder, Going, KeyChanges, Session};
