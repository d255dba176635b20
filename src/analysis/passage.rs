//! A rough measure of the way that a flow takes from where it enters to where it leaves.
//!
//! Fronts spread from the entries, and each is a cross-section of the way. Lubrication theory then gives
//! its resistance: a gap of width w conducts w³ / 12, which is the integral of the squared distance
//! from the walls. That is exact for a straight channel, and within a factor of a few elsewhere.

use crate::geometry::shape::Bounds;
use crate::geometry::{Boundaries, Geometry, RowResolver, SideKind, SideOpening, View, span_at};
use crate::grid::{Grid, Point, Side, centre};
use crate::lattice::{C, Q, is_straight};

/// The lengths of a straight and a diagonal link, in whole numbers.
const STRAIGHT: u32 = 5;
const DIAGONAL: u32 = 7;
const FAR: u32 = u32::MAX;
/// A coarse copy of a large grid is measured first, and a finer one only if it has narrow gaps.
const FIRST_SITES: f64 = 6e4;
const MOST_SITES: f64 = 1.1e6;
const RESOLVED_WIDTH: f64 = 6.0;

/// In the domain's cells.
#[derive(Clone, Copy, Debug, Default)]
pub struct Passage {
    /// The sum of length over width: pressure drop over density and the growth of the flow rate.
    pub inertance: f64,
    /// Pressure drop over dynamic viscosity and flow rate.
    pub resistance: f64,
    /// Of all the fluid that the entries reach.
    pub area: f64,
    /// The least width that all of the flow must pass.
    pub narrowest: f64,
    pub narrowest_at: Point,
}

#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// `None` if no entry leads to an exit.
    pub passage: Option<Passage>,
    /// The indices of the entries that are known to lead to no exit.
    pub dead_ends: Vec<usize>,
}

impl Passage {
    /// Of the straight channel that has this ratio of inertance to resistance.
    pub fn typical_width(&self) -> f64 {
        if self.resistance > 0.0 { (12.0 * self.inertance / self.resistance).sqrt() } else { f64::INFINITY }
    }
}

pub fn survey(boundaries: &Boundaries, entries: &[&SideOpening], exits: &[&SideOpening]) -> Survey {
    let grid = boundaries.grid;
    let sites = grid.size()[0] * grid.size()[1];
    let mut coarsening = (sites / FIRST_SITES).sqrt().ceil();
    loop {
        let mut view = View::of(Bounds { min: [0.0; 2], max: grid.size() }, 1.0 / coarsening);
        view.grid.periodic = grid.periodic;
        if view.grid.sites() as f64 > MOST_SITES {
            return Survey::default();
        }
        let found = Map::new(boundaries, view).survey(entries, exits);
        if coarsening == 1.0 {
            return found;
        }
        let finer = (coarsening / 2.0).ceil();
        let is_resolved =
            |passage: Passage| passage.narrowest.min(passage.typical_width()) >= RESOLVED_WIDTH * coarsening;
        if (found.passage.is_some_and(is_resolved) && found.dead_ends.is_empty())
            || sites / (finer * finer) > MOST_SITES
        {
            // Coarse cells close gaps that are really open.
            return Survey { dead_ends: Vec::new(), ..found };
        }
        coarsening = finer;
    }
}

/// Sites are numbered row after row.
struct Map {
    view: View,
    grid: Grid,
    boundaries: Boundaries,
    geometry: Geometry,
}

/// One cross-section.
#[derive(Clone, Copy, Default)]
struct Front {
    width: f64,
    conductance: f64,
    site: usize,
}

impl Map {
    fn new(boundaries: &Boundaries, view: View) -> Map {
        let boundaries = boundaries.seen_through(view);
        let geometry = RowResolver::new(&boundaries).rows_without_frames(|_| true);
        Map { view, grid: view.grid, boundaries, geometry }
    }

    fn index(&self, [x, y]: [usize; 2]) -> usize {
        y * self.grid.nx + x
    }

    fn site(&self, index: usize) -> [usize; 2] {
        [index % self.grid.nx, index / self.grid.nx]
    }

    /// The sites that open links lead to, each with the link's length.
    fn neighbours(&self, index: usize) -> impl Iterator<Item = (usize, u32)> {
        let site = self.site(index);
        let open = (1..Q).filter(move |i| self.geometry.is_open(site, *i));
        open.map(move |i| (self.index(self.grid.wrapped(site, C[i])), if is_straight(i) { STRAIGHT } else { DIAGONAL }))
    }

    fn sites_of(&self, opening: &SideOpening) -> Vec<usize> {
        let last = opening.side.length(self.grid) as usize - 1;
        let coarse = |along: usize| (((along as f64 + 0.5) * self.view.scale) as usize).min(last);
        let along = coarse(opening.sites.start)..=coarse(opening.sites.end - 1);
        let sites = along.map(|along| opening.side.site(self.grid, along));
        sites.filter(|site| !self.geometry.is_solid(*site)).map(|site| self.index(site)).collect()
    }

