//! The forecast prefers the blocks that fit a grid into one round of the cores.

use super::support::{gpu, problem, settings};
use crate::gpu::Adapter;
use crate::gpu::choice::Choice;
use crate::gpu::forecast::order_blocks;
use crate::gpu::shader::{BlockSpec, TileShape};
use crate::solver::Kernel;

const SITES: Choice = Choice::Site { workgroup: 128 };

fn blocks(lanes: u32, depth: usize) -> Choice {
    Choice::Block {
        blocks: BlockSpec { lanes, bands: 12, band_rows: 3, edge_sets: 2, slots: 0, answers: false },
        tiles: TileShape { depth, side: 24, workgroup: 256 },
    }
}

#[test]
fn a_shallower_pass_goes_first_where_it_saves_a_round() {
    // Blocks of 64 x 36 cover it with 4 x 5 at depth 8, and with 3 x 4 at depth 6.
    let case = "domain.cells = [156, 96]\nfluid.tau = 0.7\nboundary.all = 'periodic'\nrun.steps = 1";
    let gpu = gpu(Adapter::select(None).unwrap(), &problem(case), &settings(Kernel::Site, 1)).unwrap();
    let ordered = |cores: usize| {
        let mut candidates = [blocks(32, 8), SITES, blocks(32, 6), blocks(16, 4)];
        order_blocks(&gpu.state.slabs, &mut candidates, cores);
        candidates
    };
    assert_eq!(ordered(12), [blocks(32, 6), SITES, blocks(32, 8), blocks(16, 4)]);
    assert_eq!(ordered(20), [blocks(32, 8), SITES, blocks(32, 6), blocks(16, 4)]);
}
