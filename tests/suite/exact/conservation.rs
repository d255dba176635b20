//! Closed flows keep their mass, and nearly all of their energy if they are nearly inviscid.

use ninefold::{Case, Status};

use crate::support::{assert_near, case, changed, run};

/// A closed box whose lid moves at `speed`, which is a TOML value.
fn box_with_lid(speed: &str) -> Case {
    case(&format!(
        "domain.cells = [37, 31]
        fluid.tau = 0.6
        run.steps = 10000
        boundary = {{ all = 'wall', top = {{ type = 'wall', velocity = [{speed}, 0] }} }}"
    ))
}

#[test]
fn a_box_with_any_lid_keeps_its_mass() {
    let plain = box_with_lid("0.1");
    let compressible = changed(&plain, &[("solver.backend", "gpu"), ("solver.equilibrium", "compressible")]);
    let uneven = changed(
        &box_with_lid("'0.002*x*cos(t/900)'"),
        &[("boundary.left", "slip"), ("boundary.right", "{ type = 'wall', velocity = [0, -0.05] }")],
    );
    let block_in_the_corner = "[{ shape = 'rectangle', min = [-1, 20], max = [6, 32] }]";
    let ending_at_a_body = changed(&plain, &[("body", block_in_the_corner), ("solver.collision", "central")]);
    for case in [plain, compressible, uneven, ending_at_a_body] {
        let mass = run(&case).series("mass");
        let final_mass = mass[mass.len() - 1];
        println!("drift {:.1e}", final_mass / mass[0] - 1.0);
        assert_near(final_mass, mass[0], 1e-6);
    }
}

#[test]
fn only_the_central_collision_survives_the_shear_layer() {
    let example = Case::example("shear_layer").unwrap();
    let coarse = changed(&example, &[("domain.cells", "[128, 128]"), ("solver.backend", "cpu")]);
    let energy = run(&coarse).series("kinetic_energy");
    let kept = energy[energy.len() - 1] / energy[0];
    println!("kept {kept:.4}");
    assert!((0.97..1.0).contains(&kept));
    for collision in ["bgk", "trt"] {
        let found = run(&changed(&coarse, &[("solver.collision", collision)]));
        assert_eq!(found.summary.status, Status::Diverged);
    }
}
