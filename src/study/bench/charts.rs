//! A chart for each study, with the spread of every point, and with the results of other machines laid over it.

use strum::VariantArray;

use super::flow::{SOLID_SHARE, Solids};
use super::model::{COPIED_SITE_BYTES, OPERATIONS_AN_UPDATE, SHARE_WITH_PARTIAL_WRITES, transfer_bytes};
use super::results::{BenchResults, BenchRow};
use super::series;
use super::timing::NOISY_SPREAD;
use super::topic::Topic;
use crate::lattice::Q;
use crate::render::chart::{Chart, ErrorBar, Mark, NamedTick};
use crate::solver::Precision;
use crate::text::percent;

/// Each has a polygon of its own for its points, and more corners could not be told from a circle.
pub const MAX_OTHER_MACHINES: usize = 4;
/// The chart of depths reaches so many times the best rate, and leaves a limit that is higher still out of sight.
const DEPTH_HEADROOM: f64 = 3.0;
/// The roofs reach this factor beyond the points and the corners.
const ROOF_OVERHANG: f64 = 1.6;
/// Those that have a tick.
const NAMED_STRIDES: [usize; 6] = [1, 2, 4, Q, 16, 32];
/// The depths in f32 whose points on the roofline have their number beside them.
const NUMBERED_DEPTHS: [usize; 5] = [1, 2, 4, 8, 12];

/// The rows of one study on one machine.
struct Measured<'a> {
    topic: Topic,
    rows: Vec<&'a BenchRow>,
}

impl<'a> Measured<'a> {
    fn new(results: &'a BenchResults, topic: Topic) -> Measured<'a> {
        Measured { topic, rows: results.rows_of(topic) }
    }

    /// The height in the chart of a rate of `mlups`.
    fn height(&self, mlups: f64) -> f64 {
        let factor = match self.topic {
            Topic::Stride => (2 * COPIED_SITE_BYTES) as f64,
            Topic::Roofline => OPERATIONS_AN_UPDATE,
            _ => 1.0,
        };
        factor * mlups / 1e3
    }

    /// On the roofline, the copy and the peaks make the roofs, and are no points.
    fn is_point(&self, row: &BenchRow) -> bool {
        self.topic != Topic::Roofline || row.layout.is_some()
    }

    fn points(&self) -> impl Iterator<Item = &'a BenchRow> {
        self.rows.iter().copied().filter(|row| self.is_point(row))
    }

    fn place(&self, row: &BenchRow) -> [f64; 2] {
        [row.x, self.height(row.mlups)]
    }

    fn bar(&self, row: &BenchRow, x: f64) -> ErrorBar {
        let [low, high] = row.mlups_range().map(|mlups| self.height(mlups));
        ErrorBar { x, low, high }
    }

    /// In the order in which they are joined.
    fn curve(&self, series: &str) -> Vec<&'a BenchRow> {
        let mut rows = Vec::from_iter(self.points().filter(|row| row.series == series));
        if self.topic != Topic::Roofline {
            rows.sort_by(|a, b| a.x.total_cmp(&b.x));
        }
        rows
    }

    /// Of a rate that some rows have besides their own.
    fn model(&self, mlups: impl Fn(&BenchRow) -> Option<f64>) -> Vec<[f64; 2]> {
        self.rows.iter().filter_map(|row| Some([row.x, self.height(mlups(row)?)])).collect()
    }

    /// For each peak of arithmetic, its row and the corner where the roof of bandwidth meets it.
    fn corners(&self) -> Vec<(&'a BenchRow, [f64; 2])> {
        let Some(copy) = self.rows.iter().find(|row| row.series == series::PLAIN_COPY) else { return Vec::new() };
        let peaks = self.rows.iter().copied().filter(|row| !self.is_point(row) && row.precision.is_some());
        peaks.map(|peak| (peak, [self.height(peak.mlups) / copy.gigabytes_a_second, self.height(peak.mlups)])).collect()
    }
}

