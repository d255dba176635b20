//! Compares runs with the reference's.

use ninefold::Case;

use crate::support::{Changes, Run, Table, changed, difference, run};

fn reference(case: &Case) -> Run {
    run(&changed(case, &[("solver.backend", "reference")]))
}

/// The endings of the columns that are compared together, so that one which stays near zero has a scale.
const GROUPS: [&[&str]; 7] = [
    &[".fx", ".fy", ".torque"],
    &[".ux", ".uy", ".pressure"],
    &["mass"],
    &["kinetic_energy"],
    &[".scalar", ".scalar_mean", "scalar_min", "scalar_max"],
    &["scalar_total"],
    &[".viscosity"],
];

/// The columns whose names are `wanted`, end to end.
fn joined_columns(series: &Table, wanted: impl Fn(&str) -> bool) -> Vec<f64> {
    series.iter().filter(|(name, _)| wanted(name)).flat_map(|(_, column)| column.clone()).collect()
}

fn group_columns(series: &Table, endings: &[&str]) -> Vec<f64> {
    joined_columns(series, |name| !name.starts_with("sides.") && endings.iter().any(|ending| name.ends_with(ending)))
}

fn is_of_scalar(name: &str) -> bool {
    name.contains(".scalar_") || name.ends_with(".nusselt")
}

/// What passes a side may sum to nothing, so the peak speed gives these their scale.
fn side_columns(series: &Table) -> Vec<f64> {
    let mut values =
        joined_columns(series, |name| (name.starts_with("sides.") && !is_of_scalar(name)) || name == "max_speed");
    values.retain(|value| !value.is_nan());
    values
}

/// The largest of the relative differences in each field, and in each group of columns of the series.
fn disagreement(case: &Case, expected: &Run, changes: Changes) -> f64 {
    let found = run(&changed(case, changes));
    let found_series = found.table("series.csv");
    let expected_series = expected.table("series.csv");
    let mut errors = vec![
        difference(&found.velocity(), &expected.velocity()),
        difference(&side_columns(&found_series), &side_columns(&expected_series)),
    ];
    for endings in GROUPS {
        errors.push(difference(&group_columns(&found_series, endings), &group_columns(&expected_series, endings)));
    }
    for ending in [".scalar_flow", ".scalar_mean"] {
        let columns = |series: &Table| joined_columns(series, |name| name.ends_with(ending));
        errors.push(difference(&columns(&found_series), &columns(&expected_series)));
    }
    for name in ["scalar", "viscosity"] {
        errors.push(difference(&found.snapshots(name), &expected.snapshots(name)));
    }
    errors.into_iter().max_by(f64::total_cmp).unwrap()
}

pub fn assert_agree(case: &Case, tolerance: f64, settings: &[Changes]) {
    let expected = reference(case);
    for changes in settings {
        let error = disagreement(case, &expected, changes);
        assert!(error <= tolerance, "{changes:?} differs by {error:e}");
    }
}

pub const GPU: (&str, &str) = ("solver.backend", "gpu");
pub const SPLIT: (&str, &str) = ("solver.max_binding_bytes", "60000");

pub const ON_CPU: Changes = &[];
pub const AOS_ON_CPU: Changes = &[("solver.layout", "aos")];
pub const ON_GPU: Changes = &[GPU];
pub const AOS_IN_SLABS: Changes = &[GPU, ("solver.layout", "aos"), SPLIT];
pub const DEEP_IN_SLABS: Changes = &[GPU, SPLIT, ("solver.steps_per_pass", "3")];
pub const LOW_MEMORY: Changes = &[GPU, ("solver.memory", "low")];
