//! Collects the variants' folders into a table, a dataset, plots, a contact sheet and a report.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Map, Value};

use super::flows::write_flows;
use super::folder::{TABLE_FILE, write_plots};
use super::page::SweepReport;
use super::plots::plot_groups;
use super::table::SweepTable;
use super::values::assignment;
use super::variant_result::VariantResult;
use super::variants::SweepVariant;
use super::warnings;
use crate::error::Result;
use crate::output::Folder;
use crate::results::Status;
use crate::study::outcome::Outcome;
use crate::warning::{Code, Warning};

#[derive(Serialize)]
pub struct SweepResults {
    /// The rows of `results.csv`.
    pub variants: Vec<Map<String, Value>>,
    /// How many variants ended in each way.
    pub statuses: BTreeMap<String, usize>,
    #[serde(flatten, serialize_with = "crate::warning::as_lists")]
    pub warnings: Vec<Warning>,
    #[serde(skip)]
    pub outcome: Outcome,
}

/// `keys` are the varied ones. An interrupted sweep gets only its table.
pub fn gather(folder: &Folder, keys: &[String], variants: &[SweepVariant]) -> Result<SweepResults> {
    let results = VariantResult::read_all(variants);
    let table = SweepTable::new(keys, &results);
    table.write_csv(&folder.file(TABLE_FILE))?;

    let outcome = outcome_of(&results);
    let mut warnings = warnings_of_variants(keys, &results);
    warnings.extend(warnings_of_sweep(&results));
    let mut statuses: BTreeMap<String, usize> = BTreeMap::new();
    for result in &results {
        *statuses.entry(result.status.to_string()).or_default() += 1;
    }
    if outcome != Outcome::Interrupted {
        let plan = &variants[0].plan;
        let groups = plot_groups(keys, &results);
        let plots = Vec::from_iter(groups.iter().flat_map(|group| &group.plots));
        write_plots(folder, &plots, plan.outputs.chart_format)?;
        warnings.extend(write_flows(folder, &results, &table)?);
        let endings = statuses.iter().map(|(status, count)| format!("{count} {}", status.replace('_', " "))).collect();
        SweepReport { name: plan.case.name(), keys, endings, warnings: &warnings, groups: &groups, table: &table }
            .write(folder)?;
    }
    Ok(SweepResults { variants: table.json_rows(), statuses, warnings, outcome })
}

fn count(results: &[VariantResult], status: Status) -> usize {
    results.iter().filter(|result| result.status == status).count()
}

/// A sweep may well go past the limit of stability, so it has diverged only if all of its variants have.
fn outcome_of(results: &[VariantResult]) -> Outcome {
    if count(results, Status::Interrupted) > 0 {
        Outcome::Interrupted
    } else if count(results, Status::Diverged) == results.len() {
        Outcome::Diverged
    } else if count(results, Status::NotSteady) > 0 {
        Outcome::Missed
    } else {
        Outcome::Met
    }
}

fn warnings_of_variants(keys: &[String], results: &[VariantResult]) -> Vec<Warning> {
    let mut labels = Vec::new();
    let mut of_each = Vec::new();
    for result in results {
        let keys_and_values = keys.iter().zip(&result.variant.values);
        let assignments: Vec<String> = keys_and_values.map(|(key, value)| assignment(key, value)).collect();
        labels.push(assignments.join(", "));
        of_each.push(result.warnings.clone());
    }
    warnings::merged(&of_each, &labels)
}

fn warnings_of_sweep(results: &[VariantResult]) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let diverged = count(results, Status::Diverged);
    if diverged > 0 {
        let finding = format!("{diverged} variants diverged, and are marked in results.csv");
        warnings.push(Warning::new(Code::Diverged, finding, "each one's summary.json says why"));
    }
    let missing = count(results, Status::Interrupted);
    if missing > 0 {
        let fix = "finish them with --resume; under MPI, every rank must see the same folder";
        warnings.push(Warning::new(Code::Output, format!("{missing} variants have no results"), fix));
    }
    warnings
}
