//! The sites of a copy of the domain, joined by its open links, and the distances along those.

use crate::geometry::{Boundaries, Geometry, RowResolver, SideKind, SideOpening, View};
use crate::grid::{Point, Side, centre};
use crate::lattice::{C, Q, is_straight};

/// The lengths of a straight and a diagonal link, in whole numbers. 7 / 5 is within about 1% of √2.
pub const STRAIGHT_LENGTH: u32 = 5;
const DIAGONAL_LENGTH: u32 = 7;

/// The cost of a site that cannot be reached.
pub const UNREACHED: u32 = u32::MAX;

/// Sites are numbered row after row.
pub struct LinkGraph {
    pub view: View,
    /// As seen through the view.
    boundaries: Boundaries,
    geometry: Geometry,
}

impl LinkGraph {
    pub fn new(boundaries: &Boundaries, view: View) -> LinkGraph {
        let boundaries = boundaries.seen_through(view);
        let geometry = RowResolver::new(&boundaries).rows_without_frames(|_| true);
        LinkGraph { view, boundaries, geometry }
    }

    fn index(&self, [x, y]: [usize; 2]) -> usize {
        y * self.view.grid.nx + x
    }

    fn site(&self, index: usize) -> [usize; 2] {
        [index % self.view.grid.nx, index / self.view.grid.nx]
    }

    /// Where a site lies in the domain.
    pub fn position(&self, index: usize) -> Point {
        self.view.to_domain(centre(self.site(index)))
    }

    /// The fluid sites beside an opening of the domain.
    pub fn sites_of(&self, opening: &SideOpening) -> Vec<usize> {
        let grid = self.view.grid;
        let last = opening.side.site_count(grid) - 1;
        let in_view = |along: usize| (((along as f64 + 0.5) * self.view.scale) as usize).min(last);
        let along_side = in_view(opening.sites.start)..=in_view(opening.sites.end - 1);
        let sites = along_side.map(|along| opening.side.site(grid, along));
        sites.filter(|site| !self.geometry.is_solid(*site)).map(|site| self.index(site)).collect()
    }

    /// The sites beside a body or a wall.
    pub fn wall_sites(&self) -> Vec<usize> {
        let grid = self.view.grid;
        let mut sites = Vec::new();
        for (y, row) in self.geometry.rows.iter().enumerate() {
            sites.extend(row.surface.iter().map(|surface| self.index([surface.x as usize, y])));
        }
        for side in Side::ALL {
            for along in 0..side.site_count(grid) {
                if self.boundaries.span_beside(side, along).kind == SideKind::Wall {
                    sites.push(self.index(side.site(grid, along)));
                }
            }
        }
        sites
    }

    /// The length of the shortest way to each site from any of the `seeds`.
    pub fn distances(&self, seeds: &[usize]) -> Vec<u32> {
        self.least_costs(seeds, |step| step.cost_before + step.length)
    }

    /// The least cost of reaching each site from the `seeds`, which cost nothing, by Dijkstra's method.
    /// `cost_after` a step must not be less than the cost before it.
    pub fn least_costs(&self, seeds: &[usize], cost_after: impl Fn(LinkStep) -> u32) -> Vec<u32> {
        let grid = self.view.grid;
        let mut queue = BucketQueue::new(grid.sites());
        for seed in seeds {
            queue.offer(*seed, 0);
        }
        while let Some(index) = queue.take_cheapest() {
            let site = self.site(index);
            let cost_before = queue.costs[index];
            for i in (1..Q).filter(|i| self.geometry.is_open(site, *i)) {
                let to = self.index(grid.wrapped(site, C[i]));
                let length = if is_straight(i) { STRAIGHT_LENGTH } else { DIAGONAL_LENGTH };
                queue.offer(to, cost_after(LinkStep { cost_before, to, length }));
            }
        }
        queue.costs
    }
}

/// A step along one link, `to` a site.
pub struct LinkStep {
    pub cost_before: u32,
    pub to: usize,
    pub length: u32,
}

/// Sites in the order of their costs, with a bucket for each cost. That is quicker than a heap, as costs are small.
struct BucketQueue {
    /// The least that each site has been offered at.
    costs: Vec<u32>,
    buckets: Vec<Vec<usize>>,
    /// The buckets before this one are empty.
    cheapest: usize,
}

impl BucketQueue {
    fn new(site_count: usize) -> BucketQueue {
        BucketQueue { costs: vec![UNREACHED; site_count], buckets: Vec::new(), cheapest: 0 }
    }

    fn offer(&mut self, site: usize, cost: u32) {
        if cost < self.costs[site] {
            self.costs[site] = cost;
            let bucket = cost as usize;
            self.buckets.resize(self.buckets.len().max(bucket + 1), Vec::new());
            self.buckets[bucket].push(site);
        }
    }

    fn take_cheapest(&mut self) -> Option<usize> {
        loop {
            match self.buckets.get_mut(self.cheapest)?.pop() {
                None => self.cheapest += 1,
                Some(site) if self.costs[site] as usize == self.cheapest => return Some(site),
                // It was offered for less since, and has been taken at that cost.
                Some(_) => {}
            }
        }
    }
}
