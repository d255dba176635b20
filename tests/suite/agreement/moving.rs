//! Bodies that move, with their contacts and a scalar.

use super::comparison::{AOS_ON_CPU, GPU, ON_CPU, ON_GPU, assert_agree};
use crate::support::{MOVING, case};

#[test]
fn every_back_end_moves_bodies_as_the_reference_does() {
    let moving = case(MOVING);
    assert_agree(&moving, 1e-9, &[&[("solver.precision", "f64")]]);
    let deep_in_slabs =
        [GPU, ("solver.max_binding_bytes", "50000"), ("solver.steps_per_pass", "2"), ("solver.memory", "low")];
    assert_agree(&moving, 2e-4, &[ON_CPU, AOS_ON_CPU, ON_GPU, &deep_in_slabs]);
}
