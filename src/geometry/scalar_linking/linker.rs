//! Adds the media and the scalar's links to a row whose flow has been linked.

use std::ops::Range;

use super::rules::{Crossing, LinkEnd};
use super::surface::{SurfaceLengths, point_of_cut};
use crate::geometry::band::{Band, Cut};
use crate::geometry::boundaries::Boundaries;
use crate::geometry::link::link_bit;
use crate::geometry::pieces::Pieces;
use crate::geometry::rows::{GeometryRow, PorousRun};
use crate::geometry::scalar::{
    BESIDE_HELD_WALL, ExchangeLink, ScalarCondition, ScalarLattice, ScalarLink, ScalarRuledSite,
};
use crate::geometry::shape::minus;
use crate::geometry::signal::{Signals, Value, ValueTerm};
use crate::geometry::trace::TOLERANCE;
use crate::geometry::window::{SignedSite, far_end, signed};
use crate::grid::Side;
use crate::lattice::{C, OPPOSITE, Q, SCALAR_Q};

/// The pieces of each kind of body.
pub struct ScalarShapes<'a> {
    /// The solids that the scalar does not enter.
    opaque: Pieces<'a>,
    conducting: Pieces<'a>,
    pub porous: Pieces<'a>,
}

impl<'a> ScalarShapes<'a> {
    /// `None` if there is neither a scalar nor a medium.
    pub fn new(boundaries: &'a Boundaries) -> Option<ScalarShapes<'a>> {
        let has_scalar = boundaries.scalar.is_some();
        let solids = || boundaries.parts.iter().filter(move |_| has_scalar);
        (has_scalar || !boundaries.porous.is_empty()).then(|| ScalarShapes {
            opaque: Pieces::of(boundaries, solids().filter(|part| !part.conducts())),
            conducting: Pieces::of(boundaries, solids().filter(|part| part.conducts())),
            porous: Pieces::of(boundaries, &boundaries.porous),
        })
    }
}

/// Links the rows of one band.
pub struct ScalarLinker<'a> {
    boundaries: &'a Boundaries,
    shapes: &'a ScalarShapes<'a>,
    opaque: Band,
    conducting: Band,
    porous: Band,
    opaque_lengths: SurfaceLengths<'a>,
    conducting_lengths: SurfaceLengths<'a>,
    /// The frames of porous bodies follow those of the solid ones.
    first_porous_frame: u32,
    first_body_exchange: usize,
}

/// What stops a population of the scalar.
#[derive(Clone, Copy)]
enum Obstacle {
    Body(Cut),
    Side(Side),
}

/// A site that holds the scalar, while its links are added to its row.
struct LiveSite<'a> {
    site: [usize; 2],
    /// By the population that each stops.
    obstacles: [Option<Obstacle>; SCALAR_Q],
    lattice: &'a ScalarLattice,
    conductivity: f64,
    is_solid: bool,
}

impl<'a> ScalarLinker<'a> {
    pub fn new(boundaries: &'a Boundaries, shapes: &'a ScalarShapes, rows: Range<usize>, solid_frames: u32) -> Self {
        let band = |pieces: &Pieces| Band::new(pieces, boundaries.grid.nx, rows.clone());
        ScalarLinker {
            boundaries,
            shapes,
            opaque: band(&shapes.opaque),
            conducting: band(&shapes.conducting),
            porous: band(&shapes.porous),
            opaque_lengths: SurfaceLengths::new(&shapes.opaque),
            conducting_lengths: SurfaceLengths::new(&shapes.conducting),
            first_porous_frame: solid_frames,
            first_body_exchange: boundaries.gauges(),
        }
    }

    /// The values of its links have the numbers that they have among `signals`.
    pub fn add_to_row(&self, row: &mut GeometryRow, y: usize, signals: &mut Signals) {
        let grid = self.boundaries.grid;
        let is_outer_row = y == 0 || y == grid.ny - 1;
        for x in 0..grid.nx {
            self.fill_site(row, [x, y]);
            let Some(lattice) = &self.boundaries.scalar else { continue };
            let at = signed([x, y]);
            let is_near_body = self.opaque.is_near_body(at) || self.conducting.is_near_body(at);
            if row.holds_scalar(x) && (is_outer_row || x == 0 || x == grid.nx - 1 || is_near_body) {
                let conductivity = lattice.conductivities[row.scalar.medium_at(x)];
                let obstacles = self.obstacles([x, y]);
                let site = LiveSite { site: [x, y], obstacles, lattice, conductivity, is_solid: row.is_solid(x) };
                self.link_site(row, &site, signals);
                self.add_interfaces(row, &site);
            }
        }
    }

