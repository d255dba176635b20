//! Chooses the rule for each blocked link of a row.

use super::band::{Band, Cut, Pieces};
use super::cut::TOLERANCE;
use super::shape::{Shape, minus, plus};
use super::sides::{SideKind, SideLink, SideLinks};
use super::signal::Value;
use super::{Boundaries, Link, Row, Rule, Ruled, SOLID, Surface, link_bit};
use crate::grid::centre;
use crate::lattice::{C, OPPOSITE, Q, SOUND_SPEED, W, along, mirrored};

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

impl Linker<'_> {
    pub fn row(&self, band: &Band, y: usize) -> Row {
        let grid = self.boundaries.grid;
        let on_side = !grid.periodic[1] && (y == 0 || y == grid.ny - 1);
        let inner = if on_side { 0..grid.nx } else { band.columns.clone() };
        let end = |x: usize| (!grid.periodic[0] && !inner.contains(&x)).then_some(x);
        let last = end(grid.nx - 1).filter(|x| *x > 0);
        let mut row = Row::default();
        for x in end(0).into_iter().chain(inner.clone()).chain(last) {
            let flags = match band.owner([x as i64, y as i64]) {
                Some(_) => SOLID | 0xFF,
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
    fn add_site(&self, row: &mut Row, band: &Band, site: [usize; 2]) -> u16 {
        let grid = self.boundaries.grid;
        let cuts = band.cuts(site.map(|index| index as i64));
        let at_edge = (0..2).any(|axis| site[axis] == 0 || site[axis] == grid.cells()[axis] - 1);
        if !at_edge && cuts.iter().all(Option::is_none) {
            return 0;
        }
        let obstacles: [Option<Obstacle>; Q] =
            std::array::from_fn(|i| obstacle(i, &cuts, if at_edge { self.side_links.get(site, i) } else { None }));
        let (x, first_link, first_surface) = (site[0] as u32, row.links.len(), row.surface.len());
        let mut flags = 0;
        for (i, obstacle) in obstacles.iter().enumerate().filter_map(|(i, obstacle)| Some((i, (*obstacle)?))) {
            flags |= link_bit(i);
            let link = match obstacle {
                Obstacle::Side(side)
                    if side.kind == SideKind::Wall && ends_at_body(band, site, i, side.axis, &cuts) =>
                {
                    self.side_link(i, SideLink { value: Value::default(), ..side }, &obstacles)
                }
                Obstacle::Side(side) => self.side_link(i, side, &obstacles),
                Obstacle::Body(cut) => {
                    let frame = self.pieces.all[cut.piece].frame;
                    match row.surface[first_surface..].iter_mut().find(|surface| surface.frame == frame) {
                        Some(surface) => surface.links |= link_bit(i),
                        None => row.surface.push(Surface { x, frame, links: link_bit(i) }),
                    }
                    self.body_link(site, i, cut, obstacles[OPPOSITE[i]].is_none())
                }
            };
            if link.rule != Rule::Blend || link.weight != 0.0 || link.value != Value::default() {
                row.links.push(link);
            }
        }
        if row.links.len() > first_link {
            row.ruled.push(Ruled { x, links: first_link as u32..row.links.len() as u32 });
        }
        flags
    }

    /// Linear interpolation (Bouzidi, Firdaouss and Lallemand), or halfway bounce-back where the
    /// site behind is not there to interpolate with.
    fn body_link(&self, site: [usize; 2], i: usize, cut: Cut, open_behind: bool) -> Link {
        let piece = self.pieces.all[cut.piece];
        let part = &self.boundaries.parts[piece.part];
        let mut push = 0.0;
        if let Shape::Circle { centre: axle, .. } = part.shape {
            let wall = minus(centre(site), C[i].map(|c| f64::from(c) * cut.q));
            let arm = minus(wall, plus(axle, piece.shift));
            push = 6.0 * W[i] * part.angular_velocity * along(i, [-arm[1], arm[0]]);
        }
        let link = |weight: f64, tap_offset: [i32; 2], tap: usize, constant: f64| {
            let value = Value { constant, ..Value::default() };
            Link { direction: i, rule: Rule::Blend, weight, tap_offset, tap, value }
        };
        match cut.q {
            q if q > 0.5 + TOLERANCE => link(1.0 - 0.5 / q, [0, 0], i, push * 0.5 / q),
            q if q < 0.5 - TOLERANCE && open_behind => link(1.0 - 2.0 * q, C[i], OPPOSITE[i], push),
            _ => link(0.0, [0, 0], i, push),
        }
    }

    fn side_link(&self, i: usize, side: SideLink, obstacles: &[Option<Obstacle>; Q]) -> Link {
        let tangential = projected(i, 1 - side.axis);
        let beside = if obstacles[tangential].is_none() { C[OPPOSITE[tangential]] } else { [0, 0] };
        let link = |rule: Rule, weight: f64, tap_offset: [i32; 2], tap: usize| Link {
            direction: i,
            rule,
            weight,
            tap_offset,
            tap,
            value: side.value,
        };
        match side.kind {
            SideKind::Inlet | SideKind::Wall => link(Rule::Blend, 0.0, [0, 0], i),
            SideKind::Slip | SideKind::Periodic if tangential == 0 => link(Rule::Blend, 0.0, [0, 0], i),
            SideKind::Slip | SideKind::Periodic => link(Rule::Blend, 1.0, beside, mirrored(i, side.axis)),
            SideKind::Pressure => link(Rule::Pressure, 0.0, beside, i),
            SideKind::Outlet => {
                let relaxation = SOUND_SPEED / (4.0 * self.boundaries.grid.size()[side.axis]);
                link(Rule::Outlet, relaxation * SOUND_SPEED, beside, i)
            }
        }
    }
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
    let is_cut = || band.cuts(partner)[mirrored(i, axis)].is_some_and(|cut| cut.q < 0.5 - TOLERANCE);
    towards != 0 && (cuts[towards].is_some() || is_cut())
}

fn obstacle(i: usize, cuts: &[Option<Cut>; Q], side: Option<SideLink>) -> Option<Obstacle> {
    let cut_along = |direction: usize| cuts[OPPOSITE[direction]];
    let Some(side) = side else { return cut_along(i).map(Obstacle::Body) };
    let before_side = |cut: &Cut| cut.q < 0.5 - TOLERANCE;
    let body = match side.kind {
        SideKind::Inlet | SideKind::Wall => cut_along(i).filter(before_side),
        kind => {
            // The link reaches the side beside a body, which it would enter if it were mirrored.
            let beside = cut_along(projected(i, 1 - side.axis));
            match (cut_along(i), beside) {
                (Some(cut), _) if cut.q < 0.5 + TOLERANCE => Some(cut),
                (Some(cut), Some(_)) if kind == SideKind::Slip => Some(cut),
                (_, Some(cut)) if kind == SideKind::Slip || cut.q < 0.5 + TOLERANCE => Some(Cut { q: 0.5, ..cut }),
                _ => None,
            }
        }
    };
    Some(body.map_or(Obstacle::Side(side), Obstacle::Body))
}
