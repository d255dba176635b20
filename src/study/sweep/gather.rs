//! Collects the variants' folders into a table, a dataset, plots and a contact sheet.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Map, Value};

use super::table::{Ending, Table, number_names};
use super::{Variant, doubts};
use crate::error::{Error, Result};
use crate::output::{Cell, Folder, file_stem, write_csv, write_dataset, write_png};
use crate::picture::{PictureField, Style};
use crate::render::chart::{Chart, Mark};
use crate::render::{AutoRange, Painter, contact_sheet};
use crate::results::Status;
use crate::stored_fields::StoredFields;
use crate::study::{Outcome, write_charts};
use crate::text::significant;
use crate::warning::{Code, Warning};

const MAX_CHARTS: usize = 60;
const MAX_THUMBNAILS: usize = 64;

#[derive(Serialize)]
pub struct Findings {
    /// The rows of `results.csv`.
    pub variants: Vec<Map<String, Value>>,
    pub statuses: BTreeMap<String, usize>,
    #[serde(flatten, serialize_with = "crate::warning::as_lists")]
    pub warnings: Vec<Warning>,
    #[serde(skip)]
    pub outcome: Outcome,
}

fn shown(cell: &Cell) -> String {
    match cell {
        Cell::Number(value) => significant(*value, 6),
        Cell::Text(text) => text.clone(),
    }
}

/// Deletes what an earlier `gather` wrote. Its plots are named after the columns of its table.
pub fn remove_results(folder: &Folder) -> Result<()> {
    let columns = csv::Reader::from_path(folder.file("results.csv"))
        .and_then(|mut reader| reader.headers().cloned())
        .unwrap_or_default();
    let plots = columns.iter().map(|name| format!("plots/{}.svg", file_stem(name)));
    let mut paths = plots
        .chain(["sheet.png", "dataset.h5", "results.csv"].map(str::to_owned))
        .map(|name| folder.file(&name))
        .filter(|path| path.exists());
    paths.try_for_each(|path| std::fs::remove_file(&path).map_err(|cause| Error::writing(&path, cause)))
}

/// A result against the key with the most numbers, a curve for each combination of the other keys.
fn chart(name: &str, keys: &[String], variants: &[Variant], endings: &[Ending]) -> Chart {
    let distinct = |key: usize| {
        variants.iter().map(|variant| shown(&variant.values[key])).collect::<std::collections::BTreeSet<_>>()
    };
    let is_numeric = |key: usize| variants.iter().all(|variant| matches!(variant.values[key], Cell::Number(_)));
    let along = (0..keys.len()).rev().max_by_key(|key| (is_numeric(*key), distinct(*key).len())).unwrap_or(0);
    let words: Vec<String> = distinct(along).into_iter().filter(|_| !is_numeric(along)).collect();
    let mut curves: BTreeMap<String, Vec<[f64; 2]>> = BTreeMap::new();
    for (variant, value) in
        variants.iter().zip(endings).filter_map(|(variant, ending)| Some((variant, *ending.numbers.get(name)?)))
    {
        let others: Vec<String> = (0..keys.len())
            .filter(|key| *key != along)
            .map(|key| format!("{} = {}", keys[key], shown(&variant.values[key])))
            .collect();
        let x = match &variant.values[along] {
            Cell::Number(x) if words.is_empty() => *x,
            other => words.iter().position(|word| *word == shown(other)).unwrap_or(0) as f64,
        };
        curves.entry(others.join(", ")).or_default().push([x, value]);
    }
    let chart = Chart::new(name, &keys[along], name).x_ticks((0..).map(f64::from).zip(words).collect());
    curves.into_iter().fold(chart, |chart, (label, mut points)| {
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        chart.curve(&label, Mark::LineAndDots, points)
    })
}

fn write_sheet(folder: &Folder, flows: &[(&Variant, PathBuf)]) -> Result<()> {
    let thumbnail = |(variant, path): &(&Variant, PathBuf)| {
        let plan = &variant.plan;
        let own = plan.outputs.pictures.first().map_or(Style::of(PictureField::Speed), |picture| picture.style.clone());
        let [width, height] = own.view(plan.grid()).size();
        let style = Style { width: Some((420.0 * (width / height).clamp(0.3, 1.0)) as usize), bare: false, ..own };
        let stored = StoredFields::open(path)?;
        let fields = stored.preview(stored.steps.len() - 1, style.block_side(plan.grid()))?;
        let picture =
            Painter::new(&plan.scene(), &style, &fields.solid, false).thumbnail(&fields, &mut AutoRange::default());
        Ok((variant.values.iter().map(shown).collect::<Vec<_>>().join(", "), picture))
    };
    let pictures =
        flows.iter().step_by(flows.len().div_ceil(MAX_THUMBNAILS)).map(thumbnail).collect::<Result<Vec<_>>>()?;
    write_png(&folder.file("sheet.png"), &contact_sheet(&pictures))
}

