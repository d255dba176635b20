//! What one variant's folder holds once the sweep has run.

use std::collections::{BTreeMap, BTreeSet};

use super::values::shown;
use super::variants::SweepVariant;
use super::warnings;
use crate::physics::quantities::{CM, Dimension};
use crate::results::{ForceSignal, Status};
use crate::study::outcome::Outcome;
use crate::warning::Warning;

/// In a chart, for a key that a row of a table leaves as the case has it.
const UNCHANGED: &str = "as in the case";

#[derive(Clone, Copy)]
pub struct Measured {
    pub value: f64,
    pub dimension: Dimension,
}

pub struct VariantResult<'a> {
    pub variant: &'a SweepVariant,
    /// Its values as charts and captions show them.
    pub labels: Vec<String>,
    /// `Interrupted` too for a variant that never started.
    pub status: Status,
    /// Every quantity of its summary under a dotted name, and those of the run as a whole under plain ones.
    pub numbers: BTreeMap<String, Measured>,
    /// What kind of signal the force on each body is, by its name.
    pub signals: BTreeMap<String, ForceSignal>,
    pub warnings: Vec<Warning>,
}

impl VariantResult<'_> {
    /// Of the files that a key names, labels leave out the folder that all lie in.
    pub fn read_all(variants: &[SweepVariant]) -> Vec<VariantResult<'_>> {
        let mut results: Vec<VariantResult> = variants.iter().map(VariantResult::read).collect();
        for key in 0..variants[0].values.len() {
            let folder = folder_of(&results[0].labels[key]).to_owned();
            if results.iter().all(|result| folder_of(&result.labels[key]) == folder) {
                results.iter_mut().for_each(|result| drop(result.labels[key].drain(..folder.len())));
            }
        }
        results
    }

    fn read(variant: &SweepVariant) -> VariantResult<'_> {
        let label = |value| Some(shown(value)).filter(|text| !text.is_empty()).unwrap_or(UNCHANGED.to_owned());
        let mut result = VariantResult {
            variant,
            labels: variant.values.iter().map(label).collect(),
            status: Status::Interrupted,
            numbers: BTreeMap::new(),
            signals: BTreeMap::new(),
            warnings: Vec::new(),
        };
        let Some(summary) = variant.final_summary() else { return result };
        result.status = summary.status;
        result.warnings = warnings::of_summary(&summary);
        for (name, value) in [("steps", summary.steps as f64), ("time", summary.time), ("mlups", summary.mlups)] {
            result.numbers.insert(name.to_owned(), Measured { value, dimension: Dimension::NONE });
        }
        if result.reached_the_end() {
            for (place, numbers) in &summary.numbers {
                for number in numbers {
                    let measured = Measured { value: number.value, dimension: number.dimension };
                    result.numbers.insert(place.dotted(&number.name), measured);
                }
            }
            for (name, body) in &summary.bodies {
                result.signals.insert(name.clone(), body.signal);
            }
        }
        result
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.numbers.get(name).map(|measured| measured.value)
    }

    pub fn reached_the_end(&self) -> bool {
        Outcome::of_status(self.status).reached_the_end()
    }
}

/// With its last slash. It is empty unless `label` ends as a file's name does, which a quotient does not.
fn folder_of(label: &str) -> &str {
    let has_extension =
        label.rsplit_once('.').is_some_and(|(_, end)| end.bytes().all(|byte| byte.is_ascii_alphabetic()));
    label.rfind(['/', '\\']).filter(|_| has_extension).map_or("", |slash| &label[..=slash])
}

/// The names of the numbers that any variant has, in the order of their columns.
pub fn number_names<'a>(results: &'a [VariantResult]) -> Vec<&'a str> {
    let names: BTreeSet<&str> = results.iter().flat_map(|result| result.numbers.keys()).map(String::as_str).collect();
    let mut names = Vec::from_iter(names);
    // Those of sides and lines go last, and then the moments, which keeps the others where scripts expect them.
    names.sort_by_key(|name| (is_of_a_moment(name), is_of_a_side_or_a_line(name)));
    names
}

/// `sides.left.pressure` is, but `sides.pressure` is that of a probe called `sides`.
fn is_of_a_side_or_a_line(name: &str) -> bool {
    let rest = name.strip_prefix("sides.").or(name.strip_prefix("lines."));
    rest.is_some_and(|rest| rest.contains('.'))
}

/// `wing.cm` is, and so is `wing.cm_mean`.
fn is_of_a_moment(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, quantity)| quantity.split('_').next() == Some(CM.name))
}
