//! What was measured, as `bench.json` holds it, and a chart for each study.

use serde::Serialize;
use strum::VariantArray;

use super::flow::{SOLID_SHARE, Solids};
use super::points::{BenchSeries, Topic};
use crate::render::chart::{Chart, Mark, NamedTick};
use crate::solver::Backend;
use crate::study::charts::NamedChart;

#[derive(Serialize)]
pub struct BenchResults {
    pub device: String,
    pub cpu: String,
    /// Those of one study stand together.
    pub rows: Vec<BenchRow>,
}

#[derive(Serialize)]
pub struct BenchRow {
    pub study: Topic,
    /// The curve that it is on.
    pub series: BenchSeries,
    /// Its place on that curve: cells along a side, bits, threads, workgroup size, or 0 to 2 for no, one or many solids.
    pub x: f64,
    pub backend: Backend,
    /// The cells along a side.
    pub size: usize,
    /// What ran, in words.
    pub configuration: String,
    pub mlups: f64,
    /// The range of the repeats over their median.
    pub spread: f64,
    /// As if every step read and wrote each population once.
    pub gigabytes_a_second: f64,
    /// That bandwidth over a plain copy's. A multi-step kernel can pass 1.
    pub share_of_copy: f64,
}

impl BenchResults {
    pub fn charts(&self) -> Vec<NamedChart> {
        let mut charts = Vec::new();
        for rows in self.rows.chunk_by(|a, b| a.study == b.study) {
            charts.push(NamedChart { name: rows[0].study.to_string(), chart: self.chart_of(rows) });
        }
        charts
    }

    /// `rows` are those of one study.
    fn chart_of(&self, rows: &[BenchRow]) -> Chart {
        let topic = rows[0].study;
        let title = self.title(topic, rows[0].size);
        let ticks = rows.iter().map(|row| NamedTick { value: row.x, name: tick_label(topic, row.x) }).collect();
        let mut chart = Chart::new(&title, x_label(topic), "billions of site updates a second").starting_at_zero();
        // In every other study, x doubles from one point to the next.
        if topic != Topic::Divergence {
            chart = chart.logarithmic_x();
        }
        chart = chart.named_x_ticks(ticks);
        for series in distinct_series(rows) {
            let points = rows.iter().filter(|row| row.series == series).map(|row| [row.x, row.mlups / 1e3]);
            let mark = if series == BenchSeries::PlainCopy { Mark::Dashed } else { Mark::LineAndDots };
            chart = chart.curve(series.into(), mark, points);
        }
        chart
    }

    fn title(&self, topic: Topic, size: usize) -> String {
        match topic {
            Topic::Size => self.device.clone(),
            Topic::Precision => format!("Precision, at {size}²"),
            Topic::Threads => format!("CPU threads, at {size}²"),
            Topic::Workgroup => format!("Occupancy of the one-step kernel, at {size}²"),
            Topic::Divergence => format!("{:.0}% solid, at {size}²", 100.0 * SOLID_SHARE),
        }
    }
}

fn x_label(topic: Topic) -> &'static str {
    match topic {
        Topic::Size => "cells along a side",
        Topic::Precision => "stored population",
        Topic::Threads => "threads",
        Topic::Workgroup => "threads in a workgroup",
        Topic::Divergence => "solid sites",
    }
}

fn tick_label(topic: Topic, x: f64) -> String {
    match topic {
        Topic::Size | Topic::Threads | Topic::Workgroup => x.to_string(),
        Topic::Precision => format!("f{x}"),
        Topic::Divergence => match Solids::VARIANTS[x as usize] {
            Solids::None => "none".to_owned(),
            Solids::Block => "one block".to_owned(),
            Solids::Scattered => "scattered".to_owned(),
        },
    }
}

/// In the order in which they first appear.
fn distinct_series(rows: &[BenchRow]) -> Vec<BenchSeries> {
    let mut distinct = Vec::new();
    for row in rows {
        if !distinct.contains(&row.series) {
            distinct.push(row.series);
        }
    }
    distinct
}
