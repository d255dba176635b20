//! The shapes of block that are worth trying, and why.

use super::candidate::strip_width;
use super::survey::GridSurvey;
use crate::gpu::block_tables::MAX_SLOTS;
use crate::gpu::capabilities::Capabilities;
use crate::gpu::shader::BlockSpec;
use crate::lattice::Q;
use crate::solver::Precision;

/// The depths to try, likeliest first.
pub const BLOCK_DEPTHS: [usize; 4] = [8, 6, 4, 2];

/// With one row, everything that moves up or down would pass through workgroup memory.
const LEAST_BAND_ROWS: usize = 2;
/// The flow's populations that move from row to row. Bent curves read those a second time.
const FLOW_CROSSING: usize = 6;

/// Enough for a side along a block's top and another down its edge, with their neighbours and their results.
const USEFUL_SLOTS: usize = 300;

/// A workgroup fills a core's registers, so each thread has more of those the fewer bands there are.
#[derive(Clone, Copy)]
struct Stacking {
    bands: u32,
    /// The most rows that a thread's registers hold in f32: if it only bounces and pushes, and if it has more rules.
    lean_rows: usize,
    ruled_rows: usize,
}

/// More bands hide more of each other's waiting: on an H100, 16 x 4 is a sixth faster than 12 x 5.
/// The last two are for small workgroup memories, and for f64.
const STACKINGS: [Stacking; 4] = [
    Stacking { bands: 16, lean_rows: 4, ruled_rows: 3 },
    Stacking { bands: 12, lean_rows: 5, ruled_rows: 4 },
    Stacking { bands: 8, lean_rows: 6, ruled_rows: 6 },
    Stacking { bands: 4, lean_rows: 6, ruled_rows: 6 },
];

/// How a block uses its workgroup memory.
struct MemoryUse {
    edge_sets: usize,
    slots: usize,
}

/// What a block's shape depends on.
#[derive(Clone, Copy)]
pub struct BlockFitter<'a> {
    pub capabilities: &'a Capabilities,
    pub survey: &'a GridSurvey,
    pub precision: Precision,
    /// The case's own, if it sets one for this kernel.
    pub workgroup: Option<u32>,
}

impl BlockFitter<'_> {
    /// Those that the adapter can run with bands of `lanes`, likeliest first.
    pub fn shapes(&self, lanes: u32, depth: usize) -> Vec<BlockSpec> {
        if strip_width(lanes, depth) == 0 {
            return Vec::new();
        }
        let stackings: Vec<Stacking> = match self.workgroup {
            Some(workgroup) => vec![stacking_of(workgroup / lanes)],
            None => STACKINGS.to_vec(),
        };
        stackings.into_iter().filter_map(|stacking| self.shape(stacking, lanes, depth)).collect()
    }

    fn shape(&self, stacking: Stacking, lanes: u32, depth: usize) -> Option<BlockSpec> {
        let [fewest, most] = self.capabilities.subgroup_sizes?;
        let workgroup = lanes * stacking.bands;
        let is_whole_subgroups = workgroup > 0 && workgroup.is_multiple_of(most);
        let is_as_asked = self.workgroup.is_none_or(|asked| asked == workgroup);
        if !is_whole_subgroups || !is_as_asked || workgroup > self.capabilities.max_workgroup_size {
            return None;
        }
        let memory = self.memory(workgroup, lanes)?;
        let spec = BlockSpec {
            lanes,
            bands: stacking.bands,
            band_rows: self.band_rows(stacking, lanes, depth),
            edge_sets: memory.edge_sets,
            slots: memory.slots,
            answers: fewest < lanes,
        };
        (spec.rows() > 2 * depth).then_some(spec)
    }

    /// On a small grid, just enough for each core to have one block. Otherwise as many as the registers hold.
    fn band_rows(&self, stacking: Stacking, lanes: u32, depth: usize) -> usize {
        let lane_rules = self.survey.lane_rules;
        let in_single =
            if lane_rules.curves || self.survey.has_irregular_rules { stacking.ruled_rows } else { stacking.lean_rows };
        let of_this_width = (in_single * Q).div_ceil(self.survey.width);
        let most = (of_this_width * size_of::<f32>() / self.precision.real_bytes()).max(LEAST_BAND_ROWS);
        let [nx, ny] = self.survey.cells;
        let [saved_columns, saved_rows] = self.survey.has_sides.map(|has_sides| if has_sides { 2 * depth } else { 0 });
        let across = nx.saturating_sub(saved_columns).div_ceil(strip_width(lanes, depth)).max(1);
        let own_rows = ny.saturating_sub(saved_rows).div_ceil((self.capabilities.cores / across).max(1));
        // A software adapter has no registers to fill, and takes long to compile each row.
        let own_rows = if self.capabilities.is_software() { own_rows.min(depth) } else { own_rows.max(1) };
        (own_rows.max(1) + 2 * depth).div_ceil(stacking.bands as usize).clamp(LEAST_BAND_ROWS, most)
    }

    /// `None` if there is too little.
    fn memory(&self, workgroup: u32, lanes: u32) -> Option<MemoryUse> {
        let real_bytes = self.precision.real_bytes();
        let joint_bytes = self.survey.crossing_populations * 2 * real_bytes;
        let joints = (workgroup - lanes).max(1) as usize;
        let edge_bytes = joints * joint_bytes;
        let is_bent = self.survey.lane_rules.bent_curves;
        // What the kernel does not use is still declared, with one element.
        let slots_beside = |edge_sets: usize| {
            let entering_joints = if is_bent { joints } else { 1 };
            let used = edge_sets * edge_bytes + entering_joints * FLOW_CROSSING * 2 * real_bytes;
            let free = (self.capabilities.workgroup_memory_bytes as usize).saturating_sub(used);
            (free / (self.survey.width * real_bytes)).min(MAX_SLOTS)
        };
        if self.survey.has_irregular_rules {
            let slots = slots_beside(1);
            return (slots >= USEFUL_SLOTS.min(workgroup as usize)).then_some(MemoryUse { edge_sets: 1, slots });
        }
        let most_sets = if is_bent { 1 } else { 2 };
        let edge_sets = (1..=most_sets).rfind(|edge_sets| slots_beside(*edge_sets) >= 1)?;
        Some(MemoryUse { edge_sets, slots: 0 })
    }
}

/// For a number of bands that the case has set.
fn stacking_of(bands: u32) -> Stacking {
    let like = STACKINGS.into_iter().rfind(|stacking| stacking.bands >= bands);
    Stacking { bands, ..like.unwrap_or(Stacking { bands, lean_rows: LEAST_BAND_ROWS, ruled_rows: LEAST_BAND_ROWS }) }
}
