//! What one variant's folder holds once the sweep has run.

use std::collections::{BTreeMap, BTreeSet};

use super::variants::SweepVariant;
use super::warnings;
use crate::results::Status;
use crate::study::outcome::Outcome;
use crate::warning::Warning;

pub struct VariantResult<'a> {
    pub variant: &'a SweepVariant,
    /// `Interrupted` too for a variant that never started.
    pub status: Status,
    /// Every quantity of its summary under a dotted name, and those of the run as a whole under plain ones.
    pub numbers: BTreeMap<String, f64>,
    /// What kind of signal the force on each body is, by the name of its column.
    pub signals: BTreeMap<String, String>,
    pub warnings: Vec<Warning>,
}

impl VariantResult<'_> {
    pub fn read(variant: &SweepVariant) -> VariantResult<'_> {
        let mut result = VariantResult {
            variant,
            status: Status::Interrupted,
            numbers: BTreeMap::new(),
            signals: BTreeMap::new(),
            warnings: Vec::new(),
        };
        let Some(summary) = variant.final_summary() else { return result };
        result.status = summary.status;
        result.warnings = warnings::of_summary(&summary);
        result.numbers.insert("steps".to_owned(), summary.steps as f64);
        result.numbers.insert("time".to_owned(), summary.time);
        result.numbers.insert("mlups".to_owned(), summary.mlups);
        if result.reached_the_end() {
            result.numbers.extend(summary.quantities());
            for (name, body) in &summary.bodies {
                result.signals.insert(format!("{name}.signal"), body.signal.to_string());
            }
        }
        result
    }

    pub fn reached_the_end(&self) -> bool {
        Outcome::of_status(self.status).reached_the_end()
    }
}

/// The names of the numbers that any variant has, in the order of their columns.
pub fn number_names<'a>(results: &'a [VariantResult]) -> Vec<&'a str> {
    let names: BTreeSet<&str> = results.iter().flat_map(|result| result.numbers.keys()).map(String::as_str).collect();
    let mut names = Vec::from_iter(names);
    // Those of sides and lines go last, which keeps the others where scripts expect them.
    names.sort_by_key(|name| is_of_a_side_or_a_line(name));
    names
}

/// `sides.left.pressure` is, but `sides.pressure` is that of a probe called `sides`.
fn is_of_a_side_or_a_line(name: &str) -> bool {
    let rest = name.strip_prefix("sides.").or(name.strip_prefix("lines."));
    rest.is_some_and(|rest| rest.contains('.'))
}
