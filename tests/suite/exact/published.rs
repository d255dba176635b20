//! Published benchmarks, on coarse grids.

use ninefold::{Case, Status};

use crate::support::{assert_near, case, changed, run};

#[test]
fn the_cavity_at_re_100_matches_ghia() {
    let changes = [("domain.cells", "[48, 48]"), ("fluid.reynolds", "100"), ("solver.backend", "cpu")];
    let found = run(&changed(&Case::example("cavity").unwrap(), &changes));
    assert_eq!(found.summary.status, Status::Steady);

    let profile = &found.table("lines/vertical.csv")["ux"];
    let published = include_str!("../../../validation/published/ghia1982_u.csv");
    for row in published.lines().filter(|line| line.starts_with("0.")) {
        let columns: Vec<f64> = row.split(',').map(|cell| cell.parse().unwrap()).collect();
        let y = columns[0];
        let ux_at_re_100 = columns[1];
        // The example's line has the 129 points of Ghia's grid.
        let point = (y * 128.0).round() as usize;
        assert!((profile[point] - ux_at_re_100).abs() < 0.02, "at y = {y}");
    }
}

#[test]
fn the_dfg_cylinder_has_its_drag_at_20_cells() {
    let summary = run(&case(include_str!("../../../validation/dfg.toml"))).summary;
    let cd = summary.bodies["cylinder"].cd;
    let pressure_drop = summary.probes["front"].pressure - summary.probes["back"].pressure;
    println!("cd {cd}");
    assert_near(cd, 5.579_535, 0.01);
    assert_near(pressure_drop, 0.117_52, 0.03);
}
