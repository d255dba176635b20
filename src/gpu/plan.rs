//! The dispatches of one pass.

use std::ops::Range;

use super::bindings::SlabBindings;
use super::choice::{Choice, StripShape, strip_width};
use super::dispatch::{dispatch, dispatched};
use super::partition::overlap;
use super::regions::{BlockContent, Blocks};
use super::shader::{KernelSpec, MarchSpec, TileShape};
use super::slabs::Slabs;
use super::subgroups::require_enough_lanes;
use super::tables::WorkRectangle;
use crate::error::Result;
use crate::solver::Kernel;

pub struct PassPlan {
    pub choice: Choice,
    stages: Vec<PassStage>,
}

/// One kernel's share of a pass, before it is compiled.
struct StageWork {
    kernel: Kernel,
    full: KernelSpec,
    /// For a pass of fewer steps than the depth.
    partial: KernelSpec,
    /// For each slab.
    rectangles: Vec<Vec<WorkRectangle>>,
}

/// The same, ready to run.
struct PassStage {
    full: wgpu::ComputePipeline,
    partial: wgpu::ComputePipeline,
    /// One for each slab that has work.
    dispatches: Vec<SlabDispatch>,
    #[cfg(test)]
    work: StageWork,
}

struct SlabDispatch {
    bindings: SlabBindings,
    workgroups: usize,
}

impl PassPlan {
    pub fn new(slabs: &mut Slabs, choice: Choice) -> Result<PassPlan> {
        PassPlan::over(slabs, choice, &[slabs.problem.members()[0].owned_rows()])
    }

    /// For only some rows of each member. The one-step kernel always takes all.
    pub fn over(slabs: &mut Slabs, choice: Choice, ranges: &[Range<usize>]) -> Result<PassPlan> {
        let mut work = divide_work(slabs, choice, ranges);
        work.retain(|stage| stage.rectangles.iter().any(|of_slab| !of_slab.is_empty()));
        let kernels: Vec<KernelSpec> = work.iter().flat_map(|stage| [stage.full, stage.partial]).collect();
        slabs.compile(&kernels)?;
        let mut stages = Vec::new();
        for stage in work {
            stages.push(PassStage::new(slabs, stage)?);
        }
        Ok(PassPlan { choice, stages })
    }

    /// Records `steps` steps from the buffers `state` to the spare ones, with the schedule's block at `offset`.
    pub fn record(&self, pass: &mut wgpu::ComputePass<'_>, state: usize, steps: u64, offset: u32) {
        let is_full = steps == self.choice.depth() as u64;
        for stage in &self.stages {
            pass.set_pipeline(if is_full { &stage.full } else { &stage.partial });
            for slab in &stage.dispatches {
                pass.set_bind_group(0, &slab.bindings[state], &[offset]);
                dispatch(pass, slab.workgroups);
            }
        }
    }

    /// The sites that are dispatched to `kernel` in each pass.
    #[cfg(test)]
    pub fn sites_served_by(&self, kernel: Kernel) -> usize {
        let stages = self.stages.iter().filter(|stage| stage.work.kernel == kernel);
        stages.flat_map(|stage| &stage.work.rectangles).flatten().map(|rectangle| rectangle.sites()).sum()
    }
}

impl PassStage {
    fn new(slabs: &mut Slabs, work: StageWork) -> Result<PassStage> {
        let full = usable_pipeline(slabs, work.full)?;
        let partial = usable_pipeline(slabs, work.partial)?;
        let mut dispatches = Vec::new();
        for (slab, rectangles) in work.rectangles.iter().enumerate() {
            if rectangles.is_empty() {
                continue;
            }
            let mut items = rectangles.clone();
            items.resize(dispatched(items.len()), WorkRectangle::default());
            let bindings = slabs.bind(slab, work.kernel.into(), bytemuck::cast_slice(&items), None)?;
            let workgroups = match work.full {
                KernelSpec::Site { workgroup } => rectangles[0].sites().div_ceil(workgroup as usize),
                _ => rectangles.len(),
            };
            dispatches.push(SlabDispatch { bindings, workgroups });
        }
        Ok(PassStage {
            full,
            partial,
            dispatches,
            #[cfg(test)]
            work,
        })
    }
}

