//! What `shaders/kernels/block.wgsl` is told of each block: its extent, and the slots of its ruled sites.

use bytemuck::{Pod, Zeroable};
use ndarray::Array2;

use super::coupling::needs_traits;
use super::dispatch::dispatched;
use super::lane_rules::SiteKind;
use super::regions::Region;
use super::shader::BlockSpec;
use super::slab_part::SlabPart;
use super::tables::WorkRectangle;
use crate::geometry::{GeometryRow, link_bit};
use crate::grid::wrap;
use crate::lattice::{C, OPPOSITE, Q, SCALAR_Q};

/// As in the shader. A word holds three slots.
const SLOT_BITS: usize = 10;
pub const MAX_SLOTS: usize = 1 << SLOT_BITS;
const NO_SLOT: u16 = 0;

/// The kernel reads its work in items of this size.
type WorkItem = [u32; 4];

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct BlockHeader {
    rectangle: WorkRectangle,
    /// The columns to the left of the rectangle that the block holds too, and the rows below.
    margin: [u32; 2],
    rows: u32,
    /// Those that each band holds.
    band_rows: u16,
    has_curves: u8,
    /// Whether it is known that no site has flags or traits.
    is_plain: u8,
    first_slots: u32,
    first_ruled: u32,
    ruled_count: u32,
    posted_count: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct RuledItem {
    /// Those of the 3 x 3 sites round it, a word for each row.
    slots: [u32; 3],
    site: u32,
}

/// Enough to tell the slow blocks from the quick ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct BlockCost {
    has_rules: bool,
    rows: usize,
}

/// One workgroup's share of a pass.
pub struct Block {
    header: BlockHeader,
    /// Of each site that it holds, row after row. Empty if it has no rules.
    slots: Vec<u16>,
    ruled: Vec<RuledItem>,
    pub cost: BlockCost,
}

/// A site with rules whose result a block needs.
struct HeldSite<'a> {
    /// Its row and its column in the block.
    place: [usize; 2],
    kind: SiteKind,
    row: &'a GeometryRow,
    x: usize,
    index: usize,
    has_scalar: bool,
}

impl HeldSite<'_> {
    fn beside(&self, [right, up]: [i32; 2]) -> [usize; 2] {
        let [row, column] = self.place;
        [row.wrapping_add_signed(up as isize), column.wrapping_add_signed(right as isize)]
    }

    /// The offsets of the sites that its update reads.
    fn offsets_read(&self) -> impl Iterator<Item = [i32; 2]> {
        let flags = self.row.flags_at(self.x);
        // The scalar also comes from solids that conduct.
        let of_scalar = self.row.scalar.flags_at(self.x);
        let is_open = move |i: usize| {
            flags & link_bit(i) == 0 || (self.has_scalar && i < SCALAR_Q && of_scalar & link_bit(i) == 0)
        };
        let upstream = (1..Q).filter(move |i| is_open(*i)).map(|i| C[OPPOSITE[i]]);
        upstream.chain(self.row.links_at(self.x).iter().map(|link| link.tap_offset))
    }

    /// Threads side by side should take the same branches, and the same number of turns.
    fn likeness(&self) -> (bool, usize) {
        let links = self.row.links_at(self.x);
        (links.iter().any(|link| link.rule.is_open()), links.len())
    }
}

impl Block {
    /// For passes of up to `depth` steps. `None` if its rules need more slots or threads than the kernel has.
    pub fn new(part: &SlabPart, region: &Region, spec: BlockSpec, depth: usize) -> Option<Block> {
        // Pairs of sites start at even columns.
        let held_columns = part.held(0, &region.columns, depth.next_multiple_of(2));
        let held_rows = part.held(1, &region.rows, depth);
        let rows = (held_rows.end - held_rows.start) as usize;
        let corner = [held_columns.start, held_rows.start];
        let header = BlockHeader {
            rectangle: part.rectangle(region),
            margin: [region.columns.start as i64 - corner[0], region.rows.start as i64 - corner[1]]
                .map(|sites| sites as u32),
            rows: rows as u32,
            ..BlockHeader::default()
        };
        let mut block =
            Block { header, slots: Vec::new(), ruled: Vec::new(), cost: BlockCost { rows, has_rules: false } };
        let mut ruled = ruled_sites(part, region, corner, depth);
        block.header.has_curves = u8::from(ruled.iter().any(|site| site.kind == SiteKind::Curved));
        block.cost.has_rules = !ruled.is_empty();
        block.header.is_plain = u8::from(part.problem.physics.scalar().is_some() && is_plain(part, region, depth));
        ruled.retain(|site| site.kind == SiteKind::Irregular);
        block.header.band_rows = spec.spread(rows, ruled.len()).unwrap_or(spec.band_rows) as u16;
        if !ruled.is_empty() {
            ruled.sort_by_key(HeldSite::likeness);
            block.number_slots(&ruled, Array2::from_elem((rows, spec.columns()), NO_SLOT));
        }
        // The last slot is the result of the last ruled site.
        let last_slot = (block.header.posted_count + block.header.ruled_count) as usize;
        let has_room = last_slot < spec.slots && ruled.len() <= spec.workgroup() as usize;
        (ruled.is_empty() || has_room).then_some(block)
    }

