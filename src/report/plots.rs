//! The report's charts.

use super::Report;
use crate::render::chart::{Chart, Mark};

const MAX_CURVES: usize = 7;

fn over_time<'a>(time: &'a [f64], values: &'a [f64]) -> impl Iterator<Item = [f64; 2]> + 'a {
    time.iter().zip(values).map(|(t, value)| [*t, *value])
}

/// A chart of histories, whose scale is not set by the jolt of a sudden start.
fn histories<'a>(
    title: &str,
    label: &str,
    time: &[f64],
    curves: impl Iterator<Item = (&'a String, &'a [f64])>,
) -> Chart {
    let curves: Vec<_> = curves.take(MAX_CURVES).collect();
    let late = curves.iter().flat_map(|(_, values)| &values[values.len() / 10..]);
    let (low, high) =
        late.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(*value), high.max(*value)));
    let margin = (high - low).max(0.1 * high.abs().max(low.abs()));
    let chart = Chart::new(title, "time", label).y_range([low - margin, high + margin]);
    curves.into_iter().fold(chart, |chart, (name, values)| chart.curve(name, Mark::Line, over_time(time, values)))
}

pub fn charts(report: &Report) -> Vec<Chart> {
    let (series, summary, mut charts) = (report.series, report.summary, Vec::new());
    let bodies = || report.bodies.iter().enumerate().map(|(index, name)| (name, series.history(index, series.rows())));
    if !report.bodies.is_empty() {
        charts.push(histories("Drag", "cd", series.time(), bodies().map(|(name, history)| (name, history.cd))));
        charts.push(histories("Lift", "cl", series.time(), bodies().map(|(name, history)| (name, history.cl))));
        let (reference_time, end) = (summary.reference.length / summary.reference.velocity, summary.time);
        let highest = summary.bodies.values().filter_map(|body| body.strouhal).fold(0.25, f64::max) * 4.0;
        let spectrum =
            Chart::new("Spectrum of the lift", "Strouhal number", "amplitude of cl").logarithmic(false, true);
        let unsteady = bodies().filter_map(|(name, history)| {
            Some((name, history, summary.bodies.get(name).filter(|body| body.signal != "steady")?))
        });
        let unsteady: Vec<_> = unsteady.take(MAX_CURVES).collect();
        charts.extend((!unsteady.is_empty() && series.rows() > 16).then(|| {
            unsteady.into_iter().fold(spectrum, |chart, (name, history, body)| {
                let points = history.spectrum(body.window.unwrap_or([end / 2.0, end]), highest / reference_time);
                let floor = 1e-5 * points.iter().map(|point| point[1]).fold(0.0, f64::max);
                chart.curve(
                    name,
                    Mark::Line,
                    points.into_iter().map(|[frequency, size]| [frequency * reference_time, size.max(floor)]),
                )
            })
        }));
    }
    for (index, column) in ["ux", "uy", "pressure"].into_iter().enumerate().filter(|_| !report.probes.is_empty()) {
        let curves = report.probes.iter().enumerate().map(|(probe, name)| (name, &series.probe(probe)[index][..]));
        charts.push(histories(&format!("Probes: {column}"), column, series.time(), curves));
    }
    charts.push(Chart::new("Kinetic energy", "time", "energy per unit depth").curve(
        "",
        Mark::Line,
        over_time(series.time(), series.energy()),
    ));
    let convergence = |label: &str| Chart::new("Convergence", "time", label).logarithmic(false, true);
    charts.push(if summary.residuals.is_empty() {
        let (time, energy) = (series.time(), series.energy());
        let rate = |k: usize| [time[k], (1.0 - energy[k - 1] / energy[k]).abs() / (time[k] - time[k - 1])];
        convergence("relative change of energy per unit time").curve("", Mark::Line, (1..series.rows()).map(rate))
    } else {
        convergence("change of velocity per reference time").curve("", Mark::Line, summary.residuals.iter().copied())
    });
    charts
}
