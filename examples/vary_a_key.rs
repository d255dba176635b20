//! Runs one case for several values of a key: the permeability of a square array of cylinders against their size.
//!
//! ```sh
//! cargo run --release --example vary_a_key
//! ```

use std::f64::consts::PI;

use ninefold::{Case, Status};

/// A creeping flow through one period of the array.
///
/// With a viscosity and an acceleration of 1, Darcy's law makes the mean velocity equal to the permeability.
const CASE: &str = r#"
    [domain]
    size = [1, 1]
    cells = [40, 40]

    [fluid]
    viscosity = 1
    acceleration = [1, 0]

    [boundary]
    all = "periodic"

    [[body]]
    shape = "circle"
    center = [0.5, 0.5]
    radius = 0.25

    [run]
    time = 2
    steady = 1e-4

    [output]
    image = []
    report = false
"#;

struct Published {
    solid_fraction: f64,
    permeability: f64,
}

/// Sangani and Acrivos (1982), from `validation/published/sangani_acrivos1982_square.csv`.
const PUBLISHED: [Published; 4] = [
    Published { solid_fraction: 0.1, permeability: 4.0274e-2 },
    Published { solid_fraction: 0.2, permeability: 1.9406e-2 },
    Published { solid_fraction: 0.3, permeability: 9.7182e-3 },
    Published { solid_fraction: 0.4, permeability: 4.5895e-3 },
];

/// The relative error to allow on this grid.
const TOLERANCE: f64 = 0.02;

pub fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut case = Case::from_toml("array", CASE)?;
    let folder = tempfile::tempdir()?;

    println!("solid  permeability  error");
    for published in PUBLISHED {
        let fraction = published.solid_fraction;
        let radius = (fraction / PI).sqrt();
        case.set("body.0.radius", &radius.to_string())?;

        // Each run needs a folder of its own.
        let summary = ninefold::run(&case, folder.path().join(format!("solid_{fraction}")))?;
        for warning in &summary.warnings {
            eprintln!("warning: {warning}");
        }
        assert_eq!(summary.status, Status::Steady);

        let permeability = summary.mean_velocity[0];
        let error = permeability / published.permeability - 1.0;
        println!("{fraction:5}  {permeability:12.4e}  {:+.2}%", 100.0 * error);
        assert!(error.abs() < TOLERANCE);
    }
    Ok(())
}