/// Writes `sheet.png` and `dataset.h5`, and says so if the second cannot be.
fn write_flows(
    folder: &Folder,
    variants: &[Variant],
    endings: &[Ending],
    coordinates: &[(&str, Vec<Cell>)],
) -> Result<Option<Warning>> {
    let file = |(variant, ending): (&Variant, &Ending)| {
        Some(variant.folder.file("fields.h5")).filter(|path| ending.is_sound() && path.exists())
    };
    let files: Vec<Option<PathBuf>> = variants.iter().zip(endings).map(file).collect();
    let flows: Vec<_> =
        variants.iter().zip(&files).filter_map(|(variant, path)| Some((variant, path.clone()?))).collect();
    if flows.is_empty() {
        return Ok(None);
    }
    write_sheet(folder, &flows)?;
    let first = &variants[0].plan;
    if variants.iter().any(|variant| variant.plan.grid().cells() != first.grid().cells()) {
        let finding = "the variants are on different grids, so there is no dataset.h5";
        return Ok(Some(Warning::new(Code::Output, finding, "each has its own fields.h5")));
    }
    write_dataset(&folder.file("dataset.h5"), first.grid(), first.units, coordinates, &files)?;
    Ok(None)
}

fn outcome(endings: &[Ending]) -> Outcome {
    let count = |status: Status| endings.iter().filter(|ending| ending.status == status).count();
    if count(Status::Interrupted) > 0 {
        Outcome::Interrupted
    } else if count(Status::Diverged) == endings.len() {
        Outcome::Diverged
    } else if count(Status::NotSteady) > 0 {
        Outcome::Missed
    } else {
        Outcome::Met
    }
}

/// Those of the variants, and then those of the sweep as a whole.
fn warnings(keys: &[String], variants: &[Variant], endings: &[Ending]) -> Vec<Warning> {
    let label = |variant: &Variant| {
        let settings = keys.iter().zip(&variant.values).map(|(key, value)| format!("{key} = {}", shown(value)));
        settings.collect::<Vec<_>>().join(", ")
    };
    let labels: Vec<String> = variants.iter().map(label).collect();
    let doubts: Vec<Vec<Warning>> = endings.iter().map(|ending| ending.doubts.clone()).collect();
    let mut warnings = doubts::merged(&doubts, &labels);

    let count = |status: Status| endings.iter().filter(|ending| ending.status == status).count();
    if let diverged @ 1.. = count(Status::Diverged) {
        let finding = format!("{diverged} variants diverged, and are marked in results.csv");
        warnings.push(Warning::new(Code::Diverged, finding, "each one's summary.json says why"));
    }
    if let missing @ 1.. = count(Status::Interrupted) {
        let fix = "finish them with --resume; under MPI, every rank must see the same folder";
        warnings.push(Warning::new(Code::Output, format!("{missing} variants have no results"), fix));
    }
    warnings
}

pub fn gather(folder: &Folder, keys: &[String], variants: &[Variant]) -> Result<Findings> {
    let endings: Vec<Ending> = variants.iter().map(Ending::of).collect();
    let table = Table::new(keys, variants, &endings);
    write_csv(&folder.file("results.csv"), &table.header, table.rows.clone())?;

    let outcome = outcome(&endings);
    let mut warnings = warnings(keys, variants, &endings);
    if outcome != Outcome::Interrupted {
        let plotted = number_names(&endings).into_iter().filter(|name| name.contains('.')).take(MAX_CHARTS);
        let charts: Vec<_> = plotted.map(|name| (name.clone(), chart(name, keys, variants, &endings))).collect();
        write_charts(&folder.file("plots"), &charts)?;
        // The varied keys, and the status.
        let coordinates: Vec<_> = (0..=keys.len()).map(|index| table.column(index)).collect();
        warnings.extend(write_flows(folder, variants, &endings, &coordinates)?);
    }
    let mut statuses: BTreeMap<String, usize> = BTreeMap::new();
    for ending in &endings {
        *statuses.entry(ending.status.to_string()).or_default() += 1;
    }
    Ok(Findings { variants: table.json_rows(), statuses, warnings, outcome })
}
