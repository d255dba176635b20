//! One shape of a moving body. `shaders/motion/pieces.wgsl` answers the same questions.

use std::sync::Arc;

use super::edge_grid::{EdgeGrid, as_f32};
use super::edges::{Edge, edges_of, passing};
use crate::error::Result;
use crate::geometry::shape::{Bounds, Shape, cross, dot, minus, offset_from, plus, scaled};
use crate::grid::Point;

/// In cells: the longest link, and a little more.
pub const LINK_REACH: f64 = 1.5;

/// In cells. Gaps also tell which sites a surface may reach in an interval, and must be exact that far.
const LEAST_CONTACT_REACH: f64 = 3.0;

#[derive(Clone, Debug)]
pub enum Form {
    Circle {
        radius: f64,
    },
    Edges {
        for_links: Arc<EdgeGrid>,
        /// It reaches as far as a free body feels its way.
        for_contacts: Arc<EdgeGrid>,
        /// Inside means an odd winding number, rather than any but zero.
        even_odd: bool,
    },
}

/// Its methods take points from its `centre`, in the body's axes.
#[derive(Clone, Debug)]
pub struct Piece {
    /// From the pivot.
    pub centre: Point,
    /// Of the upright rectangle round it.
    pub half_size: Point,
    /// Whether the solid is outside the form.
    pub is_inverted: bool,
    pub form: Form,
}

/// Where a line meets the surface.
#[derive(Clone, Copy)]
pub struct Meeting {
    /// In lengths of the line's direction, which may be backwards.
    pub along: f64,
    /// The component of that direction along the surface's normal, without its sign.
    pub facing: f64,
}

/// Between a point and the surface.
#[derive(Clone, Copy)]
pub struct Gap {
    /// Beyond the reach of the piece's bins, the gap is only known to be at least this.
    pub width: f64,
    /// Away from the surface, and of length 1. It is zero beyond that reach.
    pub normal: Point,
}

impl Piece {
    /// A shape of a body that turns about `pivot`. Contacts are sought up to `contact_reach` from it.
    pub fn new(shape: &Shape, is_inverted: bool, pivot: Point, contact_reach: f64) -> Result<Piece> {
        if let Shape::Circle { centre, radius } = shape {
            let half_size = as_f32([*radius; 2]);
            let form = Form::Circle { radius: half_size[0] };
            return Ok(Piece { centre: as_f32(minus(*centre, pivot)), half_size, is_inverted, form });
        }
        let even_odd = matches!(shape, Shape::Outline(outline) if outline.even_odd);
        Ok(Piece { is_inverted, ..Piece::of_edges(&edges_of(shape), shape.bounds(), even_odd, pivot, contact_reach)? })
    }

    /// `bounds` hold the `edges`.
    pub fn of_edges(edges: &[Edge], bounds: Bounds, even_odd: bool, pivot: Point, contact_reach: f64) -> Result<Piece> {
        let centre = as_f32(minus(bounds.middle(), pivot));
        let origin = plus(pivot, centre);
        let edges = Vec::from_iter(edges.iter().map(|edge| edge.map(|end| minus(end, origin))));
        let for_links = Arc::new(EdgeGrid::new(&edges, LINK_REACH)?);
        let for_contacts = Arc::new(EdgeGrid::new(&edges, contact_reach.max(LEAST_CONTACT_REACH))?);
        let form = Form::Edges { for_links, for_contacts, even_odd };
        Ok(Piece { centre, half_size: as_f32(scaled(bounds.size(), 0.5)), is_inverted: false, form })
    }

    /// Of a circle about its centre that holds its surface.
    pub fn radius(&self) -> f64 {
        match self.form {
            Form::Circle { radius } => radius,
            Form::Edges { .. } => dot(self.half_size, self.half_size).sqrt(),
        }
    }

    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        let is_within = match &self.form {
            Form::Circle { radius } => dot(point, point) < radius * radius,
            Form::Edges { for_links, even_odd, .. } => {
                let winding = for_links.bin_at(point).map_or(0, |bin| for_links.winding_at(bin, point));
                if *even_odd { winding % 2 != 0 } else { winding != 0 }
            }
        };
        is_within != self.is_inverted
    }

    /// Gives `meet` each place where a line through `point` meets the surface, with the index of its direction. Only
    /// those within `LINK_REACH` are sure to be found.
    #[inline]
    pub fn meetings(&self, point: Point, directions: &[Point], mut meet: impl FnMut(usize, Meeting)) {
        match &self.form {
            Form::Circle { radius } => {
                let beyond = dot(point, point) - radius * radius;
                for (line, direction) in directions.iter().enumerate() {
                    let length_squared = dot(*direction, *direction);
                    let outwards = dot(point, *direction);
                    let discriminant = outwards * outwards - length_squared * beyond;
                    if discriminant > 0.0 {
                        let root = discriminant.sqrt();
                        for along in [-outwards - root, root - outwards] {
                            meet(line, Meeting { along: along / length_squared, facing: root / radius });
                        }
                    }
                }
            }
            Form::Edges { for_links, .. } => {
                for edge in for_links.bin_at(point).map_or(&[][..], |bin| for_links.edges_of(bin)) {
                    for (line, direction) in directions.iter().enumerate() {
                        if let Some(at) = passing(edge, point, *direction).filter(|at| at.along.abs() <= 1.0) {
                            let span = minus(edge[1], edge[0]);
                            let facing = cross(*direction, span).abs() / dot(span, span).sqrt();
                            meet(line, Meeting { along: at.along, facing });
                        }
                    }
                }
            }
        }
    }

    /// For contacts.
    pub fn gap(&self, point: Point) -> Gap {
        match &self.form {
            Form::Circle { radius } => {
                let from_centre = dot(point, point).sqrt().max(f64::MIN_POSITIVE);
                let outwards = if self.is_inverted { -1.0 } else { 1.0 };
                Gap { width: outwards * (from_centre - radius), normal: scaled(point, outwards / from_centre) }
            }
            Form::Edges { for_contacts, .. } => self.gap_among(for_contacts, point),
        }
    }

    /// The surface is at least this far from `point`, on whichever side that lies.
    pub fn clearance(&self, point: Point) -> f64 {
        self.gap(point).width.abs()
    }

    fn gap_among(&self, grid: &EdgeGrid, point: Point) -> Gap {
        let Some(bin) = grid.bin_at(point) else {
            let beyond = [0, 1].map(|axis| point[axis].abs() - self.half_size[axis]);
            return Gap { width: beyond[0].max(beyond[1]).max(grid.reach), normal: [0.0; 2] };
        };
        let mut nearest = [0.0; 2];
        let mut width_squared = bin.clearance * bin.clearance;
        for edge in grid.edges_of(bin) {
            let offset = offset_from(edge, point);
            if dot(offset, offset) < width_squared {
                width_squared = dot(offset, offset);
                nearest = offset;
            }
        }
        let width = width_squared.sqrt();
        Gap { width, normal: scaled(nearest, 1.0 / width.max(f64::MIN_POSITIVE)) }
    }
}
