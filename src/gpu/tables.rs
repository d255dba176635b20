//! The work, the geometry and the model, in the bytes that `shaders/slab.wgsl` declares.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use strum::VariantArray;

use super::lane_rules::{SiteKind, SiteRules};
use super::reals::{RateReals, push_reals, push_record, size_in_reals};
use super::records::record;
use super::scalar_records::site_traits;
use super::shader::{ShaderConfig, SlabExtent};
use crate::geometry::{GeometryRow, Link};
use crate::lattice::C;
use crate::physics::Model;
use crate::solver::Precision;

/// A site's flags hold one more than the index of its first link, from this bit up.
const LINK_SHIFT: u32 = 9;

/// The most links that the upper bits of a site's flags can index, with one number to spare for the end.
pub const MAX_LINKS: usize = (1 << (u32::BITS - LINK_SHIFT)) - 2;

// Where each part of a link's code starts, as in `shaders/links.wgsl`. Its direction takes the lowest bits.
const TAP_BIT: u32 = 4;
const RULE_BIT: u32 = 8;
const VELOCITY_BIT: u32 = 11;
const TAP_OFFSET_BIT: u32 = 15;
/// Set if the site has more links.
const MORE_BIT: u32 = 19;

/// The sites that one workgroup of a stepping kernel must produce.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct WorkRectangle {
    pub x: u32,
    /// A row of the slab, which counts its halo and all members before this one.
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl WorkRectangle {
    pub fn new(columns: Range<usize>, rows: Range<usize>) -> WorkRectangle {
        WorkRectangle {
            x: columns.start as u32,
            y: rows.start as u32,
            width: columns.len() as u32,
            height: rows.len() as u32,
        }
    }

    pub fn sites(self) -> usize {
        self.width as usize * self.height as usize
    }
}

/// The first part of the shaders' `Model`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ModelReals {
    rates: RateReals,
    tau: f64,
    eddy: f64,
    pressure_shear: f64,
    outlet_speed: f64,
}

/// The rest of it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ModelRows {
    first_row: u32,
    owned_rows: u32,
    least_pushed_flags: u32,
    least_curved_flags: u32,
}

/// The first part of the shaders' `Link`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct LinkWords {
    code: u32,
    signal: u32,
}

/// The second: the link's value is `constant` plus `scale` times its signal.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct LinkValue {
    constant: f64,
    scale: f64,
}

/// The third. The shaders read it as a vector, so it is aligned to its size.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct LinkWeights {
    tap: f64,
    own: f64,
    tap_opposite: f64,
    reach: f64,
}

/// What comes before a link's weights is padded to their size.
pub fn link_bytes(precision: Precision) -> usize {
    2 * size_in_reals::<LinkWeights>(precision)
}

/// Adds one `Model`, for a slab that owns the grid's rows `owned`.
pub fn push_model(
    bytes: &mut Vec<u8>,
    precision: Precision,
    model: Model,
    owned: &Range<usize>,
    tables: &BoundaryTables,
) {
    let rows = ModelRows {
        first_row: owned.start as u32,
        owned_rows: owned.len() as u32,
        least_pushed_flags: tables.least_flags(SiteKind::Pushed),
        least_curved_flags: tables.least_flags(SiteKind::Curved),
    };
    push_model_reals(bytes, precision, model);
    bytes.extend(bytemuck::bytes_of(&rows));
}

/// Of one `Model`.
pub fn model_bytes(precision: Precision) -> usize {
    size_in_reals::<ModelReals>(precision) + size_of::<ModelRows>()
}

/// Adds the first part of a `Model`, which is all that changes with the viscosity.
pub fn push_model_reals(bytes: &mut Vec<u8>, precision: Precision, model: Model) {
    let constants = model.constants(precision.arithmetic());
    let reals = ModelReals {
        rates: RateReals::of(&constants),
        tau: constants.tau,
        eddy: constants.eddy,
        pressure_shear: constants.pressure_shear,
        outlet_speed: constants.outlet_speed,
    };
    push_record(bytes, precision, reals);
}

/// The flags of every site of a slab, and the links that they point to.
#[derive(Default)]
pub struct BoundaryTables {
    /// A plane of them, and then one of traits if the kernels read those.
    pub flags: Vec<u32>,
    /// The scalar's records, and then the record and the links of each site, kind after kind.
    pub links: Vec<u8>,
    /// The index at which each `SiteKind` starts.
    starts: Vec<usize>,
}

/// The flags that point to `link`, and block nothing.
fn flags_for(link: usize) -> u32 {
    (link as u32 + 1) << LINK_SHIFT
}

impl BoundaryTables {
    pub fn new(rows: &[&GeometryRow], extent: SlabExtent, config: &ShaderConfig) -> BoundaryTables {
        let pitch = extent.pitch;
        let mut tables = BoundaryTables { flags: vec![0; extent.rows * pitch], ..BoundaryTables::default() };
        for (row, flags) in rows.iter().zip(tables.flags.chunks_mut(pitch)) {
            for (to, from) in flags.iter_mut().zip(&row.flags) {
                *to = u32::from(*from);
            }
        }
        if config.coupled.traits {
            tables.flags.extend(site_traits(rows, pitch, config.precision, &mut tables.links));
            tables.flags.resize(2 * extent.rows * pitch, 0);
        }
        for &kind in SiteKind::VARIANTS {
            tables.starts.push(tables.links.len() / link_bytes(config.precision));
            for (y, row) in rows.iter().enumerate() {
                for ruled in row.ruled.iter().filter(|ruled| config.lane_rules.kind_of(row.links_of(ruled)) == kind) {
                    tables.add_site(y * pitch + ruled.x as usize, SiteRules::of(row, ruled), config);
                }
            }
        }
        tables
    }

    fn add_site(&mut self, site: usize, rules: SiteRules, config: &ShaderConfig) {
        push_reals(&mut self.links, config.precision, record(config.lane_rules, rules).flatten());
        self.flags[site] |= flags_for(self.links.len() / link_bytes(config.precision));
        push_links(&mut self.links, config.precision, rules.links);
    }

    /// No site of an earlier kind has flags as high as these, and every site of this kind or a later one has.
    fn least_flags(&self, kind: SiteKind) -> u32 {
        self.starts.get(kind as usize).map_or(u32::MAX, |start| flags_for(*start))
    }
}

/// Adds all the `links` of one site.
fn push_links(bytes: &mut Vec<u8>, precision: Precision, links: &[Link]) {
    for (index, link) in links.iter().enumerate() {
        let has_more = index + 1 < links.len();
        let words = LinkWords { code: link_code(link) | u32::from(has_more) << MORE_BIT, signal: link.value.signal };
        let value = LinkValue { constant: link.value.constant, scale: link.value.scale };
        let weights = LinkWeights {
            tap: link.weight,
            own: link.own_weight,
            tap_opposite: link.opposite_weight,
            reach: link.reach,
        };
        bytes.extend(bytemuck::bytes_of(&words));
        push_record(bytes, precision, value);
        bytes.resize(bytes.len().next_multiple_of(size_in_reals::<LinkWeights>(precision)), 0);
        push_record(bytes, precision, weights);
    }
}

fn link_code(link: &Link) -> u32 {
    // Each component takes two bits, with 1 added.
    let packed = |[x, y]: [i32; 2]| ((x + 1) | (y + 1) << 2) as u32;
    link.direction as u32
        | (link.tap as u32) << TAP_BIT
        | (link.rule as u32) << RULE_BIT
        | packed(C[link.direction]) << VELOCITY_BIT
        | packed(link.tap_offset) << TAP_OFFSET_BIT
}
