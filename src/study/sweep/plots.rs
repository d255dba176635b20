//! Each result against each varied key, with a curve for each combination of the other keys.

use super::folder::Plot;
use super::key_axis::{Family, KeyAxis};
use super::polar::polars;
use super::variant_result::{VariantResult, number_names};
use crate::physics::quantities::Dimension;
use crate::render::chart::Chart;

/// A case with many bodies or probes would otherwise fill the folder. The table has every number.
const MAX_CHARTS_A_KEY: usize = 60;
/// A table may vary dozens. Those with the most values get charts.
const MAX_KEYS: usize = 8;

/// Charts that belong together.
pub struct PlotGroup {
    pub heading: String,
    pub plots: Vec<Plot>,
    /// How many results it leaves out.
    pub left_out: usize,
}

pub fn plot_groups(keys: &[String], results: &[VariantResult]) -> Vec<PlotGroup> {
    let axes = KeyAxis::all(keys, results);
    let mut groups = Vec::new();
    for polar in polars(&axes, results) {
        let plot = Plot { name: format!("{}.polar", polar.body), charts: polar.charts };
        groups.push(PlotGroup { heading: format!("Polar of {}", polar.body), plots: vec![plot], left_out: 0 });
    }
    // The plain names, such as `steps`, are about the run and not about the flow.
    let quantities = Vec::from_iter(number_names(results).into_iter().filter(|name| name.contains('.')));
    for (rank, axis) in axes.iter().enumerate().take(MAX_KEYS) {
        let families = axis.families(results);
        let plot = |quantity: &&str| Plot {
            name: if rank == 0 { (*quantity).to_owned() } else { format!("{quantity}.vs.{}", axis.name()) },
            charts: vec![chart_of(quantity, axis, &families, results)],
        };
        groups.push(PlotGroup {
            heading: format!("Against {}", axis.name()),
            plots: quantities.iter().take(MAX_CHARTS_A_KEY).map(plot).collect(),
            left_out: quantities.len().saturating_sub(MAX_CHARTS_A_KEY),
        });
    }
    groups
}

fn chart_of(quantity: &str, axis: &KeyAxis, families: &[Family], results: &[VariantResult]) -> Chart {
    let any_value = results.iter().find_map(|result| result.numbers.get(quantity));
    let dimension = any_value.map_or(Dimension::NONE, |measured| measured.dimension);
    let y_title = results[0].variant.plan.outputs.unit_labels.titled(quantity, dimension);
    let mut chart = Chart::new(quantity, axis.name(), &y_title).named_x_ticks(axis.ticks());
    for family in families {
        // A variant without the number breaks the line.
        let points =
            family.members.iter().map(|result| [axis.position(result), result.number(quantity).unwrap_or(f64::NAN)]);
        chart = chart.curve(&family.name, family.mark(), points);
    }
    chart
}
