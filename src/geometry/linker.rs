//! Chooses the rule for each blocked link of a row.

use super::band::{Band, Cut, Pieces};
use super::cut::TOLERANCE;
use super::link::{ALL_LINKS, Tap};
use super::openings::{ON_THE_SIDE, is_before_side};
use super::rows::RuledSite;
use super::shape::{Shape, minus, plus};
use super::side_links::{SideLink, SideLinks};
use super::signal::Value;
use super::{
    Boundaries, GaugedLinks, GeometryRow, Interpolation, Link, Pull, Rule, SOLID, SideKind, SurfaceLinks, link_bit,
};
use crate::grid::centre;
use crate::lattice::{C, OPPOSITE, Q, W, along, is_straight, mirrored};

pub struct Linker<'a> {
    pub boundaries: &'a Boundaries,
    pub pieces: &'a Pieces,
    pub side_links: &'a SideLinks,
}

/// What stops population `i` from streaming in.
#[derive(Clone, Copy)]
enum Obstacle {
    Body(Cut),
    Side(SideLink),
}

/// By the population that each one stops.
type Obstacles = [Option<Obstacle>; Q];

impl Linker<'_> {
    pub fn row(&self, band: &Band, y: usize) -> GeometryRow {
        let grid = self.boundaries.grid;
        let on_side = !grid.periodic[1] && (y == 0 || y == grid.ny - 1);
        let inner = if on_side { 0..grid.nx } else { band.columns.clone() };
        let end = |x: usize| (!grid.periodic[0] && !inner.contains(&x)).then_some(x);
        let last = end(grid.nx - 1).filter(|x| *x > 0);
        let mut row = GeometryRow::default();
        for x in end(0).into_iter().chain(inner.clone()).chain(last) {
            let flags = match band.owner([x as i64, y as i64]) {
                Some(_) => SOLID | ALL_LINKS,
                None => self.add_site(&mut row, band, [x, y]),
            };
            if flags != 0 {
                row.flags.resize(grid.nx, 0);
                row.flags[x] = flags;
            }
        }
        row
    }

    /// Adds a fluid site's links to `row`, and gives its flags.
    fn add_site(&self, row: &mut GeometryRow, band: &Band, site: [usize; 2]) -> u16 {
        let grid = self.boundaries.grid;
        let signed = site.map(|index| index as i64);
        let at_edge = (0..2).any(|axis| site[axis] == 0 || site[axis] == grid.cells()[axis] - 1);
        if !at_edge && !band.is_near_body(signed) {
            return 0;
        }
        let cuts = band.cuts(signed);
        let obstacles: Obstacles =
            std::array::from_fn(|i| obstacle(i, &cuts, if at_edge { self.side_links.get(site, i) } else { None }));
        let (x, first_link, first_surface) = (site[0] as u32, row.links.len(), row.surface.len());
        let is_beside_body = obstacles.iter().any(|obstacle| matches!(obstacle, Some(Obstacle::Body(_))));
        let mut flags = 0;
        for (i, obstacle) in obstacles.iter().enumerate().filter_map(|(i, obstacle)| Some((i, (*obstacle)?))) {
            flags |= link_bit(i);
            let link = match obstacle {
                Obstacle::Side(side)
                    if side.kind == SideKind::Wall && ends_at_body(band, site, i, side.axis, &cuts) =>
                {
                    self.side_link(i, SideLink { value: Value::default(), ..side }, &obstacles)
                }
                Obstacle::Side(side) => {
                    // Beside a body, what the rest population gives could not be told from what the wall takes.
                    let side = SideLink { drain_speed: side.drain_speed.filter(|_| !is_beside_body), ..side };
                    add_gauges(row, x, i, side);
                    self.side_link(i, side, &obstacles)
                }
                Obstacle::Body(cut) => {
                    let frame = self.pieces.all[cut.piece].frame;
                    match row.surface[first_surface..].iter_mut().find(|surface| surface.frame == frame) {
                        Some(surface) => surface.links |= link_bit(i),
                        None => row.surface.push(SurfaceLinks { x, frame, links: link_bit(i) }),
                    }
                    self.body_link(site, i, cut, tap_behind(i, &obstacles))
                }
            };
            if !link.is_plain_bounce_back() {
                row.links.push(link);
            }
        }
        if row.links.len() > first_link {
            row.links[first_link..].sort_by_key(|link| link.rule.is_open());
            row.ruled.push(RuledSite { x, links: first_link as u32..row.links.len() as u32 });
        }
        flags
    }

    /// Linear interpolation (Bouzidi, Firdaouss and Lallemand), bent by the curvature of the velocity along
    /// the link. Where the site behind is not there to interpolate with, it does without.
    fn body_link(&self, site: [usize; 2], i: usize, cut: Cut, behind: Option<Tap>) -> Link {
        let piece = self.pieces.all[cut.piece];
        let part = &self.boundaries.parts[piece.part];
        let mut push = 0.0;
        if let Shape::Circle { centre: axle, .. } = part.shape {
            let wall = minus(centre(site), C[i].map(|c| f64::from(c) * cut.q));
            let arm = minus(wall, plus(axle, piece.shift));
            push = 6.0 * W[i] * part.angular_velocity * along(i, [-arm[1], arm[0]]);
        }
        let value = Value { constant: push, ..Value::default() };
        let q = cut.q;
        if (q - 0.5).abs() <= TOLERANCE || (q < 0.5 && behind.is_none()) {
            return Link::bouncing(i, value);
        }
        let (own_weight, weight) = if q > 0.5 { (1.0 - 0.5 / q, 0.0) } else { (0.0, 1.0 - 2.0 * q) };
        let bend = match (self.boundaries.interpolation, behind) {
            (Interpolation::Parabolic, Some(_)) if q > 0.5 => 0.5 - 0.125 / (q * q),
            (Interpolation::Parabolic, Some(_)) => q - 0.5,
            _ => 0.0,
        };
        let far_bend = bend * q / (1.0 + q);
        let wall = link(i, Rule::Wall, weight + far_bend, behind.unwrap_or(Tap::own(i)), value);
        Link { own_weight: own_weight + bend, opposite_weight: -far_bend, ..wall }
    }

    fn side_link(&self, i: usize, side: SideLink, obstacles: &Obstacles) -> Link {
        let tangential = projected(i, 1 - side.axis);
        let is_open_beside = obstacles[tangential].is_none();
        let offset = if is_open_beside { C[OPPOSITE[tangential]] } else { [0, 0] };
        let beside = |population: usize| Tap { offset, population };
        let with = |rule: Rule, weight: f64, tap: Tap| link(i, rule, weight, tap, side.value);
        let outlet = |pull: Pull, tap: Tap| Link { reach: pull.reach, ..with(Rule::Outlet, pull.strength, tap) };
        match (side.kind, side.pull, side.drain_speed) {
            (SideKind::Inlet, _, Some(speed)) if is_open_beside => with(Rule::Drain, speed, beside(i)),
            (SideKind::Inlet | SideKind::Wall, ..) => with(Rule::Blend, 0.0, Tap::own(i)),
            (SideKind::Slip | SideKind::Periodic, ..) if tangential == 0 => with(Rule::Blend, 0.0, Tap::own(i)),
            (SideKind::Slip | SideKind::Periodic, ..) => with(Rule::Blend, 1.0, beside(mirrored(i, side.axis))),
            (_, None, _) => with(Rule::Pressure, 0.0, beside(i)),
            (_, Some(pull), _) if tangential == 0 => {
                outlet(pull, Tap { offset: closed_ends(i, side.axis, obstacles), population: i })
            }
            (_, Some(pull), _) if side.other_kind == Some(SideKind::Slip) => {
                outlet(pull, Tap::own(mirrored(i, 1 - side.axis)))
            }
            (_, Some(pull), _) => outlet(pull, beside(i)),
        }
    }
}

