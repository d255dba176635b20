//! The benchmarks of forces on bodies.

use super::published::published;
use super::{ToleranceSource, Trial};
use crate::error::Result;
use crate::render::chart::{Chart, Mark};
use crate::run::Run;

/// The quick grids are too coarse for the intervals of Schäfer and Turek.
const PUBLISHED_IF_FULL: [ToleranceSource; 2] = [ToleranceSource::Ours, ToleranceSource::Published];
const CYLINDER: &str = include_str!("../../../validation/cylinder.toml");

/// The later part of the drag's history, beside its reference.
fn plot_drag(trial: &mut Trial, course: &Run, reference: f64) {
    let history = course.series.history(0, course.series.rows());
    let points = history.time.iter().zip(history.cd).skip(history.time.len() / 4).map(|(t, cd)| [*t, *cd]);
    let level = [0.25, 1.0].map(|part| [part * course.time(), reference]);
    trial.plot(Chart::new(trial.benchmark.name, "time", "cd").curve("Ninefold", Mark::Line, points).curve(
        "published",
        Mark::Dashed,
        level,
    ));
}

pub fn dfg_steady(trial: &mut Trial) -> Result<()> {
    let spacing = trial.pick(["0.1/40", "0.1/120"]);
    let (course, summary) =
        trial.run(include_str!("../../../validation/dfg.toml"), &[("domain.spacing", spacing.into())])?;
    let (body, table) = (&summary.bodies["cylinder"], published!("dfg_2d1"));
    let drop = summary.probes["front"].pressure - summary.probes["back"].pressure;
    for (quantity, value, quick) in [("cd", body.cd, 0.005), ("cl", body.cl, 0.05), ("dp", drop, 0.01)] {
        let [lower, upper, reference] =
            ["lower", "upper", "ref"].map(|column| table.value(column, "quantity", quantity));
        trial.check(
            quantity,
            value,
            reference,
            trial.pick([[1.0 - quick, 1.0 + quick].map(|part| part * reference), [lower, upper]]),
            trial.pick(PUBLISHED_IF_FULL),
        );
    }
    plot_drag(trial, &course, table.value("ref", "quantity", "cd"));
    Ok(())
}

pub fn dfg_unsteady(trial: &mut Trial) -> Result<()> {
    let [spacing, speed] = trial.pick([["0.1/40", "0.05"], ["0.1/120", "0.015"]]);
    let changes = [("domain.spacing", spacing.into()), ("solver.lattice_velocity", speed.into())];
    let (course, summary) = trial.run(include_str!("../../../validation/dfg_unsteady.toml"), &changes)?;
    let (body, table) = (&summary.bodies["cylinder"], published!("dfg_2d2"));
    let [cd, cl, strouhal] = [body.cd_max, body.cl_max, body.strouhal].map(|found| found.unwrap_or(f64::NAN));
    let [lower, upper, reference] = ["lower", "upper", "ref"].map(|column| table.value(column, "quantity", "cd_max"));
    trial.check(
        "cd_max",
        cd,
        reference,
        trial.pick([[0.98 * reference, 1.02 * reference], [lower, upper]]),
        trial.pick(PUBLISHED_IF_FULL),
    );
    trial.check_near("cl_max", cl, &table.matching("ref", "quantity", "cl_max"), trial.pick([0.05, 0.015]));
    trial.check_near("strouhal", strouhal, &table.matching("ref", "quantity", "st"), trial.pick([0.01, 0.005]));
    plot_drag(trial, &course, reference);
    Ok(())
}

