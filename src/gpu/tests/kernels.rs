//! Each multi-step kernel serves the sites that it should, and gives the reference's answer there.

use std::process::Command;
use std::sync::Arc;

use super::flows::{START, TestFlow, circles};
use super::support::{gpu, problem, reference_state, settings, state_after, worst_difference};
use crate::gpu::Adapter;
use crate::gpu::choice::{Choice, MIN_STRIP_ROWS, strip_width};
use crate::gpu::lane_rules::LaneRules;
use crate::problem::Problem;
use crate::solver::{Kernel, Layout, Memory, Precision, Settings, Solver};

/// Every depth that `auto` can pick on some adapter. A test in `choice/` holds these to its guesses.
pub const MARCH_DEPTHS: [usize; 5] = [2, 3, 4, 6, 8];
pub const BLOCK_DEPTHS: [usize; 4] = [2, 4, 6, 8];
pub const TILE_DEPTHS: [usize; 6] = [2, 4, 5, 6, 7, 8];

/// It is prime, so that at every depth some full passes are followed by a partial one.
const STEPS: u64 = 29;
/// In f32. Rounding gives about a tenth of it.
const TOLERANCE: f64 = 1e-5;

/// How a pass was divided.
#[derive(Debug, Default, PartialEq)]
struct SitesServed {
    site: usize,
    tile: usize,
    block: usize,
    march: usize,
}

struct CheckedRun {
    choice: Choice,
    served: SitesServed,
    slabs: usize,
    memory_bytes: u64,
}

/// Runs `problem` on the GPU, and holds every population to `expected`.
fn checked_run(problem: &Arc<Problem>, expected: &[f64], settings: &Settings, tolerance: f64) -> CheckedRun {
    let mut gpu = gpu(Adapter::select(None).unwrap(), problem, settings).unwrap();
    let choice = gpu.plan.choice;
    assert_eq!(Some(choice.depth()), settings.steps_per_pass);
    let difference = worst_difference(&state_after(&mut gpu, problem, STEPS), expected);
    assert!(difference < tolerance, "{choice:?} differs by {difference:e}");
    let served = SitesServed {
        site: gpu.plan.sites_served_by(Kernel::Site),
        tile: gpu.plan.sites_served_by(Kernel::Tile),
        block: gpu.plan.sites_served_by(Kernel::Block),
        march: gpu.plan.sites_served_by(Kernel::March),
    };
    println!("{choice:?} in {}: {served:?}, off by {difference:e}", settings.precision);
    CheckedRun { choice, served, slabs: gpu.execution().slabs, memory_bytes: gpu.execution().memory_bytes }
}

/// Counts the sites in the columns of a `march` that have a rule within reach of a pass, or lie in a short gap
/// beside such.
fn sites_near_rules(problem: &Problem, choice: Choice) -> usize {
    let Choice::March { strips, blocks, tiles } = choice else { panic!("{choice:?} does not march") };
    let width = strip_width(strips.lanes, tiles.depth) * (strips.workgroup / strips.lanes) as usize;
    let grid = problem.grid();
    let reach = tiles.depth as i64;
    let mut is_near = ndarray::Array2::from_elem((grid.ny, grid.nx), false);
    for (y, row) in problem.geometry.rows.iter().enumerate() {
        for ruled in &row.ruled {
            for near_y in (-reach..=reach).filter_map(|up| grid.resolve(1, y as i64 + up)) {
                for near_x in (-reach..=reach).filter_map(|right| grid.resolve(0, i64::from(ruled.x) + right)) {
                    is_near[[near_y, near_x]] = true;
                }
            }
        }
    }
    // The flow has rules all along its left and right sides, whose columns share a block if they are wide enough.
    let rim = Some(strip_width(blocks.unwrap().lanes, tiles.depth) / 4 * 2).filter(|rim| *rim > tiles.depth);
    let mut edges = vec![0, grid.nx];
    edges.extend((rim.unwrap_or(0)..grid.nx - rim.unwrap_or(0)).step_by(width).chain(rim.map(|rim| grid.nx - rim)));
    edges.sort();
    let mut sites = 0;
    for span in edges.windows(2) {
        let column = is_near.slice(ndarray::s![.., span[0]..span[1]]);
        let rows: Vec<bool> = column.outer_iter().map(|row| row.iter().any(|is_near| *is_near)).collect();
        let counted = rows.chunk_by(|a, b| a == b).filter(|run| run[0] || run.len() < MIN_STRIP_ROWS);
        sites += counted.map(|run| run.len() * column.ncols()).sum::<usize>();
    }
    sites
}