fn link(direction: usize, rule: Rule, weight: f64, tap: Tap, value: Value) -> Link {
    Link { weight, ..Link::new(direction, rule, tap, value) }
}

fn add_gauges(row: &mut GeometryRow, x: u32, i: usize, side: SideLink) {
    let gauges = side.gauges.into_iter().flatten().filter(|_| side.kind.is_open());
    let drains = side.drain_speed.is_some() && is_straight(i);
    let share = 1.0 / gauges.clone().count() as f64;
    for gauge in gauges {
        let mut own = row.gauged.iter_mut().rev().take_while(|gauged| gauged.x == x);
        match own.find(|gauged| gauged.gauge == gauge && gauged.share == 1.0 && share == 1.0) {
            Some(gauged) => gauged.links |= link_bit(i),
            None => row.gauged.push(GaugedLinks { x, gauge, links: link_bit(i), share, drains }),
        }
    }
}

/// The population that is one site behind the one which a wall turns into population `i`.
fn tap_behind(i: usize, obstacles: &Obstacles) -> Option<Tap> {
    let sent = OPPOSITE[i];
    let side = match obstacles[sent] {
        None => return Some(Tap { offset: C[i], population: sent }),
        Some(Obstacle::Side(side)) if side.kind != SideKind::Wall => side,
        Some(_) => return None,
    };
    // That site is beyond a side, where the flow goes on as it is, or as its mirror image.
    let along = projected(i, 1 - side.axis);
    let population = if side.kind == SideKind::Slip { mirrored(sent, side.axis) } else { sent };
    (along != 0 && obstacles[OPPOSITE[along]].is_none()).then_some(Tap { offset: C[along], population })
}

