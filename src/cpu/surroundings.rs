//! What the links of one site add to a reading.

use super::extent::Place;
use super::open_patch::OpenPatch;
use super::rules::{LinkNumbers, LinkRules, SiteInputs};
use crate::geometry::{ExchangeLink, GaugedLinks, GeometryRow, Link, ScalarLink, SurfaceLinks, link_bit};
use crate::lattice::{C, FANS, OPPOSITE, Populations};
use crate::physics::{CollidedSite, Drive, ExchangeSums, Load, SCALAR_PLANES, SideSums, stored_scalar};
use crate::problem::Problem;
use crate::storage::Stored;

/// The populations round one of a patch's own sites.
pub struct Surroundings<'a, 'b, T: Stored> {
    patch: &'a OpenPatch<'b, T>,
    place: Place,
    row: &'a GeometryRow,
    x: usize,
    links: &'a [Link],
    signals: &'a [f64],
}

impl<T: Stored> SiteInputs<f64> for Surroundings<'_, '_, T> {
    fn previous(&self, offset: [i32; 2], population: usize) -> f64 {
        let spot = self.patch.shape.spot(population, self.patch.extent.neighbour(self.place, offset));
        self.patch.values[self.patch.at.of(spot)].into()
    }

    fn numbers(&self, link: usize) -> LinkNumbers<f64> {
        LinkNumbers::of(&self.links[link], self.signals)
    }
}

impl<'a, 'b, T: Stored> Surroundings<'a, 'b, T> {
    pub fn new(patch: &'a OpenPatch<'b, T>, problem: &'a Problem, [x, y]: [usize; 2], signals: &'a [f64]) -> Self {
        let row = &problem.geometry.rows[y];
        Surroundings { patch, place: patch.extent.place_of([x, y]), row, x, links: row.links_at(x), signals }
    }

    pub fn load(&self, surface: &SurfaceLinks, rules: &LinkRules) -> Load {
        // No rule on a body's link reads the force.
        let returned = rules.gather(self.row.flags_at(self.x), self.links, [0.0; 2], self);
        Load::of_site(surface.links, &self.sent([0, 0]), &returned)
    }

    pub fn side_sums(&self, gauged: &GaugedLinks, rules: &LinkRules, drive: Drive) -> SideSums {
        let returned = self.arriving(rules, drive);
        SideSums::of_site(gauged, self.row.flags_at(self.x), |offset| self.sent(offset), &returned)
    }

    pub fn exchange(&self, link: &ExchangeLink, rules: &LinkRules, drive: Drive) -> ExchangeSums {
        let i = link.direction;
        let medium = &rules.media[self.row.scalar.medium_at(self.x)];
        let scalar = stored_scalar(|i| self.scalar_sent([0, 0], i), medium);
        let sent = self.scalar_sent([0, 0], OPPOSITE[i]);
        let rule = self.row.scalar.links_at(self.x).iter().find(|rule| rule.direction == i);
        let arriving = match rule {
            Some(rule) => self.by_rule(rule, scalar, rules, drive),
            None if self.row.scalar.flags_at(self.x) & link_bit(i) != 0 => sent,
            None => self.scalar_sent(C[OPPOSITE[i]], i),
        };
        ExchangeSums {
            inflow: arriving - sent,
            blown: rule.map_or(0.0, |rule| rule.speed.at(self.signals)),
            on_surface: link.site_weight * (scalar - drive.source / 2.0) + link.known.at(self.signals),
            length: link.length,
        }
    }

    /// The population that `rule` supplies to a site that holds this `scalar`.
    fn by_rule(&self, rule: &ScalarLink, scalar: f64, rules: &LinkRules, drive: Drive) -> f64 {
        let i = rule.direction;
        let mut speed = rule.speed.at(self.signals);
        if rule.crosses_side {
            let returned = self.arriving(rules, drive);
            speed = FANS[i].iter().map(|i| returned[*i] - self.previous([0, 0], OPPOSITE[*i])).sum();
        }
        let behind = if rule.behind == 0.0 { 0.0 } else { self.scalar_sent(C[i], OPPOSITE[i]) };
        rule.sent * self.scalar_sent([0, 0], OPPOSITE[i])
            + rule.own * self.scalar_sent([0, 0], i)
            + rule.behind * behind
            + rule.added(rule.value.at(self.signals), speed, scalar)
    }

    fn sent(&self, offset: [i32; 2]) -> Populations {
        std::array::from_fn(|i| self.previous(offset, i))
    }

    fn scalar_sent(&self, offset: [i32; 2], population: usize) -> f64 {
        self.previous(offset, SCALAR_PLANES.start + population)
    }

    /// The flow's populations that will arrive in the next step.
    fn arriving(&self, rules: &LinkRules, drive: Drive) -> Populations {
        let medium = &rules.media[self.row.scalar.medium_at(self.x)];
        let last = CollidedSite::read(rules.physics, |plane| self.previous([0, 0], plane), drive, medium);
        rules.gather(self.row.flags_at(self.x), self.links, last.acceleration, self)
    }
}