pub fn array(trial: &mut Trial) -> Result<()> {
    let (table, mut points) = (published!("sangani_acrivos1982_square"), Vec::new());
    for fraction in [0.1, 0.3, 0.6] {
        let changes = [
            ("domain.cells", trial.pick(["[96, 96]", "[256, 256]"]).into()),
            ("body.0.radius", format!("sqrt({fraction}/pi)")),
        ];
        // The viscosity and the force are 1, so the mean velocity is the permeability.
        let permeability = trial.run(include_str!("../../../validation/array.toml"), &changes)?.1.mean_velocity[0];
        let reference = table.matching("k_over_l2", "solid_fraction", &fraction.to_string());
        trial.check_near(
            &format!("permeability at {fraction} solid"),
            permeability,
            &reference,
            trial.pick([0.02, 0.01]),
        );
        points.push([fraction, permeability]);
    }
    let reference = table.column("solid_fraction").into_iter().zip(table.column("k_over_l2")).map(<[f64; 2]>::from);
    let chart =
        Chart::new("Square array of cylinders", "solid fraction", "permeability / period²").logarithmic(false, true);
    trial.plot(chart.curve("Ninefold", Mark::Dots, points).curve("Sangani and Acrivos", Mark::Line, reference));
    Ok(())
}

/// The quick domain is narrow enough for its sides to raise the drag by a few percent.
fn wide_stream(trial: &Trial) -> Vec<(&'static str, String)> {
    let domain = trial.pick([
        "{ size = [40, 30], origin = [-14, -15], spacing = 0.0625 }",
        "{ size = [100, 100], origin = [-45, -50], spacing = 0.04 }",
    ]);
    vec![("domain", domain.into()), ("solver.lattice_velocity", trial.pick(["0.1", "0.05"]).into())]
}

pub fn cylinder_steady(trial: &mut Trial) -> Result<()> {
    let changes = [wide_stream(trial), vec![("run.time", trial.pick(["100", "150"]).into())]].concat();
    let (course, summary) = trial.run(CYLINDER, &changes)?;
    let drags = published!("cylinder_unconfined_steady").matching("cd", "re", "40");
    trial.check_near("cd", summary.bodies["cylinder"].cd, &drags, trial.pick([0.06, 0.03]));
    plot_drag(trial, &course, drags[drags.len() - 1]);
    Ok(())
}

pub fn cylinder_shedding(trial: &mut Trial) -> Result<()> {
    // A sideways puff in the wake starts the shedding at once.
    let puff = r#"[1, "0.5*exp(-(x-1.5)^2-y^2)"]"#;
    let own = [
        ("fluid.reynolds", "100"),
        ("initial.velocity", puff),
        ("reference.velocity", "1"),
        ("run", "{ time = 150, average_from = 90 }"),
    ];
    let (course, summary) = trial
        .run(CYLINDER, &[wide_stream(trial), own.map(|(key, value)| (key, value.to_owned())).to_vec()].concat())?;
    let (body, table) = (&summary.bodies["cylinder"], published!("cylinder_unconfined_re100"));
    trial.check_near("cd_mean", body.cd_mean.unwrap_or(f64::NAN), &table.column("cd_mean"), trial.pick([0.06, 0.03]));
    trial.check_near("strouhal", body.strouhal.unwrap_or(f64::NAN), &table.column("st"), trial.pick([0.04, 0.03]));
    plot_drag(trial, &course, table.value("cd_mean", "src", "3"));
    Ok(())
}

pub fn naca(trial: &mut Trial) -> Result<()> {
    let domain = trial.pick([
        "{ size = [10, 8], origin = [-4, -4], spacing = 0.015625 }",
        "{ size = [20, 20], origin = [-9, -10], spacing = 0.00625 }",
    ]);
    let (course, summary) = trial.run(include_str!("../../../validation/naca.toml"), &[("domain", domain.into())])?;
    let drags = published!("naca0012_alpha0").matching("cd", "re", "500");
    // One tolerance about the mean of the three studies, which is stricter than one about their range.
    let mean = drags.iter().sum::<f64>() / drags.len() as f64;
    trial.check_near("cd", summary.bodies["airfoil"].cd, &[mean], trial.pick([0.06, 0.03]));
    plot_drag(trial, &course, mean);
    Ok(())
}