/// The sum of the directions along an outlet in which nothing flows from a site. `straight` is the outlet's own link.
fn closed_ends(straight: usize, axis: usize, obstacles: &Obstacles) -> [i32; 2] {
    let mut sum = [0, 0];
    for i in (1..Q).filter(|i| *i != straight && C[*i][axis] == C[straight][axis]) {
        let is_closed = match obstacles[i] {
            Some(Obstacle::Side(side)) => side.kind == SideKind::Wall || side.other_kind == Some(SideKind::Slip),
            _ => true,
        };
        if is_closed {
            sum[1 - axis] -= C[i][1 - axis];
        }
    }
    sum
}

/// The direction that has only the component of `i` along `axis`.
fn projected(i: usize, axis: usize) -> usize {
    match C[i][axis] {
        0 => 0,
        component => 1 + 2 * axis + usize::from(component < 0),
    }
}

/// Whether a body takes away the link that crosses a wall at the same point as that of `i`. A lid ends there.
fn ends_at_body(band: &Band, site: [usize; 2], i: usize, axis: usize, cuts: &[Option<Cut>; Q]) -> bool {
    let towards = OPPOSITE[projected(i, 1 - axis)];
    let partner = [0, 1].map(|k| site[k] as i64 + i64::from(C[towards][k]));
    let is_cut = || band.cuts(partner)[mirrored(i, axis)].is_some_and(|cut| is_before_side(&cut));
    towards != 0 && (cuts[towards].is_some() || is_cut())
}

fn obstacle(i: usize, cuts: &[Option<Cut>; Q], side: Option<SideLink>) -> Option<Obstacle> {
    let cut_along = |direction: usize| cuts[OPPOSITE[direction]];
    let Some(side) = side else { return cut_along(i).map(Obstacle::Body) };
    if let Some(cut) = cut_along(i).filter(is_before_side) {
        return Some(Obstacle::Body(cut));
    }
    if matches!(side.kind, SideKind::Inlet | SideKind::Wall) || side.other_kind.is_some() {
        return Some(Obstacle::Side(side));
    }
    Some(match cut_along(projected(i, 1 - side.axis)) {
        // The tip of a body may touch the side, where the straight link shows that no edge lies along it.
        None => {
            let is_tip = |cut: &Cut| cut.q < 0.5 + TOLERANCE && cut_along(projected(i, side.axis)).is_none();
            cut_along(i).filter(is_tip).map_or(Obstacle::Side(side), Obstacle::Body)
        }
        // The link leaves beside a body, which it meets outside. One that ends on the side goes straight on.
        Some(beside) => Obstacle::Body(cut_along(i).filter(|cut| cut.q > 0.5 + ON_THE_SIDE).unwrap_or(beside)),
    })
}
