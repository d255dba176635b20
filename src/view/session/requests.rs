//! What the server asks of the session.

use serde::Deserialize;
use tokio::sync::oneshot::Sender;

use crate::error::{Error, Result};
use crate::view::editing::{Document, DroppedFile, Edit};
use crate::view::showing::{Look, Seen, Sight};

pub enum Request {
    Act {
        action: Action,
        reply: Sender<Result<()>>,
    },
    Watch(Wish),
    /// The answer is `None` until a case has been opened.
    Document(Sender<Option<Document>>),
    Close,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", deny_unknown_fields)]
pub enum Action {
    Play,
    Pause,
    /// To the next row of the series.
    Step,
    Restart,
    /// To the last good state, where it stays paused.
    Recover,
    Undo,
    /// In reference times a second. `None` for as many as can be had.
    Pace {
        pace: Option<f64>,
    },
    /// Goes to full pace, and from then on keeps the rate of each method.
    Compare,
    /// The edits of one `gesture`, such as a drag, are undone together.
    Edit {
        gesture: u32,
        edit: Edit,
    },
    /// Undoes a gesture, if it is the latest.
    Cancel {
        gesture: u32,
    },
    Example {
        name: String,
    },
    /// A case, with the files that it names.
    Open {
        files: Vec<DroppedFile>,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    OfScreen,
    EveryCell,
}

/// It is answered as soon as there is anything that the page has not seen.
pub struct Wish {
    pub look: Look,
    pub detail: Detail,
    pub seen: Seen,
    pub reply: Sender<Result<Sight>>,
}

/// The answer to a request that needs a flow, while there is none.
pub fn no_case() -> Error {
    Error::input("no case is open").help("choose an example, or drop a case")
}