fn assert_marches(flow: TestFlow, depths: &[usize]) {
    let problem = flow.problem();
    let sites = problem.grid().sites();
    let expected = reference_state(&problem, STEPS);
    for &depth in depths {
        let run = checked_run(&problem, &expected, &settings(Kernel::March, depth), TOLERANCE);
        let block = match flow {
            TestFlow::Periodic | TestFlow::Walled | TestFlow::Pinched => 0,
            // The lid's row, and those that it reaches in a pass.
            TestFlow::Curved => (1 + depth) * problem.grid().nx,
            TestFlow::Ruled => sites_near_rules(&problem, run.choice),
        };
        let served = SitesServed { block, march: sites - block, ..SitesServed::default() };
        assert_eq!(run.served, served, "{flow:?} at depth {depth}");
        assert!(run.served.march > sites / 4, "{flow:?} at depth {depth} leaves too little to march");
        assert_eq!(block > 0, matches!(flow, TestFlow::Ruled | TestFlow::Curved));
    }
}

/// Those of `MARCH_DEPTHS` that the adapter's subgroups are wide enough for.
fn possible_march_depths() -> Vec<usize> {
    let capabilities = &Adapter::select(None).unwrap().capabilities;
    let [fewest, _] = capabilities.subgroup_sizes.expect("the tests need an adapter with subgroups");
    let is_possible = |depth: &usize| !capabilities.tells_subgroup_size() || strip_width(fewest, *depth) > 0;
    MARCH_DEPTHS.into_iter().filter(is_possible).collect()
}

/// Gives `test` the depths to march at. If a software adapter cannot take them all, this runs the calling test again
/// in a process of its own, where Mesa gives it 16 lanes. That must be enough. A real GPU takes the depths that it can.
fn with_wide_subgroups(test: impl FnOnce(&[usize])) {
    const VECTOR_WIDTH: &str = "LP_NATIVE_VECTOR_WIDTH";
    const WIDEST: &str = "512";

    let depths = possible_march_depths();
    if depths == MARCH_DEPTHS || !Adapter::select(None).unwrap().capabilities.is_software() {
        return test(&depths);
    }
    assert_ne!(std::env::var(VECTOR_WIDTH).as_deref(), Ok(WIDEST), "this adapter's subgroups cannot be widened");
    // The harness names each thread after its test.
    let name = std::thread::current().name().unwrap().to_owned();
    let mut child = Command::new(std::env::current_exe().unwrap());
    let output = child.args(["--exact", &name, "--nocapture"]).env(VECTOR_WIDTH, WIDEST).output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    println!("{printed}");
    assert!(output.status.success() && printed.contains("1 passed"));
}

#[test]
fn march_serves_all_of_a_periodic_flow_at_every_depth() {
    with_wide_subgroups(|depths| assert_marches(TestFlow::Periodic, depths));
}

#[test]
fn march_serves_all_of_a_walled_flow_at_every_depth() {
    with_wide_subgroups(|depths| assert_marches(TestFlow::Walled, depths));
}

#[test]
fn march_leaves_only_the_blocks_near_irregular_rules_to_the_block_kernel_at_every_depth() {
    with_wide_subgroups(|depths| assert_marches(TestFlow::Ruled, depths));
}

#[test]
fn march_serves_curved_walls_and_leaves_only_a_lid_to_the_block_kernel_at_every_depth() {
    with_wide_subgroups(|depths| assert_marches(TestFlow::Curved, depths));
}

#[test]
fn march_serves_all_of_a_flow_through_narrow_gaps_at_every_depth() {
    let rules = LaneRules::of(&TestFlow::Pinched.problem());
    assert!(rules.pinched_curves && rules.bent_curves);
    with_wide_subgroups(|depths| assert_marches(TestFlow::Pinched, depths));
}

#[test]
fn block_serves_all_of_each_flow_at_every_depth() {
    with_wide_subgroups(|depths| {
        for flow in TestFlow::ALL {
            let problem = flow.problem();
            let all = SitesServed { block: problem.grid().sites(), ..SitesServed::default() };
            let expected = reference_state(&problem, STEPS);
            for depth in BLOCK_DEPTHS.into_iter().filter(|depth| depths.contains(depth)) {
                let run = checked_run(&problem, &expected, &settings(Kernel::Block, depth), TOLERANCE);
                assert_eq!(run.served, all, "{flow:?} at depth {depth}");
            }
        }
    });
}

#[test]
fn tiles_take_over_where_irregular_rules_lie_too_thickly_for_a_block() {
    with_wide_subgroups(|depths| {
        let problem = problem(&format!("{START}\nboundary.all = 'periodic'\n{}", circles(6, 0.01)));
        let settings = settings(Kernel::Block, depths[depths.len() - 1]);
        let served = checked_run(&problem, &reference_state(&problem, STEPS), &settings, TOLERANCE).served;
        assert!(served.tile > 0);
        assert_eq!(served.tile + served.block, problem.grid().sites());
    });
}

