//! The dispatches of one pass.

use std::ops::Range;

use super::choice::{Choice, Tiling, strip_width};
use super::device::{dispatch, dispatched};
use super::lanes;
use super::regions::{Blocks, Content, Rectangle};
use super::shader::Entry;
use super::slabs::{Bound, Slabs};
use crate::error::Result;

/// One kernel's share of a pass.
struct Stage {
    full: wgpu::ComputePipeline,
    /// For a pass of fewer steps than the depth.
    partial: wgpu::ComputePipeline,
    /// With the number of workgroups.
    slabs: Vec<(Bound, usize)>,
}

pub struct Plan {
    pub choice: Choice,
    stages: Vec<Stage>,
}

/// A stage before it is compiled: its two kernels, and each slab's rectangles.
struct Sketch {
    entries: [Entry; 2],
    work: Vec<Vec<Rectangle>>,
}

/// For each slab, the blocks of its part of `ranges` in every member.
fn blocks(slabs: &Slabs, ranges: &[Range<usize>], width: usize, tiling: Tiling) -> Vec<Vec<Blocks>> {
    let (size, halo) = ([width, tiling.side - 2 * tiling.depth], slabs.partition.extent.halo);
    let of_slab = |owned: &Range<usize>| {
        let mut found = Vec::new();
        for (member, problem) in slabs.problem.members().into_iter().enumerate() {
            for rows in ranges
                .iter()
                .map(|rows| rows.start.max(owned.start)..rows.end.min(owned.end))
                .filter(|rows| !rows.is_empty())
            {
                let mut blocks = Blocks::new(problem, rows, size, tiling.depth);
                blocks.first_row = member * problem.grid().ny + blocks.first_row - owned.start + halo;
                found.push(blocks);
            }
        }
        found
    };
    slabs.partition.owned.iter().map(of_slab).collect()
}

fn sketches(slabs: &Slabs, choice: Choice, ranges: &[Range<usize>]) -> Vec<Sketch> {
    let blocks = |width: usize, tiling: Tiling| blocks(slabs, ranges, width, tiling);
    let tiles = |blocks: &[Vec<Blocks>], Tiling { depth, workgroup, side }: Tiling, least: Content| Sketch {
        entries: [Entry::Tile { workgroup, depth, side }; 2],
        work: blocks.iter().map(|slab| slab.iter().flat_map(|blocks| blocks.tiles(least)).collect()).collect(),
    };
    match choice {
        Choice::Site { workgroup } => {
            let whole = |rows: &Range<usize>| vec![[0, 0, slabs.partition.extent.pitch, rows.len()]];
            vec![Sketch {
                entries: [Entry::Site { workgroup }; 2],
                work: slabs.partition.owned.iter().map(whole).collect(),
            }]
        }
        Choice::Tile(tiling) => vec![tiles(&blocks(tiling.side - 2 * tiling.depth, tiling), tiling, Content::Solid)],
        Choice::March(marching, tiling) => {
            let blocks = blocks(
                strip_width(marching.lanes, tiling.depth) * (marching.workgroup / marching.lanes) as usize,
                tiling,
            );
            let most = if marching.walls { Content::Walls } else { Content::Fluid };
            let entry = |partial: bool| Entry::March {
                workgroup: marching.workgroup,
                depth: tiling.depth,
                walls: marching.walls,
                partial,
                answers: !slabs.device.capabilities.tells_subgroup_size(),
            };
            let work = blocks
                .iter()
                .map(|slab| slab.iter().flat_map(|blocks| blocks.strips(most, marching.rows)).collect())
                .collect();
            vec![Sketch { entries: [false, true].map(entry), work }, tiles(&blocks, tiling, most)]
        }
    }
}

fn workgroups(entry: Entry, work: &[Rectangle]) -> usize {
    match entry {
        Entry::Site { workgroup } => (work[0][2] * work[0][3]).div_ceil(workgroup as usize),
        _ => work.len(),
    }
}

impl Plan {
    pub fn new(slabs: &mut Slabs, choice: Choice) -> Result<Plan> {
        Plan::over(slabs, choice, &[slabs.problem.members()[0].owned_rows()])
    }

    /// For only some rows. The one-step kernel always takes all.
    pub fn over(slabs: &mut Slabs, choice: Choice, ranges: &[Range<usize>]) -> Result<Plan> {
        let mut sketches = sketches(slabs, choice, ranges);
        sketches.retain(|sketch| sketch.work.iter().any(|work| !work.is_empty()));
        let pipelines = slabs.pipelines(&sketches.iter().flat_map(|sketch| sketch.entries).collect::<Vec<_>>())?;
        let mut stages = Vec::new();
        for (sketch, pipelines) in sketches.iter().zip(pipelines.chunks(2)) {
            for (entry, pipeline) in sketch.entries.iter().zip(pipelines) {
                if let Entry::March { answers: true, depth, .. } = *entry {
                    lanes::require_enough(slabs, pipeline, depth)?;
                }
            }
            let bind = |(slab, work): (usize, &Vec<Rectangle>)| {
                let mut items: Vec<[u32; 4]> = work.iter().map(|rectangle| rectangle.map(|n| n as u32)).collect();
                items.resize(dispatched(items.len()), [0; 4]);
                Ok((slabs.bind(slab, &items, None)?, workgroups(sketch.entries[0], work)))
            };
            let bound =
                sketch.work.iter().enumerate().filter(|(_, work)| !work.is_empty()).map(bind).collect::<Result<_>>()?;
            stages.push(Stage { full: pipelines[0].clone(), partial: pipelines[1].clone(), slabs: bound });
        }
        Ok(Plan { choice, stages })
    }

    /// Records `steps` steps from the buffers `state` to the spare ones, with the schedule's block at `offset`.
    pub fn record(&self, pass: &mut wgpu::ComputePass<'_>, state: usize, steps: u64, offset: u32) {
        for stage in &self.stages {
            pass.set_pipeline(if steps == self.choice.depth() as u64 { &stage.full } else { &stage.partial });
            for (bound, count) in &stage.slabs {
                pass.set_bind_group(0, &bound[state], &[offset]);
                dispatch(pass, *count);
            }
        }
    }
}
