//! Builds a row of the geometry: the flags of its sites, and the links that have rules.

use super::band::{Band, Cut, SiteCuts};
use super::body_rule::wall_link;
use super::boundaries::Boundaries;
use super::link::{ALL_LINKS, Link, SOLID, link_bit};
use super::obstacles::{Obstacle, Obstacles, projected};
use super::pieces::Pieces;
use super::rows::{GaugedLinks, GeometryRow, RuledSite, SurfaceLinks};
use super::side_links::{SideLink, SideLinks};
use super::side_rule::link_to_side;
use super::sides::SideKind;
use super::signal::{Signals, Value};
use super::surface_push::push_terms;
use super::window::{far_end, signed};
use crate::lattice::{OPPOSITE, Q, is_straight, mirrored};

/// Links the rows of one band.
pub struct Linker<'a> {
    pub boundaries: &'a Boundaries,
    pub pieces: &'a Pieces<'a>,
    pub side_links: &'a SideLinks,
    pub band: &'a Band,
    /// Those that the band's surfaces need. Links number them from `first_surface_signal`, after those of the sides.
    pub surface_signals: Signals,
    pub first_surface_signal: u32,
}

/// A fluid site, and what lies on its links.
struct BlockedSite<'a> {
    site: [usize; 2],
    cuts: &'a SiteCuts,
    obstacles: Obstacles<'a>,
}

impl Linker<'_> {
    pub fn row(&mut self, y: usize) -> GeometryRow {
        let mut row = GeometryRow::default();
        for x in self.columns_to_visit(y) {
            let site = [x, y];
            let flags = if self.band.owner(signed(site)).is_some() {
                SOLID | ALL_LINKS
            } else if self.is_outermost(site) || self.band.is_near_body(signed(site)) {
                self.add_site(&mut row, site)
            } else {
                0
            };
            if flags != 0 {
                row.flags.resize(self.boundaries.grid.nx, 0);
                row.flags[x] = flags;
            }
        }
        row
    }

    /// The columns that a body or a side can affect, from left to right.
    fn columns_to_visit(&self, y: usize) -> impl Iterator<Item = usize> + use<> {
        let grid = self.boundaries.grid;
        let is_along_a_side = !grid.periodic[1] && (y == 0 || y == grid.ny - 1);
        let middle = if is_along_a_side { 0..grid.nx } else { self.band.columns.clone() };
        let is_missing = |x: usize| !grid.periodic[0] && !middle.contains(&x);
        let left = is_missing(0).then_some(0);
        let right = (grid.nx > 1 && is_missing(grid.nx - 1)).then_some(grid.nx - 1);
        left.into_iter().chain(middle).chain(right)
    }

    fn is_outermost(&self, [x, y]: [usize; 2]) -> bool {
        let grid = self.boundaries.grid;
        x == 0 || y == 0 || x == grid.nx - 1 || y == grid.ny - 1
    }

    /// Adds a fluid site's links to `row`, and gives its flags.
    fn add_site(&mut self, row: &mut GeometryRow, site: [usize; 2]) -> u16 {
        let is_outermost = self.is_outermost(site);
        let cuts = self.band.cuts(signed(site));
        let side_links = self.side_links;
        let through_side = |i: usize| if is_outermost { side_links.get(site, i) } else { None };
        self.add_links(row, &BlockedSite { site, cuts: &cuts, obstacles: Obstacles::new(&cuts, through_side) })
    }

    fn add_links(&mut self, row: &mut GeometryRow, blocked: &BlockedSite) -> u16 {
        let first_link = row.links.len();
        let mut flags = 0;
        for i in 1..Q {
            let link = match blocked.obstacles.get(i) {
                None => continue,
                Some(Obstacle::Body(cut)) => self.body_link(row, blocked, i, cut),
                Some(Obstacle::Side(side)) => self.side_link(row, blocked, i, *side),
            };
            flags |= link_bit(i);
            if !link.is_plain_bounce_back() {
                row.links.push(link);
            }
        }
        if row.links.len() > first_link {
            row.links[first_link..].sort_by_key(|link| link.rule.is_open());
            row.ruled.push(RuledSite { x: blocked.site[0] as u32, links: first_link as u32..row.links.len() as u32 });
        }
        flags
    }

    /// The link for population `i`, which is also entered among the row's surface links.
    fn body_link(&mut self, row: &mut GeometryRow, blocked: &BlockedSite, i: usize, cut: Cut) -> Link {
        let piece = self.pieces.all[cut.piece];
        add_to_surface(&mut row.surface, blocked.site[0] as u32, i, piece.frame);
        let mut push = self.surface_signals.value(&push_terms(self.pieces, blocked.site, i, cut));
        if push.signal != 0 {
            push.signal += self.first_surface_signal;
        }
        wall_link(i, cut.q, push, blocked.obstacles.tap_behind(i), self.boundaries.interpolation)
    }

    /// The link for population `i`, which is also entered among the row's gauged links if fluid can cross the side.
    fn side_link(&self, row: &mut GeometryRow, blocked: &BlockedSite, i: usize, mut side: SideLink) -> Link {
        if side.kind == SideKind::Wall && self.has_lost_its_partner(blocked, i, side.axis) {
            side.value = Value::default();
        }
        // Beside a body, what the rest population gives could not be told from what the wall takes.
        if blocked.obstacles.has_body() {
            side.drain_speed = None;
        }
        if side.kind.is_open() {
            add_to_gauges(&mut row.gauged, blocked.site[0] as u32, i, &side);
        }
        link_to_side(i, &side, &blocked.obstacles)
    }

    /// Two diagonal links cross a lid at each point, and one adds the mass that the other takes. This tells whether a
    /// body takes away the partner of link `i`, which must then be at rest. `axis` is normal to the lid.
    fn has_lost_its_partner(&self, blocked: &BlockedSite, i: usize, axis: usize) -> bool {
        if is_straight(i) {
            return false;
        }
        let towards_partner = OPPOSITE[projected(i, 1 - axis)];
        if blocked.cuts[towards_partner].is_some() {
            return true;
        }
        let cuts_of_partner = self.band.cuts(far_end(signed(blocked.site), towards_partner));
        cuts_of_partner[mirrored(i, axis)].is_some_and(|cut| cut.is_before_side())
    }
}

/// The links of a site that end on one frame's body share an entry.
fn add_to_surface(surface: &mut Vec<SurfaceLinks>, x: u32, i: usize, frame: u32) {
    let mut of_site = surface.iter_mut().rev().take_while(|entry| entry.x == x);
    match of_site.find(|entry| entry.frame == frame) {
        Some(entry) => entry.links |= link_bit(i),
        None => surface.push(SurfaceLinks { x, frame, links: link_bit(i) }),
    }
}

/// The links of a site whose flow is all one gauge's share an entry. A link that two gauges share has one for each.
fn add_to_gauges(gauged: &mut Vec<GaugedLinks>, x: u32, i: usize, side: &SideLink) {
    let gauges = side.gauges.into_iter().flatten();
    let share = 1.0 / gauges.clone().count() as f64;
    let drains = side.drain_speed.is_some() && is_straight(i);
    for gauge in gauges {
        let mut of_site = gauged.iter_mut().rev().take_while(|entry| entry.x == x);
        match of_site.find(|entry| entry.gauge == gauge && entry.share == 1.0 && share == 1.0) {
            Some(entry) => entry.links |= link_bit(i),
            None => gauged.push(GaugedLinks { x, gauge, links: link_bit(i), share, drains }),
        }
    }
}
