//! All the kinds of boundary together.

use std::ops::Range;

use fearless_simd::Simd;

use super::blocked_site::{BlockedSite, blocked_sites};
use super::bounce::BounceBack;
use super::moving_walls::MovingWalls;
use super::open_sites::OpenSites;
use super::rule_step::RuleStep;
use super::scalar_links::ScalarBoundaries;
use super::wall_links::WallLinks;
use crate::cpu::extent::Extent;
use crate::cpu::planes::{Addresses, PlaneShape};
use crate::cpu::rules::LinkRules;
use crate::lattice::Q;
use crate::problem::Problem;
use crate::storage::Real;

pub struct PatchBoundaries<R> {
    bounce: BounceBack,
    walls: WallLinks<R>,
    open: OpenSites<R>,
    scalar: Option<ScalarBoundaries>,
    pub has_rules: bool,
    /// `None` if no body moves.
    pub moving: Option<MovingWalls<R>>,
}

impl<R: Real> PatchBoundaries<R> {
    pub fn new(problem: &Problem, extent: &Extent, shape: &PlaneShape, rules: &LinkRules) -> PatchBoundaries<R> {
        let sites = blocked_sites(&problem.geometry, extent);
        let mut walls = WallLinks::default();
        let mut open = OpenSites::default();
        for site in &sites {
            if site.links.iter().any(|link| link.rule.is_open()) {
                open.add(site, extent, shape, rules);
            } else {
                walls.add(site, extent, shape);
            }
        }
        let bouncing = Vec::from_iter(sites.iter().map(BlockedSite::bouncing));
        let scalar = problem.physics.scalar().map(|_| ScalarBoundaries::new(&problem.geometry, extent, shape));
        let has_rules =
            sites.iter().any(|site| !site.links.is_empty()) || scalar.as_ref().is_some_and(ScalarBoundaries::has_rules);
        let moving = problem.motion.as_ref().map(|motion| MovingWalls::new(motion.bodies.len(), extent, shape));
        PatchBoundaries {
            bounce: BounceBack::new(&bouncing, 0..Q, extent, shape),
            walls,
            open,
            scalar,
            has_rules,
            moving,
        }
    }

    /// `None` unless a moving body is near.
    pub fn near_moving(&mut self) -> Option<&mut MovingWalls<R>> {
        self.moving.as_mut().filter(|moving| moving.near_sites() > 0)
    }

    /// Finds what the rules of `rows` supply. Those and the rows beside them must be as the last step left them.
    #[inline(always)]
    pub fn evaluate<S: Simd>(&mut self, simd: S, rows: Range<usize>, step: &RuleStep<R>) {
        self.walls.evaluate(simd, rows.clone(), step);
        self.open.evaluate(simd, rows.clone(), step);
        if let Some(scalar) = &mut self.scalar {
            scalar.evaluate(rows, step);
        }
    }

    /// Readies the links between each of `rows` and the row below it, and those within that lower row.
    #[inline(always)]
    pub fn bounce_below<S: Simd>(&self, simd: S, rows: Range<usize>, values: &mut [R], at: &Addresses) {
        self.bounce.apply(simd, rows.clone(), values, at);
        if let Some(scalar) = &self.scalar {
            scalar.bounce.apply(simd, rows, values, at);
        }
    }

    /// Writes what `evaluate` has found for `rows`, whose links have all been through `bounce_below`.
    pub fn apply(&self, rows: Range<usize>, values: &mut [R], at: &Addresses) {
        self.walls.apply(rows.clone(), values, at);
        self.open.apply(rows.clone(), values, at);
        if let Some(scalar) = &self.scalar {
            scalar.apply(rows, values, at);
        }
    }
}