/// `results` has rows of the `topic`, and `others` may have.
pub fn chart(topic: Topic, results: &BenchResults, others: &[BenchResults]) -> Chart {
    let own = Measured::new(results, topic);
    let mut machines = vec![Measured::new(results, topic)];
    machines.extend(others.iter().map(|other| Measured::new(other, topic)));
    let mut chart = axes(topic, results, &machines);
    let mut names: Vec<&str> = Vec::new();
    for row in machines.iter().flat_map(Measured::points) {
        if !names.contains(&row.series.as_str()) {
            names.push(&row.series);
        }
    }
    for name in names {
        chart = with_series(chart, name, &machines);
    }
    chart = match topic {
        Topic::Stride => with_coalescing(chart, &own),
        Topic::Depth => with_limits(chart, &machines),
        Topic::Roofline => with_roofs(chart, &machines),
        _ => chart,
    };
    for (index, other) in others.iter().enumerate() {
        if let Some(first) = machines[index + 1].points().last() {
            chart = chart.key(&label_of(other, first), mark_of(index + 1));
        }
    }
    let noisy =
        machines.iter().flat_map(|machine| machine.points().filter(|row| row.is_noisy()).map(|row| machine.place(row)));
    chart.guide(&format!("spread over {}", percent(NOISY_SPREAD)), Mark::Rings, noisy)
}

/// Machine 0 is this one.
fn mark_of(machine: usize) -> Mark {
    if machine == 0 { Mark::LineAndDots } else { Mark::Polygons { corners: machine + 2 } }
}

fn label_of(machine: &BenchResults, row: &BenchRow) -> String {
    let name = if row.study == Topic::Threads { &machine.cpu } else { &machine.device };
    if row.study == Topic::Size { name.clone() } else { format!("{name}, {}", row.grid()) }
}

fn with_series(chart: Chart, name: &str, machines: &[Measured]) -> Chart {
    let usual =
        |machine: usize| if machine == 0 && name == series::PLAIN_COPY { Mark::Dashed } else { mark_of(machine) };
    let mut chart = chart.next_colour();
    let mut legend = Some(name);
    for (index, machine) in machines.iter().enumerate() {
        let rows = machine.curve(name);
        if !rows.is_empty() {
            chart =
                chart.companion(legend.take().unwrap_or(""), usual(index), rows.iter().map(|row| machine.place(row)));
            chart = chart.error_bars(rows.iter().map(|row| machine.bar(row, row.x)));
        }
    }
    chart
}

fn with_coalescing(chart: Chart, own: &Measured) -> Chart {
    let name = format!("predicted: {} bytes move at once", transfer_bytes(own.rows[0].backend));
    let with_partial_writes =
        |row: &BenchRow| Some(row.traffic_limit_mlups? * if row.x > 1.0 { SHARE_WITH_PARTIAL_WRITES } else { 1.0 });
    chart.guide(&name, Mark::Dashed, own.model(|row| row.traffic_limit_mlups)).curve(
        "and are read before a partial write",
        Mark::Dashed,
        own.model(with_partial_writes),
    )
}

fn with_limits(chart: Chart, machines: &[Measured]) -> Chart {
    let own = &machines[0];
    let best = machines.iter().flat_map(Measured::points).map(|row| own.height(row.mlups)).fold(0.0, f64::max);
    chart
        .curve("limit of the traffic", Mark::Dashed, own.model(|row| row.traffic_limit_mlups))
        .curve("limit of the arithmetic", Mark::Dashed, own.model(|row| row.arithmetic_limit_mlups))
        .y_range([0.0, DEPTH_HEADROOM * best])
}

