//! Flows with a scalar, a drag or a rheology.

use super::comparison::{AOS_ON_CPU, GPU, ON_CPU, ON_GPU, assert_agree};
use crate::support::{Changes, HEATED, case, changed};

const CURVED: &str = include_str!("../../data/agreement.toml");

const SPLIT: (&str, &str) = ("solver.max_binding_bytes", "90000");
const THREE_STEPS: (&str, &str) = ("solver.steps_per_pass", "3");
const MARCHING: Changes = &[GPU, THREE_STEPS, ("solver.kernel", "march")];
const IN_BLOCKS: Changes = &[GPU, THREE_STEPS, ("solver.kernel", "block")];

const CARREAU: (&str, &str) =
    ("fluid.rheology", r#"{ model = "carreau", index = 0.5, time = 300, infinite_viscosity = 0.005 }"#);

#[test]
fn a_scalar_in_every_kernel_and_layout() {
    let settings: [Changes; 8] = [
        ON_CPU,
        AOS_ON_CPU,
        &[("solver.steps_per_pass", "7"), ("solver.threads", "3")],
        &[GPU, ("solver.layout", "aos"), SPLIT],
        &[GPU, ("solver.layout", "aos"), ("solver.kernel", "staged"), ("solver.memory", "low")],
        &[GPU, ("solver.steps_per_pass", "2"), ("solver.kernel", "tile"), ("solver.memory", "low")],
        &[GPU, THREE_STEPS, ("solver.kernel", "march"), SPLIT],
        IN_BLOCKS,
    ];
    assert_agree(&case(HEATED), 2e-5, &settings);
}

#[test]
fn a_scalar_in_double_and_half_precision() {
    for (precision, tolerance) in [("f64", 1e-10), ("f16", 1e-2)] {
        let precision = ("solver.precision", precision);
        assert_agree(&case(HEATED), tolerance, &[&[precision], &[precision, GPU, ("solver.steps_per_pass", "2")]]);
    }
}

#[test]
fn dye_that_is_kept_within_its_bounds() {
    let dye = [("scalar.diffusivity", "1e-4"), ("boundary.left.scalar", "y > 20"), ("solver.collision", "central")];
    assert_agree(&changed(&case(CURVED), &dye), 2e-5, &[ON_CPU, ON_GPU, IN_BLOCKS]);
}

#[test]
fn a_floor_and_a_ceiling() {
    assert_agree(&changed(&case(CURVED), &[("fluid.depth", "9")]), 2e-5, &[ON_CPU, ON_GPU, MARCHING]);
}

#[test]
fn a_rheology_alone_and_with_a_scalar() {
    assert_agree(&changed(&case(CURVED), &[CARREAU]), 2e-5, &[ON_CPU, ON_GPU, MARCHING]);
    let solid_sponge = ("body.3", r#"{ name = "post", shape = "circle", center = [32, 35], radius = 3 }"#);
    assert_agree(&changed(&case(HEATED), &[CARREAU, solid_sponge]), 2e-5, &[AOS_ON_CPU, IN_BLOCKS]);
}
