//! Blocks that serve two opposite sides at once give the reference's answer at both.

use super::support::{gpu, problem, reference_state, settings, state_after, worst_difference};
use crate::gpu::Adapter;
use crate::solver::{Kernel, Settings};

const STEPS: u64 = 15;
const TOLERANCE: f64 = 1e-5;

/// A body touches one side, so that not every rim has one like it across the seam.
const START: &str = r#"
    initial.velocity = ["0.04*sin(2*pi*y/24) + 0.01*cos(2*pi*x/16)", "0.03*cos(2*pi*x/32 + 2*pi*y/40)"]
    fluid.tau = 0.7
    run.steps = 15
    body = [{ shape = "circle", center = [60.3, 2.6], radius = 5.2 }]
"#;
const SIDES: [&str; 3] = [
    "{ left = { type = 'inlet', velocity = [0.03, 0] }, right = 'outlet', all = 'slip' }",
    "{ bottom = { type = 'inlet', velocity = [0, 0.03] }, top = 'outlet', all = 'slip' }",
    "{ top = { type = 'wall', velocity = [0.03, 0] }, bottom = 'wall', all = { type = 'pressure', pressure = 0 } }",
];

#[test]
fn opposite_sides_share_blocks_at_even_and_odd_widths_and_in_slabs() {
    for sides in SIDES {
        for nx in [400, 401] {
            let problem = problem(&format!("{START}\ndomain.cells = [{nx}, 160]\nboundary = {sides}"));
            let expected = reference_state(&problem, STEPS);
            for max_binding_bytes in [None, Some(1_200_000)] {
                let settings = Settings { max_binding_bytes, ..settings(Kernel::March, 2) };
                let mut gpu = gpu(Adapter::select(None).unwrap(), &problem, &settings).unwrap();
                let difference = worst_difference(&state_after(&mut gpu, &problem, STEPS), &expected);
                assert!(difference < TOLERANCE, "{sides} at a width of {nx} differs by {difference:e}");

                let blocks = gpu.plan.rectangles_of(Kernel::Block);
                assert!(blocks.iter().any(|block| block.x + block.width > nx + 1), "{sides} at {nx}");
                if max_binding_bytes.is_none() {
                    assert!(blocks.iter().any(|block| block.y + block.height > 160), "{sides} at {nx}");
                }
            }
        }
    }
}
