//! The dispatches of one pass.

use std::ops::Range;

use super::bindings::{Output, SlabBindings};
use super::block_tables::block_work;
use super::choice::Choice;
use super::dispatch::{dispatch, dispatched};
use super::division::divide;
use super::motion::PassPlace;
use super::shader::{KernelSpec, MarchSpec, staged_patch};
use super::slab_part::SlabPart;
use super::slabs::Slabs;
use super::subgroups::require_fit_subgroups;
use super::tables::WorkRectangle;
use crate::error::Result;
use crate::solver::Kernel;

pub struct PassPlan {
    pub choice: Choice,
    /// The sites of its rectangles with their halos, over those without.
    pub redundancy: f64,
    /// In the order in which they run.
    dispatches: Vec<Dispatch>,
}

/// One kernel's share of one slab, before it is compiled.
struct Share {
    slab: usize,
    kernel: Kernel,
    full: KernelSpec,
    /// For a pass of fewer steps than the depth.
    partial: KernelSpec,
    work: Vec<u8>,
    workgroups: usize,
    /// What the workgroups produce.
    rectangles: Vec<WorkRectangle>,
}

/// The same, ready to run.
struct Dispatch {
    slab: usize,
    full: wgpu::ComputePipeline,
    partial: wgpu::ComputePipeline,
    bindings: SlabBindings,
    workgroups: usize,
    #[cfg(test)]
    share: Share,
}

impl PassPlan {
    pub fn new(slabs: &mut Slabs, choice: Choice) -> Result<PassPlan> {
        PassPlan::over(slabs, choice, &[slabs.problem.members()[0].owned_rows()])
    }

    /// For only some rows of each member. The one-step kernels always take all.
    pub fn over(slabs: &mut Slabs, choice: Choice, ranges: &[Range<usize>]) -> Result<PassPlan> {
        let mut shares: Vec<Share> =
            (0..slabs.slabs.len()).flat_map(|slab| shares_of_slab(slabs, slab, choice, ranges)).collect();
        shares.retain(|share| share.rectangles.iter().any(|rectangle| rectangle.sites() > 0));
        // Dispatches on different slabs overlap, unless each needs the buffer that the one before has left.
        if !slabs.rotation.shares_its_spare() {
            shares.sort_by_key(|share| share.kernel as usize);
        }
        let kernels: Vec<KernelSpec> = shares.iter().flat_map(|share| [share.full, share.partial]).collect();
        slabs.compile(&kernels)?;
        require_fit_subgroups(slabs, &kernels)?;
        let redundancy = redundancy(&shares, choice);
        let mut dispatches = Vec::new();
        for share in shares {
            dispatches.push(Dispatch {
                slab: share.slab,
                full: slabs.pipeline(share.full)?,
                partial: slabs.pipeline(share.partial)?,
                bindings: slabs.bind(share.slab, share.kernel.into(), &share.work, Output::NextState)?,
                workgroups: share.workgroups,
                #[cfg(test)]
                share,
            });
        }
        Ok(PassPlan { choice, redundancy, dispatches })
    }

    /// Records `steps` steps from the buffers of `phase`, with the schedule's block at `offset`.
    pub fn record(&self, pass: &mut wgpu::ComputePass<'_>, phase: usize, steps: u64, offset: u32) {
        self.record_where(pass, PassPlace { phase, offset, steps }, |_| true);
    }

    /// The same for the slabs that are `wanted`.
    pub fn record_where(&self, pass: &mut wgpu::ComputePass<'_>, place: PassPlace, wanted: impl Fn(usize) -> bool) {
        let is_full = place.steps == self.choice.depth() as u64;
        for each in self.dispatches.iter().filter(|each| wanted(each.slab)) {
            pass.set_pipeline(if is_full { &each.full } else { &each.partial });
            pass.set_bind_group(0, &each.bindings[place.phase], &[place.offset]);
            dispatch(pass, each.workgroups);
        }
    }

