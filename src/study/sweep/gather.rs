//! Collects the variants' folders into a table, a dataset, plots and a contact sheet.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Map, Value};

use super::Variant;
use crate::error::{Error, Result};
use crate::output::{Cell, Folder, Status, StoredFields, Summary, file_stem, write_csv, write_dataset, write_png};
use crate::render::chart::{Chart, Mark};
use crate::render::{AutoRange, Painter, Quantity, Style, contact_sheet};
use crate::run::read_summary;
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
fn chart(name: &str, keys: &[String], variants: &[Variant], results: &[BTreeMap<String, f64>]) -> Chart {
    let distinct = |key: usize| {
        variants.iter().map(|variant| shown(&variant.values[key])).collect::<std::collections::BTreeSet<_>>()
    };
    let is_numeric = |key: usize| variants.iter().all(|variant| matches!(variant.values[key], Cell::Number(_)));
    let along = (0..keys.len()).rev().max_by_key(|key| (is_numeric(*key), distinct(*key).len())).unwrap_or(0);
    let words: Vec<String> = distinct(along).into_iter().filter(|_| !is_numeric(along)).collect();
    let mut curves: BTreeMap<String, Vec<[f64; 2]>> = BTreeMap::new();
    for (variant, value) in
        variants.iter().zip(results).filter_map(|(variant, numbers)| Some((variant, *numbers.get(name)?)))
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

fn write_sheet(folder: &Folder, flows: &[(&Variant, std::path::PathBuf)]) -> Result<()> {
    let thumbnail = |(variant, path): &(&Variant, std::path::PathBuf)| {
        let plan = &variant.plan;
        let own = plan.outputs.pictures.first().map_or(Style::of(Quantity::Speed), |picture| picture.style.clone());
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

pub fn gather(folder: &Folder, keys: &[String], variants: &[Variant]) -> Result<Findings> {
    let summaries: Vec<Option<Summary>> =
        variants.iter().map(|variant| read_summary(&variant.folder).filter(|_| variant.is_done())).collect();
    let statuses: Vec<Status> = summaries
        .iter()
        .map(|summary| summary.as_ref().map_or(Status::Interrupted, |summary| summary.status))
        .collect();
    let is_sound = |index: &usize| !matches!(statuses[*index], Status::Diverged | Status::Interrupted);
    let numbers = |(index, summary): (usize, &Option<Summary>)| {
        let of_run = |summary: &Summary| {
            [("steps", summary.steps as f64), ("time", summary.time), ("mlups", summary.mlups)]
                .map(|(name, value)| (name.to_owned(), value))
        };
        summary
            .iter()
            .flat_map(|summary| {
                of_run(summary).into_iter().chain(summary.quantities().into_iter().filter(|_| is_sound(&index)))
            })
            .collect()
    };
    let results: Vec<BTreeMap<String, f64>> = summaries.iter().enumerate().map(numbers).collect();
    let names: std::collections::BTreeSet<&String> = results.iter().flat_map(BTreeMap::keys).collect();
    let header: Vec<String> =
        keys.iter().cloned().chain(["status".to_owned()]).chain(names.iter().map(|name| (*name).clone())).collect();
    let row = |index: usize| -> Vec<Cell> {
        let found = names
            .iter()
            .map(|name| results[index].get(*name).map_or(Cell::Text(String::new()), |value| Cell::Number(*value)));
        variants[index].values.iter().cloned().chain([Cell::Text(statuses[index].to_string())]).chain(found).collect()
    };
    let rows: Vec<Vec<Cell>> = (0..variants.len()).map(row).collect();
    write_csv(&folder.file("results.csv"), &header, rows.clone())?;

    let mut warnings: Vec<Warning> = summaries.iter().flatten().flat_map(Summary::doubts).take(1).collect();
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    statuses.iter().for_each(|status| *counts.entry(status.to_string()).or_default() += 1);
    warnings.extend(counts.get("diverged").map(|count| {
        let finding = format!("{count} variants diverged, and are marked in results.csv");
        Warning::new(Code::Diverged, finding, "each one's summary.json says why")
    }));
    let outcome = match () {
        () if statuses.contains(&Status::Interrupted) => Outcome::Interrupted,
        () if statuses.iter().all(|status| *status == Status::Diverged) => Outcome::Diverged,
        () if statuses.contains(&Status::NotSteady) => Outcome::Missed,
        () => Outcome::Met,
    };
    let files: Vec<_> = (0..variants.len())
        .map(|index| Some(variants[index].folder.file("fields.h5")).filter(|path| is_sound(&index) && path.exists()))
        .collect();
    let flows: Vec<_> =
        variants.iter().zip(&files).filter_map(|(variant, path)| Some((variant, path.clone()?))).collect();
    if outcome != Outcome::Interrupted {
        let plotted = names.iter().filter(|name| name.contains('.')).take(MAX_CHARTS);
        write_charts(
            &folder.file("plots"),
            &plotted.map(|name| ((*name).clone(), chart(name, keys, variants, &results))).collect::<Vec<_>>(),
        )?;
    }
    if outcome != Outcome::Interrupted && !flows.is_empty() {
        write_sheet(folder, &flows)?;
        let first = &variants[0].plan;
        if variants.iter().all(|variant| variant.plan.grid().cells() == first.grid().cells()) {
            let columns: Vec<(&str, Vec<Cell>)> = header[..=keys.len()]
                .iter()
                .enumerate()
                .map(|(column, name)| (name.as_str(), rows.iter().map(|row| row[column].clone()).collect()))
                .collect();
            write_dataset(&folder.file("dataset.h5"), first.grid(), first.units, &columns, &files)?;
        } else {
            warnings.push(Warning::new(
                Code::Output,
                "the variants are on different grids, so there is no dataset.h5",
                "each has its own fields.h5",
            ));
        }
    }
    let json = |cell: Cell| match cell {
        Cell::Number(value) => value.into(),
        Cell::Text(text) => Some(text).filter(|text| !text.is_empty()).into(),
    };
    let variants =
        rows.into_iter().map(|row| header.iter().cloned().zip(row.into_iter().map(json)).collect()).collect();
    Ok(Findings { variants, statuses: counts, warnings, outcome })
}
