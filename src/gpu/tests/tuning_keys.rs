//! The tuning cache's keys, which are a stored format.

use super::support::{gpu, problem, settings};
use crate::gpu::Adapter;
use crate::gpu::choice::{Choice, StripShape};
use crate::gpu::regions::Content;
use crate::gpu::shader::{BlockSpec, TileShape};
use crate::gpu::tuning_cache::{case_key, choice_key};
use crate::solver::Kernel;

#[test]
fn a_case_keeps_its_key() {
    let problem = problem("domain.cells = [33, 20]\nfluid.tau = 0.7\nboundary.all = 'periodic'\nrun.steps = 1");
    let gpu = gpu(Adapter::select(None).unwrap(), &problem, &settings(Kernel::Site, 1)).unwrap();
    let expected = "Extent { nx: 33, pitch: 34, rows: 20, halo: 0 } Variant { precision: F32, layout: Soa, \
        collision: Trt, compressible: false, eddies: false, forced: false, flagged: false, ruled: false, \
        open_sides: false, periodic: [true, true], members: 1, force_signal: 1, force_planes: 0 } [0, 0]";
    assert_eq!(case_key(&gpu.state.slabs), expected);
}

#[test]
fn a_choice_keeps_its_key() {
    let tiles = TileShape { depth: 8, side: 39, workgroup: 768 };
    let strips = StripShape { workgroup: 64, lanes: 32, a_core: 8, rounds: 2, takes: Content::Walls };
    let blocks = BlockSpec { lanes: 32, bands: 12, band_rows: 4, edge_sets: 1, slots: 0, answers: false };
    assert_eq!(choice_key(Choice::Site { workgroup: 128 }), "Site { workgroup: 128 }");
    assert_eq!(choice_key(Choice::Tile(tiles)), "Tile(Tiling { depth: 8, workgroup: 768, side: 39 })");
    assert_eq!(
        choice_key(Choice::March { strips, blocks: Some(blocks), tiles }),
        "March(Marching { workgroup: 64, lanes: 32, a_core: 8, rounds: 2, takes: Walls }, \
        Blocking { lanes: 32, bands: 12, band_rows: 4 }, \
        Tiling { depth: 8, workgroup: 768, side: 39 })"
    );
}
