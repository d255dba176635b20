//! The ruled links of sites that have no open side: curved walls, inlets, lids and slip sides.
//!
//! All have one formula, so a vector takes any links that come after each other, whatever their sites and directions.

use std::ops::Range;

use fearless_simd::Simd;

use super::blocked_site::BlockedSite;
use super::link_columns::{Batch, Column, LinkColumns, batches};
use super::rule_step::RuleStep;
use crate::cpu::by_row::ByRow;
use crate::cpu::extent::{Extent, offset_place};
use crate::cpu::planes::{Addresses, CHUNK, PlaneShape, Spot};
use crate::cpu::rules::{WallInputs, wall_rule};
use crate::cpu::wide::Wide;
use crate::geometry::Rule;
use crate::lattice::{C, OPPOSITE};
use crate::storage::Real;

struct LinkSpots {
    reads: WallInputs<Spot>,
    /// Where the site pulls the link's population from.
    upstream: Spot,
    /// The site's rest population, if that pays for what the rule moves.
    payer: Option<Spot>,
}

pub struct WallLinks<R> {
    spots: ByRow<LinkSpots>,
    numbers: LinkColumns<R>,
    arriving: Column<R>,
    moved: Column<R>,
}

impl<R: Real> Default for WallLinks<R> {
    fn default() -> WallLinks<R> {
        let numbers = LinkColumns::default();
        WallLinks { spots: ByRow::default(), numbers, arriving: Column::default(), moved: Column::default() }
    }
}

impl<R: Real> WallLinks<R> {
    pub fn add(&mut self, site: &BlockedSite, extent: &Extent, shape: &PlaneShape) {
        for link in site.links {
            let i = link.direction;
            let tapped = extent.neighbour(site.place, link.tap_offset);
            let reads = WallInputs {
                bounced: shape.spot(OPPOSITE[i], site.place),
                own: shape.spot(i, site.place),
                tap: shape.spot(link.tap, tapped),
                tap_opposite: shape.spot(OPPOSITE[link.tap], tapped),
            };
            let upstream = shape.spot(i, offset_place(site.place, C[OPPOSITE[i]]));
            let payer = (link.rule == Rule::Wall).then(|| shape.spot(0, site.place));
            self.spots.push(site.row(), LinkSpots { reads, upstream, payer });
            self.numbers.push(link);
            self.arriving.push(0.0);
            self.moved.push(0.0);
        }
    }

    #[inline(always)]
    pub fn evaluate<S: Simd>(&mut self, simd: S, rows: Range<usize>, step: &RuleStep<R>) {
        let blank: Batch<R> = [R::zero(); CHUNK];
        let mut read = WallInputs { bounced: blank, own: blank, tap: blank, tap_opposite: blank };
        for links in batches(self.spots.indices(rows), Wide::<S, R>::LEN) {
            for (lane, link) in (0..CHUNK).zip(&self.spots.items[links.clone()]) {
                read.bounced[lane] = step.values[step.at.of(link.reads.bounced)];
                read.own[lane] = step.values[step.at.of(link.reads.own)];
                read.tap[lane] = step.values[step.at.of(link.reads.tap)];
                read.tap_opposite[lane] = step.values[step.at.of(link.reads.tap_opposite)];
            }
            let numbers = self.numbers.load(simd, &links, step.signals);
            let inputs = WallInputs {
                bounced: Wide::load(simd, &read.bounced, 0),
                own: Wide::load(simd, &read.own, 0),
                tap: Wide::load(simd, &read.tap, 0),
                tap_opposite: Wide::load(simd, &read.tap_opposite, 0),
            };
            let outcome = wall_rule(&numbers, &inputs);
            self.arriving.set(simd, &links, outcome.arriving);
            self.moved.set(simd, &links, outcome.moved);
        }
    }

    pub fn apply(&self, rows: Range<usize>, values: &mut [R], at: &Addresses) {
        for index in self.spots.indices(rows) {
            let link = &self.spots.items[index];
            values[at.of(link.upstream)] = self.arriving.0[index];
            if let Some(payer) = link.payer {
                values[at.of(payer)] -= self.moved.0[index];
            }
        }
    }
}
