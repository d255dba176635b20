//! From a case and its varied keys to the plan of every combination.

use std::path::Path;

use rayon::prelude::*;

use super::folder::variant_folder;
use super::overlap;
use super::values::{self, MAX_VARIANTS};
use crate::case::{Case, Plan};
use crate::error::Result;
use crate::output::{Cell, Folder};
use crate::results::Summary;
use crate::run::{Existing, read_summary};

/// One `--vary`.
pub struct VariedKey<'a> {
    pub key: &'a str,
    /// Its values and ranges, with commas between them.
    pub list: &'a str,
}

/// One combination of the varied keys' values.
pub struct SweepVariant {
    /// One for each varied key, in their order.
    pub values: Vec<Cell>,
    pub plan: Plan,
    pub folder: Folder,
}

impl SweepVariant {
    /// `changes` are the varied keys, with this variant's values as TOML.
    fn new(base: &Case, changes: &[(&str, &str)], folder: Folder, existing: Existing) -> Result<SweepVariant> {
        let plan = existing.plan(&base.with(changes)?, &folder)?;
        overlap::refuse_overridden(changes, plan.resolved())?;
        let values = changes.iter().map(|(key, text)| values::cell(key, text)).collect();
        Ok(SweepVariant { values, plan, folder })
    }

    /// The summary in its folder, if that holds this very case, run to an end.
    pub fn final_summary(&self) -> Option<Summary> {
        let summary = read_summary(&self.folder)?;
        let manifest = self.folder.manifest()?;
        let is_same_case =
            manifest.physics == self.plan.identity() && manifest.case == self.plan.resolved().to_string();
        if is_same_case { Some(summary) } else { None }
    }
}

/// There is at least one. The last key changes fastest.
pub fn all_variants(case: &Case, varied: &[VariedKey], path: &Path, existing: Existing) -> Result<Vec<SweepVariant>> {
    let keys: Vec<&str> = varied.iter().map(|varied| varied.key).collect();
    overlap::refuse_repeats(&keys)?;
    let lists = varied.iter().map(|varied| values::parse(varied.list)).collect::<Result<Vec<_>>>()?;
    let base = with_sparing_outputs(case)?;

    let variant = |index: usize| {
        let changes: Vec<(&str, &str)> = keys.iter().copied().zip(combination(&lists, index)).collect();
        SweepVariant::new(&base, &changes, variant_folder(path, index), existing)
    };
    let planned: Vec<Result<SweepVariant>> = (0..count_combinations(&lists)?).into_par_iter().map(variant).collect();
    // Collected in two steps, so that the error is always that of the first bad variant.
    planned.into_iter().collect()
}

/// A variant has no checkpoint, and has pictures and a report only if the case asks for them.
fn with_sparing_outputs(case: &Case) -> Result<Case> {
    let mut sparing = case.with(&[("output.checkpoint", "false")])?;
    if !case.has("output", "image") {
        sparing.set("output.image", "[]")?;
    }
    if !case.has("output", "report") {
        sparing.set("output.report", "false")?;
    }
    Ok(sparing)
}

fn count_combinations(lists: &[Vec<String>]) -> Result<usize> {
    let mut count: usize = 1;
    for list in lists {
        count = count.saturating_mul(list.len());
    }
    if count > MAX_VARIANTS { Err(values::too_many()) } else { Ok(count) }
}

/// One value from each list. `index` is read as a number whose digits choose them, with the last list's lowest.
fn combination(lists: &[Vec<String>], mut index: usize) -> Vec<&str> {
    let mut chosen = Vec::new();
    for list in lists.iter().rev() {
        chosen.push(list[index % list.len()].as_str());
        index /= list.len();
    }
    chosen.reverse();
    chosen
}
