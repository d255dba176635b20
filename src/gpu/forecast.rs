//! Tells which shape of block will be quickest on a small grid, without compiling or running any.
//!
//! That turns on whether the blocks fill the cores in one round or in two, and on how many are left over to share out the
//! places with rules. So each shape is really cut, and its blocks' costs are added up.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::choice::Choice;
use super::division::block_costs;
use super::shader::BlockSpec;
use super::slab_part::SlabPart;
use super::slabs::Slabs;

/// That of a dispatch, in the units of `block_cuts.rs`. They were fitted together, to some fifty cases on an H100.
const DISPATCH_COST: usize = 220;
/// A larger grid has so many rounds that the last hardly matters, and takes long to cut.
const MOST_SITES_A_CORE: usize = 10_000;

/// If the first of `candidates` is of blocks, this puts those that are in the order of their forecasts.
pub fn order_blocks(slabs: &Slabs, candidates: &mut [Choice], cores: usize) {
    let Some(&Choice::Block { blocks: first, .. }) = candidates.first() else { return };
    if slabs.problem.grid().sites() > MOST_SITES_A_CORE * cores {
        return;
    }
    // Narrower bands only stand in for these, where the subgroups turn out to be too narrow.
    let rival = |choice: &Choice| match *choice {
        Choice::Block { blocks, .. } if blocks.lanes == first.lanes => Some(blocks),
        _ => None,
    };
    let forecast = |choice: &Choice| {
        Some(Forecast { step_cost: step_cost(slabs, rival(choice)?, choice.depth(), cores), choice: *choice })
    };
    let mut forecasts: Vec<Forecast> = candidates.par_iter().filter_map(forecast).collect();
    forecasts.sort_by(|a, b| a.step_cost.total_cmp(&b.step_cost));
    for (place, forecast) in candidates.iter_mut().filter(|choice| rival(choice).is_some()).zip(forecasts) {
        *place = forecast.choice;
    }
}

struct Forecast {
    choice: Choice,
    step_cost: f64,
}

fn step_cost(slabs: &Slabs, blocks: BlockSpec, depth: usize, cores: usize) -> f64 {
    let rows = [slabs.problem.members()[0].owned_rows()];
    let mut pass_cost = 0;
    for slab in 0..slabs.slabs.len() {
        let costs = block_costs(&SlabPart::all_of(slabs, slab, &rows), blocks, depth, cores);
        pass_cost += DISPATCH_COST + load_of_busiest_core(costs, cores);
    }
    pass_cost as f64 / depth as f64
}

/// If the dearest blocks start first, and each goes to the core that is free soonest.
fn load_of_busiest_core(mut costs: Vec<usize>, cores: usize) -> usize {
    costs.sort_by_key(|cost| Reverse(*cost));
    let mut loads = vec![0; cores];
    for cost in costs {
        if let Some(least) = loads.iter_mut().min() {
            *least += cost;
        }
    }
    loads.into_iter().max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quick_blocks_pass_beside_a_slow_one() {
        assert_eq!(load_of_busiest_core(vec![1, 1, 3, 1], 2), 3);
        assert_eq!(load_of_busiest_core(vec![2, 2, 2], 2), 4);
    }
}