    /// The ruled sites come first, and then the other sites that they read.
    fn number_slots(&mut self, ruled: &[HeldSite], mut slots: Array2<u16>) {
        let mut posted_count = 0;
        let neighbours = ruled.iter().flat_map(|site| site.offsets_read().map(|offset| site.beside(offset)));
        for place in ruled.iter().map(|site| site.place).chain(neighbours) {
            if let Some(slot) = slots.get_mut(place).filter(|slot| **slot == NO_SLOT) {
                posted_count += 1;
                *slot = posted_count;
            }
        }
        for site in ruled {
            let slot = |right: i32, up: i32| u32::from(slots.get(site.beside([right, up])).copied().unwrap_or(NO_SLOT));
            let of_row = |up: i32| slot(-1, up) | slot(0, up) << SLOT_BITS | slot(1, up) << (2 * SLOT_BITS);
            self.ruled.push(RuledItem { slots: [-1, 0, 1].map(of_row), site: site.index as u32 });
        }
        self.header.ruled_count = ruled.len() as u32;
        self.header.posted_count = u32::from(posted_count);
        self.slots = slots.into_iter().collect();
    }

    pub fn rectangle(&self) -> WorkRectangle {
        self.header.rectangle
    }
}

/// Those near enough to `region` for their first step to reach it. `corner` is the block's first site.
fn ruled_sites<'a>(part: &SlabPart<'a>, region: &Region, corner: [i64; 2], depth: usize) -> Vec<HeldSite<'a>> {
    let mut found = Vec::new();
    for y in part.held(1, &region.rows, depth - 1) {
        // A slab with halos holds rows from beyond the sides too.
        let row = &part.problem.geometry.rows[wrap(y, part.problem.grid().ny)];
        if row.ruled.is_empty() {
            continue;
        }
        for unwrapped in part.held(0, &region.columns, depth - 1) {
            let Some(x) = part.in_grid(0, unwrapped) else { continue };
            if let Some(kind) = part.lane_rules.kind_at(row, x) {
                let place = [(y - corner[1]) as usize, (unwrapped - corner[0]) as usize];
                found.push(HeldSite {
                    place,
                    kind,
                    row,
                    x,
                    index: part.site_index(x, y),
                    has_scalar: part.problem.physics.scalar().is_some(),
                });
            }
        }
    }
    found
}

/// Whether a pass of the block for `region` meets only plain fluid.
fn is_plain(part: &SlabPart, region: &Region, depth: usize) -> bool {
    part.held(1, &region.rows, depth).all(|y| {
        let row = &part.problem.geometry.rows[wrap(y, part.problem.grid().ny)];
        let is_plain_at = |x: usize| row.flags_at(x) == 0 && !needs_traits(row, x);
        part.held(0, &region.columns, depth).all(|x| part.in_grid(0, x).is_some_and(is_plain_at))
    })
}

/// The header of every workgroup that is dispatched for `blocks`, and then their tables.
pub fn block_work(blocks: &[Block]) -> Vec<u8> {
    let mut headers = vec![BlockHeader::default(); dispatched(blocks.len())];
    let header_bytes = size_of_val(headers.as_slice());
    let mut tables: Vec<u8> = Vec::new();
    let mut append = |table: &[u8]| {
        let first_item = (header_bytes + tables.len()) / size_of::<WorkItem>();
        tables.extend(table);
        tables.resize(tables.len().next_multiple_of(size_of::<WorkItem>()), 0);
        first_item as u32
    };
    for (header, block) in headers.iter_mut().zip(blocks) {
        let first_slots = append(bytemuck::cast_slice(&block.slots));
        let first_ruled = append(bytemuck::cast_slice(&block.ruled));
        *header = BlockHeader { first_slots, first_ruled, ..block.header };
    }
    [bytemuck::cast_slice(&headers), tables.as_slice()].concat()
}

/// The work that asks the kernel `question`.
pub fn block_question(question: WorkRectangle) -> Vec<u8> {
    bytemuck::bytes_of(&BlockHeader { rectangle: question, ..BlockHeader::default() }).to_vec()
}
