//! All the kinds of boundary together.

use std::ops::Range;

use fearless_simd::Simd;

use super::blocked_site::blocked_sites;
use super::bounce::BounceBack;
use super::open_sites::OpenSites;
use super::rule_step::RuleStep;
use super::wall_links::WallLinks;
use crate::cpu::extent::Extent;
use crate::cpu::planes::{Addresses, PlaneShape};
use crate::cpu::rules::LinkRules;
use crate::geometry::Geometry;
use crate::storage::Real;

pub struct PatchBoundaries<R> {
    bounce: BounceBack,
    walls: WallLinks<R>,
    open: OpenSites<R>,
    pub has_rules: bool,
}

impl<R: Real> PatchBoundaries<R> {
    pub fn new(geometry: &Geometry, extent: &Extent, shape: &PlaneShape, rules: &LinkRules) -> PatchBoundaries<R> {
        let sites = blocked_sites(geometry, extent);
        let mut walls = WallLinks::default();
        let mut open = OpenSites::default();
        for site in &sites {
            if site.links.iter().any(|link| link.rule.is_open()) {
                open.add(site, extent, shape, rules);
            } else {
                walls.add(site, extent, shape);
            }
        }
        let has_rules = sites.iter().any(|site| !site.links.is_empty());
        PatchBoundaries { bounce: BounceBack::new(&sites, extent, shape), walls, open, has_rules }
    }

    /// Finds what the rules of `rows` supply. Those and the rows beside them must be as the last step left them.
    #[inline(always)]
    pub fn evaluate<S: Simd>(&mut self, simd: S, rows: Range<usize>, step: &RuleStep<R>) {
        self.walls.evaluate(simd, rows.clone(), step);
        self.open.evaluate(simd, rows, step);
    }

    /// Readies the links between each of `rows` and the row below it, and those within that lower row.
    #[inline(always)]
    pub fn bounce_below<S: Simd>(&self, simd: S, rows: Range<usize>, values: &mut [R], at: &Addresses) {
        self.bounce.apply(simd, rows, values, at);
    }

    /// Writes what `evaluate` has found for `rows`, whose links have all been through `bounce_below`.
    pub fn apply(&self, rows: Range<usize>, values: &mut [R], at: &Addresses) {
        self.walls.apply(rows.clone(), values, at);
        self.open.apply(rows, values, at);
    }
}
