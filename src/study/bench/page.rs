//! Fills `templates/bench.html`, which escapes all text that is not marked safe.

use askama::Template;

use super::findings::finding;
use super::results::BenchResults;
use super::timing::NOISY_SPREAD;
use super::topic::Topic;
use crate::render::chart::Chart;
use crate::text::percent;
use crate::warning;

/// Of the table that the program prints, too.
pub const HEADER: [&str; 9] = ["study", "grid", "series", "on", "MLUPS", "spread", "GB/s", "of copy", "what ran"];

#[derive(Template)]
#[template(path = "bench.html")]
pub struct BenchPage {
    name: String,
    headline: String,
    warnings: Vec<String>,
    noisy_spread: String,
    studies: Vec<StudySection>,
    header: [&'static str; 9],
    rows: Vec<[String; 9]>,
}

struct StudySection {
    topic: Topic,
    /// As SVG.
    chart: String,
    finding: String,
}

impl BenchPage {
    /// There is one of the `charts` for each study of `results`.
    pub fn new(results: &BenchResults, others: &[BenchResults], charts: &[Chart]) -> BenchPage {
        let section = |(topic, chart): (Topic, &Chart)| StudySection {
            topic,
            chart: chart.drawing().inline_svg(),
            finding: finding(topic, &results.rows_of(topic)),
        };
        let mut headline = format!("CPU: {}. Ninefold {}.", results.cpu, env!("CARGO_PKG_VERSION"));
        if !others.is_empty() {
            let names = Vec::from_iter(others.iter().map(|other| other.device.as_str()));
            headline += &format!(" Compared with: {}.", names.join("; "));
        }
        BenchPage {
            name: results.case.as_ref().map_or(results.device.clone(), |case| format!("{case} on {}", results.device)),
            headline,
            warnings: warning::texts(&results.warnings),
            noisy_spread: percent(NOISY_SPREAD),
            studies: results.topics().into_iter().zip(charts).map(section).collect(),
            header: HEADER,
            rows: results.table(),
        }
    }
}

impl BenchResults {
    /// The cells of each row, under `HEADER`.
    pub fn table(&self) -> Vec<[String; 9]> {
        let mut table = Vec::new();
        for row in &self.rows {
            // Bare arithmetic has no grid and no traffic.
            let if_in_memory = |text: String| if row.size == 0 { String::new() } else { text };
            table.push([
                row.study.to_string(),
                if_in_memory(row.grid()),
                row.series.clone(),
                row.backend.to_string(),
                format!("{:7.0}", row.mlups),
                format!("{:5.1}%{}", 100.0 * row.spread, if row.is_noisy() { " noisy" } else { "" }),
                if_in_memory(format!("{:7.1}", row.gigabytes_a_second)),
                if_in_memory(format!("{:4.0}%", 100.0 * row.share_of_copy)),
                row.configuration.clone(),
            ]);
        }
        table
    }
}
