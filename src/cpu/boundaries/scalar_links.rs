//! The scalar's boundaries in a patch.
//!
//! What an open side carries depends on what the flow's own rules supply. So a rule is evaluated in two parts: what it
//! reads of the last step, and then, once the flow's rules have been applied, the rest.

use std::ops::Range;

use super::blocked_site::BouncingLinks;
use super::bounce::BounceBack;
use super::rule_step::RuleStep;
use crate::cpu::by_row::ByRow;
use crate::cpu::extent::{Extent, Place, offset_place};
use crate::cpu::planes::{Addresses, PlaneShape, Spot};
use crate::geometry::{Geometry, ScalarLink, ScalarRow, link_bit};
use crate::lattice::{C, FANS, OPPOSITE, SCALAR_Q};
use crate::physics::{SCALAR_PLANES, stored_scalar};
use crate::storage::Real;

struct RuledLink {
    rule: ScalarLink,
    medium: usize,
    /// The site's own populations, and the one that the site behind has sent to it, if the rule reads that.
    own: [Spot; SCALAR_Q],
    behind: Option<Spot>,
    /// Where the site pulls the link's population from.
    upstream: Spot,
    /// For each of the flow's links through the same face: what the site has sent, and where it pulls from.
    flow_sent: [Spot; 3],
    flow_upstream: [Spot; 3],
    found: Found,
}

/// What a rule has read of the last step.
#[derive(Clone, Copy, Default)]
struct Found {
    weighted: f64,
    value: f64,
    scalar: f64,
    /// Of an open side: without the mass that the flow's links are to bring.
    speed: f64,
}

pub struct ScalarBoundaries {
    pub bounce: BounceBack,
    links: ByRow<RuledLink>,
}

impl RuledLink {
    fn new(rule: ScalarLink, place: Place, medium: usize, extent: &Extent, shape: &PlaneShape) -> RuledLink {
        let i = rule.direction;
        let spot = |population: usize, place: Place| shape.spot(SCALAR_PLANES.start + population, place);
        let upstream_of = |population: usize| offset_place(place, C[OPPOSITE[population]]);
        RuledLink {
            rule,
            medium,
            own: std::array::from_fn(|population| spot(population, place)),
            behind: (rule.behind != 0.0).then(|| spot(OPPOSITE[i], extent.neighbour(place, C[i]))),
            upstream: spot(i, upstream_of(i)),
            flow_sent: FANS[i].map(|population| shape.spot(OPPOSITE[population], place)),
            flow_upstream: FANS[i].map(|population| shape.spot(population, upstream_of(population))),
            found: Found::default(),
        }
    }

    fn evaluate<R: Real>(&mut self, step: &RuleStep<R>) {
        let read = |spot: Spot| -> f64 { step.values[step.at.of(spot)].into() };
        let rule = &self.rule;
        let found = &mut self.found;
        found.weighted = rule.sent * read(self.own[OPPOSITE[rule.direction]])
            + rule.own * read(self.own[rule.direction])
            + rule.behind * self.behind.map_or(0.0, read);
        found.value = rule.value.at(step.signals);
        if rule.carries() {
            found.scalar = stored_scalar(|i| read(self.own[i]), &step.rules.media[self.medium]);
            let sent: f64 = self.flow_sent.into_iter().map(read).sum();
            found.speed = if rule.crosses_side { -sent } else { rule.speed.at(step.signals) };
        }
    }

    fn apply<R: Real>(&self, values: &mut [R], at: &Addresses) {
        let Found { weighted, value, scalar, mut speed } = self.found;
        if self.rule.crosses_side {
            speed += self.flow_upstream.iter().map(|spot| values[at.of(*spot)].into()).sum::<f64>();
        }
        values[at.of(self.upstream)] = R::of(weighted + self.rule.added(value, speed, scalar));
    }
}

impl ScalarBoundaries {
    pub fn new(geometry: &Geometry, extent: &Extent, shape: &PlaneShape) -> ScalarBoundaries {
        let mut bouncing = Vec::new();
        let mut links = ByRow::default();
        for row in 0..extent.rows.places() {
            let of_row: &ScalarRow = &geometry.rows[extent.rows.in_grid(row)].scalar;
            for column in (0..extent.columns.places()).filter(|_| !of_row.flags.is_empty()) {
                let x = extent.columns.in_grid(column);
                let mut flags = of_row.flags_at(x);
                if flags == 0 {
                    continue;
                }
                let place = [column as isize, row as isize];
                for rule in of_row.links_at(x) {
                    flags &= !link_bit(rule.direction);
                    links.push(row, RuledLink::new(*rule, place, of_row.medium_at(x), extent, shape));
                }
                bouncing.push(BouncingLinks { place, flags });
            }
        }
        ScalarBoundaries { bounce: BounceBack::new(&bouncing, SCALAR_PLANES, extent, shape), links }
    }

    pub fn has_rules(&self) -> bool {
        !self.links.items.is_empty()
    }

    pub fn evaluate<R: Real>(&mut self, rows: Range<usize>, step: &RuleStep<R>) {
        let indices = self.links.indices(rows);
        for link in &mut self.links.items[indices] {
            link.evaluate(step);
        }
    }

    /// After the flow's rules.
    pub fn apply<R: Real>(&self, rows: Range<usize>, values: &mut [R], at: &Addresses) {
        for link in self.links.in_rows(rows) {
            link.apply(values, at);
        }
    }
}
