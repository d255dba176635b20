//! What was measured, as `bench.json` holds it. Whatever is added needs a default, so that `--compare` reads older files.

use serde::{Deserialize, Serialize};

use super::timing::NOISY_SPREAD;
use super::topic::Topic;
use crate::solver::{Backend, Layout, Precision};
use crate::warning::Warning;

#[derive(Serialize, Deserialize)]
pub struct BenchResults {
    pub device: String,
    pub cpu: String,
    /// The name of the user's, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    /// Those of one study stand together.
    pub rows: Vec<BenchRow>,
    /// Of the ways to run the case that could not be timed.
    #[serde(flatten, serialize_with = "crate::warning::as_lists", skip_deserializing)]
    pub warnings: Vec<Warning>,
}

#[derive(Serialize, Deserialize)]
pub struct BenchRow {
    pub study: Topic,
    /// The curve that it is on.
    pub series: String,
    /// Its place on that curve: cells along a side, bits, threads, workgroup size, 0 to 2 for no, one or many solids,
    /// the stride, the steps of a pass, or operations a byte.
    pub x: f64,
    pub backend: Backend,
    /// The cells along a side: for the user's case, those of a square of its area.
    pub size: usize,
    /// What ran, in words.
    pub configuration: String,
    /// The median of the repeats. A copy or bare arithmetic counts as the updates that it is worth.
    pub mlups: f64,
    /// The range of the repeats over their median.
    pub spread: f64,
    /// As if every step read and wrote each population once.
    pub gigabytes_a_second: f64,
    /// That bandwidth over a plain copy's. A multi-step kernel can pass 1.
    pub share_of_copy: f64,
    pub slowest_mlups: Option<f64>,
    pub fastest_mlups: Option<f64>,
    /// How often it was timed, which is more than once if the repeats disagreed.
    pub timings: Option<u32>,
    /// Whether they still do. `is_noisy` also tells for a row that an older release wrote.
    #[serde(default)]
    pub noisy: bool,
    /// The columns and the rows of the user's case.
    pub cells: Option<[usize; 2]>,
    pub layout: Option<Layout>,
    pub precision: Option<Precision>,
    pub kernel: Option<String>,
    pub steps_per_pass: Option<usize>,
    /// The sites that a pass loads and computes, for each that it stores.
    pub redundancy: Option<f64>,
    /// On the roofline: billions of useful operations a second.
    pub gigaflops: Option<f64>,
    /// At a stride: what coalescing predicts that memory moves for each word of 4 bytes.
    pub predicted_bytes: Option<usize>,
    /// At a stride or a depth: what the traffic would allow, at the bandwidth of a plain copy.
    pub traffic_limit_mlups: Option<f64>,
    /// At a depth: what the peak of arithmetic would allow.
    pub arithmetic_limit_mlups: Option<f64>,
}

impl BenchResults {
    pub fn rows_of(&self, topic: Topic) -> Vec<&BenchRow> {
        self.rows.iter().filter(|row| row.study == topic).collect()
    }

    /// Those that it has rows of.
    pub fn topics(&self) -> Vec<Topic> {
        self.rows.chunk_by(|a, b| a.study == b.study).map(|rows| rows[0].study).collect()
    }
}

impl BenchRow {
    pub fn is_noisy(&self) -> bool {
        self.spread > NOISY_SPREAD
    }

    /// Those of its slowest and its fastest repeat. An older release kept only how far apart they were.
    pub fn mlups_range(&self) -> [f64; 2] {
        let half = self.mlups * self.spread / 2.0;
        [self.slowest_mlups.unwrap_or((self.mlups - half).max(0.0)), self.fastest_mlups.unwrap_or(self.mlups + half)]
    }

    /// Such as `4096²`.
    pub fn grid(&self) -> String {
        self.cells.map_or(format!("{}²", self.size), |[nx, ny]| format!("{nx} × {ny}"))
    }
}