    /// The sites beside a body or a wall.
    fn wall_sites(&self) -> Vec<usize> {
        let rows = self.geometry.rows.iter().enumerate();
        let mut sites: Vec<[usize; 2]> =
            rows.flat_map(|(y, row)| row.surface.iter().map(move |surface| [surface.x as usize, y])).collect();
        for side in Side::ALL {
            let spans = &self.boundaries.sides[side as usize];
            let walled = (0..side.length(self.grid) as usize)
                .filter(|along| spans[span_at(spans, *along)].kind == SideKind::Wall);
            sites.extend(walled.map(|along| side.site(self.grid, along)));
        }
        sites.into_iter().map(|site| self.index(site)).collect()
    }

    /// The least cost of reaching each site from the `seeds`, by Dijkstra's method with a bucket for each cost.
    /// `cost` is given that of the site before, the site and the link's length, and must not fall.
    fn flood(&self, seeds: impl Iterator<Item = (usize, u32)>, cost: impl Fn(u32, usize, u32) -> u32) -> Vec<u32> {
        let mut costs = vec![FAR; self.grid.sites()];
        let mut buckets: Vec<Vec<usize>> = Vec::new();
        let offer = |costs: &mut Vec<u32>, buckets: &mut Vec<Vec<usize>>, site: usize, cost: u32| {
            if cost < costs[site] {
                costs[site] = cost;
                buckets.resize(buckets.len().max(cost as usize + 1), Vec::new());
                buckets[cost as usize].push(site);
            }
        };
        seeds.for_each(|(site, cost)| offer(&mut costs, &mut buckets, site, cost));
        let mut reached = 0;
        while reached < buckets.len() {
            match buckets[reached].pop() {
                None => reached += 1,
                Some(site) if (costs[site] as usize) < reached => {}
                Some(site) => self.neighbours(site).for_each(|(next, length)| {
                    offer(&mut costs, &mut buckets, next, cost(reached as u32, next, length));
                }),
            }
        }
        costs
    }

    fn distances(&self, seeds: &[usize]) -> Vec<u32> {
        self.flood(seeds.iter().map(|site| (*site, 0)), |before, _, length| before + length)
    }

    fn survey(&self, entries: &[&SideOpening], exits: &[&SideOpening]) -> Survey {
        let entry_sites: Vec<Vec<usize>> = entries.iter().map(|entry| self.sites_of(entry)).collect();
        let distances = self.distances(&entry_sites.concat());
        let exits: Vec<usize> =
            exits.iter().flat_map(|exit| self.sites_of(exit)).filter(|site| distances[*site] != FAR).collect();
        let front_of = |site: usize| distances[site] / STRAIGHT;
        let Some(last) = exits.iter().map(|site| front_of(*site)).min() else {
            return Survey { passage: None, dead_ends: (0..entries.len()).collect() };
        };
        // How far back towards the entries the way from each site to an exit must go. A site of a
        // front carries the flow only if it need not go back at all, which leaves out dead ends.
        let lag = |site: usize| last.saturating_sub(front_of(site));
        let worst_lags = self.flood(exits.iter().map(|site| (*site, 0)), |before, site, _| before.max(lag(site)));
        let from_walls = self.distances(&self.wall_sites());
        let mut fronts = vec![Front::default(); last as usize + 1];
        for site in (0..distances.len()).filter(|site| front_of(*site) <= last && worst_lags[*site] == lag(*site)) {
            let front = &mut fronts[front_of(site) as usize];
            let from_wall = if from_walls[site] == FAR { f64::INFINITY } else { f64::from(from_walls[site]) };
            front.width += 1.0;
            front.conductance += (0.5 + from_wall / f64::from(STRAIGHT)).powi(2);
            front.site = site;
        }
        fronts.retain(|front| front.width > 0.0);
        let scale = self.view.scale;
        let narrowest = fronts.iter().min_by(|a, b| a.width.total_cmp(&b.width));
        let passage = narrowest.map(|narrowest| Passage {
            inertance: fronts.iter().map(|front| 1.0 / front.width).sum(),
            resistance: fronts.iter().map(|front| scale * scale / front.conductance).sum(),
            area: distances.iter().filter(|distance| **distance != FAR).count() as f64 / (scale * scale),
            narrowest: narrowest.width / scale,
            narrowest_at: self.view.to_domain(centre(self.site(narrowest.site))),
        });
        let is_dead = |entry: &usize| entry_sites[*entry].iter().all(|site| worst_lags[*site] == FAR);
        Survey { passage, dead_ends: (0..entries.len()).filter(is_dead).collect() }
    }
}
