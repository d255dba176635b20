//! The sites at outlets, pressure sides and inlets that draw fluid out.
//!
//! Their rules read whole sites, and branch on the kinds of their links. But along a side nearly all have the same
//! links, with other numbers. So a vector takes sites of one such *pattern*.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::Simd;

use super::blocked_site::BlockedSite;
use super::link_columns::{Batch, Column, LinkColumns, batches};
use super::rule_step::RuleStep;
use crate::cpu::by_row::ByRow;
use crate::cpu::extent::{Extent, offset_place};
use crate::cpu::planes::{Addresses, CHUNK, PlaneShape, Spot};
use crate::cpu::rules::{LinkNumbers, LinkRules, SiteInputs};
use crate::cpu::wide::Wide;
use crate::geometry::Link;
use crate::lattice::{C, OPPOSITE};
use crate::physics::{CollidedSite, MAX_PLANES};
use crate::storage::Real;

/// The populations in the 3 x 3 sites round one.
const NEAR_POPULATIONS: usize = 9 * MAX_PLANES;

/// One of those.
#[derive(Clone, Copy, PartialEq)]
struct NearPopulation {
    offset: [i32; 2],
    population: usize,
}

impl NearPopulation {
    #[inline(always)]
    fn index(self) -> usize {
        let [right, up] = self.offset;
        (3 * (up + 1) + right + 1) as usize * MAX_PLANES + self.population
    }
}

#[derive(Clone, Copy)]
struct OpenSite {
    in_grid: [usize; 2],
    medium: usize,
}

impl OpenSite {
    /// With the buoyancy and the drag of the last step, after which the site has `stored` these numbers.
    #[inline]
    fn acceleration<R: Real>(self, stored: impl Fn(usize) -> f64, step: &RuleStep<R>) -> [f64; 2] {
        let drive = step.force.at(self.in_grid);
        let LinkRules { physics, media, .. } = *step.rules;
        if physics.has_coupled_force() {
            CollidedSite::read(physics, stored, drive, &media[self.medium]).acceleration
        } else {
            drive.acceleration
        }
    }
}

/// The sites that have one pattern.
struct Group<R> {
    flags: u16,
    /// Those of its first site.
    links: Vec<Link>,
    /// What the rules read, and the populations that they set.
    reads: Vec<NearPopulation>,
    sets: Vec<usize>,
    sites: ByRow<OpenSite>,
    /// For each site, one for each of `reads` and of `sets`.
    read_spots: Vec<Spot>,
    set_spots: Vec<Spot>,
    /// One for each link, and one for each of `sets`.
    numbers: Vec<LinkColumns<R>>,
    results: Vec<Column<R>>,
}

pub struct OpenSites<R> {
    groups: Vec<Group<R>>,
    /// For the sites in hand.
    near: Box<[Batch<R>; NEAR_POPULATIONS]>,
}

impl<R: Real> Default for OpenSites<R> {
    fn default() -> OpenSites<R> {
        OpenSites { groups: Vec::new(), near: Box::new([[R::zero(); CHUNK]; NEAR_POPULATIONS]) }
    }
}

/// Notes what the rules ask for, so that no second list of that need be kept in step with them.
#[derive(Default)]
struct ReadRecorder(RefCell<Vec<NearPopulation>>);

impl SiteInputs<f64> for ReadRecorder {
    fn previous(&self, offset: [i32; 2], population: usize) -> f64 {
        let mut reads = self.0.borrow_mut();
        let read = NearPopulation { offset, population };
        if !reads.contains(&read) {
            reads.push(read);
        }
        0.0
    }

    fn numbers(&self, _link: usize) -> LinkNumbers<f64> {
        LinkNumbers::default()
    }
}

/// Some sites of a group, whose populations have been gathered.
struct BatchInputs<'a, S, R> {
    simd: S,
    sites: Range<usize>,
    near: &'a [Batch<R>; NEAR_POPULATIONS],
    numbers: &'a [LinkColumns<R>],
    signals: &'a [f64],
}

impl<S: Simd, R: Real> SiteInputs<Wide<S, R>> for BatchInputs<'_, S, R> {
    #[inline(always)]
    fn previous(&self, offset: [i32; 2], population: usize) -> Wide<S, R> {
        Wide::load(self.simd, &self.near[NearPopulation { offset, population }.index()], 0)
    }

    #[inline(always)]
    fn numbers(&self, link: usize) -> LinkNumbers<Wide<S, R>> {
        self.numbers[link].load(self.simd, &self.sites, self.signals)
    }
}

