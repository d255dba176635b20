//! The report's charts.

use crate::physics::quantities::{CD, CL, COORDINATES, Dimension, NUSSELT, SCALAR_FLOW};
use crate::picture::UnitLabels;
use crate::render::chart::{Chart, Mark};
use crate::results::{ForceSignal, PlaceSeries, Series, Summary};

/// As many as a chart has colours for.
const MAX_CURVES: usize = 7;
/// A spectrum of this many rows or fewer shows nothing.
const TOO_FEW_ROWS: usize = 16;
/// A spectrum reaches this many times the highest Strouhal number, so that it shows the first harmonics.
const HARMONICS: f64 = 4.0;
/// A little above the Strouhal number of a bluff body. It sets the spectrum's reach where none was measured.
const USUAL_STROUHAL: f64 = 0.25;
/// Of a spectrum's peak. Its logarithmic axis goes no lower.
const SPECTRUM_FLOOR: f64 = 1e-5;

pub fn charts(summary: &Summary, series: &Series, units: &UnitLabels) -> Vec<Chart> {
    let mut charts = Vec::new();
    if !series.bodies.is_empty() {
        charts.push(histories("Drag", CD.name, series.time(), &series.bodies, units));
        charts.push(histories("Lift", CL.name, series.time(), &series.bodies, units));
        charts.extend(lift_spectrum(summary, series));
    }
    charts.extend(motion_charts(series, units));
    charts.extend(scalar_charts(series, units));
    if let Some(probe) = series.probes.first() {
        for column in &probe.columns {
            let title = format!("Probes: {}", column.quantity);
            charts.push(histories(&title, column.quantity, series.time(), &series.probes, units));
        }
    }
    let energy = over_time(series.time(), series.energy());
    charts.push(
        Chart::new("Kinetic energy", &time_title(units), &units.titled("energy per unit depth", Dimension::ENERGY))
            .curve("", Mark::Line, energy),
    );
    charts.push(convergence(summary, series, units));
    charts
}

/// Of each coordinate, with the bodies in which it changes.
fn motion_charts(series: &Series, units: &UnitLabels) -> Vec<Chart> {
    let mut charts = Vec::new();
    for quantity in COORDINATES.map(|coordinate| coordinate.name) {
        let changes = |body: &&PlaceSeries| {
            body.column(quantity).is_some_and(|values| values.iter().any(|value| *value != values[0]))
        };
        let bodies = Vec::from_iter(series.bodies.iter().filter(changes).take(MAX_CURVES).cloned());
        if !bodies.is_empty() {
            charts.push(histories(&format!("Motion: {quantity}"), quantity, series.time(), &bodies, units));
        }
    }
    charts
}

/// Of the places through which any of the scalar flows.
fn scalar_charts(series: &Series, units: &UnitLabels) -> Vec<Chart> {
    let mut charts = Vec::new();
    for (title, quantity) in [("Nusselt number", NUSSELT), ("Flow of the scalar", SCALAR_FLOW)] {
        let has_any = |place: &&PlaceSeries| {
            place.column(quantity).is_some_and(|values| values.iter().any(|value| value.abs() > 0.0))
        };
        let places =
            Vec::from_iter(series.bodies.iter().chain(&series.sides).filter(has_any).take(MAX_CURVES).cloned());
        if !places.is_empty() {
            charts.push(histories(title, quantity, series.time(), &places, units));
        }
    }
    charts
}

fn time_title(units: &UnitLabels) -> String {
    units.titled("time", Dimension::TIME)
}

fn over_time<'a>(time: &'a [f64], values: &'a [f64]) -> impl Iterator<Item = [f64; 2]> + 'a {
    time.iter().zip(values).map(|(time, value)| [*time, *value])
}

/// One quantity at each of `places`, on a scale that is not set by the jolt of a sudden start.
fn histories(title: &str, quantity: &str, time: &[f64], places: &[PlaceSeries], units: &UnitLabels) -> Chart {
    let column = places.iter().flat_map(|place| &place.columns).find(|column| column.quantity == quantity);
    let y_title = units.titled(quantity, column.map_or(Dimension::NONE, |column| column.dimension));
    let mut chart = Chart::new(title, &time_title(units), &y_title);
    let mut low = f64::INFINITY;
    let mut high = f64::NEG_INFINITY;
    for place in places.iter().take(MAX_CURVES) {
        let values = place.column(quantity).unwrap_or_default();
        for value in &values[values.len() / 10..] {
            low = low.min(*value);
            high = high.max(*value);
        }
        chart = chart.curve(&place.place.to_string(), Mark::Line, over_time(time, values));
    }
    // A value that hardly varies is still drawn on a scale of its own size.
    let margin = (high - low).max(0.1 * high.abs().max(low.abs()));
    chart.y_range([low - margin, high + margin])
}

/// `None` if the force on every body is steady.
fn lift_spectrum(summary: &Summary, series: &Series) -> Option<Chart> {
    if series.rows() <= TOO_FEW_ROWS {
        return None;
    }
    let reference_time = summary.reference.length / summary.reference.velocity;
    let highest_strouhal = summary.bodies.values().filter_map(|body| body.strouhal).fold(USUAL_STROUHAL, f64::max);
    let highest_frequency = highest_strouhal * HARMONICS / reference_time;
    let later_half = [summary.time / 2.0, summary.time];

    let mut chart = Chart::new("Spectrum of the lift", "Strouhal number", "amplitude of cl").logarithmic_y();
    let mut curves = 0;
    let mut peak = 0.0;
    for (index, of_body) in series.bodies.iter().enumerate() {
        let name = of_body.place.to_string();
        let Some(body) = summary.bodies.get(&name) else { continue };
        if body.signal == ForceSignal::Steady || curves == MAX_CURVES {
            continue;
        }
        let window = body.window.unwrap_or(later_half);
        let spectrum = series.history(index, series.rows()).spectrum(window, highest_frequency);
        peak = spectrum.iter().map(|[_, amplitude]| *amplitude).fold(peak, f64::max);
        let points = spectrum.into_iter().map(|[frequency, size]| [frequency * reference_time, size]);
        chart = chart.curve(&name, Mark::Line, points);
        curves += 1;
    }
    (curves > 0).then(|| chart.y_range([SPECTRUM_FLOOR * peak, peak]))
}

/// The tests of `run.steady` if there were any, and otherwise the change of the energy.
fn convergence(summary: &Summary, series: &Series, units: &UnitLabels) -> Chart {
    let chart = |label: &str| Chart::new("Convergence", &time_title(units), label).logarithmic_y();
    if !summary.residuals.is_empty() {
        return chart("change of velocity per reference time").curve("", Mark::Line, summary.residuals.iter().copied());
    }
    let time = series.time();
    let energy = series.energy();
    let rates = (1..series.rows()).map(|row| {
        let relative_change = (1.0 - energy[row - 1] / energy[row]).abs();
        [time[row], relative_change / (time[row] - time[row - 1])]
    });
    chart("relative change of energy per unit time").curve("", Mark::Line, rates)
}
