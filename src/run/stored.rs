//! Reads back what a run's folder says of the run: its plan and its summary.

use crate::case::{Case, Plan};
use crate::error::Result;
use crate::output::Folder;
use crate::results::Summary;

/// Keys of `[[output.image]]`, and dotted keys of other tables, with their TOML values. They replace those of the case.
pub type PictureChanges = [(&'static str, String)];

pub struct StoredPlan {
    pub plan: Plan,
    /// Otherwise its bodies have only their names.
    pub has_shapes: bool,
}

impl StoredPlan {
    /// The plan of the resolved case `text`, as far as it says what the run wrote.
    pub fn of(text: &str) -> Result<StoredPlan> {
        StoredPlan::with_changes("run", text, &[])
    }

    /// The same for a run called `name`, with other pictures.
    pub fn with_changes(name: &str, text: &str, changes: &PictureChanges) -> Result<StoredPlan> {
        let mut case = Case::from_toml(name, text)?;
        // The run that it started from may be gone, and has no bearing on the output.
        case.remove("initial", "from");
        // A field that is asked for by name is drawn alone, and in the usual style.
        if changes.iter().any(|(key, _)| *key == "field") {
            case.set("output.image", "[{}]")?;
        }
        let (dotted, of_pictures): (Vec<_>, Vec<_>) = changes.iter().cloned().partition(|(key, _)| key.contains('.'));
        case = case.with(&dotted)?;
        if !of_pictures.is_empty() {
            case.change_pictures(&of_pictures)?;
        }
        if let Some((_, format)) = changes.iter().find(|(key, _)| *key == "format") {
            case.change_charts(format)?;
        }
        let mut planned = case.plan();
        // So may the tables that its lines are compared with. Their charts then show the flow alone.
        while let Some(line) = planned.as_ref().err().and_then(|error| error.key()?.strip_suffix(".compare")) {
            case.remove(line, "compare");
            planned = case.plan();
        }
        let error = match planned {
            Ok(plan) => return Ok(StoredPlan { plan, has_shapes: true }),
            Err(error) => error,
        };
        // The files that the shapes came from may be gone too.
        let mut plan = case.without_shapes().plan().map_err(|_| error)?;
        plan.sections.clear();
        Ok(StoredPlan { plan, has_shapes: false })
    }
}

/// `None` if the folder has no `summary.json`, or one that cannot be read.
pub fn read_summary(folder: &Folder) -> Option<Summary> {
    let bytes = std::fs::read(folder.file("summary.json")).ok()?;
    let document = serde_json::from_str(&crate::input::decode(&bytes)).ok()?;
    Summary::from_document(&document)
}
