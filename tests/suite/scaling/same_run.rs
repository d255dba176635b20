//! Checks that two ways of running a case give one answer.

use crate::support::{Table, WorkDir, difference};

/// Curved and turning walls and an unsteady inlet, on 67 x 43 cells.
pub const CURVED: &str = include_str!("../../data/agreement.toml");

/// The relative difference that rounding in f32 may make.
pub const ROUNDING: f64 = 5e-5;

/// The forces and torques of all bodies at all times, as one list.
fn loads(series: &Table) -> Vec<f64> {
    let mut loads = Vec::new();
    for (name, column) in series {
        if name.ends_with(".fx") || name.ends_with(".fy") || name.ends_with(".torque") {
            loads.extend(column);
        }
    }
    loads
}

/// `found` and `expected` are the folders of two runs, which have a probe called `wake`.
#[track_caller]
pub fn assert_same_run(dir: &WorkDir, found: &str, expected: &str) {
    assert!(difference(&dir.last_velocity(found), &dir.last_velocity(expected)) < ROUNDING, "{found}");
    let found_series = dir.table(&format!("{found}/series.csv"));
    let expected_series = dir.table(&format!("{expected}/series.csv"));
    assert!(difference(&loads(&found_series), &loads(&expected_series)) < ROUNDING, "{found}");
    for name in ["step", "mass", "kinetic_energy", "wake.ux"] {
        assert!(difference(&found_series[name], &expected_series[name]) < ROUNDING, "{name} of {found}");
    }
}
