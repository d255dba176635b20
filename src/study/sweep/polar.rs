//! The coefficients of an airfoil against its angle of attack, and its lift against its drag.

use super::key_axis::{Family, KeyAxis};
use super::variant_result::VariantResult;
use crate::case::Section;
use crate::output::Cell;
use crate::physics::quantities::{CD, CL, CM, Statistic};
use crate::render::chart::{Chart, Mark};
use crate::results::ForceSignal;

/// In degrees: what rounding leaves between a key's value and the angle of the chord.
const ANGLE_TOLERANCE: f64 = 1e-6;
const ANGLE_TITLE: &str = "angle of attack (°)";

pub struct Polar {
    pub body: String,
    pub charts: Vec<Chart>,
}

/// One for each airfoil whose angle of attack is one of the `axes`, by that key itself or by a parameter.
pub fn polars(axes: &[KeyAxis], results: &[VariantResult]) -> Vec<Polar> {
    let mut polars = Vec::new();
    for (body, name) in results[0].variant.plan.boundaries.bodies.iter().enumerate() {
        let is_angle = |axis: &&KeyAxis| results.iter().all(|result| is_angle_of(body, axis, result));
        if let Some(axis) = axes.iter().filter(|axis| axis.has_several_values()).find(is_angle) {
            polars.push(Polar { body: name.clone(), charts: charts(name, axis, &axis.families(results)) });
        }
    }
    polars
}

fn is_angle_of(body: usize, axis: &KeyAxis, result: &VariantResult) -> bool {
    let Some(Section::Airfoil(chord)) = result.variant.plan.sections.get(&body) else { return false };
    let Cell::Number(value) = result.variant.values[axis.key] else { return false };
    let turn = value.to_radians() + chord.span[1].atan2(chord.span[0]);
    turn.sin().abs() < ANGLE_TOLERANCE.to_radians() && turn.cos() > 0.0
}

/// Its mean if the flow is unsteady, and otherwise its final value.
fn coefficient(result: &VariantResult, body: &str, name: &str) -> f64 {
    let mean = result.number(&format!("{body}.{}", Statistic::Mean.name_for(name)));
    mean.or(result.number(&format!("{body}.{name}"))).unwrap_or(f64::NAN)
}

fn charts(body: &str, axis: &KeyAxis, families: &[Family]) -> Vec<Chart> {
    let mut charts = Vec::new();
    for (title, name) in [("lift", CL.name), ("drag", CD.name), ("moment about the quarter chord", CM.name)] {
        let chart = Chart::new(&format!("{body}: {title}"), ANGLE_TITLE, name);
        charts.push(with_curves(chart, body, families, &|result| {
            [axis.position(result), coefficient(result, body, name)]
        }));
    }
    let chart = Chart::new(&format!("{body}: polar"), CD.name, CL.name);
    charts.push(with_curves(chart, body, families, &|result| {
        [CD.name, CL.name].map(|name| coefficient(result, body, name))
    }));
    charts
}

fn with_curves(mut chart: Chart, body: &str, families: &[Family], point: &dyn Fn(&VariantResult) -> [f64; 2]) -> Chart {
    let mut unsettled = Vec::new();
    for family in families {
        chart = chart.curve(&family.name, family.mark(), family.members.iter().map(|result| point(result)));
        let is_unsettled = |result: &&&VariantResult| result.signals.get(body) == Some(&ForceSignal::NotSettled);
        unsettled.extend(family.members.iter().filter(is_unsettled).map(|result| point(result)));
    }
    chart.guide("not settled: the last value, and no mean", Mark::Rings, unsettled)
}