fn usable_pipeline(slabs: &mut Slabs, kernel: KernelSpec) -> Result<wgpu::ComputePipeline> {
    let pipeline = slabs.pipeline(kernel)?;
    if let KernelSpec::March(MarchSpec { answers: true, depth, .. }) = kernel {
        require_enough_lanes(slabs, &pipeline, depth)?;
    }
    Ok(pipeline)
}

fn divide_work(slabs: &Slabs, choice: Choice, ranges: &[Range<usize>]) -> Vec<StageWork> {
    match choice {
        Choice::Site { workgroup } => vec![site_work(slabs, workgroup)],
        Choice::Tile(tiles) => {
            let blocks = blocks_of_slabs(slabs, ranges, [tiles.inner_side(); 2], tiles.depth);
            vec![tile_work(&blocks, tiles, BlockContent::Solid)]
        }
        Choice::March { strips, tiles } => {
            let subgroups = (strips.workgroup / strips.lanes) as usize;
            let width = subgroups * strip_width(strips.lanes, tiles.depth);
            let blocks = blocks_of_slabs(slabs, ranges, [width, tiles.inner_side()], tiles.depth);
            let marched = if strips.walls { BlockContent::Walls } else { BlockContent::Fluid };
            vec![march_work(slabs, &blocks, strips, tiles.depth, marched), tile_work(&blocks, tiles, marched)]
        }
    }
}

/// For each slab, the blocks of its part of `ranges` in every member.
fn blocks_of_slabs(slabs: &Slabs, ranges: &[Range<usize>], block_size: [usize; 2], depth: usize) -> Vec<Vec<Blocks>> {
    let mut of_slabs = Vec::new();
    for owned in &slabs.partition.owned {
        let mut of_slab = Vec::new();
        for (member, problem) in slabs.problem.members().into_iter().enumerate() {
            for rows in ranges.iter().map(|rows| overlap(rows, owned)).filter(|rows| !rows.is_empty()) {
                let first_row = member * problem.grid().ny + rows.start - owned.start + slabs.partition.extent.halo;
                let mut blocks = Blocks::new(problem, rows, block_size, depth);
                blocks.first_row = first_row;
                of_slab.push(blocks);
            }
        }
        of_slabs.push(of_slab);
    }
    of_slabs
}

fn site_work(slabs: &Slabs, workgroup: u32) -> StageWork {
    let spec = KernelSpec::Site { workgroup };
    let whole = |rows: &Range<usize>| vec![WorkRectangle::new(0..slabs.partition.extent.pitch, 0..rows.len())];
    let rectangles = slabs.partition.owned.iter().map(whole).collect();
    StageWork { kernel: Kernel::Site, full: spec, partial: spec, rectangles }
}

/// Tiles over the blocks that hold more than `least`.
fn tile_work(blocks: &[Vec<Blocks>], tiles: TileShape, least: BlockContent) -> StageWork {
    let spec = KernelSpec::Tile(tiles);
    let of_slab = |slab: &Vec<Blocks>| slab.iter().flat_map(|blocks| blocks.tiles(least)).collect();
    StageWork { kernel: Kernel::Tile, full: spec, partial: spec, rectangles: blocks.iter().map(of_slab).collect() }
}

/// Strips over the blocks that hold up to `most`.
fn march_work(
    slabs: &Slabs,
    blocks: &[Vec<Blocks>],
    strips: StripShape,
    depth: usize,
    most: BlockContent,
) -> StageWork {
    let answers = !slabs.device.capabilities.tells_subgroup_size();
    let full = MarchSpec { workgroup: strips.workgroup, depth, walls: strips.walls, partial: false, answers };
    let of_slab = |slab: &Vec<Blocks>| slab.iter().flat_map(|blocks| blocks.strips(most, strips.rows)).collect();
    StageWork {
        kernel: Kernel::March,
        full: KernelSpec::March(full),
        partial: KernelSpec::March(MarchSpec { partial: true, ..full }),
        rectangles: blocks.iter().map(of_slab).collect(),
    }
}
