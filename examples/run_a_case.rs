//! Runs a case to its end and reads its summary: the drag of a cylinder in a channel.
//!
//! ```sh
//! cargo run --release --example run_a_case
//! ```

use ninefold::{Case, Status};

/// Schäfer and Turek's benchmark 2D-1, at Re 20, with ten cells across the cylinder.
const CASE: &str = r#"
    [domain]
    size = [2.2, 0.41]
    spacing = 0.01

    [fluid]
    viscosity = 1e-3

    [boundary]
    left = { type = "inlet", flow_rate = "0.2 * 0.41" }
    right = "outlet"
    all = "wall"

    [[body]]
    name = "cylinder"
    shape = "circle"
    center = [0.2, 0.2]
    radius = 0.05

    [run]
    time = 100
    steady = 1e-4
"#;

/// From `validation/published/dfg_2d1.csv`.
const PUBLISHED_CD: f64 = 5.5795;

/// The relative error to allow on so coarse a grid.
const TOLERANCE: f64 = 0.01;

pub fn main() -> Result<(), Box<dyn std::error::Error>> {
    let case = Case::from_toml("cylinder", CASE)?;

    // The folder gets the same files as from `lbm run`. Name one of your own to keep them.
    let folder = tempfile::tempdir()?;
    let summary = ninefold::run(&case, folder.path())?;

    // The library prints nothing, and a flow that blows up is not an error. So look at the warnings and the status.
    for warning in &summary.warnings {
        eprintln!("warning: {warning}");
    }
    println!("{} after {} steps on {}", summary.status, summary.steps, summary.device);
    assert_eq!(summary.status, Status::Steady);

    let cd = summary.bodies["cylinder"].cd;
    println!("cd = {cd:.4}, against the published {PUBLISHED_CD}");
    assert!((cd / PUBLISHED_CD - 1.0).abs() < TOLERANCE);
    Ok(())
}