    /// A solid that does not conduct wins over one that does, and any solid over a porous body.
    fn medium_at(&self, site: SignedSite) -> u8 {
        let of_conductor = self.conducting.owner(site).map(|piece| self.shapes.conducting.all[piece]);
        let of_porous = || self.porous.owner(site).map(|piece| self.shapes.porous.all[piece]);
        let piece = of_conductor.or_else(of_porous).filter(|_| self.opaque.owner(site).is_none());
        piece.map_or(0, |piece| piece.part.medium)
    }

    fn fill_site(&self, row: &mut GeometryRow, site: [usize; 2]) {
        let [x, _] = site;
        let is_solid = row.is_solid(x);
        if is_solid && self.conducting.owner(signed(site)).is_none() {
            return;
        }
        self.set_medium(row, x, self.medium_at(signed(site)));
        let Some(piece) = self.porous.owner(signed(site)).filter(|_| !is_solid) else { return };
        if self.is_at_porous_edge(row, site) {
            row.scalar.media[x] += 1;
        }
        let frame = self.first_porous_frame + self.shapes.porous.all[piece].frame;
        match row.porous.last_mut() {
            Some(run) if run.frame == frame && run.columns.end == x => run.columns.end += 1,
            _ => row.porous.push(PorousRun { columns: x..x + 1, frame }),
        }
    }

    /// Whether an open link leads from this site of a porous body to another medium.
    fn is_at_porous_edge(&self, row: &GeometryRow, site: [usize; 2]) -> bool {
        let own = self.medium_at(signed(site));
        let is_open = |i: &usize| row.flags_at(site[0]) & link_bit(*i) == 0;
        own != 0 && (1..Q).filter(is_open).any(|i| self.medium_at(far_end(signed(site), OPPOSITE[i])) != own)
    }

    fn set_medium(&self, row: &mut GeometryRow, x: usize, medium: u8) {
        if medium != 0 {
            row.scalar.media.resize(self.boundaries.grid.nx, 0);
            row.scalar.media[x] = medium;
        }
    }

    fn obstacles(&self, site: [usize; 2]) -> [Option<Obstacle>; SCALAR_Q] {
        let cuts = self.opaque.cuts(signed(site));
        std::array::from_fn(|i| {
            let cut = cuts[OPPOSITE[i]].filter(|_| i != 0);
            if self.boundaries.grid.neighbour(site, C[OPPOSITE[i]]).is_some() {
                return cut.map(Obstacle::Body);
            }
            let axis = usize::from(C[i][0] == 0);
            let side = if C[i][axis] < 0 { Side::high(axis) } else { Side::low(axis) };
            Some(cut.filter(Cut::is_before_side).map_or(Obstacle::Side(side), Obstacle::Body))
        })
    }

    fn link_site(&self, row: &mut GeometryRow, site: &LiveSite, signals: &mut Signals) {
        let [x, _] = site.site;
        let mut links = Vec::new();
        for (direction, obstacle) in site.obstacles.into_iter().enumerate() {
            let Some(obstacle) = obstacle else { continue };
            row.scalar.flags.resize(self.boundaries.grid.nx, 0);
            row.scalar.flags[x] |= link_bit(direction) as u8;
            let (end, exchange) = match obstacle {
                Obstacle::Body(cut) => self.end_on_body(site, direction, cut, signals),
                Obstacle::Side(side) => self.end_on_side(site, direction, side),
            };
            let link = end.link(site.lattice, signals);
            if link != ScalarLink::bouncing(direction) {
                links.push(link);
            }
            if site.lattice.is_bounded && link.behind < -TOLERANCE && row.scalar.medium_at(x) == 0 {
                self.set_medium(row, x, BESIDE_HELD_WALL);
            }
            if let Some(exchange) = exchange {
                let surface = end.surface_value(site.lattice, signals);
                row.scalar.exchanges.push(ExchangeLink {
                    x: x as u32,
                    exchange: exchange as u32,
                    direction,
                    length: end.length,
                    site_weight: surface.site_weight,
                    known: surface.known,
                });
            }
        }
        if !links.is_empty() {
            row.scalar.ruled.push(ScalarRuledSite { x: x as u32, links });
        }
    }

