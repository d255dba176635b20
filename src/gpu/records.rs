//! The numbers with which a lane serves a ruled site. `shaders/flow/lane_rules.wgsl` reads them.

use bytemuck::{Pod, Zeroable};

use super::lane_rules::{LaneRules, SiteKind, SiteRules, is_pinched};
use super::scalar_records::LINKS_A_RECORD;
use crate::geometry::GeometryRow;
use crate::lattice::{LINKS, OPPOSITE};

/// Two opposite links make a line.
const LINES: usize = LINKS / 2;

/// Records are stored among the links, in pieces that take as much room as a link does.
type RecordPiece = [f64; LINKS];

/// The pieces of the longest record.
const MOST_PIECES: usize = 2;

/// The weights of `Rule::Wall`. Nearly every line has at most one blocked link, so its two links share their places.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct CurveRecord {
    tap: [f64; LINES],
    own: [f64; LINES],
    tap_opposite: [f64; LINES],
    /// In place of `own`, for the second link of a line whose first is blocked too. Neither then has a tap.
    facing: [f64; LINES],
}

/// What each link adds at all times, and what it adds times the signal.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct PushRecord {
    constant: [f64; LINKS],
    scale: [f64; LINKS],
}

fn curve_record(site: SiteRules) -> CurveRecord {
    let mut record = CurveRecord::default();
    for link in site.links {
        let line = (link.direction - 1) / 2;
        let is_first = link.direction < OPPOSITE[link.direction];
        // The kernel takes its differences as the first link needs them.
        let sign = if is_first { 1.0 } else { -1.0 };
        if !is_first && is_pinched(site.flags, link.direction) {
            record.facing[line] = sign * link.own_weight;
        } else {
            record.tap[line] = sign * link.weight;
            record.own[line] = sign * link.own_weight;
            record.tap_opposite[line] = link.opposite_weight;
        }
    }
    record
}

fn push_record(site: SiteRules) -> PushRecord {
    let mut record = PushRecord::default();
    for link in site.links {
        record.constant[link.direction - 1] = link.value.constant;
        record.scale[link.direction - 1] = link.value.scale;
    }
    record
}

fn piece_count(rules: LaneRules, kind: SiteKind) -> usize {
    match kind {
        SiteKind::Irregular => 0,
        SiteKind::Curved if !rules.bent_curves && !rules.pinched_curves => 1,
        SiteKind::Curved | SiteKind::Pushed => MOST_PIECES,
    }
}

pub fn record(rules: LaneRules, site: SiteRules) -> impl Iterator<Item = RecordPiece> {
    let kind = rules.kind_of(site.links);
    let pieces: [RecordPiece; MOST_PIECES] = match kind {
        SiteKind::Irregular => Default::default(),
        SiteKind::Pushed => bytemuck::cast(push_record(site)),
        SiteKind::Curved => bytemuck::cast(curve_record(site)),
    };
    pieces.into_iter().take(piece_count(rules, kind))
}

/// The links of `row`, and as many more as its records take the room of.
pub fn table_length(rules: LaneRules, row: &GeometryRow) -> usize {
    let pieces = row.ruled.iter().map(|site| piece_count(rules, rules.kind_of(row.links_of(site))));
    row.links.len() + pieces.sum::<usize>() + LINKS_A_RECORD * row.scalar.ruled.len()
}