impl<R: Real> Group<R> {
    fn like(site: &BlockedSite, rules: &LinkRules) -> Group<R> {
        let recorder = ReadRecorder::default();
        rules.gather(site.flags, site.links, [0.0; 2], &recorder);
        if rules.physics.has_coupled_force() {
            for plane in 0..rules.physics.width() {
                recorder.previous([0, 0], plane);
            }
        }
        let sets: Vec<usize> = site.links.iter().map(|link| link.direction).chain([0]).collect();
        Group {
            flags: site.flags,
            links: site.links.to_vec(),
            reads: recorder.0.into_inner(),
            sites: ByRow::default(),
            read_spots: Vec::new(),
            set_spots: Vec::new(),
            numbers: site.links.iter().map(|_| LinkColumns::default()).collect(),
            results: sets.iter().map(|_| Column::default()).collect(),
            sets,
        }
    }

    fn takes(&self, site: &BlockedSite) -> bool {
        let pattern = |link: &Link| (link.direction, link.rule, link.tap, link.tap_offset);
        self.flags == site.flags && self.links.iter().map(pattern).eq(site.links.iter().map(pattern))
    }

    fn add(&mut self, site: &BlockedSite, extent: &Extent, shape: &PlaneShape) {
        self.sites.push(site.row(), OpenSite { in_grid: site.in_grid, medium: site.medium });
        for read in &self.reads {
            self.read_spots.push(shape.spot(read.population, extent.neighbour(site.place, read.offset)));
        }
        for (&i, results) in self.sets.iter().zip(&mut self.results) {
            self.set_spots.push(shape.spot(i, offset_place(site.place, C[OPPOSITE[i]])));
            results.push(0.0);
        }
        for (numbers, link) in self.numbers.iter_mut().zip(site.links) {
            numbers.push(link);
        }
    }

    #[inline(always)]
    fn evaluate<S: Simd>(
        &mut self,
        simd: S,
        sites: Range<usize>,
        step: &RuleStep<R>,
        near: &mut [Batch<R>; NEAR_POPULATIONS],
    ) {
        let mut force = [[R::zero(); CHUNK]; 2];
        for (lane, site) in (0..CHUNK).zip(sites.clone()) {
            for (read, spot) in self.reads.iter().zip(&self.read_spots[site * self.reads.len()..]) {
                near[read.index()][lane] = step.values[step.at.of(*spot)];
            }
            let own = |population: usize| near[NearPopulation { offset: [0, 0], population }.index()][lane].into();
            [force[0][lane], force[1][lane]] = self.sites.items[site].acceleration(own, step).map(R::of);
        }
        let acceleration = [Wide::load(simd, &force[0], 0), Wide::load(simd, &force[1], 0)];
        let inputs = BatchInputs { simd, sites: sites.clone(), near, numbers: &self.numbers, signals: step.signals };
        let arrived = step.rules.gather(self.flags, &self.links, acceleration, &inputs);
        for (&i, results) in self.sets.iter().zip(&mut self.results) {
            results.set(simd, &sites, arrived[i]);
        }
    }
}

impl<R: Real> OpenSites<R> {
    pub fn add(&mut self, site: &BlockedSite, extent: &Extent, shape: &PlaneShape, rules: &LinkRules) {
        let index = self.groups.iter().position(|group| group.takes(site)).unwrap_or(self.groups.len());
        if index == self.groups.len() {
            self.groups.push(Group::like(site, rules));
        }
        self.groups[index].add(site, extent, shape);
    }

    #[inline(always)]
    pub fn evaluate<S: Simd>(&mut self, simd: S, rows: Range<usize>, step: &RuleStep<R>) {
        for group in &mut self.groups {
            for sites in batches(group.sites.indices(rows.clone()), Wide::<S, R>::LEN) {
                group.evaluate(simd, sites, step, &mut self.near);
            }
        }
    }

    pub fn apply(&self, rows: Range<usize>, values: &mut [R], at: &Addresses) {
        for group in &self.groups {
            for site in group.sites.indices(rows.clone()) {
                for (results, spot) in group.results.iter().zip(&group.set_spots[site * group.sets.len()..]) {
                    values[at.of(*spot)] = results.0[site];
                }
            }
        }
    }
}
