//! Each result against one varied key, with a curve for each combination of the other keys.

use std::collections::{BTreeMap, BTreeSet};

use super::values::{assignment, shown};
use super::variant_result::{VariantResult, number_names};
use crate::output::Cell;
use crate::render::chart::{Chart, Mark, NamedTick};
use crate::study::charts::NamedChart;

/// A case with many bodies or probes would otherwise fill the folder. The table has every number.
const MAX_CHARTS: usize = 60;

/// A varied key as the x axis of a chart.
struct KeyAxis {
    /// Its place among the varied keys.
    key: usize,
    is_numeric: bool,
    /// Its distinct values, sorted as text. Unless all are numbers, they stand at 0, 1, 2 and so on.
    labels: Vec<String>,
}

impl KeyAxis {
    fn of_key(key: usize, results: &[VariantResult]) -> KeyAxis {
        let values = || results.iter().map(|result| &result.variant.values[key]);
        let labels: BTreeSet<String> = values().map(shown).collect();
        let is_numeric = values().all(|value| matches!(value, Cell::Number(_)));
        KeyAxis { key, is_numeric, labels: Vec::from_iter(labels) }
    }

    /// A key of numbers goes before one of words, then the key with the most values, and then the first.
    fn choose(key_count: usize, results: &[VariantResult]) -> Option<KeyAxis> {
        let axes = (0..key_count).map(|key| KeyAxis::of_key(key, results));
        // Of equals, `max_by_key` takes the last.
        axes.rev().max_by_key(|axis| (axis.is_numeric, axis.labels.len()))
    }

    fn position(&self, value: &Cell) -> f64 {
        match value {
            Cell::Number(x) if self.is_numeric => *x,
            _ => self.labels.binary_search(&shown(value)).unwrap_or(0) as f64,
        }
    }

    /// None for numbers, for which a chart finds its own.
    fn ticks(&self) -> Vec<NamedTick> {
        if self.is_numeric {
            return Vec::new();
        }
        let labels = self.labels.iter().enumerate();
        labels.map(|(place, label)| NamedTick { value: place as f64, name: label.clone() }).collect()
    }
}

pub fn charts(keys: &[String], results: &[VariantResult]) -> Vec<NamedChart> {
    let Some(axis) = KeyAxis::choose(keys.len(), results) else { return Vec::new() };
    // The plain names, such as `steps`, are about the run and not about the flow.
    let quantities = number_names(results).into_iter().filter(|name| name.contains('.'));
    let mut charts = Vec::new();
    for name in quantities.take(MAX_CHARTS) {
        charts.push(NamedChart { name: name.to_owned(), chart: chart_of(name, &axis, keys, results) });
    }
    charts
}

fn chart_of(quantity: &str, axis: &KeyAxis, keys: &[String], results: &[VariantResult]) -> Chart {
    let mut curves: BTreeMap<String, Vec<[f64; 2]>> = BTreeMap::new();
    for result in results {
        let Some(y) = result.numbers.get(quantity) else { continue };
        let values = &result.variant.values;
        let x = axis.position(&values[axis.key]);
        curves.entry(curve_label(axis, keys, values)).or_default().push([x, *y]);
    }
    let mut chart = Chart::new(quantity, &keys[axis.key], quantity).named_x_ticks(axis.ticks());
    for (label, mut points) in curves {
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        chart = chart.curve(&label, Mark::LineAndDots, points);
    }
    chart
}

/// The values of all the keys but that of the axis.
fn curve_label(axis: &KeyAxis, keys: &[String], values: &[Cell]) -> String {
    let others = (0..keys.len()).filter(|key| *key != axis.key);
    let assignments: Vec<String> = others.map(|key| assignment(&keys[key], &values[key])).collect();
    assignments.join(", ")
}