    /// Those that are dispatched to `kernel` in each pass.
    #[cfg(test)]
    pub fn rectangles_of(&self, kernel: Kernel) -> Vec<WorkRectangle> {
        let shares = self.dispatches.iter().map(|each| &each.share).filter(|share| share.kernel == kernel);
        shares.flat_map(|share| share.rectangles.clone()).collect()
    }

    #[cfg(test)]
    pub fn sites_served_by(&self, kernel: Kernel) -> usize {
        self.rectangles_of(kernel).iter().map(|rectangle| rectangle.sites()).sum()
    }
}

impl Share {
    /// A workgroup for each rectangle.
    fn of_rectangles(slab: usize, kernel: Kernel, spec: KernelSpec, rectangles: Vec<WorkRectangle>) -> Share {
        let workgroups = rectangles.len();
        let mut items = rectangles.clone();
        items.resize(dispatched(workgroups), WorkRectangle::default());
        let work = bytemuck::cast_slice(&items).to_vec();
        Share { slab, kernel, full: spec, partial: spec, work, workgroups, rectangles }
    }
}

fn redundancy(shares: &[Share], choice: Choice) -> f64 {
    let rim = 2 * choice.tiles().map_or(0, |tiles| tiles.depth);
    let rectangles = || shares.iter().flat_map(|share| &share.rectangles).filter(|rectangle| rectangle.sites() > 0);
    let with_halos: usize = rectangles().map(|own| (own.width as usize + rim) * (own.height as usize + rim)).sum();
    let without: usize = rectangles().map(|own| own.sites()).sum();
    with_halos.max(1) as f64 / without.max(1) as f64
}

/// Some may be empty.
fn shares_of_slab(slabs: &Slabs, slab: usize, choice: Choice, ranges: &[Range<usize>]) -> Vec<Share> {
    let Some(tiles) = choice.tiles() else { return vec![one_step_share(slabs, slab, choice)] };
    let capabilities = &slabs.device.capabilities;
    let division = divide(&SlabPart::all_of(slabs, slab, ranges), choice, capabilities.cores);
    let mut shares = vec![Share::of_rectangles(slab, Kernel::Tile, KernelSpec::Tile(tiles), division.tiles)];
    if let Choice::March { strips, .. } = choice {
        let answers = !capabilities.tells_subgroup_size();
        let depth = tiles.depth;
        let full = MarchSpec { workgroup: strips.workgroup, depth, takes: strips.takes, partial: false, answers };
        shares.push(Share {
            partial: KernelSpec::March(MarchSpec { partial: true, ..full }),
            ..Share::of_rectangles(slab, Kernel::March, KernelSpec::March(full), division.strips)
        });
    }
    if let Some(blocks) = choice.blocks() {
        let rectangles = division.blocks.iter().map(|block| block.rectangle()).collect();
        shares.push(Share {
            work: block_work(&division.blocks),
            ..Share::of_rectangles(slab, Kernel::Block, KernelSpec::Block(blocks), rectangles)
        });
    }
    shares
}

fn one_step_share(slabs: &Slabs, slab: usize, choice: Choice) -> Share {
    let extent = slabs.partition.extent;
    let rows = slabs.partition.owned[slab].len();
    let whole = WorkRectangle::new(0..extent.pitch, 0..rows);
    let workgroup = choice.workgroup();
    let (spec, workgroups) = if choice.kernel() == Kernel::Staged {
        let [patch_columns, patch_rows] = staged_patch(workgroup);
        (KernelSpec::Staged { workgroup }, extent.nx.div_ceil(patch_columns) * rows.div_ceil(patch_rows))
    } else {
        (KernelSpec::Site { workgroup }, whole.sites().div_ceil(workgroup as usize))
    };
    Share { workgroups, ..Share::of_rectangles(slab, choice.kernel(), spec, vec![whole]) }
}