fn with_roofs(mut chart: Chart, machines: &[Measured]) -> Chart {
    let mut intensities = Vec::from_iter(machines.iter().flat_map(Measured::points).map(|row| row.x));
    intensities.extend(machines.iter().flat_map(Measured::corners).map(|(_, [x, _])| x));
    let left = intensities.iter().copied().fold(f64::INFINITY, f64::min) / ROOF_OVERHANG;
    let right = intensities.iter().copied().fold(0.0, f64::max) * ROOF_OVERHANG;
    for (index, machine) in machines.iter().enumerate() {
        for (rank, (peak, [x, y])) in machine.corners().into_iter().enumerate() {
            let roof = [[left, y * left / x], [x, y], [right, y]];
            chart = match index {
                0 => chart.guide(
                    &format!("copy, and {}", peak.series),
                    if rank == 0 { Mark::Line } else { Mark::Dashed },
                    roof,
                ),
                _ => chart.guide("", mark_of(index), roof),
            };
            chart = chart.guide_bars([machine.bar(peak, right)]);
        }
        // The copy's spread stands at the foot of its roof.
        for copy in machine.rows.iter().filter(|row| row.series == series::PLAIN_COPY) {
            let ErrorBar { low, high, .. } = machine.bar(copy, left);
            chart = chart.guide_bars([ErrorBar { x: left, low: low * left / copy.x, high: high * left / copy.x }]);
        }
    }
    let own = &machines[0];
    for row in own.points().filter(|row| row.series == series::soa_in(Precision::F32)) {
        if let Some(depth) = row.steps_per_pass.filter(|depth| NUMBERED_DEPTHS.contains(depth)) {
            chart = chart.note(own.place(row), &depth.to_string());
        }
    }
    chart
}

/// With its titles and ticks, and no curves.
fn axes(topic: Topic, results: &BenchResults, machines: &[Measured]) -> Chart {
    let y_title = match topic {
        Topic::Stride => "useful GB/s",
        Topic::Roofline => "useful GFLOP/s",
        _ => "billions of site updates a second",
    };
    let grid = machines[0].points().last().map(BenchRow::grid).unwrap_or_default();
    let chart = Chart::new(&title(topic, results, &grid), x_title(topic), y_title);
    let ticks = machines
        .iter()
        .flat_map(Measured::points)
        .map(|row| NamedTick { value: row.x, name: tick_label(topic, row.x) });
    match topic {
        Topic::Roofline => chart.logarithmic_x().logarithmic_y(),
        Topic::Stride => chart
            .logarithmic_x()
            .logarithmic_y()
            .named_x_ticks(ticks.filter(|tick| NAMED_STRIDES.contains(&(tick.value as usize))).collect()),
        Topic::Size => chart.logarithmic_x().logarithmic_y().named_x_ticks(ticks.collect()),
        Topic::Divergence | Topic::Depth => chart.starting_at_zero().named_x_ticks(ticks.collect()),
        // In these, x doubles from one point to the next.
        _ => chart.starting_at_zero().logarithmic_x().named_x_ticks(ticks.collect()),
    }
}

fn title(topic: Topic, results: &BenchResults, grid: &str) -> String {
    match topic {
        Topic::Case => format!("{}, at {grid}", results.case.as_deref().unwrap_or_default()),
        Topic::Size => results.device.clone(),
        Topic::Precision => format!("Precision, at {grid}"),
        Topic::Threads => format!("CPU threads, at {grid}"),
        Topic::Workgroup => format!("Occupancy of the one-step kernels, at {grid}"),
        Topic::Divergence => format!("{:.0}% solid, at {grid}", 100.0 * SOLID_SHARE),
        Topic::Stride => format!("A copy at each stride: {}", results.device),
        Topic::Depth => format!("Steps a pass, at {grid}"),
        Topic::Roofline => format!("Roofline at {grid}: {}", results.device),
    }
}

fn x_title(topic: Topic) -> &'static str {
    match topic {
        Topic::Size => "cells along a side",
        Topic::Case | Topic::Precision => "stored population",
        Topic::Threads => "threads",
        Topic::Workgroup => "threads in a workgroup",
        Topic::Divergence => "solid sites",
        Topic::Stride => "stride, in words of 4 bytes",
        Topic::Depth => "steps a pass",
        Topic::Roofline => "operations a byte (numbers: steps a pass in f32)",
    }
}

fn tick_label(topic: Topic, x: f64) -> String {
    match (topic, Solids::VARIANTS.get(x as usize)) {
        (Topic::Case | Topic::Precision, _) => format!("f{x}"),
        (Topic::Stride, _) if x == Q as f64 => format!("{Q}, as in AoS"),
        (Topic::Divergence, Some(Solids::None)) => "none".to_owned(),
        (Topic::Divergence, Some(Solids::Block)) => "one block".to_owned(),
        (Topic::Divergence, Some(Solids::Scattered)) => "scattered".to_owned(),
        _ => x.to_string(),
    }
}