    /// With the exchange that it is reported in.
    fn end_on_body(&self, site: &LiveSite, i: usize, cut: Cut, signals: &mut Signals) -> (LinkEnd<'a>, Option<usize>) {
        let piece = self.shapes.opaque.all[cut.piece];
        let mut crossing = Crossing::None;
        if let Some(velocity) = piece.part.velocity.as_ref().filter(|_| !site.is_solid) {
            // On the face of the cell, so that a turning surface takes from the cells what it gives them.
            let face = minus(point_of_cut(site.site, i, Cut { q: 0.5, ..cut }), piece.shift);
            let terms = [0, 1].map(|axis| ValueTerm { factor: f64::from(C[i][axis]), expr: &velocity[axis], at: face });
            let speed = signals.value(&terms);
            crossing = if piece.part.is_permeable { Crossing::Blowing(speed) } else { Crossing::Sliding(speed) };
        }
        let end = LinkEnd {
            direction: i,
            condition: &piece.part.scalar,
            q: cut.q,
            at: minus(point_of_cut(site.site, i, cut), piece.shift),
            length: self.opaque_lengths.of_link(site.site, i, cut),
            crossing,
            has_site_behind: site.obstacles[OPPOSITE[i]].is_none(),
            conductivity: site.conductivity,
        };
        (end, Some(self.first_body_exchange + piece.part.body))
    }

    fn end_on_side(&self, site: &LiveSite, i: usize, side: Side) -> (LinkEnd<'a>, Option<usize>) {
        let along = site.site[side.tangent()];
        let span = self.boundaries.span_beside(side, along);
        // An opening ends where a solid covers it.
        let is_covered = site.is_solid && span.kind.is_open();
        let is_open = span.kind.is_open() && !is_covered;
        let end = LinkEnd {
            direction: i,
            condition: if is_covered { &ScalarCondition::Insulated } else { &span.scalar },
            q: 0.5,
            at: side.point(self.boundaries.grid, along as f64 + 0.5),
            // Its cells share its true length.
            length: (span.end - span.start) / span.sites().len().max(1) as f64,
            crossing: if is_open { Crossing::OpenSide } else { Crossing::None },
            has_site_behind: site.obstacles[OPPOSITE[i]].is_none(),
            conductivity: site.conductivity,
        };
        (end, span.gauge.filter(|_| !is_covered))
    }

    /// The open links between the fluid and a solid that conducts. Both ends have a part in the value between them.
    fn add_interfaces(&self, row: &mut GeometryRow, site: &LiveSite) {
        let own = signed(site.site);
        for i in (1..SCALAR_Q).filter(|i| site.obstacles[*i].is_none()) {
            let other = far_end(own, OPPOSITE[i]);
            if self.conducting.owner(other).is_some() == site.is_solid {
                continue;
            }
            let (fluid, towards_solid) = if site.is_solid { (other, i) } else { (own, OPPOSITE[i]) };
            let Some(cut) = self.conducting.cuts(fluid)[towards_solid] else { continue };
            let from_here = if site.is_solid { Cut { q: 1.0 - cut.q, ..cut } } else { cut };
            let length = self.conducting_lengths.of_link(site.site, i, from_here);
            let other_conductivity = site.lattice.conductivities[usize::from(self.medium_at(other))];
            row.scalar.exchanges.push(ExchangeLink {
                x: site.site[0] as u32,
                exchange: (self.first_body_exchange + self.shapes.conducting.all[cut.piece].part.body) as u32,
                direction: if site.is_solid { 0 } else { i },
                length: if site.is_solid { 0.0 } else { length },
                site_weight: length * site.conductivity / (site.conductivity + other_conductivity),
                known: Value::default(),
            });
        }
    }
}
