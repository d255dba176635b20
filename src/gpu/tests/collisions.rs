//! The three forms of every collision's arithmetic give one answer. A new collision is tested by being listed.

use std::sync::Arc;

use strum::VariantArray;

use super::support::{gpu, problem, reference_state, settings, state_after, worst_difference};
use crate::gpu::Adapter;
use crate::lattice::{C, Q};
use crate::physics::{Collision, Equilibrium};
use crate::problem::Problem;
use crate::solver::{Kernel, Precision, Settings};

const STEPS: u64 = 11;
/// In f64, where only rounding may tell the forms apart.
const TOLERANCE: f64 = 1e-12;

const SHEAR: &str = r#"
    domain.cells = [36, 20]
    boundary.all = "periodic"
    initial.velocity = ["0.02 + 0.06*sin(2*pi*y/10) + 0.02*cos(2*pi*x/12)", "0.01 + 0.04*cos(2*pi*x/18)"]
    fluid.tau = 0.6
    run.steps = 11
"#;
const FORCE_AND_EDDIES: &str = r#"
    fluid.acceleration = ["2e-4*sin(2*pi*y/20)*cos(t/3)", "1e-4*cos(2*pi*x/36)"]
    solver.smagorinsky = 0.4
"#;
/// Its curved wall has rules, whose sites take other paths through both back ends.
const CYLINDER: &str = "body = [{ shape = 'circle', center = [12.3, 9.6], radius = 3.2 }]";

fn sheared(collision: Collision, equilibrium: Equilibrium, more: &str) -> Arc<Problem> {
    problem(&format!("{SHEAR}{more}\nsolver.collision = '{collision}'\nsolver.equilibrium = '{equilibrium}'"))
}

fn assert_back_ends_agree(problem: &Arc<Problem>) {
    let model = problem.physics.flow();
    let expected = reference_state(problem, STEPS);
    let double = Settings { precision: Precision::F64, threads: Some(1), ..settings(Kernel::March, 2) };

    let mut cpu = crate::cpu::solver(Arc::clone(problem), &double).unwrap();
    let difference = worst_difference(&state_after(cpu.as_mut(), problem, STEPS), &expected);
    assert!(difference < TOLERANCE, "the CPU differs by {difference:e} for {model:?}");

    let mut gpu = gpu(Adapter::select(None).unwrap(), problem, &double).unwrap();
    let difference = worst_difference(&state_after(&mut gpu, problem, STEPS), &expected);
    assert!(difference < TOLERANCE, "the GPU differs by {difference:e} for {model:?}");
}

#[test]
fn every_collision_agrees_on_every_back_end() {
    for &collision in Collision::VARIANTS {
        for &equilibrium in collision.declaration().equilibria {
            assert_back_ends_agree(&sheared(collision, equilibrium, ""));
            assert_back_ends_agree(&sheared(collision, equilibrium, FORCE_AND_EDDIES));
            assert_back_ends_agree(&sheared(collision, equilibrium, CYLINDER));
        }
    }
}

/// The sum over all sites of each population times its `weight`.
fn total(state: &[f64], weight: fn(usize) -> f64) -> f64 {
    state.iter().enumerate().map(|(index, value)| weight(index % Q) * value).sum()
}

#[test]
fn every_collision_keeps_mass_and_momentum() {
    let weights: [fn(usize) -> f64; 3] = [|_| 1.0, |i| f64::from(C[i][0]), |i| f64::from(C[i][1])];
    for &collision in Collision::VARIANTS {
        for &equilibrium in collision.declaration().equilibria {
            let problem = sheared(collision, equilibrium, "solver.smagorinsky = 0.4");
            let before = reference_state(&problem, 0);
            let after = reference_state(&problem, STEPS);
            for weight in weights {
                let change = total(&after, weight) - total(&before, weight);
                assert!(change.abs() < 1e-10, "{collision} changes a total by {change:e}");
            }
        }
    }
}