#[test]
fn with_low_memory_every_kernel_advances_slabs_through_one_spare() {
    let problem = TestFlow::Ruled.problem();
    let expected = reference_state(&problem, STEPS);
    for usual in [settings(Kernel::Site, 1), settings(Kernel::March, 2), settings(Kernel::Block, 2)] {
        let two_copies = checked_run(&problem, &expected, &usual, TOLERANCE);
        let low = checked_run(&problem, &expected, &Settings { memory: Some(Memory::Low), ..usual }, TOLERANCE);
        assert!(low.slabs > 4);
        let one_copy = 36 * problem.grid().sites() as u64;
        assert!(low.memory_bytes < two_copies.memory_bytes - one_copy / 2, "{:?}", low.choice);
    }
}

#[test]
fn march_goes_as_deep_as_the_subgroups_allow_when_they_are_not_widened() {
    let deepest = possible_march_depths().pop().unwrap();
    assert_marches(TestFlow::Walled, &[deepest]);
}

#[test]
fn march_serves_slabs_and_every_precision_at_their_usual_depths() {
    with_wide_subgroups(|depths| {
        let problem = TestFlow::Periodic.problem();
        let expected = reference_state(&problem, STEPS);
        let all_marched = SitesServed { march: problem.grid().sites(), ..SitesServed::default() };

        let split = Settings { max_binding_bytes: Some(400_000), ..settings(Kernel::March, depths[depths.len() - 1]) };
        let run = checked_run(&problem, &expected, &split, TOLERANCE);
        assert!(run.slabs > 2);
        assert_eq!(run.served, all_marched);

        let double = Settings { precision: Precision::F64, ..settings(Kernel::March, 4) };
        assert_eq!(checked_run(&problem, &expected, &double, 1e-12).served, all_marched);
        let half = Settings { precision: Precision::F16, ..settings(Kernel::March, 6) };
        assert_eq!(checked_run(&problem, &expected, &half, 5e-3).served, all_marched);
    });
}

#[test]
fn the_choice_of_kernel_changes_no_bit() {
    for flow in [TestFlow::Ruled, TestFlow::Curved, TestFlow::Pinched] {
        let problem = flow.problem();
        let state = |kernel: Kernel, depth: usize| {
            let mut gpu = gpu(Adapter::select(None).unwrap(), &problem, &settings(kernel, depth)).unwrap();
            state_after(&mut gpu, &problem, STEPS)
        };
        let expected = state(Kernel::Site, 1);
        for kernel in [Kernel::March, Kernel::Block, Kernel::Tile] {
            assert!(state(kernel, 2) == expected, "{kernel} on {flow:?}");
        }
        // The last has a patch of one row, and is cut into slabs.
        for (workgroup_size, max_binding_bytes) in [(None, None), (Some(48), Some(200_000))] {
            let staged =
                Settings { layout: Layout::Aos, workgroup_size, max_binding_bytes, ..settings(Kernel::Staged, 1) };
            let mut gpu = gpu(Adapter::select(None).unwrap(), &problem, &staged).unwrap();
            assert!(state_after(&mut gpu, &problem, STEPS) == expected, "staged on {flow:?}");
        }
    }
}

#[test]
fn nothing_that_a_solid_site_holds_reaches_the_fluid() {
    for flow in [TestFlow::Curved, TestFlow::Pinched] {
        let problem = flow.problem();
        let grid = problem.grid();
        let expected = reference_state(&problem, STEPS);
        let mut start = reference_state(&problem, 0);
        for (site, populations) in start.chunks_mut(problem.physics.width()).enumerate() {
            if problem.geometry.is_solid([site % grid.nx, site / grid.nx]) {
                populations.fill(f64::NAN);
            }
        }
        for kernel in [Kernel::March, Kernel::Block] {
            let mut gpu = gpu(Adapter::select(None).unwrap(), &problem, &settings(kernel, 2)).unwrap();
            gpu.write_rows(0, &start).unwrap();
            gpu.start_at(0).unwrap();
            gpu.advance(STEPS).unwrap();
            let found = gpu.read_rows(0..grid.ny).unwrap();
            assert!(worst_difference(&found, &expected) < TOLERANCE, "{kernel} on {flow:?}");
        }
    }
}

#[test]
fn site_and_tile_serve_all_of_each_flow_at_every_depth() {
    for flow in TestFlow::ALL {
        let problem = flow.problem();
        let sites = problem.grid().sites();
        let expected = reference_state(&problem, STEPS);
        let run = checked_run(&problem, &expected, &settings(Kernel::Site, 1), TOLERANCE);
        assert_eq!(run.served, SitesServed { site: sites, ..SitesServed::default() }, "{flow:?}");
        for depth in TILE_DEPTHS {
            let run = checked_run(&problem, &expected, &settings(Kernel::Tile, depth), TOLERANCE);
            assert_eq!(run.served, SitesServed { tile: sites, ..SitesServed::default() }, "{flow:?} at depth {depth}");
        }
    }
}
