use std::collections::BTreeSet;

use strum::VariantArray;

use super::chooser::{BLOCKS_FIRST, Chooser};
use super::refusal::check;
use super::survey::GridSurvey;
use crate::gpu::capabilities::Capabilities;
use crate::gpu::tests::{BLOCK_DEPTHS, MARCH_DEPTHS, TILE_DEPTHS};
use crate::solver::{Kernel, Precision, Settings};

#[test]
fn depths_to_six_work_at_the_least_limits_of_webgpu() {
    for depth in 1..=6 {
        for precision in [Precision::F32, Precision::F64] {
            let settings = Settings { steps_per_pass: Some(depth), precision, ..Settings::default() };
            check(&Capabilities::modest(), &settings).unwrap();
        }
    }
}

#[test]
fn what_an_adapter_lacks_is_named() {
    let refusal = |settings: Settings| check(&Capabilities::modest(), &settings).unwrap_err().to_string();
    assert!(refusal(Settings { precision: Precision::F16, ..Settings::default() }).contains("has no f16"));
    assert!(refusal(Settings { kernel: Some(Kernel::March), ..Settings::default() }).contains("needs subgroups"));
    assert!(refusal(Settings { steps_per_pass: Some(12), ..Settings::default() }).contains("at most 10 steps"));
}

#[test]
fn the_first_march_is_deep_on_an_adapter_that_hides_its_subgroup_size() {
    let first_depth = |sizes: [u32; 2]| {
        let capabilities = Capabilities { subgroup_sizes: Some(sizes), ..Capabilities::modest() };
        let survey = GridSurvey { cells: [2048; 2], ..GridSurvey::smallest() };
        let chooser = Chooser { capabilities: &capabilities, settings: &Settings::default(), survey };
        chooser.guesses(Kernel::March)[0].depth()
    };
    assert_eq!([[4, 64], [4, 4], [8, 32], [32, 32]].map(first_depth), [8, 2, 6, 8]);
}

#[test]
fn blocks_replace_tiles_wherever_there_are_subgroups() {
    let kernels = |subgroup_sizes: Option<[u32; 2]>| -> Vec<Kernel> {
        let capabilities = Capabilities { subgroup_sizes, ..Capabilities::modest() };
        let survey = GridSurvey { cells: [200; 2], has_irregular_rules: true, ..GridSurvey::smallest() };
        let chooser = Chooser { capabilities: &capabilities, settings: &Settings::default(), survey };
        chooser.ordered(BLOCKS_FIRST).into_iter().map(|choice| choice.kernel()).collect()
    };
    assert_eq!(kernels(None)[0], Kernel::Tile);
    for sizes in [[4, 4], [4, 64], [8, 32], [32, 32], [32, 64], [64, 128]] {
        let kernels = kernels(Some(sizes));
        assert_eq!(kernels[0], Kernel::Block, "{sizes:?}");
        assert_eq!(kernels.iter().position(|kernel| *kernel == Kernel::Tile), Some(kernels.len() - 1));
    }
}

/// Over the adapters that there are, and every kind of flow.
fn automatic_depths(kernel: Kernel) -> Vec<usize> {
    let plain = GridSurvey { cells: [2048; 2], ..GridSurvey::smallest() };
    let surveys = [plain, GridSurvey { wall_share: 0.5, ..plain }, GridSurvey { curve_share: 0.5, ..plain }];
    let mut depths = BTreeSet::new();
    for kibibytes in 16..=64 {
        for sizes in [[4, 4], [4, 64], [8, 32], [32, 32], [32, 64], [64, 128]] {
            let capabilities = Capabilities {
                subgroup_sizes: Some(sizes),
                workgroup_memory_bytes: 1024 * kibibytes,
                ..Capabilities::modest()
            };
            for &precision in Precision::VARIANTS {
                let settings = Settings { precision, ..Settings::default() };
                for survey in surveys {
                    let chooser = Chooser { capabilities: &capabilities, settings: &settings, survey };
                    depths.extend(chooser.guesses(kernel).iter().map(|choice| choice.depth()));
                }
            }
        }
    }
    depths.into_iter().collect()
}

#[test]
fn the_kernels_are_tested_at_every_depth_that_auto_can_pick() {
    assert_eq!(automatic_depths(Kernel::March), MARCH_DEPTHS);
    assert_eq!(automatic_depths(Kernel::Block), BLOCK_DEPTHS);
    assert_eq!(automatic_depths(Kernel::Tile), TILE_DEPTHS);
}
